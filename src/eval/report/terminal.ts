import { oneLine } from "../../text/plain.ts";
import type { FolderComparison } from "./compare.ts";
import { notesOn } from "./notes.ts";
import type { Report } from "./summary.ts";
import {
  cellTable,
  checkTable,
  comparisonTable,
  scoreText,
  type Table,
  table,
  taskTable,
  withInterval,
} from "./tables.ts";

const ROWS_SHOWN = { comparisons: 15, tasks: 30, checks: 5 };
const WIDEST_TASK_TABLE = 6;

/** Plain text with no colour, ending in a line break. */
export function renderTable(report: Report): string {
  const { trials, cells, metric } = report;
  if (trials.length === 0) return "There are no trials yet.\n";
  const byTask = taskTable(report);
  const showsTasks = byTask.rows.length > 1 && cells.length <= WIDEST_TASK_TABLE;
  return joined([
    aligned(cellTable(report)),
    section(`Paired differences in ${metric}`, comparisonTable(report.comparisons), ROWS_SHOWN.comparisons),
    showsTasks ? section(`By task: ${metric}`, byTask, ROWS_SHOWN.tasks) : [],
    section("The checks that fail most", checkTable(report.failingChecks), ROWS_SHOWN.checks),
    notesOn(report).map(oneLine),
  ]);
}

export function renderComparison({ metric, pairs, regressions, notes }: FolderComparison): string {
  const blocks = pairs.map(({ name, overall, tasks }) => {
    const rows = overall.difference ? [...tasks, { ...overall, task: "all tasks" }] : tasks;
    const changes = table(rows, [
      ["task", (row) => row.task, "words"],
      ["A", (row) => scoreText(row.a)],
      ["B", (row) => scoreText(row.b)],
      ["B − A", (row) => withInterval(row.difference)],
      ["verdict", (row) => row.verdict, "words"],
    ]);
    return [oneLine(`${name}: ${metric}`), ...aligned(changes)];
  });
  const worse =
    regressions.length > 0
      ? ["What got worse", ...regressions.map((line) => `  ${oneLine(line)}`)]
      : ["Nothing is shown to have got worse."];
  return joined([...blocks, worse, notes.map(oneLine)]);
}

function section(title: string, { columns, rows }: Table, shown: number): string[] {
  if (rows.length === 0) return [];
  const more = rows.length > shown ? [`${rows.length - shown} more are in report.html.`] : [];
  return [title, ...aligned({ columns, rows: rows.slice(0, shown) }), ...more];
}

function joined(blocks: string[][]): string {
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

function aligned({ columns, rows }: Table): string[] {
  const lines = [columns.map((column) => column.title), ...rows].map((line) => line.map(oneLine));
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index]?.length ?? 0)));
  const pad = (text: string, index: number) =>
    text[columns[index]?.numeric ? "padStart" : "padEnd"](widths[index] ?? 0);
  return lines.map((line) => line.map(pad).join("  ").trimEnd());
}
