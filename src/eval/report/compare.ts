import { UsageError } from "../../errors.ts";
import { roundScore } from "../grade/judgement.ts";
import { judgesOf } from "./notes.ts";
import { byContender, type Contender, keyOf, scoresOf, type TrialRow } from "./rows.ts";
import { difference, type Estimate, mean, type ScoresByTask } from "./statistics.ts";
import type { Report } from "./summary.ts";
import { scoreText, withInterval } from "./tables.ts";

/** What `eval compare --json` prints. Every difference is B less A. */
export interface FolderComparison {
  version: 1;
  metric: Report["metric"];
  pairs: Pair[];
  /** A line for each thing that got worse. */
  regressions: string[];
  notes: string[];
}

interface Pair {
  name: string;
  a: Contender;
  b: Contender;
  /** Over the tasks that have a score on both sides. */
  overall: Change;
  /** The worst first. */
  tasks: (Change & { task: string })[];
}

interface Change {
  a: number | null;
  b: number | null;
  difference: Estimate | null;
  verdict: "worse" | "better" | "same" | "cannot tell apart" | "lost its score" | "only in A" | "only in B";
}

/** One trial gives no interval. A task's change of this much then counts, if the mean of all tasks moved its way. */
const CLEAR_CHANGE = 0.1;

export function compareFolders(a: Report, b: Report): FolderComparison {
  const matches = matchUp(a.cells, b.cells);
  if (matches.length === 0) {
    throw new UsageError("The folders have no harness or model that pairs up. Compare folders of the same matrix.");
  }
  const isJudgedAlike = judgesOf(a.trials).join() === judgesOf(b.trials).join();
  const metric = a.metric === "combined" && b.metric === "combined" && isJudgedAlike ? "combined" : "outcome";
  const [inA, inB] = [byContender(a.trials), byContender(b.trials)];
  const pairs = matches.map(([one, other]) => {
    const changes = changesOf(inA.get(keyOf(one)) ?? [], inB.get(keyOf(other)) ?? [], metric);
    return { name: nameOf(one, other), a: contenderOf(one), b: contenderOf(other), ...changes };
  });
  if (pairs.every(({ tasks }) => tasks.every(({ verdict }) => verdict.startsWith("only")))) {
    throw new UsageError("No task has a score in A and a trial in B, so there is nothing to compare.");
  }
  const unpaired = [...a.cells, ...b.cells].filter((cell) => !matches.flat().includes(cell));
  const hashes = new Map(a.trials.map((row) => [row.task, row.taskHash]));
  const edited = new Set(
    b.trials.flatMap(({ task, taskHash }) => ((hashes.get(task) ?? taskHash) === taskHash ? [] : task)),
  );
  const notes = [
    "Brackets hold 95% intervals: over a task's repeats, and for all tasks clustered by task.",
    pairs.some(mayBeChance) &&
      "Some tasks fell, but all tasks together are not shown to have. Among many, some fall by chance: run those again with a higher --repeat.",
    !isJudgedAlike && "The folders were not judged alike, so only their outcomes are compared.",
    edited.size > 0 && `These tasks' files differ between the folders: ${[...edited].join(", ")}.`,
    unpaired.length > 0 && `In one folder only: ${unpaired.map((cell) => nameOf(cell, cell)).join("; ")}.`,
  ].filter((note) => note !== false);
  return { version: 1, metric, pairs, regressions: pairs.flatMap(regressionsOf), notes };
}

/** By harness and model. If none pairs up so, by harness, by model, or as each folder's only one. */
function matchUp(a: Contender[], b: Contender[]): [Contender, Contender][] {
  const ways: ((one: Contender) => string)[] = [keyOf, ({ harness }) => harness, ({ model }) => model, () => ""];
  for (const key of ways) {
    const matches = a.flatMap((one): [Contender, Contender][] => {
      const like = (all: Contender[]) => all.filter((other) => key(other) === key(one));
      const [other, ...rivals] = like(b);
      return other && rivals.length === 0 && like(a).length === 1 ? [[one, other]] : [];
    });
    if (matches.length > 0) return matches;
  }
  return [];
}

function changesOf(rowsA: TrialRow[], rowsB: TrialRow[], metric: Report["metric"]): Pick<Pair, "overall" | "tasks"> {
  const [a, b] = [scoresOf(rowsA, (row) => row[metric]), scoresOf(rowsB, (row) => row[metric])];
  const only = (scores: ScoresByTask, tasks: string[]) => new Map([...scores].filter(([task]) => tasks.includes(task)));
  const all = [...new Set([...a.keys(), ...b.keys()])];
  const shared = all.filter((task) => a.has(task) && b.has(task));
  const trend = Math.sign(difference(b, a)?.mean ?? 0);
  const tasks = all.map((task) => {
    const change = changeOf(only(a, [task]), only(b, [task]), trend);
    const isLost = change.b === null && rowsB.some((row) => row.task === task);
    return { task, ...change, ...(isLost && { verdict: "lost its score" as const }) };
  });
  tasks.sort((one, other) => (one.difference?.mean ?? 2) - (other.difference?.mean ?? 2));
  return { overall: changeOf(only(a, shared), only(b, shared), trend), tasks };
}

function changeOf(a: ScoresByTask, b: ScoresByTask, trend: number): Change {
  const meanOf = (scores: ScoresByTask) => (scores.size > 0 ? roundScore(mean([...scores.values()].map(mean))) : null);
  const found = difference(b, a);
  const verdict = found ? verdictOf(found, trend) : b.size > 0 ? "only in B" : "only in A";
  return { a: meanOf(a), b: meanOf(b), difference: found, verdict };
}

function verdictOf({ mean, interval }: Estimate, trend: number): Change["verdict"] {
  if (mean === 0) return "same";
  const isClear = interval
    ? interval[0] * interval[1] > 0
    : Math.abs(mean) >= CLEAR_CHANGE && Math.sign(mean) === trend;
  return isClear ? (mean < 0 ? "worse" : "better") : "cannot tell apart";
}

function mayBeChance({ overall, tasks }: Pair): boolean {
  return overall.verdict !== "worse" && tasks.some(({ verdict }) => verdict === "worse");
}

function regressionsOf({ name, overall, tasks }: Pair): string[] {
  const rows = overall.difference?.over === "tasks" ? [{ ...overall, task: "all tasks" }, ...tasks] : tasks;
  return rows
    .filter(({ verdict }) => verdict === "worse" || verdict === "lost its score")
    .map(({ task, a, b, difference }) => {
      const now = difference ? `${scoreText(b)}, ${withInterval(difference)}` : "no score";
      return `${task} (${name}): ${scoreText(a)} → ${now}`;
    });
}

function contenderOf({ harness, model }: Contender): Contender {
  return { harness, model };
}

function nameOf(a: Contender, b: Contender): string {
  const part = (key: keyof Contender) => (a[key] === b[key] ? a[key] : `${a[key]} → ${b[key]}`);
  return `${part("harness")} with ${part("model")}`;
}
