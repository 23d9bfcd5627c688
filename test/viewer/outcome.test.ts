import { expect, test } from "vitest";
import { serveViewer } from "../../src/viewer/server.ts";
import { audit, met, unmet } from "../proof/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, finish, subtask as part, write } from "../support/milepost.ts";
import { pngOfSize } from "../support/pictures.ts";
import { PHONE, useBrowser } from "./browser.ts";
import { libraryOf, serve, startRun, subtask } from "./runs.ts";

sampleThisFile();

const open = useBrowser();

test("findings show their evidence, a change its diff, and a picture and a PDF themselves; undo says what it discarded", async () => {
  const job = await bench({
    files: { "notes.txt": "one\ntwo\n", "source.png": pngOfSize(30, 20) },
    plan: [part("a", { outputs: ["notes.txt", "chart.png", "brief.pdf"] })],
    worker: () => [
      write("notes.txt", "one\nthree\n"),
      write("brief.md", "# The brief\n\nIt is short.\n"),
      call("render", { from: "brief.md", to: "brief.pdf" }),
      call("shell", { command: "cp source.png chart.png" }),
      finish(),
    ],
    auditor: () => audit(met({ path: "notes.txt", quote: "three" }), unmet("A rota", "There is none.")),
  });
  expect((await job.run()).code).toBe(1);
  const { page } = await open((await serve(job.root)).url);
  const findings = page.locator(".audit .checks > li");
  await findings.first().waitFor();
  expect(await findings.allTextContents()).toEqual([
    expect.stringMatching(/A rota.*There is none\./),
    expect.stringMatching(/three.*notes\.txt/),
  ]);

  const show = async (path) => {
    await page.getByRole("link", { name: "Overview" }).click();
    await page.locator(".outcome").getByRole("link", { name: path }).click();
  };
  const widthOf = (selector) =>
    page.locator(selector).evaluate((image) => image.decode().then(() => image.naturalWidth));
  await show("chart.png");
  expect(await widthOf("img.picture")).toBe(30);
  await show("brief.pdf");
  expect(await widthOf(".pages img")).toBeGreaterThan(500);
  await show("notes.txt");
  expect(await page.locator(".diff").textContent()).toContain(" one\n-two\n+three\n");

  await job.command("undo");
  await page.getByText("What was discarded").waitFor();
  expect(await page.locator("main [role=status]").textContent()).toBe("Undone");
  await page.getByRole("link", { name: "Overview" }).click();
  expect(await page.locator(".node").textContent()).toContain("undone");
});

test("each section of the report keeps its own footnote, and a link leads to the file's view", async () => {
  const workspace = folderWith();
  const run = await startRun(workspace, [subtask("a"), subtask("b")]);
  for (const [id, other] of ["ab", "ba"]) {
    run.begin(id);
    run.finish(id, `Figure ${id}[^1], \`<script>\`, [see ${other}](${other}.md).\n\n[^1]: Source ${id}.`);
  }
  run.end();
  const { page } = await open(`${(await serve(workspace)).url}#view=report`);
  const number = await page.getByText("Figure b").locator("sup button").textContent();
  expect(await page.locator(`[data-note="${number}"]`).textContent()).toContain("Source b.");
  expect(await page.getByText("Figure b").locator("code").textContent()).toBe("<script>");
  await page.getByRole("link", { name: "see a" }).click();
  await page.locator(".one-file").getByText("Figure a").waitFor();
});

test("a model's server that keeps refusing is named, and so is a page's server that was started again", async () => {
  const job = await bench({
    plan: [part("a")],
    worker: () => ({ status: 429, headers: { "retry-after": "30" }, body: { error: { message: "Slow down." } } }),
  });
  job.start();
  const viewer = await serve(job.root);
  const { page } = await open(viewer.url);
  await page
    .locator(".standing")
    .getByText(/is being tried again.*Slow down/)
    .waitFor();
  await viewer.close();
  const again = await serveViewer(libraryOf(job.root), Number(new URL(viewer.url).port));
  await page.getByRole("alert").getByText("This address no longer works").waitFor().finally(again.close);
});

const alike = (count) =>
  Array.from({ length: count }, (_, at) =>
    subtask(`s${at}`, [], { title: `Summarise the quarterly results and the outlook of the branch number ${at}` }),
  );

test("subtasks with like titles can be told apart on a phone", async () => {
  const workspace = folderWith();
  await startRun(workspace, alike(46));
  const { page } = await open((await serve(workspace)).url, PHONE);
  await page.locator(".node").nth(45).waitFor();
  const cards = await page
    .locator(".node")
    .evaluateAll((nodes) =>
      nodes.map((node) => ({ text: node.textContent, right: node.getBoundingClientRect().right })),
    );
  expect(cards.map(({ text }) => /number (\d+)/.exec(text)?.[1])).toEqual(cards.map((_, at) => String(at)));
  expect(Math.max(...cards.map(({ right }) => right))).toBeLessThanOrEqual(PHONE.viewport.width);
});

test("of 1,000 subtasks the failed one comes first, and a search and the scroll outlast a reload", async () => {
  const workspace = folderWith();
  const run = await startRun(workspace, alike(1000));
  run.begin("s700");
  run.append("subtask_ended", { subtask: "s700", status: "failed", note: "No figures." });
  const { page } = await open((await serve(workspace)).url);
  const rows = page.locator(".plan-list a");
  expect(await rows.first().textContent()).toMatch(/number 700.*failed/);
  await page.getByLabel("Find a subtask").fill("number 9");
  await page.mouse.wheel(0, 150);
  await page.waitForFunction(() => scrollY === 150);
  await page.reload();
  await page.waitForFunction(() => scrollY === 150);
  expect(await rows.first().textContent()).toContain("number 9");
});
