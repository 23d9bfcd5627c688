import { isDeepStrictEqual } from "node:util";
import { descendants } from "../plan/graph.ts";
import { checkFor, expanded } from "../plan/items.ts";
import type { Plan, Status, Subtask } from "../plan/plan.ts";
import { checkKey, missingChecks, type Revision, retiredChecks, revise } from "../plan/revision.ts";
import { bullets } from "../text/markdown.ts";
import { describeForRepair, unmetIn } from "./audits.ts";
import { type Entry, type EntryOf, GAVE_UP, type Outcome } from "./events.ts";
import { impliedReopening, impliedRetries } from "./implied.ts";
import {
  evidenceOf,
  openQuestions,
  plannedSubtasks,
  type Replan,
  type RunState,
  type SubtaskState,
  subtaskOf,
  subtasksBehind,
  type Trigger,
} from "./state.ts";

function setStatus(subtask: SubtaskState, status: Status, at: string, note = ""): void {
  if (subtask.status !== status) subtask.history.push({ status, at });
  subtask.status = status;
  subtask.note = note;
  subtask.blockedBy = undefined;
  subtask.gaveUp = undefined;
}

function addSubtask(state: RunState, spec: Subtask, depth: number, at: string, setback?: string): void {
  const number = state.subtasks.size + 1;
  const history = [{ status: "pending" as const, at }];
  const fresh = { note: "", notDone: [], assumptions: [], generation: 1, attempts: [], superseded: false };
  const unchecked = { results: [], earlierResults: [], processes: [] };
  state.subtasks.set(spec.id, { spec, number, status: "pending", history, depth, setback, ...fresh, ...unchecked });
}

export function setPlan(state: RunState, plan: Plan, at: string): void {
  state.plan = plan;
  for (const spec of plan.subtasks) addSubtask(state, spec, 0, at);
}

function startAfresh(subtask: SubtaskState, setback: string, at: string): void {
  subtask.generation += 1;
  subtask.setback = setback;
  subtask.attempts = [];
  if (subtask.results.length > 0) subtask.earlierResults = subtask.results;
  subtask.processes = [];
  subtask.results = [];
  setStatus(subtask, "pending", at);
}

/** Blocks what waits for a failed subtask, and frees what no longer does. */
function settleBlocked(state: RunState, at: string): void {
  const subtasks = plannedSubtasks(state);
  const failed = subtasks.filter(({ status }) => status === "failed").map(({ spec }) => spec.id);
  const cutOff = new Set(descendants(state.plan, failed));
  const asking = new Set(openQuestions(state).map(({ subtask }) => subtask));
  for (const subtask of subtasks) {
    const { id, depends_on } = subtask.spec;
    if (!["pending", "blocked"].includes(subtask.status) || asking.has(id)) continue;
    const causes = depends_on.filter((other) => failed.includes(other) || cutOff.has(other));
    if (causes.length > 0) {
      setStatus(subtask, "blocked", at, `Needs ${causes.join(", ")}, which did not finish.`);
      subtask.blockedBy = causes;
    } else if (subtask.status === "blocked") {
      setStatus(subtask, "pending", at);
    }
  }
}

export function stopSubtasks(state: RunState, outcome: Outcome, at: string): void {
  for (const subtask of plannedSubtasks(state)) {
    if (outcome === "cancelled" && !["done", "failed"].includes(subtask.status)) {
      setStatus(subtask, "cancelled", at, "The run was cancelled.");
    } else if (subtask.status === "running") {
      setStatus(subtask, "pending", at, "Stopped part-way.");
    }
  }
}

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

function applyRevision(state: RunState, entry: EntryOf<"plan_revised">): void {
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

function applyExpansion(state: RunState, { subtask: id, items, subtasks, at }: EntryOf<"subtask_expanded">): void {
  const entry = subtaskOf(state, id);
  state.plan = expanded(state.plan, entry.spec, items, subtasks);
  for (const spec of state.plan.subtasks) {
    const subtask = state.subtasks.get(spec.id);
    if (subtask) subtask.spec = spec;
    else addSubtask(state, spec, entry.depth, at, entry.setback);
  }
  state.userChecks = state.userChecks.flatMap((own) =>
    own.subtask === id
      ? items.map((item, index) => ({ subtask: subtasks[index]?.id, check: checkFor(own.check, item) }))
      : own,
  );
  entry.items = subtasks.map((each) => each.id);
  entry.superseded = true;
  setStatus(entry, "cancelled", at, `Superseded by a subtask for each match of ${entry.spec.for_each}.`);
}

function applyKeptPlan(state: RunState, { reason, at, retries = impliedRetries(state) }: EntryOf<"plan_kept">): void {
  const replan = takeTrigger(state, reason, at);
  const { kind, detail } = replan.trigger;
  retry(state, retries, replan, detail);
  if (kind === "final_checks") state.finalChecks.current = false;
  else if (kind === "instruction" || retries.length > 0) settleBlocked(state, at);
}

function applyFinalChecks(state: RunState, entry: EntryOf<"run_checked">): void {
  const { results, at, reopens = impliedReopening(state, results) } = entry;
  const failed = results.filter(({ passed }) => !passed);
  const failures = state.finalChecks.failures + (failed.length > 0 ? 1 : 0);
  state.finalChecks = { results, current: true, failures, count: state.finalChecks.count + 1 };
  state.doubts = entry.doubts ?? [];
  const done = plannedSubtasks(state).filter(({ status }) => status === "done");
  for (const subtask of done) subtask.results = results.filter((result) => result.subtask === subtask.spec.id);
  if (reopens.length > 0) {
    const detail = `Final checks failed:\n${evidenceOf(failed)}`;
    state.triggers.push({ kind: "final_checks", subtasks: reopens, detail });
    return;
  }
  for (const subtask of done.filter(({ results }) => results.some(({ passed }) => !passed))) {
    setStatus(subtask, "failed", at, `It no longer passes its checks:\n${evidenceOf(subtask.results)}`);
  }
}

function applyQuestion(state: RunState, { at, subtask, call, question: text, by }: EntryOf<"user_asked">): void {
  const asker = by ? undefined : subtaskOf(state, subtask);
  const question = { at, subtask, generation: asker?.generation ?? 0, call, text };
  state.questions.push(by === "approval" ? { ...question, isApproval: true } : question);
  if (asker) setStatus(asker, "blocked", at, `Waits for an answer: ${text}`);
}

function applySteering(state: RunState, { text, message, answers, at }: EntryOf<"user_steered">): void {
  const question = openQuestions(state).find(({ subtask, isApproval }) => subtask === answers || isApproval);
  if (question) question.answer = text;
  // What is said to a plan, short of approving it, is an instruction like any other.
  if (question && !question.isApproval) {
    if (question.generation > 0) setStatus(subtaskOf(state, question.subtask), "pending", at);
    const reply = { question: question.text, answer: text };
    state.instructions.push({ at, message, reply, text: `Asked "${question.text}", the user answered: ${text}` });
    return;
  }
  const index = state.instructions.push({ at, message, text }) - 1;
  state.triggers.push({ kind: "instruction", index, detail: `The user said: ${text}` });
  state.finalChecks.failures = 0;
  state.finalChecks.current = false;
  state.turnLog = [];
  state.admissions = [];
}

function applyAudit(state: RunState, { audit, replans }: EntryOf<"run_audited">): void {
  state.audits.push({ ...audit, after: state.finalChecks.count, heard: state.instructions.length });
  const detail = `An independent audit found that the work falls short:\n${bullets(unmetIn(audit).map(describeForRepair))}`;
  if (replans) state.triggers.push({ kind: "audit", detail });
}

function applyEnding(state: RunState, entry: EntryOf<"subtask_ended">): void {
  const { subtask: id, status, note, replan, notDone, assumptions, at } = entry;
  const subtask = subtaskOf(state, id);
  setStatus(subtask, status, at, note);
  subtask.notDone = notDone ?? (status === "done" ? [] : subtask.notDone);
  if (notDone) state.admissions.push({ seq: entry.seq, items: notDone });
  subtask.assumptions = [...new Set([...subtask.assumptions, ...(assumptions ?? [])])];
  if (status === "failed") {
    if (note.startsWith(GAVE_UP)) subtask.gaveUp = /^.+/.exec(note.slice(GAVE_UP.length))?.[0];
    state.triggers.push({ kind: "failure", subtask: id, detail: `Subtask "${id}" failed. ${note}` });
    settleBlocked(state, at);
  } else if (replan) {
    state.triggers.push({ kind: "finding", subtask: id, detail: `Subtask "${id}" found: ${replan}` });
  }
}

export function applyToPlan(state: RunState, entry: Entry): void {
  const { at } = entry;
  switch (entry.type) {
    case "plan_set": {
      setPlan(state, entry.plan, at);
      state.absent = entry.absent ?? [];
      state.language = entry.language ?? state.language;
      const heard = [...state.conversations.values()].findLast(({ role }) => role === "planner")?.heard ?? 0;
      state.triggers = state.triggers.filter((trigger) => trigger.kind !== "instruction" || trigger.index >= heard);
      break;
    }
    case "plan_revised":
      applyRevision(state, entry);
      break;
    case "plan_kept":
      applyKeptPlan(state, entry);
      break;
    case "subtask_expanded":
      applyExpansion(state, entry);
      break;
    case "subtask_started": {
      const subtask = subtaskOf(state, entry.subtask);
      setStatus(subtask, "running", at);
      subtask.worked = { from: subtask.worked?.from ?? state.workedMs };
      state.finalChecks.current = false;
      break;
    }
    case "subtask_checked": {
      const subtask = subtaskOf(state, entry.subtask);
      subtask.attempts.push({ call: entry.call, results: entry.results, ...(entry.free && { free: true }) });
      subtask.results = entry.results;
      Object.assign(state.checkedFiles, entry.files);
      break;
    }
    case "subtask_ended": {
      applyEnding(state, entry);
      const { worked } = subtaskOf(state, entry.subtask);
      if (worked) worked.to = state.workedMs;
      break;
    }
    case "process_started":
      subtaskOf(state, entry.subtask).processes.push({ id: entry.id, command: entry.command, status: "running" });
      break;
    case "process_ended":
      for (const process of subtaskOf(state, entry.subtask).processes)
        if (process.id === entry.id) process.status = "ended";
      break;
    case "checks_tried":
      for (const trial of entry.trials) state.trials.set(checkKey(trial.check), trial);
      break;
    case "run_audited":
      applyAudit(state, entry);
      break;
    case "run_checked":
      Object.assign(state.checkedFiles, entry.files);
      applyFinalChecks(state, entry);
      break;
    case "user_asked":
      applyQuestion(state, entry);
      break;
    case "plan_approved":
      state.approval = "given";
      for (const question of openQuestions(state)) question.answer = "yes";
      break;
    case "user_steered":
      applySteering(state, entry);
      break;
  }
}
