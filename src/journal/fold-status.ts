/** How a subtask's status changes, for the folds of the plan and of its revisions. */
import { descendants } from "../plan/graph.ts";
import type { Status, Subtask } from "../plan/plan.ts";
import type { Outcome } from "./events.ts";
import { openQuestions, plannedSubtasks } from "./queries.ts";
import type { RunState, SubtaskState } from "./state.ts";

export function setStatus(subtask: SubtaskState, status: Status, at: string, note = ""): void {
  if (subtask.status !== status) subtask.history.push({ status, at });
  subtask.status = status;
  subtask.note = note;
  subtask.blockedBy = undefined;
  subtask.gaveUp = undefined;
}

export function addSubtask(state: RunState, spec: Subtask, depth: number, at: string, setback?: string): void {
  const number = state.subtasks.size + 1;
  const history = [{ status: "pending" as const, at }];
  const fresh = { note: "", notDone: [], assumptions: [], generation: 1, attempts: [], superseded: false };
  const unchecked = { results: [], earlierResults: [], processes: [] };
  state.subtasks.set(spec.id, { spec, number, status: "pending", history, depth, setback, ...fresh, ...unchecked });
}

export function startAfresh(subtask: SubtaskState, setback: string, at: string): void {
  subtask.generation += 1;
  subtask.setback = setback;
  subtask.attempts = [];
  if (subtask.results.length > 0) subtask.earlierResults = subtask.results;
  subtask.processes = [];
  subtask.results = [];
  setStatus(subtask, "pending", at);
}

/** Blocks what waits for a failed subtask, and frees what no longer does. */
export function settleBlocked(state: RunState, at: string): void {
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
