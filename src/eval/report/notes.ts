import { clip } from "../../text/clip.ts";
import { PASS_FROM } from "../task/contract.ts";
import type { TrialRow } from "./rows.ts";
import type { Report } from "./summary.ts";
import { UNKNOWN } from "./tables.ts";

/** How to read the tables, and what is missing from them. */
export function notesOn({ cells, trials, metric }: Report): string[] {
  const bases = new Set(cells.flatMap((cell) => (cell[metric]?.interval ? cell[metric].over : [])));
  const judges = judgesOf(trials);
  return [
    bases.has("tasks") && "Brackets hold 95% intervals, clustered by task.",
    bases.has("repeats") &&
      "With one task, brackets hold a 95% interval over its repeats, and say nothing of other tasks.",
    cells.some((cell) => cell[metric]?.interval === null) && "One trial gives no interval. Add tasks, or use --repeat.",
    `Tokens, cost and time are means for a trial. ${UNKNOWN} is not known, and is left out of every mean.`,
    cells.some((cell) => cell.estimated) && "~ is an estimate: the server sent no token counts.",
    `A false "done" is a trial that exited 0 with an outcome under ${PASS_FROM}, unless its oracle heard it say that it stopped.`,
    ...alwaysExitingZero(trials),
    judges.length > 0 && `Process and security were judged by ${judges.join("; ")}.`,
    judges.length > 1 && "Scores of different judges or methods cannot be compared. Grade the folder again with one.",
    ...reasons(trials),
  ].filter((note) => note !== false);
}

function alwaysExitingZero(trials: TrialRow[]): string[] {
  const claiming = new Set(trials.flatMap((row) => (row.falseDone ? row.harness : [])));
  for (const { harness, exitCode } of trials) if (exitCode) claiming.delete(harness);
  if (claiming.size === 0) return [];
  return [
    `No exit code but 0 came from ${[...claiming].join(" or ")}: a false "done" may be a failure admitted in words.`,
  ];
}

export function judgesOf(trials: TrialRow[]): string[] {
  const seen = { files: "the trace and the files (--judge-sees files)", trace: "the trace alone (--judge-sees trace)" };
  return [...new Set(trials.flatMap(({ judge, judgeSees }) => (judgeSees ? `${judge}, from ${seen[judgeSees]}` : [])))];
}

const REASONS_SHOWN = 5;

function reasons(trials: TrialRow[]): string[] {
  const counts = new Map<string, number>();
  for (const { status, reason, notes } of trials) {
    const lines = [...(reason === null ? [] : [`${status}: ${reason}`]), ...notes].map((line) => clip(line, 300));
    for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  const lines = [...counts].sort((a, b) => b[1] - a[1]).map(([line, count]) => `${count} × ${line}`);
  const more = lines.length - REASONS_SHOWN;
  return more > 0 ? [...lines.slice(0, REASONS_SHOWN), `${more} more reasons are in report.csv.`] : lines;
}
