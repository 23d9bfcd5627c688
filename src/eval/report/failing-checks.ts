import type { Trial } from "../matrix/result.ts";

/** A check of one task's grader that failed in some trials. */
export interface FailingCheck {
  task: string;
  check: string;
  failed: number;
  trials: number;
  /** The harnesses with which it failed. */
  harnesses: string[];
}

export function failingChecks(trials: Trial[]): FailingCheck[] {
  const found = new Map<string, FailingCheck>();
  for (const { run, grade } of trials) {
    const grader = grade?.graders[grade.grader];
    for (const { id, label, pass } of grader?.ok ? grader.result.checks : []) {
      const key = JSON.stringify([run.task, id || label]);
      const entry = found.get(key) ?? { task: run.task, check: label || id, failed: 0, trials: 0, harnesses: [] };
      found.set(key, entry);
      entry.trials += 1;
      if (pass) continue;
      entry.failed += 1;
      if (!entry.harnesses.includes(run.harness)) entry.harnesses.push(run.harness);
    }
  }
  const failing = [...found.values()].filter(({ failed }) => failed > 0);
  return failing.sort((a, b) => b.failed - a.failed || a.trials - b.trials);
}
