import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { statusOf } from "../proof/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, giveUp, subtask, textOf } from "../support/milepost.ts";

sampleThisFile();

const PLAN = [call("submit_plan", { subtasks: [subtask("a")] })];
const answer = (more = {}) => [call("answer", { text: "Forty-two.", ...more })];
const verdict = (passed) => () => [call("verdict", { passed, reason: "So it reads." })];

test("the planner's question pauses the run before any plan, and its answer reaches the workers", async () => {
  const job = await bench({
    planner: ({ turn }) => (turn === 0 ? [call("ask_user", { question: "Which city?" })] : PLAN),
  });
  expect(await job.run()).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("A question for you: Which city?"),
  });
  expect((await statusOf(job)).questions).toEqual([{ subtask: "planner", question: "Which city?" }]);
  expect((await job.command("resume")).code).toBe(3);
  await job.command("steer", "Lyon");
  expect((await job.command("resume")).code).toBe(0);
  expect(job.asked("planner")).toHaveLength(2);
  for (const role of ["planner", "worker"]) expect(textOf(job.asked(role).at(-1))).toContain("the user answered: Lyon");
  expect(job.asked("replanner")).toEqual([]);
});

describe("an answer", () => {
  test("is printed as not checked, never as done, and leaves only the state folder", async () => {
    const job = await bench({ planner: () => answer(), auditor: verdict(true) });
    const { code, stdout, stderr } = await job.command("run", "Say what six times seven is.", ...job.model);
    expect([code, readdirSync(job.root)]).toEqual([0, [".milepost"]]);
    expect(stdout).toMatch(/^Forty-two\.\n\nNot checked/);
    expect(stdout + stderr).not.toContain("Done");
    expect(textOf(job.asked("auditor")[0])).not.toContain("Forty-two");
    expect([(await job.command("resume")).code, readdirSync(job.root)]).toEqual([0, [".milepost"]]);
    expect((await statusOf(job)).status).toBe("answered");
  });

  test("leaves the last job its report and its undo, and is known to the next round", async () => {
    const job = await bench({ planner: (request) => (/Goal.*\nWhy\?/.test(textOf(request)) ? answer() : PLAN) });
    await job.run();
    const report = job.read("final_report.md");
    expect((await job.command("run", "--continue", "Why?")).stdout).toContain("Forty-two.");
    expect([job.read("final_report.md"), job.statuses()]).toEqual([report, { a: "done" }]);
    expect([(await job.command("undo")).code, job.has("out/a.md")]).toEqual([0, false]);
    expect((await job.command("run", "--continue", "Again.")).code).toBe(0);
    expect(textOf(job.asked("planner").at(-1))).toMatch(/answered: Forty-two.*undid the changes to: out\/a\.md/s);
  });

  test.each([
    ["a check", ["Is it fixed?", "--check", "true"], verdict(true), "gave checks"],
    ["a file to be made", ["Can you write out/a.md?"], verdict(true), "names out/a.md"],
    ["work in the auditor's eyes", ["Can you fix the bug?"], verdict(false), "asks for work"],
    ["no question, where the auditor has no verdict", ["Fix the bug."], () => [giveUp()], "not put as a question"],
    ["no question, with the audit off", ["Fix the bug.", "--no-audit"], verdict(true), "not put as a question"],
  ])("is refused for a goal with %s", async (_, args, auditor, why) => {
    const job = await bench({ planner: ({ turn }) => (turn === 0 ? answer() : [giveUp()]), auditor });
    const { code, stdout } = await job.command("run", ...args, ...job.model);
    expect([code, stdout.includes("Forty-two")]).toEqual([1, false]);
    expect(textOf(job.asked("planner")[1])).toContain(why);
  });

  test("is no way out of a plan that was refused", async () => {
    const replies = [[call("submit_plan", { subtasks: [] })], answer(), [giveUp()]];
    const job = await bench({ planner: ({ turn }) => replies[turn], auditor: verdict(true) });
    expect((await job.command("run", "Is it hard?", ...job.model)).code).toBe(1);
  });

  test("may be about a name that only looks like a file's", async () => {
    const job = await bench({ planner: () => answer({ not_files: ["Node.js"] }) });
    expect((await job.command("run", "What is Node.js?", ...job.model)).code).toBe(0);
  });
});

describe("--confirm with no terminal", () => {
  test("holds all work back until a yes, through a change and every resume", async () => {
    const replanner = () => [call("revise_plan", { reason: "As asked.", subtasks: [subtask("b")] })];
    const job = await bench({ plan: [subtask("a")], replanner });
    expect(await job.run(["--confirm"])).toMatchObject({ code: 3, stdout: expect.stringContaining("Write a.") });
    expect((await job.command("resume")).code).toBe(3);
    await job.command("steer", "Yes, but add b.");
    expect(await job.command("resume")).toMatchObject({ code: 3, stdout: expect.stringContaining("2. Part b (b)") });
    expect(job.read("final_report.md")).toMatch(/To approve the plan: `milepost steer yes`.*## Plan\n\n1\. Part a/s);
    expect(job.asked("worker")).toEqual([]);
    await job.command("steer", "yes");
    expect([(await job.command("resume")).code, job.statuses()]).toEqual([0, { a: "done", b: "done" }]);
    expect(job.asked("replanner")).toHaveLength(1);
  });

  test("is cancelled by a no", async () => {
    const job = await bench({ plan: [subtask("a")] });
    await job.run(["--confirm"]);
    await job.command("steer", "no");
    expect([(await job.command("resume")).code, job.statuses(), job.asked("worker")]).toEqual([
      1,
      { a: "cancelled" },
      [],
    ]);
  });
});
