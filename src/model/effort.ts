/** How hard a model reasons, from least to most. */
export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

export type Effort = (typeof EFFORTS)[number];

/** The nearest level that a model has. Of two as near it is the one towards `medium`, which keeps reasoning on. */
export function nearestEffort<Level extends Effort>(wanted: Effort, levels: readonly Level[]): Level | undefined {
  const gap = (a: Effort, b: Effort) => Math.abs(EFFORTS.indexOf(a) - EFFORTS.indexOf(b));
  return levels.toSorted((a, b) => gap(a, wanted) - gap(b, wanted) || gap(a, "medium") - gap(b, "medium"))[0];
}

/** For the models that take a number of tokens in place of a level. */
export const THINKING_BUDGETS: Record<Effort, number> = {
  none: 0,
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 24_576,
};
