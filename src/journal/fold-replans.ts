/** What the replanner's answer does to the state, whether it revises the plan or keeps it. */
import { isDeepStrictEqual } from "node:util";
import type { Plan } from "../plan/plan.ts";
import { missingChecks, type Revision, retiredChecks, revise } from "../plan/revision.ts";
import type { EntryOf } from "./events.ts";
import { addSubtask, setStatus, settleBlocked, startAfresh } from "./fold-status.ts";
import { impliedRetries } from "./implied.ts";
import { plannedSubtasks, subtaskOf, subtasksBehind } from "./queries.ts";
import type { Replan, RunState, Trigger } from "./state.ts";

/** The depth of the subtasks that a replan for `trigger` writes. The user's word starts the count again. */
export function depthAfter(state: RunState, trigger: Trigger): number {
  return Math.max(-1, ...subtasksBehind(trigger).map((id) => subtaskOf(state, id).depth)) + 1;
}

function takeTrigger(state: RunState, reason: string, at: string): Replan {
  const trigger = state.triggers.shift();
  if (!trigger) throw new Error("The journal has a replan that nothing called for.");
  const subtasks = { added: [], replaced: [], dropped: [], retired: [], overruled: [] };
  const replan = { at, trigger, reason, ...subtasks, droppedRequirements: [], reworded: [] };
  state.replans.push(replan);
  return replan;
}

/** Starts the subtasks afresh, each with the reason. The user's word starts their count of replans again. */
function retry(state: RunState, ids: string[], { trigger, at }: Replan, setback: string, depth?: number): void {
  for (const subtask of ids.map((id) => subtaskOf(state, id))) {
    const isSteered = trigger.kind === "instruction";
    subtask.depth = isSteered ? 0 : (depth ?? subtask.depth);
    startAfresh(subtask, isSteered ? `An earlier try failed. ${subtask.note}` : setback, at);
  }
}

/** Notes what a revision takes away, while the state is still as it was before it. */
function noteLosses(state: RunState, replan: Replan, revision: Revision, revised: Plan): void {
  const isRewritten = (id: string) => revision.drop.includes(id) || revision.subtasks.some((each) => each.id === id);
  for (const { spec, status, results } of plannedSubtasks(state)) {
    const isFailing = status === "failed" || results.some(({ passed }) => !passed) || replan.trigger.kind === "audit";
    if (isRewritten(spec.id))
      replan.overruled.push({ outputs: spec.outputs, checks: isFailing ? spec.checks : [], results });
    replan.retired.push(...retiredChecks(spec, revision).map((check) => ({ id: spec.id, check })));
  }
  for (const { id, title: after } of revision.retitle ?? []) {
    const before = state.subtasks.get(id)?.spec.title ?? state.plan.report.find(({ from }) => from === id)?.title;
    if (before !== undefined && before !== after) replan.reworded.push({ before, after });
  }
  for (const { id, text: before } of state.plan.requirements) {
    const after = revised.requirements.find((each) => each.id === id)?.text;
    if (after === undefined) replan.droppedRequirements.push(before);
    else if (after !== before) replan.reworded.push({ before, after });
  }
}

export function applyRevision(state: RunState, entry: EntryOf<"plan_revised">): void {
  const { revision, at, retries = impliedRetries(state, revision) } = entry;
  const replan = takeTrigger(state, revision.reason, at);
  const { trigger } = replan;
  const depth = depthAfter(state, trigger);
  const setback = `${trigger.detail}\nThe plan was revised: ${revision.reason}`;
  const before = state.plan;
  const revised = revise(before, revision);
  noteLosses(state, replan, revision, revised);
  state.plan = revised;
  state.finalChecks.current = false;

  for (const spec of state.plan.subtasks) {
    const subtask = state.subtasks.get(spec.id);
    if (!subtask) {
      addSubtask(state, spec, depth, at, setback);
      replan.added.push(spec.id);
      continue;
    }
    if (revision.subtasks.some(({ id }) => id === spec.id)) {
      const lostOutputs = subtask.spec.outputs.filter((path) => !spec.outputs.includes(path));
      replan.replaced.push({ id: spec.id, lostChecks: missingChecks(subtask.spec.checks, spec.checks), lostOutputs });
      subtask.depth = depth;
      startAfresh(subtask, setback, at);
      if (!isDeepStrictEqual(subtask.spec.checks, spec.checks) || lostOutputs.length > 0) subtask.earlierResults = [];
    }
    subtask.spec = spec;
  }
  for (const { id } of before.subtasks.filter((spec) => revision.drop.includes(spec.id))) {
    const subtask = subtaskOf(state, id);
    subtask.superseded = true;
    setStatus(subtask, "cancelled", at, `Superseded: ${revision.reason}`);
    replan.dropped.push(id);
  }
  for (const subtask of (entry.handedOver ?? []).map((id) => subtaskOf(state, id))) {
    setStatus(
      subtask,
      "done",
      at,
      `${subtask.note}\nThe rest went to ${revision.subtasks.map(({ id }) => id).join(", ")}.`,
    );
    subtask.notDone = [];
  }
  retry(state, retries, replan, setback, depth);
  // A failure that this revision has already dealt with needs no replan of its own.
  state.triggers = state.triggers.filter(
    (other) => other.kind !== "failure" || subtaskOf(state, other.subtask).status === "failed",
  );
  settleBlocked(state, at);
}

export function applyKeptPlan(
  state: RunState,
  { reason, at, retries = impliedRetries(state) }: EntryOf<"plan_kept">,
): void {
  const replan = takeTrigger(state, reason, at);
  const { kind, detail } = replan.trigger;
  retry(state, retries, replan, detail);
  if (kind === "final_checks") state.finalChecks.current = false;
  else if (kind === "instruction" || retries.length > 0) settleBlocked(state, at);
}
