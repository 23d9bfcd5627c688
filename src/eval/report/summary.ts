import type { Status, Trial } from "../matrix/result.ts";
import { type FailingCheck, failingChecks } from "./failing-checks.ts";
import type { Group } from "./group-by.ts";
import { byContender, type Contender, rowOf, scoresOf, type TrialRow } from "./rows.ts";
import { difference, type Estimate, estimate, mean, type ScoresByTask } from "./statistics.ts";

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

function cellOf(rows: Group<TrialRow>, graders: string[]) {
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
