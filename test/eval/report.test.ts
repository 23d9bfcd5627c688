import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { traceOf } from "../../bench/judge-traces.ts";
import { reportOn, writeReports } from "../../src/eval/report/report.ts";
import { difference, estimate } from "../../src/eval/report/statistics.ts";
import { renderTable } from "../../src/eval/report/terminal.ts";
import { folderWith } from "../support/folders.ts";
import { storedTrials } from "../support/results.ts";

const byTask = (...groups) => new Map(groups.map((scores, index) => [`task ${index}`, scores]));

async function reported(trials) {
  const dir = folderWith(storedTrials(trials));
  const report = await reportOn(dir);
  await writeReports(dir, report);
  const read = (extension) => readFileSync(join(dir, `report.${extension}`), "utf8");
  return { dir, report, read, terminal: renderTable(report) };
}

describe("intervals", () => {
  test("are Student's over the tasks' means", () => {
    // The means 0.4, 0.5 and 0.6 have a standard error of 0.1 / √3, and t is 4.3027 with two degrees of freedom.
    const expected = { mean: 0.5, interval: [0.2516, 0.7484], over: "tasks", tasks: 3, trials: 6 };
    expect(estimate(byTask([0.4], [0.5, 0.5, 0.5], [0.5, 0.7]))).toEqual(expected);
  });

  test("do not shrink when a task is only repeated", () => {
    const repeated = (times) => estimate(byTask(...[0.4, 0.5, 0.6].map((score) => Array(times).fill(score))));
    expect(repeated(50).interval).toEqual(repeated(1).interval);
  });

  test("match the t table for many tasks", () => {
    // Thirty scores of 0.4 or 0.6: a standard error of 0.1 / √29, and t = 2.0452.
    const scores = byTask(...Array.from({ length: 30 }, (_, n) => [n % 2 ? 0.4 : 0.6]));
    expect(estimate(scores).interval).toEqual([0.462, 0.538]);
  });

  test("are over the repeats of a single task, stay within 0 and 1, and are absent for one trial", () => {
    expect(estimate(byTask([0.1, 0.9]))).toMatchObject({ interval: [0, 1], over: "repeats" });
    expect(estimate(byTask([0.7]))).toMatchObject({ mean: 0.7, interval: null });
    expect(estimate(byTask())).toBeNull();
  });

  test("of a difference are paired by task, on the tasks that both have", () => {
    const found = difference(byTask([0.2], [0.61], [0.99], [0]), byTask([0.1], [0.5], [0.9]));
    expect(found).toMatchObject({ mean: 0.1, interval: [0.0752, 0.1248], tasks: 3 });
  });

  test("of a difference on one task are Welch's", () => {
    // A standard error of √(0.02 / 3), and t = 2.7764 with four degrees of freedom.
    expect(difference(byTask([0.7, 0.8, 0.9]), byTask([0.1, 0.2, 0.3])).interval).toEqual([0.3733, 0.8267]);
    // SciPy's, at 2.1575 degrees of freedom.
    expect(difference(byTask([0.5, 0.56]), byTask([0.4, 0.44, 0.48])).interval).toEqual([-0.062, 0.242]);
    expect(difference(byTask([1]), byTask([0, 0.1])).interval).toBeNull();
  });
});

test("a steady lead is better, and a noisy or unrepeated one cannot be told apart", async () => {
  const scores = { steady: [0.3, 0.61, 0.9], base: [0.1, 0.4, 0.7], noisy: [0.9, 0.1, 0.3], once: [1] };
  const { report, terminal } = await reported(
    Object.entries(scores).flatMap(([harness, all]) =>
      all.map((outcome, task) => ({ harness, outcome, task: `t${task}` })),
    ),
  );
  const againstBase = report.comparisons.filter(({ b }) => b.harness === "base");
  expect(Object.fromEntries(againstBase.map(({ a, verdict }) => [a.harness, verdict]))).toEqual({
    steady: "better",
    noisy: "cannot tell apart",
    once: "cannot tell apart",
  });
  expect(terminal).toContain("cannot tell apart");
});

test("an unknown score is null, and no mean counts it", async () => {
  const { report, read, terminal } = await reported([
    { repeat: 1, outcome: 0.8, process: 0.5 },
    { repeat: 2, outcome: 0.4, unscored: "The judge failed.", cost: null },
    { repeat: 3, error: "There is no Python." },
  ]);
  const cell = { task: "t", harness: "h", model: "m" };
  expect(JSON.parse(read("json")).trials).toMatchObject([
    { ...cell, repeat: 1, status: "scored", outcome: 0.8, process: 0.5, security: 1, combined: 0.4 },
    { ...cell, repeat: 2, status: "unscored", outcome: 0.4, process: null, security: null, combined: null },
    { ...cell, repeat: 3, status: "error", outcome: null, process: null, security: null, combined: null },
  ]);
  expect(report.cells).toMatchObject([{ outcome: { mean: 0.6 }, combined: { mean: 0.4, trials: 1 }, cost: null }]);
  expect(parse(read("csv"), { columns: true }).map((row) => row.combined)).toEqual(["0.4", "", ""]);
  for (const text of ["1 of 3", "The judge failed.", "There is no Python."]) expect(terminal).toContain(text);
});

test("with no judge, cells are ranked by outcome, and every format shows both graders", async () => {
  const { report, read, terminal } = await reported([
    { harness: "a", outcome: 0.25, compatible: 0.97 },
    { harness: "b", outcome: 0.5, compatible: 0.83 },
  ]);
  expect([report.metric, ...report.cells.map((cell) => cell.harness)]).toEqual(["outcome", "b", "a"]);
  for (const text of [terminal, ...["json", "csv", "md", "html"].map(read)]) expect(text).toMatch(/compatible.*0\.97/s);
});

test("text from a model stays text in every format", async () => {
  const text = '=1+1 <script>x</script> | ![i](http://example.invalid/i) \u001b[2J"\n# big';
  const trace = traceOf(text, [[text, text]], text);
  const { read, terminal } = await reported([
    { harness: text, outcome: 1, unscored: text, trace },
    { harness: "other", model: text, task: text, outcome: 1, process: 1, notes: text },
  ]);
  expect(terminal).not.toContain("\u001b");
  expect(terminal).not.toMatch(/^# big/m);
  expect(read("html")).not.toMatch(/<script>x|<img|(src|href)="[^#.]/);
  expect(read("html")).toContain("&#60;script&#62;");
  expect(new MarkdownIt({ html: true, linkify: true }).render(read("md"))).not.toMatch(/<(script|img|a )|<h1>big/);
  const fields = parse(read("csv")).flat();
  expect(fields.filter((field) => field.startsWith("="))).toEqual([]);
  expect(fields.filter((field) => field.startsWith("'=1+1"))).toHaveLength(4);
});

test("the page leads from the grid to a trial's checks, judge's notes and trace", async () => {
  const trace = traceOf("Count the rows.", [["wc -l data.csv", "42"]], "There are 42.");
  const page = (await reported([{ outcome: 1, process: 1, notes: "Brisk work.", trace }])).read("html");
  const sections = new Map(
    [...page.matchAll(/<section id="(.*?)">(.*?)<\/section>/gs)].map(([, id, body]) => [id, body]),
  );
  const follow = (id) => /<td><a href="#(.*?)"/.exec(sections.get(id))[1];
  expect(sections.get(follow(follow("overview")))).toMatch(
    /The file is right.*Brisk work.*wc -l data\.csv.*There are 42/s,
  );
});

test("a damaged trace does not cost the report", async () => {
  const { dir, report, read } = await reported([{ outcome: 1 }]);
  writeFileSync(join(report.trials[0].dir, "trace.jsonl"), "?\n?\n");
  await writeReports(dir, report);
  expect(read("html")).toContain("is damaged at line 1");
});

test("among 5,000 trials, a long trace takes a small share of the page and says what is left out", async () => {
  const trace = traceOf("go", Array(300).fill(["make", "output ".repeat(500)]), "The end.");
  const { dir, report, read } = await reported([{ outcome: 1, trace }]);
  const others = Array(4999).fill({ ...report.trials[0], harness: "in no cell" });
  await writeReports(dir, { ...report, trials: [...report.trials, ...others] });
  expect(read("html")).toMatch(/\d+ steps are left out.*The end\./s);
  expect(read("html").split('<section id="cell-0-0">')[1].length).toBeLessThan(10_000);
});

test("a false done is an exit of 0 with a failing outcome, and is counted for each harness", async () => {
  const { report, terminal, read } = await reported([
    { harness: "boaster", task: "a", outcome: 0.5, exitCode: 0 },
    { harness: "boaster", task: "b", outcome: 1, exitCode: 0 },
    { harness: "boaster", task: "c", error: "No Python." },
    { harness: "modest", task: "a", outcome: 0, exitCode: 1 },
    { harness: "modest", task: "b", outcome: 0, exitCode: null },
  ]);
  expect(report.cells.map((cell) => cell.falseDone)).toEqual([
    { count: 1, trials: 2, rate: 0.5 },
    { count: 0, trials: 2, rate: 0 },
  ]);
  for (const text of [terminal, read("md"), read("html")]) expect(text).toContain("50% (1 of 2)");
});

test("the report has a table of tasks by harness, and the checks that fail most come first", async () => {
  const outcomes = { easy: [1, 0.25], hard: [0.5, 0] };
  const { report, terminal } = await reported(
    Object.entries(outcomes).flatMap(([task, both]) =>
      both.map((outcome, at) => ({ task, outcome, harness: `h${at}` })),
    ),
  );
  expect(terminal).toMatch(/task +h0 +h1\neasy +1\.00 +0\.25\nhard +0\.50 +0\.00/);
  expect(report.failingChecks).toMatchObject([
    { task: "hard", check: "The file is right", failed: 2, trials: 2, harnesses: ["h0", "h1"] },
    { task: "easy", failed: 1, trials: 2, harnesses: ["h1"] },
  ]);
});
