/**
 * Release 0.1 did not write down what it chose to try again, so its choices are worked out from the state before the
 * event. This is what its journals mean, and it must never change. Today's policy is in agent/retries.ts.
 */
import type { Revision } from "../plan/revision.ts";
import type { CheckReport } from "./events.ts";
import { plannedSubtasks, subtasksBehind } from "./queries.ts";
import type { RunState } from "./state.ts";

export function impliedRetries(state: RunState, revision?: Revision): string[] {
  const [trigger, ...waiting] = state.triggers;
  const skipped = [...(revision?.drop ?? []), ...(revision?.subtasks ?? []).map(({ id }) => id)];
  const planned = plannedSubtasks(state).filter(({ spec }) => !skipped.includes(spec.id));
  if (trigger?.kind === "final_checks") return revision ? [] : trigger.subtasks;
  const retried = planned.filter(({ status, spec: { id } }) =>
    trigger?.kind === "instruction"
      ? status === "failed" && !waiting.flatMap(subtasksBehind).includes(id)
      : revision && trigger?.kind === "failure" && trigger.subtask === id,
  );
  return retried.map(({ spec }) => spec.id);
}

export function impliedReopening(state: RunState, results: CheckReport[]): string[] {
  const failed = results.filter(({ passed }) => !passed);
  const allDone = plannedSubtasks(state).every(({ status }) => status === "done");
  if (failed.length === 0 || state.finalChecks.failures > 0 || !allDone) return [];
  const ids = state.plan.subtasks.map(({ id }) => id);
  const broken = ids.filter((id) => failed.some(({ subtask }) => subtask === id));
  return broken.length > 0 ? broken : ids.slice(-1);
}
