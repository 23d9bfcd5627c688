/** What is asked of a run's state. Nothing here changes it. */
import { isDeepStrictEqual } from "node:util";
import { callsOf } from "../model/model.ts";
import type { Check } from "../plan/plan.ts";
import type { CheckReport } from "./events.ts";
import type { Conversation, Question, RunState, SubtaskState, Trigger, Turn } from "./state.ts";

export function subtaskOf(state: RunState, id: string): SubtaskState {
  const subtask = state.subtasks.get(id);
  if (!subtask) throw new Error(`The journal names the unknown subtask "${id}".`);
  return subtask;
}

export function conversationOf(state: RunState, id: string): Conversation {
  const conversation = state.conversations.get(id);
  if (!conversation) throw new Error(`The journal names the unknown conversation "${id}".`);
  return conversation;
}

/** An agent's calls may overlap, so one may end after a later turn has begun. */
export function turnWith({ turns }: Conversation, call: string): Turn | undefined {
  return turns.findLast(({ parts }) => parts.some((part) => part.type === "call" && part.id === call)) ?? turns.at(-1);
}

/** Every call that a model made in the run, in any role. */
export function allCalls({ conversations }: RunState) {
  return [...conversations.values()].flatMap(({ turns }) => turns.flatMap(({ parts }) => callsOf(parts)));
}

/** The only turn that may have calls which Milepost has still to run. */
export function lastTurnToRun({ turns }: Conversation): Turn | undefined {
  return turns.findLast(({ reported }) => !reported);
}

/** The id of the conversation that works on the subtask's present generation. */
export function workConversation({ spec, generation }: SubtaskState): string {
  return `work/${spec.id}/${generation}`;
}

/** The subtasks of the present plan, in its order. */
export function plannedSubtasks(state: RunState): SubtaskState[] {
  return state.plan.subtasks.map(({ id }) => subtaskOf(state, id));
}

/** The subtasks of the present plan that were made from an entry with `for_each`. */
export function itemsMadeFrom(state: RunState, { items = [] }: SubtaskState): SubtaskState[] {
  return items.map((id) => subtaskOf(state, id)).filter(({ superseded }) => !superseded);
}

/** The subtasks that are being worked on in the same folder, but for this one. */
export function othersRunning(state: RunState, subtask: string | undefined): SubtaskState[] {
  if (state.branch) return [];
  return plannedSubtasks(state).filter(({ status, spec }) => status === "running" && spec.id !== subtask);
}

/** What holds a command of this subtask, from a tool or a check: its time, and what other workers are writing. */
export function commandLimits(state: RunState, subtask: string | undefined) {
  const protect = othersRunning(state, subtask).flatMap(({ spec }) => spec.outputs);
  return { timeoutMs: state.settings.commandTimeout, protect, subtask };
}

export function subtasksBehind(trigger: Trigger): string[] {
  if (trigger.kind === "instruction" || trigger.kind === "audit") return [];
  return trigger.kind === "final_checks" ? trigger.subtasks : [trigger.subtask];
}

/** Questions that the planner or a subtask is still waiting on, oldest first. */
export function openQuestions(state: RunState): Question[] {
  return state.questions.filter(({ subtask, generation, answer }) => {
    if (generation === 0) return answer === undefined;
    const asker = subtaskOf(state, subtask);
    return answer === undefined && asker.generation === generation && asker.status === "blocked";
  });
}

export function startOf(subtask: SubtaskState): string | undefined {
  return subtask.history.find(({ status }) => status === "running")?.at;
}

export function endOf(subtask: SubtaskState): string | undefined {
  return ["done", "failed", "cancelled"].includes(subtask.status) ? subtask.history.at(-1)?.at : undefined;
}

/** One line for each failed check, with what it found. */
export function evidenceOf(results: CheckReport[]): string {
  return results
    .filter(({ passed }) => !passed)
    .map(({ description, found }) => `- ${description}: ${found}`)
    .join("\n");
}

/** Whether it stopped before its end, so that `resume` goes on with it as it is. */
export function isResumable({ ended }: RunState): boolean {
  return !ended || !["done", "answered", "unfinished", "cancelled"].includes(ended.outcome);
}

/** Whether an undo has taken some of the run's work away. */
export function isUndone({ restored, undos }: RunState): boolean {
  return restored.length > 0 || undos.length > 0;
}

/** Whether each check that was tried before its work passed then. */
export function trialsByDescription({ trials }: RunState): Map<string, boolean> {
  return new Map([...trials.values()].map(({ description, passed }) => [description, passed]));
}

/** Whether its present worker has handed in work that passed the checks. */
export function hasPassed({ attempts, results }: SubtaskState): boolean {
  return attempts.length > 0 && results.every(({ passed }) => passed);
}

/** Done, and not found broken since. */
export function isChecked({ status, results }: SubtaskState): boolean {
  return status === "done" && results.every(({ passed }) => passed);
}

/** The commands that were running in the background when it was handed in, which its checks may need. */
export function serversOf({ processes }: SubtaskState): string[] {
  return processes.filter(({ status }) => status === "running").map(({ command }) => command);
}

export function isUsersCheck({ userChecks }: RunState, check: Check): boolean {
  return userChecks.some((each) => isDeepStrictEqual(each.check, check));
}

/** What the user said in the session's earlier rounds. */
export function saidEarlier({ rounds }: RunState): string[] {
  return rounds.flatMap(({ goal, said }) => [goal.trim(), ...said]);
}

/** The goal and what the user has added. An answer is kept with its question, which is a worker's wording and is left out. */
export function ownWords({ goal, instructions }: RunState): string {
  return [goal, ...instructions.map(({ text, reply }) => reply?.answer ?? text)].join("\n");
}
