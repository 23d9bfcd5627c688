import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { fileName } from "../../src/viewer/documents.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, finish, gate, giveUp, honest, milepost, subtask, until, write } from "../support/milepost.ts";
import { useBrowser } from "./browser.ts";
import { addressOf, libraryOf } from "./runs.ts";

sampleThisFile();

test.each([
  [["--export"], "There is no run"],
  [["--port", "http"], "A port is a whole number"],
  [["--port", "8000", "--export"], "cannot be used with"],
  [["--control", "--export"], "cannot be used with"],
  [["-w", "mistyped"], "There is no folder"],
])("view %j exits 2 and says why", async (flags, reason) => {
  expect(await milepost(["view", ...flags])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(reason),
  });
});

test("an export goes to milepost.html unless a file is named, and a folder is refused", async () => {
  const job = await bench({ plan: [subtask("a")] });
  await job.run();
  expect(await job.command("view", "--export")).toMatchObject({
    code: 0,
    stdout: `${join(job.root, "milepost.html")}\n`,
  });
  expect(job.read("milepost.html")).toContain("The text of out/a.md.");
  expect(await job.command("view", "--export", "out")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("a folder"),
  });
});

test("an export replaces an earlier one, and any other file only with --force", async () => {
  const job = await bench({ plan: [subtask("a")], files: { "index.html": "Mine" } });
  await job.run();
  const exporting = (...flags) => job.command("view", "--export", "index.html", ...flags);
  expect(await exporting()).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
  expect(job.read("index.html")).toBe("Mine");
  expect((await exporting("--force")).code).toBe(0);
  expect(await exporting()).toMatchObject({ code: 0, stderr: expect.stringContaining("It replaces") });
});

test("in a repository, a file that a command changed is shown before and after", async () => {
  const job = await bench({
    files: { "data.csv": "old\n" },
    plan: [subtask("a", { outputs: ["data.csv"] })],
    worker: () => [call("shell", { command: "echo new > data.csv" }), finish()],
  });
  execFileSync("git", ["init", "-q"], { cwd: job.root });
  expect((await job.run(["--no-sandbox"])).code).toBe(0);
  const library = libraryOf(job.root);
  const [{ path, before, after }] = (await library.get("subtask", "0001", "a")).files;
  const textOf = async (hash) => (await library.get("file", "0001", fileName(hash, path))).text;
  expect([await textOf(before), await textOf(after)]).toEqual(["old\n", "new\n"]);
});

describe("in a browser", () => {
  const open = useBrowser();

  test("a run that is killed while it is watched is shown as interrupted, and as done once resumed", async () => {
    const held = gate();
    const job = await bench({ plan: [subtask("a")], worker: (request) => held.opened.then(() => honest(request)) });
    const elsewhere = ["--state-dir", join(folderWith(), "state")];
    const { page } = await open(await addressOf(job.root, ...elsewhere));
    const { child } = job.start(elsewhere);
    await page.locator(".node.running").waitFor();
    child.kill("SIGKILL");
    await page.getByText("ended without warning").waitFor();
    held.open();
    expect((await job.command("resume", ...elsewhere)).code).toBe(0);
    await page.getByRole("status").getByText("Done").waitFor();
    expect(await page.locator(".milestones strong").allTextContents()).toEqual(["Pause", "Final checks", "Audit"]);
  });

  test("an export shows a retry, a review, parallel work, a replan and an earlier run, with the workspace gone", async () => {
    const checks = [
      { kind: "contains", path: "out/a.md", text: "Total" },
      { kind: "review", path: "out/a.md", criteria: "It is clear" },
    ];
    const plans = [[subtask("first")], [subtask("a", { checks }), subtask("b")]];
    const job = await bench({
      planner: () => [call("submit_plan", { subtasks: plans.shift() })],
      async worker(request) {
        if (request.subtask === "b") return [giveUp("Too broad.")];
        if (request.subtask !== "a") return honest(request);
        await until(() => job.asked("worker", "b").length > 0);
        return [write("out/a.md", request.turn === 0 ? "Nothing yet." : "Total: **twelve**"), finish()];
      },
      reviewer: () => [call("verdict", { passed: true, reason: "It reads well." })],
      replanner: () => [call("revise_plan", { reason: "A smaller step.", subtasks: [subtask("c")], drop: ["b"] })],
    });
    await job.run();
    expect((await job.run(["--parallel", "2"])).code).toBe(0);
    const file = join(folderWith(), "sent", "run.html");
    await job.command("view", "--export", file);
    rmSync(join(job.root, ".milepost"), { recursive: true });
    const { page, requests } = await open(pathToFileURL(file).href);
    const tab = (name) => page.getByRole("link", { name, exact: true }).click();

    await page.locator(".node", { hasText: "Part a" }).click();
    await page.locator(".checks li", { hasText: "It reads well." }).getByText("model-judged").first().waitFor();
    await page.getByText("Attempt 1", { exact: true }).click();
    expect(await page.locator(".checks li.failed").textContent()).toContain("Total");
    expect(await page.locator(".milestones").textContent()).toContain("A smaller step.");
    const [a, b] = await Promise.all(
      ["Part a", "Part b"].map((name) => page.locator(".lane", { hasText: name }).locator(".bar").boundingBox()),
    );
    expect(b.x).toBeLessThan(a.x + a.width);

    await tab("Conversations");
    await page.getByText("Revising the plan").click();
    await page.locator("summary", { hasText: "revise_plan" }).waitFor();
    await tab("Report");
    await page.locator(".report strong", { hasText: "twelve" }).waitFor();
    await tab("Runs");
    await page.getByRole("link", { name: "Run 1" }).click();
    await page.locator(".node.done", { hasText: "Part first" }).waitFor();
    expect(requests).toHaveLength(1);
  });
});
