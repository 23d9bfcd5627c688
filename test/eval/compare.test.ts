import { expect, test } from "vitest";
import { compareFolders } from "../../src/eval/report/compare.ts";
import { reportOn } from "../../src/eval/report/report.ts";
import { folderWith } from "../support/folders.ts";
import { start } from "../support/milepost.ts";
import { storedTrials } from "../support/results.ts";

/** A list of repeats for each task. A null is an error. */
function results(tasks, more = {}) {
  const trials = tasks.flatMap((outcomes, task) =>
    outcomes.map((outcome, at) => ({
      task: `t${task}`,
      repeat: at + 1,
      outcome,
      ...more,
      ...(outcome === null && { error: "Down." }),
    })),
  );
  return folderWith(storedTrials(trials));
}

const compared = async (a, b) => compareFolders(await reportOn(a), await reportOn(b));

test.each([
  ["nothing changes", [[1], [0.5]], [[1], [0.5]], []],
  ["all improves", [[0], [0.5]], [[1], [1]], []],
  ["one of three tasks breaks", [[1], [1], [1]], [[1], [0], [1]], ["t1"]],
  ["single trials trade places", [[1], [0]], [[0], [1]], []],
  ["one repeat of three fails", [[1, 1, 1]], [[1, 1, 0]], []],
  [
    "a task fails every repeat while another is mended",
    [
      [1, 1],
      [0, 0],
    ],
    [
      [0, 0],
      [1, 1],
    ],
    ["t0"],
  ],
  ["every task slips a little", [[1], [0.8], [0.6]], [[0.95], [0.74], [0.55]], ["all tasks"]],
  ["a task's trial becomes an error", [[1], [1]], [[1], [null]], ["t1"]],
  ["a task is not run again", [[1], [1]], [[1]], []],
])("when %s, what got worse is %j → %j: %j", async (_, a, b, worse) => {
  const { regressions } = await compared(results(a), results(b));
  expect(regressions.map((line) => line.split(" (")[0])).toEqual(worse);
});

test("differences are B less A, paired by task, with intervals", async () => {
  const [pair] = (await compared(results([[0.1], [0.5], [0.9]]), results([[0.2], [0.61], [0.99]]))).pairs;
  expect(pair.overall).toMatchObject({ a: 0.5, b: 0.6, difference: { interval: [0.0752, 0.1248] }, verdict: "better" });
});

test("a task that falls alone comes with a warning of chance", async () => {
  const notes = async (b) => (await compared(results([[1], [1], [1]]), results(b))).notes.join();
  expect(await notes([[1], [0], [1]])).toContain("by chance");
  expect(await notes([[0], [0], [0]])).not.toContain("by chance");
});

test("folders of one harness each pair up whatever their names, and by outcome if only one was judged", async () => {
  const found = await compared(results([[1]], { harness: "old", process: 0.5 }), results([[1]], { harness: "new" }));
  expect(found).toMatchObject({ metric: "outcome", pairs: [{ name: "old → new with m" }], regressions: [] });
  expect(found.notes.join()).toContain("not judged alike");
});

test("folders with no task in common are refused", async () => {
  await expect(compared(results([[1]]), results([[1]], { task: "other" }))).rejects.toThrow(/nothing to compare/);
});

test("the command exits 1 on a regression only when asked to", async () => {
  const [good, bad] = [results([[1], [1]]), results([[1], [0]])];
  const run = (...args) => start(["eval", "compare", ...args], { cwd: good }).ended;
  const ended = await Promise.all([
    run(good, bad),
    run(good, bad, "--fail-on-regression"),
    run(bad, good, "--fail-on-regression"),
  ]);
  expect(ended.map(({ code }) => code)).toEqual([0, 1, 0]);
  expect(ended[0].stdout).toContain("What got worse\n  t1 (h with m): 1.00 → 0.00");
});
