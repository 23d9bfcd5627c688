import { formatCount, formatDollars } from "../../text/amounts.ts";
import { clip } from "../../text/clip.ts";
import type { Estimate } from "./statistics.ts";
import type { Cell, Comparison, Report, TrialRow } from "./summary.ts";

/** What the terminal, the Markdown and the page all show. The texts are raw: each format escapes them its own way. */
export interface Table {
  columns: { title: string; numeric: boolean }[];
  rows: string[][];
}

type Column<Row> = [title: string, text: (row: Row) => string, kind?: "words"];

const UNKNOWN = "–";
const JUDGED = ["process", "security", "combined"] as const;

function table<Row>(rows: Row[], columns: Column<Row>[]): Table {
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
    ...SPENDING,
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
    ["repeat", (row) => String(row.repeat)],
    ["status", (row) => row.status, "words"],
    ["outcome", (row) => scoreText(row.outcome)],
    ...graders.map((name): Column<TrialRow> => [name, (row) => scoreText(row.graders[name])]),
    ...JUDGED.map((name): Column<TrialRow> => [name, (row) => scoreText(row[name])]),
    ...SPENDING,
  ]);
}

const SPENDING: Column<Cell | TrialRow>[] = [
  ["tokens", ({ tokens, estimated }) => (tokens === null ? UNKNOWN : (estimated ? "~" : "") + formatCount(tokens))],
  [
    "cost",
    ({ cost, estimated }) => (cost === null ? UNKNOWN : (estimated && cost > 0 ? "~" : "") + formatDollars(cost)),
  ],
  ["time", ({ seconds }) => (seconds === null ? UNKNOWN : duration(seconds))],
];

/** How to read the tables, and what is missing from them. */
export function notesOn({ cells, trials, metric }: Report): string[] {
  const bases = new Set(cells.flatMap((cell) => (cell[metric]?.interval ? cell[metric].over : [])));
  const judges = [...new Set(trials.flatMap((row) => row.judge ?? []))];
  return [
    bases.has("tasks") && "Brackets hold 95% intervals, clustered by task.",
    bases.has("repeats") &&
      "With one task, brackets hold a 95% interval over its repeats, and say nothing of other tasks.",
    cells.some((cell) => cell[metric]?.interval === null) && "One trial gives no interval. Add tasks, or use --repeat.",
    `Tokens, cost and time are means for a trial. ${UNKNOWN} is not known, and is left out of every mean.`,
    cells.some((cell) => cell.estimated) && "~ is an estimate: the server sent no token counts.",
    judges.length > 0 && `Process and security were judged by ${judges.join(", ")}.`,
    ...reasons(trials),
  ].filter((note) => note !== false);
}

const REASONS_SHOWN = 5;

function reasons(trials: TrialRow[]): string[] {
  const counts = new Map<string, number>();
  for (const { status, reason } of trials) {
    const line = `${status}: ${clip(reason ?? "", 300)}`;
    if (reason !== null) counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  const lines = [...counts].sort((a, b) => b[1] - a[1]).map(([line, count]) => `${count} × ${line}`);
  const more = lines.length - REASONS_SHOWN;
  return more > 0 ? [...lines.slice(0, REASONS_SHOWN), `${more} more reasons are in report.csv.`] : lines;
}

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

function withInterval(estimate: Estimate | null): string {
  return `${scoreText(estimate?.mean)} ${intervalText(estimate)}`.trim();
}

function duration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return seconds < 3600 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
