import { formatCount, formatDollars } from "../../text/amounts.ts";
import { clip } from "../../text/clip.ts";
import type { FailingCheck } from "./failing-checks.ts";
import { byContender, keyOf, scoresOf, type TrialRow } from "./rows.ts";
import { type Estimate, mean } from "./statistics.ts";
import type { Cell, Comparison, Report } from "./summary.ts";

/** What the terminal, the Markdown and the page all show. The texts are raw: each format escapes them its own way. */
export interface Table {
  columns: { title: string; numeric: boolean }[];
  rows: string[][];
}

type Column<Row> = [title: string, text: (row: Row) => string, kind?: "words"];

export const UNKNOWN = "–";
const JUDGED = ["process", "security", "combined"] as const;

export function table<Row>(rows: Row[], columns: Column<Row>[]): Table {
  return {
    columns: columns.map(([title, , kind]) => ({ title, numeric: kind !== "words" })),
    rows: rows.map((row) => columns.map(([, text]) => text(row))),
  };
}

/** The grader that gave every outcome lends that column its name, and has no other. */
export function cellTable({ cells, graders, metric, trials }: Report): Table {
  const main = graders.find((name) => trials.every((row) => (row.graders[name] ?? null) === row.outcome));
  const others = graders.filter((name) => name !== main);
  const score = (name: "outcome" | "process" | "security" | "combined"): Column<Cell> => [
    name === "outcome" && main ? `outcome (${main})` : name,
    (cell) => (name === metric ? withInterval(cell[name]) : scoreText(cell[name]?.mean)),
  ];
  const judged = cells.some((cell) => cell.process) ? JUDGED.map(score) : [];
  return table(cells, [
    ["harness", (cell) => cell.harness, "words"],
    ["model", (cell) => cell.model, "words"],
    ["trials", (cell) => trialCount(cell, metric)],
    score("outcome"),
    ...others.map((name): Column<Cell> => [name, (cell) => scoreText(cell.graders[name]?.mean)]),
    ...judged,
    [
      'false "done"',
      ({ falseDone: { count, trials, rate } }) =>
        rate === null ? UNKNOWN : `${Math.round(rate * 100)}% (${count} of ${trials})`,
    ],
    ...SPENDING,
  ]);
}

/** A row for each task, and a column for each of `cells`. */
export function taskTable({ cells, trials, metric }: Report): Table {
  const groups = byContender(trials);
  const differs = (key: "harness" | "model") => new Set(cells.map((cell) => cell[key])).size > 1;
  const columns = cells.map((cell): Column<string> => {
    const scores = scoresOf(groups.get(keyOf(cell)) ?? [], (row) => row[metric]);
    const names = differs("model") ? [differs("harness") && cell.harness, cell.model] : [cell.harness];
    return [
      names.filter(Boolean).join(" · "),
      (task) => scoreText(scores.has(task) ? mean(scores.get(task) ?? []) : null),
    ];
  });
  return table([...new Set(trials.map((row) => row.task))], [["task", String, "words"], ...columns]);
}

export function checkTable(checks: FailingCheck[]): Table {
  return table(checks, [
    ["task", (row) => row.task, "words"],
    ["check", (row) => clip(row.check, 100), "words"],
    ["failed", (row) => `${row.failed} of ${row.trials}`],
    ["with", (row) => row.harnesses.join(", "), "words"],
  ]);
}

export function comparisonTable(comparisons: Comparison[]): Table {
  const sharesModel = ({ a, b }: Comparison) => a.model === b.model;
  return table(comparisons, [
    ["with", (pair) => (sharesModel(pair) ? pair.a.model : pair.a.harness), "words"],
    ["A", (pair) => (sharesModel(pair) ? pair.a.harness : pair.a.model), "words"],
    ["B", (pair) => (sharesModel(pair) ? pair.b.harness : pair.b.model), "words"],
    ["A − B", (pair) => withInterval(pair.difference)],
    ["verdict", (pair) => (pair.verdict === "better" ? "A is better" : pair.verdict), "words"],
  ]);
}

export function trialTable(trials: TrialRow[], graders: string[]): Table {
  return table(trials, [
    ["task", (row) => row.task, "words"],
    ["harness", (row) => row.harness, "words"],
    ["model", (row) => row.model, "words"],
    ["repeat", (row) => String(row.repeat)],
    ["status", (row) => row.status, "words"],
    ["ended", endingOf, "words"],
    ["outcome", (row) => scoreText(row.outcome)],
    ...graders.map((name): Column<TrialRow> => [name, (row) => scoreText(row.graders[name])]),
    ...JUDGED.map((name): Column<TrialRow> => [name, (row) => scoreText(row[name])]),
    ...SPENDING,
  ]);
}

function endingOf({ falseDone, exitCode, ran }: TrialRow): string {
  if (!ran) return UNKNOWN;
  return falseDone ? 'false "done"' : exitCode === null ? "timed out" : `exit ${exitCode}`;
}

const SPENDING: Column<Cell | TrialRow>[] = [
  ["tokens", ({ tokens, estimated }) => (tokens === null ? UNKNOWN : (estimated ? "~" : "") + formatCount(tokens))],
  [
    "cost",
    ({ cost, estimated }) => (cost === null ? UNKNOWN : (estimated && cost > 0 ? "~" : "") + formatDollars(cost)),
  ],
  ["time", ({ seconds }) => (seconds === null ? UNKNOWN : duration(seconds))],
];

/** "5 of 6" when one trial has no score. */
export function trialCount(cell: Cell, metric: Report["metric"]): string {
  const all = cell.counts.scored + cell.counts.unscored + cell.counts.error;
  const known = cell[metric]?.trials ?? 0;
  return known === all ? String(all) : `${known} of ${all}`;
}

export function scoreText(score: number | null | undefined): string {
  return score?.toFixed(2) ?? UNKNOWN;
}

export function intervalText(estimate: Estimate | null): string {
  return estimate?.interval ? `[${estimate.interval.map(scoreText).join(", ")}]` : "";
}

export function withInterval(estimate: Estimate | null): string {
  return `${scoreText(estimate?.mean)} ${intervalText(estimate)}`.trim();
}

export function duration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return seconds < 3600 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
