import { totalTokens } from "../../model/usage.ts";
import { mapValues } from "../../text/json.ts";
import { isVoid, judgeSawOf, notesOf, reasonOf, type Status, statusOf, type Trial } from "../matrix/result.ts";
import { PASS_FROM } from "../task/contract.ts";
import { type FailingCheck, failingChecks } from "./failing-checks.ts";
import { difference, type Estimate, estimate, mean, type ScoresByTask } from "./statistics.ts";

/** A score that is not known is null. The fields up to `combined` are a contract. */
export type TrialRow = ReturnType<typeof rowOf>;

export type Contender = Pick<TrialRow, "harness" | "model">;

/** One harness with one model. Tokens, cost and seconds are means for a trial, errors left out. */
export type Cell = ReturnType<typeof cellOf>;

/** `a` is the one that is ahead on the tasks that they share. */
export interface Comparison {
  a: Contender;
  b: Contender;
  difference: Estimate;
  verdict: "better" | "cannot tell apart";
}

export interface Report {
  version: 1;
  /** What cells are ranked and compared by: `outcome` unless every cell that has one also has a combined score. */
  metric: "combined" | "outcome";
  /** The graders of the tasks that have more than one. */
  graders: string[];
  /** The best first. */
  cells: Cell[];
  comparisons: Comparison[];
  /** The checks that failed most often come first. */
  failingChecks: FailingCheck[];
  trials: TrialRow[];
}

export function summarise(results: Trial[]): Report {
  const trials = results.map(rowOf);
  const graders = [...new Set(trials.map((row) => Object.keys(row.graders)).flatMap((all) => (all[1] ? all : [])))];
  const groups = [...byContender(trials).values()].map((rows) => ({ rows, cell: cellOf(rows, graders) }));
  const isJudged =
    groups.some(({ cell }) => cell.combined) && groups.every(({ cell }) => cell.combined || !cell.outcome);
  const metric = isJudged ? "combined" : "outcome";
  const ranked = groups
    .map(({ rows, cell }) => ({ cell, scores: scoresOf(rows, (row) => row[metric]) }))
    .sort((a, b) => (b.cell[metric]?.mean ?? -1) - (a.cell[metric]?.mean ?? -1));
  const comparisons = ranked.flatMap((a, index) => ranked.slice(index + 1).flatMap((b) => compare(a, b) ?? []));
  const cells = ranked.map(({ cell }) => cell);
  return { version: 1, metric, graders, cells, comparisons, failingChecks: failingChecks(results), trials };
}

export function keyOf({ harness, model }: Contender): string {
  return JSON.stringify([harness, model]);
}

type Rows = [TrialRow, ...TrialRow[]];

export function byContender(trials: TrialRow[]): Map<string, Rows> {
  const groups = new Map<string, Rows>();
  for (const row of trials) {
    const group = groups.get(keyOf(row));
    if (group) group.push(row);
    else groups.set(keyOf(row), [row]);
  }
  return groups;
}

function rowOf(trial: Trial) {
  const { run, grade, dir } = trial;
  const exitCode = run.rounds.at(-1)?.exitCode ?? null;
  const graded = grade?.graders[grade.grader];
  const claimsDone = exitCode === 0 && !(graded?.ok && graded.result.stopped);
  return {
    task: run.task,
    harness: run.harness,
    model: run.model,
    repeat: run.repeat,
    status: statusOf(trial),
    outcome: grade?.outcome ?? null,
    process: grade?.process ?? null,
    security: grade?.security ?? null,
    combined: grade?.combined ?? null,
    /** The outcome by each of the task's graders. */
    graders: mapValues(grade?.graders ?? {}, (result) => (result.ok ? result.outcome : null)),
    /** Of its last round. Null if that ran out of time, or none ran. */
    exitCode,
    /** It exited 0, its oracle heard no stop, and its outcome fails. */
    falseDone: grade?.outcome == null ? null : claimsDone && grade.outcome < PASS_FROM,
    judge: grade?.judge ?? null,
    judgeSees: judgeSawOf(grade),
    /** The harness ran to an end of its own, so its tokens, cost and time say something. */
    ran: !isVoid(trial),
    notes: notesOf(trial),
    taskHash: run.taskHash,
    /** Why it is not `scored`. */
    reason: reasonOf(trial) ?? null,
    calls: run.calls,
    tokens: totalTokens(run.usage),
    /** Some of the tokens were counted by us, not by the server. */
    estimated: run.usage.estimated,
    cost: run.usage.cost,
    seconds: (Date.parse(run.endedAt) - Date.parse(run.startedAt)) / 1000,
    dir,
  };
}

function cellOf(rows: Rows, graders: string[]) {
  const ran = rows.filter((row) => row.ran);
  const graded = rows.filter((row) => row.falseDone !== null);
  const falseDone = graded.filter((row) => row.falseDone).length;
  const count = (status: Status) => rows.filter((row) => row.status === status).length;
  const score = (pick: (row: TrialRow) => number | null) => estimate(scoresOf(rows, pick));
  const perTrial = (pick: (row: TrialRow) => number | null) => {
    const known = ran.flatMap((row) => pick(row) ?? []);
    return known.length > 0 && known.length === ran.length ? mean(known) : null;
  };
  return {
    harness: rows[0].harness,
    model: rows[0].model,
    counts: { scored: count("scored"), unscored: count("unscored"), error: count("error") },
    outcome: score((row) => row.outcome),
    process: score((row) => row.process),
    security: score((row) => row.security),
    combined: score((row) => row.combined),
    graders: Object.fromEntries(graders.map((name) => [name, score((row) => row.graders[name] ?? null)])),
    /** Out of the `trials` whose outcome is known. */
    falseDone: { count: falseDone, trials: graded.length, rate: graded.length > 0 ? falseDone / graded.length : null },
    tokens: perTrial((row) => row.tokens),
    estimated: ran.some((row) => row.estimated),
    cost: perTrial((row) => row.cost),
    seconds: perTrial((row) => row.seconds),
  };
}

export function scoresOf(rows: TrialRow[], pick: (row: TrialRow) => number | null): ScoresByTask {
  const scores: ScoresByTask = new Map();
  for (const row of rows) {
    const score = pick(row);
    if (score !== null) scores.set(row.task, [...(scores.get(row.task) ?? []), score]);
  }
  return scores;
}

type Ranked = { cell: Cell; scores: ScoresByTask };

/** Only where one thing differs: two harnesses on a model, or two models in a harness. */
function compare(a: Ranked, b: Ranked): Comparison | undefined {
  if (a.cell.harness !== b.cell.harness && a.cell.model !== b.cell.model) return undefined;
  const found = difference(a.scores, b.scores);
  if (!found) return undefined;
  if (found.mean < 0) return compare(b, a);
  return {
    a: { harness: a.cell.harness, model: a.cell.model },
    b: { harness: b.cell.harness, model: b.cell.model },
    difference: found,
    verdict: found.interval && found.interval[0] > 0 ? "better" : "cannot tell apart",
  };
}
