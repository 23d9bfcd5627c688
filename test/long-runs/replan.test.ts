import { describe, expect, test } from "vitest";
import { audit, lastResult, met, QUOTED } from "../proof/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, finish, giveUp, honest, subtask, textOf, write } from "../support/milepost.ts";

sampleThisFile();

const revise = (reason, subtasks = [], drop = []) => [call("revise_plan", { reason, subtasks, drop })];

test("a subtask that uses up its attempts is split, and what waited for it waits for the parts", async () => {
  const run = await bench({
    plan: [subtask("first"), subtask("big", { depends_on: ["first"] }), subtask("last", { depends_on: ["big"] })],
    worker: (request) => (request.subtask === "big" ? [finish()] : honest(request)),
    replanner: () => revise("It is too big.", [subtask("x"), subtask("y")], ["big"]),
  });

  expect((await run.run()).code).toBe(0);
  expect(
    run
      .asked("worker")
      .map(({ subtask: id }) => id)
      .join(),
  ).toMatch(/^first,big,big,big,(x,y|y,x),last$/);
  expect(textOf(run.asked("replanner")[0])).toMatch(/failed after 3 attempts:\n- out\/big\.md/);
  expect(run.statuses()).toEqual({ first: "done", last: "done", x: "done", y: "done" });
  expect(run.statuses("subtasks/superseded")).toEqual({ big: "cancelled" });
  expect(run.read("progress.md")).toMatch(/Reason: It is too big\..*Added x, y\.\n- Dropped big\./s);
});

test("a worker's finding adds work", async () => {
  const run = await bench({
    plan: [subtask("look")],
    worker: (request) =>
      request.subtask === "look"
        ? [write("out/look.md"), finish("Looked.", { replan: "There are two sites." })]
        : honest(request),
    replanner: () => revise("A second site.", [subtask("second", { depends_on: ["look"] })]),
  });

  expect((await run.run()).code).toBe(0);
  expect(textOf(run.asked("replanner")[0])).toContain("There are two sites.");
  expect(run.read("final_report.md")).toContain("The text of out/second.md.");
});

test("what a worker did before it disputed a check reaches the replanner and the next worker", async () => {
  const run = await bench({
    plan: [subtask("a", { outputs: ["out/a.md", "old.lock"] })],
    worker: () => [write("out/a.md"), finish("Removed 8 files.", { replan: "The lock had to go." })],
    replanner: (request) =>
      revise("The lock is no output.", textOf(request).includes("(failed)") ? [subtask("a")] : []),
  });

  expect((await run.run()).code).toBe(0);
  for (const request of [run.asked("replanner")[0], run.asked("worker")[1]]) {
    expect(textOf(request)).toContain("Its summary, not checked: Removed 8 files.");
  }
});

test("a replan may change the model's own check if the auditor agrees, and the report says so", async () => {
  const run = await bench({
    plan: [subtask("a", { checks: [{ kind: "contains", path: "out/a.md", text: "zebra" }] })],
    replanner: () => revise("No zebra was asked for.", [subtask("a")]),
    auditor: () => audit(met(QUOTED)),
  });

  const { code, stderr } = await run.run();
  expect(code).toBe(0);
  for (const text of [run.read("final_report.md"), run.read("progress.md"), stderr]) {
    expect(text).toMatch(/No zebra was asked for.*Changed or removed a check of a: out\/a.md contains "zebra"/s);
  }
});

test.for([
  ["replacing its subtask", revise("Weaker.", [subtask("a")])],
  ["dropping its subtask", revise("Gone.", [subtask("b")], ["a"])],
])("a check from the user's plan survives %s", async ([, revision]) => {
  const plan = JSON.stringify({
    subtasks: [subtask("a", { checks: [{ kind: "contains", path: "out/a.md", text: "zebra" }] })],
  });
  const run = await bench({
    files: { "plan.json": plan },
    replanner: () => (run.asked("replanner").length === 1 ? revision : [giveUp()]),
  });

  expect((await run.run(["--plan", "plan.json"])).code).toBe(1);
  expect(run.read("final_report.md")).toMatch(/## Not done.*zebra.*## Run record/s);
});

test("a revision cannot undo finished work, hide a failure or lose a requirement", async () => {
  const tries = [
    revise("Again.", [subtask("a")]),
    revise("Skip it.", [], ["b"]),
    revise("Other work.", [subtask("c")], ["b"]),
    revise("Other work.", [subtask("c")], ["b", "r"]),
    [giveUp()],
  ];
  const run = await bench({
    plan: {
      requirements: [{ id: "r", text: "A budget" }],
      subtasks: [subtask("a"), subtask("b", { covers: ["r"], depends_on: ["a"] })],
    },
    worker: (request) => (request.subtask === "b" ? [giveUp()] : honest(request)),
    replanner: ({ turn }) => tries[turn],
  });

  expect((await run.run()).code).toBe(1);
  expect(run.asked("replanner").slice(1).map(lastResult)).toEqual(
    ['"a" is finished', "would hide that", "(A budget) is not covered", "only the user can withdraw"].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

test("replanning the same work stops at a depth of three", async () => {
  const run = await bench({
    plan: [subtask("a")],
    worker: () => [giveUp()],
    replanner: () => revise("Once more.", [subtask("a")]),
  });

  expect((await run.run()).code).toBe(1);
  expect(run.asked("replanner")).toHaveLength(3);
  expect(run.read("progress.md")).toContain("replanned 3 times, which is the limit");
});

describe("when a later subtask breaks an earlier one", () => {
  const plan = [
    subtask("a", { checks: [{ kind: "contains", path: "out/a.md", text: "text" }] }),
    subtask("b", { depends_on: ["a"] }),
  ];
  const spoil = (id) => [write("out/a.md", "Spoilt."), write(`out/${id}.md`), finish()];

  test("the work is reopened with the evidence", async () => {
    const run = await bench({
      plan,
      worker: (request) => (request.subtask === "b" ? spoil("b") : honest(request)),
      replanner: () => revise("Do it again.", []),
    });

    expect((await run.run()).code).toBe(0);
    expect(textOf(run.asked("replanner")[0])).toContain("Final checks failed");
    expect(textOf(run.asked("worker", "a")[1])).toMatch(/Final checks failed:\n- out\/a\.md/);
  });

  test("the run stops if the replanner gives up, and finished work is not done again", async () => {
    const run = await bench({ plan, worker: (request) => (request.subtask === "b" ? spoil("b") : honest(request)) });

    expect((await run.run()).code).toBe(1);
    expect(run.asked("worker")).toHaveLength(2);
    expect(run.statuses()).toEqual({ a: "failed", b: "done" });
  });

  test("a second failure ends the run, and takes done away", async () => {
    const run = await bench({
      plan,
      worker: (request) => (request.subtask === "a" ? honest(request) : spoil(request.subtask)),
      replanner: () => revise("Mend it.", [subtask("mend")]),
    });

    expect((await run.run()).code).toBe(1);
    expect(run.asked("replanner")).toHaveLength(1);
    expect(run.statuses()).toEqual({ a: "failed", b: "done", mend: "done" });
    expect(run.read("final_report.md")).toContain("Not shown: out/a.md has not passed its checks.");
  });
});

test("--check is shown to the planner, and decides the exit code", async () => {
  const run = await bench({ plan: [subtask("a")] });

  expect((await run.run(["--check", "echo 3 tests failed; false"])).code).toBe(1);
  expect(textOf(run.asked("planner")[0])).toContain("echo 3 tests failed; false");
  expect(run.asked("worker")).toHaveLength(1);
  expect(run.read("final_report.md")).toMatch(/## Not done\n\n(- .*\n)*- A check failed.*3 tests failed/);
});
