import type { OpenProgress } from "../../model/model.ts";
import { type Budget, LIMIT_REACHED } from "../proxy/budget.ts";
import { reasonOf, type Trial } from "./result.ts";
import type { TrialLabel } from "./spec.ts";

export type MatrixEvent =
  | { type: "planned"; kept: number; toRun: number; toGrade: number }
  | { type: "started"; label: TrialLabel }
  | { type: "returned"; label: TrialLabel }
  | { type: "finished"; label: TrialLabel; trial: Trial }
  | { type: "stopped"; reason: string; left: number }
  | OpenProgress;

export interface JobSettings {
  /** How many at once. */
  jobs: number;
  signal?: AbortSignal;
  onEvent?: (event: MatrixEvent) => void;
}

/** After a failure or at the cost limit no job starts, and those under way are waited for, so that each cleans up. */
export async function runJobs(
  all: { label: TrialLabel; work(): Promise<Trial> }[],
  { jobs, signal, onEvent }: JobSettings,
  budget: Budget | undefined,
): Promise<Trial[]> {
  const trials: Trial[] = [];
  const failures: unknown[] = [];
  const waiting = all.values();
  const lane = async () => {
    for (const { label, work } of waiting) {
      if (failures.length > 0 || budget?.refusal) return;
      signal?.throwIfAborted();
      onEvent?.({ type: "started", label });
      const trial = await work();
      trials.push(trial);
      onEvent?.({ type: "finished", label, trial });
    }
  };
  await Promise.all(
    Array.from({ length: Math.min(jobs, all.length) }, () => lane().catch((error) => failures.push(error))),
  );
  if (failures.length > 0) throw failures[0];
  const reason = budget?.refusal;
  const wasCut = (trial: Trial) => (trial.grade?.failedRegrade?.reason ?? reasonOf(trial))?.includes(LIMIT_REACHED);
  const left = all.length - trials.filter((trial) => !wasCut(trial)).length;
  if (reason && left > 0) onEvent?.({ type: "stopped", reason, left });
  return trials;
}
