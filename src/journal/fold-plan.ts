import { checkFor, expanded } from "../plan/items.ts";
import type { Plan } from "../plan/plan.ts";
import { checkKey } from "../plan/revision.ts";
import { bullets } from "../text/markdown.ts";
import { describeForRepair, unmetIn } from "./audits.ts";
import { CANNOT_GO_ON, type Entry, type EntryOf, GAVE_UP } from "./events.ts";
import { applyKeptPlan, applyRevision } from "./fold-replans.ts";
import { addSubtask, setStatus, settleBlocked } from "./fold-status.ts";
import { impliedReopening } from "./implied.ts";
import { evidenceOf, openQuestions, plannedSubtasks, subtaskOf } from "./queries.ts";
import type { RunState } from "./state.ts";

export function setPlan(state: RunState, plan: Plan, at: string): void {
  state.plan = plan;
  for (const spec of plan.subtasks) addSubtask(state, spec, 0, at);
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
    const mark = [GAVE_UP, CANNOT_GO_ON].find((each) => note.startsWith(each));
    if (mark) subtask.gaveUp = /^.+/.exec(note.slice(mark.length))?.[0];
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
