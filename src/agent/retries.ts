/** What is tried again. Each decision goes into the journal, so a change here leaves old journals' meaning as it is. */

import { unmetIn } from "../journal/audits.ts";
import type { Audit, CheckReport } from "../journal/events.ts";
import { hasPassed, plannedSubtasks, subtaskOf, subtasksBehind } from "../journal/queries.ts";
import type { RunState, Trigger } from "../journal/state.ts";
import type { Revision } from "../plan/revision.ts";

function dueAnotherTry(state: RunState, trigger: Trigger, isRevised: boolean): string[] {
  switch (trigger.kind) {
    case "instruction": {
      // The user's word may be all that a failed subtask lacked. One that awaits its own replan is left to that.
      const awaiting = state.triggers.flatMap(subtasksBehind);
      const failed = plannedSubtasks(state).filter(({ status }) => status === "failed");
      return failed.map(({ spec }) => spec.id).filter((id) => !awaiting.includes(id));
    }
    case "failure":
      return isRevised ? [trigger.subtask] : [];
    case "final_checks":
      return isRevised ? [] : trigger.subtasks;
    case "finding":
    case "audit":
      return [];
  }
}

/** A subtask that passed its checks but left something undone is finished once the replanner gives the rest to others. */
export function handedOverBy(state: RunState, trigger: Trigger, revision: Revision): string[] {
  if (trigger.kind !== "failure") return [];
  const subtask = subtaskOf(state, trigger.subtask);
  const ids = [...revision.drop, ...revision.subtasks.map(({ id }) => id)];
  const isTakenOver = !ids.includes(trigger.subtask) && revision.subtasks.length > 0;
  return subtask.notDone.length > 0 && hasPassed(subtask) && isTakenOver ? [trigger.subtask] : [];
}

/** The subtasks that start afresh after a replan, besides those that its revision writes. */
export function retriesAfter(state: RunState, trigger: Trigger, revision?: Revision): string[] {
  const handedOver = revision ? handedOverBy(state, trigger, revision) : [];
  const isDealtWith = (id: string) =>
    handedOver.includes(id) || revision?.drop.includes(id) || revision?.subtasks.some((each) => each.id === id);
  const isPlanned = (id: string) => state.plan.subtasks.some((each) => each.id === id);
  return dueAnotherTry(state, trigger, revision !== undefined).filter((id) => isPlanned(id) && !isDealtWith(id));
}

/** When the replanner gives up. Finished work is not done again unasked: it may have sent mail or paid a bill. */
export function retriesWithoutReplan(state: RunState, trigger: Trigger): string[] {
  return trigger.kind === "final_checks" ? [] : retriesAfter(state, trigger);
}

/** The first failure of the final checks reopens the work; the second takes `done` away. */
export function reopenedBy(state: RunState, results: CheckReport[]): string[] {
  const subtasks = plannedSubtasks(state);
  const blamed = new Set(results.filter(({ passed }) => !passed).map(({ subtask }) => subtask));
  if (blamed.size === 0 || state.finalChecks.failures > 0 || subtasks.some(({ status }) => status !== "done"))
    return [];
  const broken = subtasks.filter(({ spec }) => blamed.has(spec.id));
  // A check on the whole run belongs to no subtask, so the last one answers for it.
  return (broken.length > 0 ? broken : subtasks.slice(-1)).map(({ spec }) => spec.id);
}

/** How often work that an audit refused is mended and audited again. */
const AUDIT_ROUNDS = 2;

/** The user's word starts the count again. */
export function isMendedAfter({ audits, instructions }: RunState, audit: Audit): boolean {
  return unmetIn(audit).length > 0 && audits.filter(({ heard }) => heard === instructions.length).length < AUDIT_ROUNDS;
}
