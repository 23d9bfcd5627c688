import { sum } from "../../text/amounts.ts";
import { roundScore } from "../grade/judgement.ts";

/** The known scores of one harness and model, by task. */
export type ScoresByTask = Map<string, number[]>;

export type Estimate = ReturnType<typeof estimateFrom>;

type Spread = ReturnType<typeof spreadOf>;

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

/** Repeats of a task are not independent, so each task gives one value. Null if no score is known. */
export function estimate(scores: ScoresByTask): Estimate | null {
  const groups = [...scores.values()];
  const [first] = groups;
  if (!first) return null;
  return estimateFrom(spreadOf(groups.length > 1 ? groups.map(mean) : first), 0, groups.length, groups.flat().length);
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
  return estimateFrom(spread, -1, pairs.length, pairs.flatMap(({ ofA, ofB }) => [...ofA, ...ofB]).length);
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

function estimateFrom({ mean, variance, freedom }: Spread, lowest: number, tasks: number, trials: number) {
  const margin = variance > 0 ? studentT(freedom) * Math.sqrt(variance) : 0;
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

const STEPS = 4000;

/**
 * The 97.5% point of Student's t, also for Welch's fractions of a degree. With t = √ν tan θ, the density of θ is
 * proportional to cos θ to the power of ν − 1, which is smooth and bounded, and so is simply added up.
 */
function studentT(freedom: number): number {
  const step = Math.min(Math.PI / 2, 12 / Math.sqrt(freedom)) / STEPS;
  const slices = Array.from({ length: STEPS }, (_, at) => Math.cos((at + 0.5) * step) ** (freedom - 1));
  let rest = 0.95 * mean(slices) * STEPS;
  let angle = 0;
  for (const slice of slices) {
    angle += step * Math.min(1, rest / slice);
    rest -= slice;
    if (rest <= 0) break;
  }
  return Math.sqrt(freedom) * Math.tan(angle);
}
