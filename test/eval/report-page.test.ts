import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { traceOf } from "../../bench/judge-traces.ts";
import { reportOn, writeReports } from "../../src/eval/report/report.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { pngOfSize } from "../support/pictures.ts";
import { storedTrials } from "../support/results.ts";
import { useBrowser } from "../viewer/browser.ts";

sampleThisFile();
const open = useBrowser();

async function pageOf(trials, files = {}) {
  const dir = folderWith({ ...storedTrials(trials), ...files });
  await writeReports(dir, await reportOn(dir));
  return (await open(pathToFileURL(join(dir, "report.html")).href)).page;
}

test("the trials are sorted by a heading, and filtered", async () => {
  const page = await pageOf([
    { task: "a", outcome: 0.5 },
    { task: "b", outcome: 1 },
    { task: "c", outcome: 0.25, exitCode: 1 },
  ]);
  await page.getByRole("link", { name: "3 trials" }).click();
  const tasks = () => page.locator("#trials tbody tr:visible td:first-child").allTextContents();
  await page.getByRole("button", { name: "outcome" }).click();
  expect(await tasks()).toEqual(["c", "a", "b"]);
  await page.getByRole("button", { name: "outcome" }).click();
  expect(await tasks()).toEqual(["b", "a", "c"]);
  await page.locator("#trials").getByLabel("ended").selectOption('false "done"');
  expect(await tasks()).toEqual(["a"]);
});

test("a trace is folded, and has times, images and links that open the outputs", async () => {
  const trace = traceOf("Look.", [["cat log", `${"line\n".repeat(30)}the last line`]], "Seen.");
  trace.calls[0].added[0].images = [{ mediaType: "image/png", data: pngOfSize(40, 30).toString("base64") }];
  trace.calls[1].durationMs = 2500;
  const page = await pageOf([{ outcome: 1, trace }], {
    "trials/0/left.json": JSON.stringify({ files: [{ path: "out/a #1.txt", change: "added", bytes: 5 }], more: 0 }),
    "trials/0/sandbox/workspace/out/a #1.txt": "hello",
  });
  await page.getByRole("link", { name: "1.00", exact: true }).click();
  expect(await page.getByRole("img").evaluate((image) => image.naturalWidth)).toBe(40);
  expect(await page.locator(".trace").innerText()).toContain("took 2.5 s");
  const result = page.locator(".tool_result pre");
  expect(await result.isVisible()).toBe(false);
  await page.locator(".tool_result summary").click();
  expect(await result.innerText()).toContain("the last line");
  await page.getByRole("link", { name: "out/a #1.txt" }).click();
  expect(await page.locator("body").innerText()).toBe("hello");
});

test("a phone shows every harness's score, and a trial's scores and reply, with no scrolling sideways", async () => {
  const trials = ["first", "second", "third"].map((harness, at) => ({ harness, outcome: 0.5 - at / 10 }));
  const page = await pageOf(trials, { "trials/0/logs/1.stdout": "<b>All done.</b>" });
  await page.setViewportSize({ width: 390, height: 800 });
  const rightEdge = (selector) =>
    page.locator(selector).evaluateAll((all) => Math.max(...all.map((one) => one.getBoundingClientRect().right)));
  expect(await rightEdge(".grid a")).toBeLessThan(390);
  await page.getByRole("link", { name: "0.50", exact: true }).click();
  expect(await rightEdge(".facts dd")).toBeLessThan(390);
  expect(await page.locator("section:target").innerText()).toMatch(/outcome\s+0.50.*<b>All done/s);
});
