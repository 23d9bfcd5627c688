import type { RunState } from "../journal/state.ts";
import type { Check, Subtask } from "../plan/plan.ts";
import { missingChecks } from "../plan/revision.ts";

/** The checks that the user gave for a subtask hold whatever a replan has made of it. */
export function checksOf(state: RunState, { id, checks }: Subtask): Check[] {
  const fromUser = state.userChecks.filter(({ subtask }) => subtask === id).map(({ check }) => check);
  return [...checks, ...missingChecks(fromUser, checks)];
}

/** Every check that the plan or the user has stated. */
export function allChecks({ plan, userChecks }: RunState): Check[] {
  return [...plan.subtasks.flatMap(({ checks }) => checks), ...userChecks.map(({ check }) => check)];
}

/** The user's checks on the whole run, and those whose subtask was dropped without passing them on. */
export function runWideChecks({ userChecks, subtasks, plan }: RunState): Check[] {
  const orphans = userChecks.filter(({ subtask }) => subtask !== undefined && subtasks.get(subtask)?.superseded);
  const passedOn = orphans.length > 0 ? plan.subtasks.flatMap(({ checks }) => checks) : [];
  const own = userChecks.filter(({ subtask }) => subtask === undefined);
  return [
    ...own.map(({ check }) => check),
    ...missingChecks(
      orphans.map(({ check }) => check),
      passedOn,
    ),
  ];
}
