import { roundScore } from "../grade/judgement.ts";

/** The known scores of one harness and model, by task. */
export type ScoresByTask = Map<string, number[]>;

export type Estimate = ReturnType<typeof summarise>;

type Spread = ReturnType<typeof spreadOf>;

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Repeats of a task are not independent, so each task gives one value. Null if no score is known. */
export function estimate(scores: ScoresByTask): Estimate | null {
  const groups = [...scores.values()];
  const [first] = groups;
  if (!first) return null;
  return summarise(spreadOf(groups.length > 1 ? groups.map(mean) : first), 0, groups.length, groups.flat().length);
}

/** `a` less `b`, task by task, on the tasks that both have. With one such task, Welch's interval over its repeats. */
export function difference(a: ScoresByTask, b: ScoresByTask): Estimate | null {
  const pairs = [...a].flatMap(([task, ofA]) => {
    const ofB = b.get(task);
    return ofB ? { ofA, ofB } : [];
  });
  const [first] = pairs;
  if (!first) return null;
  const spread =
    pairs.length > 1
      ? spreadOf(pairs.map(({ ofA, ofB }) => mean(ofA) - mean(ofB)))
      : welch(spreadOf(first.ofA), spreadOf(first.ofB));
  return summarise(spread, -1, pairs.length, pairs.flatMap(({ ofA, ofB }) => [...ofA, ...ofB]).length);
}

/** `variance` is the square of the mean's standard error. */
function spreadOf(values: number[]) {
  const centre = mean(values);
  const freedom = values.length - 1;
  return { mean: centre, variance: mean(values.map((value) => (value - centre) ** 2)) / freedom, freedom };
}

function welch(a: Spread, b: Spread): Spread {
  const variance = a.variance + b.variance;
  const freedom =
    variance > 0
      ? variance ** 2 / (a.variance ** 2 / a.freedom + b.variance ** 2 / b.freedom)
      : Math.min(a.freedom, b.freedom);
  return { mean: a.mean - b.mean, variance, freedom };
}

function summarise({ mean, variance, freedom }: Spread, lowest: number, tasks: number, trials: number) {
  const margin = studentT(freedom) * Math.sqrt(variance);
  const within = (value: number) => roundScore(Math.min(1, Math.max(lowest, value))) || 0;
  return {
    /** Every task counts the same, however many of its repeats have a score. */
    mean: within(mean),
    /** 95%. Null when there is too little to tell: one trial. */
    interval: freedom > 0 ? ([within(mean - margin), within(mean + margin)] as const) : null,
    /** What varied. An interval over `repeats` speaks of its one task only. */
    over: tasks > 1 ? ("tasks" as const) : ("repeats" as const),
    tasks,
    trials,
  };
}

const FIRST_QUANTILES = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306, 2.2622, 2.2281];

/** The 97.5% point of Student's t. A fraction of a degree is dropped. Past the table, a Cornish-Fisher series. */
function studentT(freedom: number): number {
  const degrees = Math.max(1, Math.floor(freedom + 1e-9));
  return FIRST_QUANTILES[degrees - 1] ?? 1.959964 + 2.372272 / degrees + 2.8225 / degrees ** 2 + 2.5558 / degrees ** 3;
}
