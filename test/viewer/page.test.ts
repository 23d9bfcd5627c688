import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { exportPage } from "../../src/viewer/export.ts";
import { sampled, sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { PHONE, useBrowser } from "./browser.ts";
import { chain, fan, libraryOf, reply, serve, startRun, subtask } from "./runs.ts";

sampleThisFile();

const open = useBrowser();

const node = (page, id) => page.locator(`.node[href$="subtask=${id}"]`);
const focused = (page) => page.evaluate(() => document.activeElement.title || document.activeElement.ariaLabel);
const selection = (page) => page.evaluate(() => getSelection().toString().trim());

test("the page follows a run from before its start, through a question and a kill, to the server's end", async () => {
  const workspace = folderWith();
  const viewer = await serve(workspace);
  const { page } = await open(viewer.url);
  await page.getByText("No run yet").waitFor();
  const run = await startRun(workspace, chain(2));
  run.begin("s0");
  await node(page, "s0").getByText("running").waitFor();
  run.append("user_asked", { subtask: "s0", call: "c", question: "Which city?" });
  await page.locator(".notice", { hasText: "Which city?" }).getByText("milepost steer").waitFor();
  expect(await node(page, "s0").textContent()).toContain("blocked");
  run.kill();
  await page.getByRole("status").getByText("Interrupted").waitFor();
  await viewer.close();
  await page.getByText("Disconnected").waitFor();
  expect(await page.locator(".node").count()).toBe(2);
});

test("an update keeps the reader's scroll, focus, selection and open folds", async () => {
  const workspace = folderWith();
  const run = await startRun(workspace, fan(200));
  run.begin("s0");
  run.say("s0", "The first thought.");
  const { page } = await open(`${(await serve(workspace)).url}#subtask=s0`);
  await page.locator("summary", { hasText: "Brief" }).click();
  await node(page, "s120").focus();
  await page.getByText("The first thought.").evaluate((element) => getSelection().selectAllChildren(element));
  const scroll = () => page.evaluate(() => [scrollY, document.querySelector(".graph").scrollTop]);
  const before = await scroll();
  expect(before[1]).toBeGreaterThan(0);

  run.say("s0", "A second thought.");
  run.finish("s0");
  run.begin("s1");
  await page.getByText("A second thought.").waitFor();
  await node(page, "s1").and(page.locator(".running")).waitFor();
  expect(await scroll()).toEqual(before);
  expect(await focused(page)).toBe("Write s120: pending");
  expect(await selection(page)).toBe("The first thought.");
  expect(await page.locator("pre", { hasText: "The brief of s0" }).isVisible()).toBe(true);
});

test("a selection in the report outlasts a section that arrives above it", async () => {
  const workspace = folderWith();
  const run = await startRun(workspace, [subtask("a"), subtask("b")]);
  run.begin("b");
  run.finish("b");
  const { page } = await open(`${(await serve(workspace)).url}#view=report`);
  await page.getByText("The text of b.").evaluate((element) => getSelection().selectAllChildren(element));
  run.begin("a");
  run.finish("a", "One.\n\nTwo.\n\nThree.\n\nFour.\n\nThe last of a.");
  await page.getByText("The last of a.").waitFor();
  expect(await selection(page)).toBe("The text of b.");
});

test("a report with a wide table takes the room that the screen has", async () => {
  const workspace = folderWith();
  const run = await startRun(workspace, [subtask("a")]);
  run.begin("a");
  run.finish("a", ["| Supplier ", "|---", "| €1,048,660 "].map((cell) => `${cell.repeat(11)}|`).join("\n"));
  const { page } = await open(`${(await serve(workspace)).url}#view=report`, {
    viewport: { width: 1300, height: 800 },
  });
  const table = page.locator(".markdown > div", { hasText: "€1,048,660" });
  expect(await table.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
});

test.each(
  sampled(
    [
      ["a chain on a wide screen", chain(200), {}],
      ["a fan on a phone, in the dark", fan(200), { ...PHONE, colorScheme: "dark" }],
    ],
    1,
  ),
)("200 subtasks as %s fit the width and work by keyboard", async (_, subtasks, options) => {
  const workspace = folderWith();
  (await startRun(workspace, subtasks)).begin("s0");
  const { page } = await open((await serve(workspace)).url, options);
  await node(page, "s199").waitFor();
  const spills = (elements) => elements.filter((each) => each.scrollWidth > each.clientWidth).length;
  expect(await page.locator("html, .graph, .timeline").evaluateAll(spills)).toBe(0);

  await page.getByLabel("Find a subtask").focus();
  for (const key of ["Tab", "End"]) await page.keyboard.press(key);
  expect(await focused(page)).toBe("Write s199: pending");
  await page.keyboard.press("ArrowUp");
  const chosen = await focused(page);
  expect(chosen).toMatch(/^Write s19[0-8]/);
  await page.keyboard.press("Enter");
  await page.getByText("not run yet").waitFor();
  expect(`${await focused(page)}: pending`).toBe(chosen);
  await page.keyboard.press("Escape");
  await page.getByText("About this run").waitFor();
  expect(await focused(page)).toBe(chosen);
  await page.keyboard.press("Tab");
  expect(await page.locator(".lane:focus").count()).toBe(1);
});

test("a damaged journal is shown up to the damage, and an unreadable one leaves the other runs open", async () => {
  const workspace = folderWith();
  const first = await startRun(workspace, chain(2), "The earlier goal");
  first.begin("s0");
  first.end();
  writeFileSync(first.path, readFileSync(first.path, "utf8").replace("The brief", "The grief"));
  writeFileSync((await startRun(workspace, chain(1))).path, "not a journal\n");
  const { page } = await open((await serve(workspace)).url);
  await page.getByText("This run cannot be read").waitFor();
  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByRole("link", { name: "The earlier goal" }).click();
  await node(page, "s1").waitFor();
  expect(await page.locator("main").textContent()).toContain("damaged at line 4");
});

const MARKUP = [
  "</script><script>window.ran = 1</script><!--<script>",
  '<img src="loaded.png" onerror="window.ran = 1"> <iframe src="loaded.html"></iframe> <style>@import "loaded.css";</style>',
  "![picture](loaded.png) [one](javascript:window.ran=1) [two](JaVaScRiPt&#58;window.ran=1) [three](data:image/png;base64,AA)",
  '[four](loaded.html "\\" onfocus=\\"window.ran=1") <javascript:window.ran=1> \u001b[31m\u202e $& $`',
  "| a |\n|--:|\n| <b>b</b> |",
].join("\n\n");

test.each(["live", "exported"])("a model's markup stays text in every part of the %s page", async (how) => {
  const workspace = folderWith();
  const run = await startRun(
    workspace,
    [subtask("a", [], { title: MARKUP, objective: MARKUP, steps: [MARKUP] })],
    MARKUP,
  );
  run.begin("a");
  const call = { type: "call", id: "1", name: MARKUP, arguments: { [MARKUP]: MARKUP } };
  run.append("model_replied", { conversation: "a", reply: reply({ type: "text", text: MARKUP }, call) });
  run.append("call_finished", { conversation: "a", call: "1", result: { output: MARKUP, failed: true } });
  run.finish("a", MARKUP);
  run.end("unfinished", MARKUP);
  const file = join(workspace, "page.html");
  writeFileSync(file, await exportPage(libraryOf(workspace)));
  const url = how === "live" ? (await serve(workspace)).url : pathToFileURL(file).href;
  const { page, requests } = await open(url);

  const views = { "subtask=a": ".subtask", "view=report": ".report", "view=files": "section:has(h2:text-is('Files'))" };
  for (const [place, part] of Object.entries(views)) {
    await page.goto(`${url}#${place}`);
    await page.locator(part).locator(".markdown, details").first().waitFor();
    const closed = page.locator("details:not([open]) > summary");
    while ((await closed.count()) > 0) await closed.first().click();
    // The report has already made the image plain text.
    const image = place === "view=report" ? `${part} :text("picture")` : `${part} .markdown .image`;
    await page.locator(image).first().waitFor();
    const text = await page.locator(part).textContent();
    expect(text).toContain("<script>window.ran = 1</script>");
    expect(text.includes("\u001b") || text.includes("\u202e")).toBe(false);
    expect(
      await page.locator("#page :is(script, img, iframe, style, b, [onfocus], a[href]:not([href^='#']))").count(),
    ).toBe(0);
  }
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(requests.filter((each) => !each.startsWith(url) && !(how === "live" && each.includes("/document?")))).toEqual(
    [],
  );
});
