import { chmodSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, milepost, subtask } from "../support/milepost.ts";
import { modelServer } from "../support/model-server.ts";

sampleThisFile();

const plan = (subtasks, more = {}) => JSON.stringify({ subtasks, ...more });

const CASES = {
  "an empty goal": [["  "], {}, /goal is empty\. Say/],
  "a missing goal file": [["-f", "nope.txt"], {}, /goal file nope\.txt: there is no such file/],
  "a binary goal file": [
    ["-f", "goal.bin"],
    { "goal.bin": Buffer.from([0, 1, 2, 0, 0, 0, 255, 0, 3]) },
    /goal\.bin.*binary/,
  ],
  "two goals": [["x", "-f", "g"], { g: "y" }, /two goals/],
  "a plan that is not YAML": [
    ["--plan", "p.yaml"],
    { "p.yaml": "subtasks: [\n  - a: {" },
    /p\.yaml is not valid YAML.*line 2/s,
  ],
  "an empty plan": [["--plan", "p.yaml"], { "p.yaml": "" }, /p\.yaml cannot be run/],
  "a misspelt plan field": [
    ["--plan", "p"],
    { p: plan([subtask("a", { dependson: [] })]) },
    /subtasks\[0\].*dependson/,
  ],
  "a cycle": [
    ["--plan", "p"],
    { p: plan([subtask("a", { depends_on: ["b"] }), subtask("b", { depends_on: ["a"] })]) },
    /a → b → a/,
  ],
  "an uncovered requirement": [
    ["--plan", "p"],
    { p: plan([subtask("a")], { requirements: [{ id: "r", text: "T" }] }) },
    /"r" \(T\) is not covered/,
  ],
  "an output that is a record": [
    ["--plan", "p"],
    { p: plan([subtask("a", { outputs: ["final_report.md"] })]) },
    /final_report\.md is a record/,
  ],
  "a plan past the limit": [
    ["--plan", "p"],
    { p: plan(Array.from({ length: 2001 }, (_, n) => subtask(`s${n}`))) },
    /at most 2000/,
  ],
  "an unknown provider": [["x", "-m", "acme:big"], {}, /Unknown provider "acme".*providers are/],
  "a missing key": [["x", "-m", "anthropic:claude-sonnet-4-5"], {}, /Set ANTHROPIC_API_KEY/],
  "a limit that is no number": [["x", "--max-tokens", "lots"], {}, /--max-tokens must be a whole number/],
  "a cost limit with no price": [["x", "--max-cost", "1"], {}, /price of compatible:scripted is unknown.*--price/],
  "a misspelt setting": [["x"], { "milepost.yaml": "paralel: 2" }, /unknown setting "paralel"/],
  "an unknown flag": [["x", "--fast"], {}, /unknown option '--fast'/],
  "records over the user's file": [["x", "--records", "."], { "progress.md": "Mine." }, /progress\.md is yours/],
};

test.for(Object.entries(CASES))(
  "%s exits 2, names the cause, and touches nothing",
  async ([, [args, files, message]]) => {
    const run = await bench({ files, plan: [subtask("a")] });
    const { code, stderr } = await run.command("run", ...run.model, ...args);

    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect(code).toBe(2);
    expect(readdirSync(run.root).sort()).toEqual(Object.keys(files).sort());
    expect(run.server.requests).toEqual([]);
  },
);

test("a server that is down is named, and the run resumes on another", async () => {
  const run = await bench({ plan: [subtask("a")] });
  const down = await modelServer(() => "");
  await down.close();

  const { code, stderr } = await run.run(["--base-url", down.url]);
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`milepost: .*${new URL(down.url).host}`));
  expect((await run.command("resume", "--base-url", run.server.url)).code).toBe(0);
});

test("a plan pasted with its fence and unbreakable spaces runs", async () => {
  const pasted =
    "```yaml\nsubtasks:\n\u00a0 -\u00a0id:\u00a0a\n    title: A\n    objective: Write a.\n    outputs: out/a.md\n```\n";
  const run = await bench({ files: { "plan.yaml": pasted } });

  expect((await run.run(["--plan", "plan.yaml"])).code).toBe(0);
  expect(run.statuses()).toEqual({ a: "done" });
});

test.for([
  ["", 'a list under "subtasks"'],
  ["subtasks: [{ id: a, title: A, objective: A, outputs: a.md, steps: [First: look] }]", "put it in quotes"],
])("the plan file %j is refused with its cure", async ([text, cure]) => {
  const run = await bench({ files: { "plan.yaml": text } });

  expect(await run.run(["--plan", "plan.yaml"])).toMatchObject({ code: 2, stderr: expect.stringContaining(cure) });
});

/** Root ignores permissions until it gives up the capability to. */
const UNPRIVILEGED = {
  before: [...(process.getuid() === 0 ? ["bwrap", "--dev-bind", "/", "/", "--cap-drop", "ALL"] : []), process.execPath],
};

test("an old file that could not be overwritten is not taken for the run's work", async () => {
  const run = await bench({ plan: [subtask("a")], files: { "out/a.md": "From last year.\n" } });
  chmodSync(`${run.root}/out`, 0o555);
  const { code } = await run.run([], UNPRIVILEGED);
  chmodSync(`${run.root}/out`, 0o755);

  expect(code).toBe(1);
  expect(run.read("subtasks/subtask_01_a.md")).toContain("the file that was there before this run");
});

test("a read-only workspace is refused before any request", async () => {
  const run = await bench({ plan: [subtask("a")] });
  chmodSync(run.root, 0o555);
  const { code, stderr } = await run.run([], UNPRIVILEGED);
  chmodSync(run.root, 0o755);

  expect(stderr).toMatch(/workspace .*: it is read-only\. Make it writable, or name another with -w/);
  expect(code).toBe(2);
  expect(run.server.requests).toEqual([]);
});

test.for(["resume", "status", "verify", "pause", "cancel", "undo"])("%s says when there is no run", async (command) => {
  const cwd = folderWith();
  expect(await milepost([command], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("There is no run in"),
  });
  expect(readdirSync(cwd)).toEqual([]);
});
