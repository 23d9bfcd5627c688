import { isModelJudged } from "../checks/kinds.ts";
import type { CheckReport, Outcome } from "../journal/events.ts";
import { isUndone, plannedSubtasks, type Replan, type RunState } from "../journal/state.ts";
import type { Usage } from "../model/model.ts";
import { totalTokens } from "../model/usage.ts";
import type { Check } from "../plan/plan.ts";
import { formatCount, formatDollars, plural } from "../text/amounts.ts";

/** Wording that the records, the terminal and the page share. It is plain text: each of them escapes it. */

/** A check in words, which only its kind knows. */
export type DescribeCheck = (check: Check) => string;

export const OUTCOME_WORDS: Record<Outcome, string> = {
  done: "Done",
  unfinished: "Unfinished",
  cancelled: "Cancelled",
  paused: "Paused",
  interrupted: "Interrupted",
  misconfigured: "Stopped",
};

export function outcomeWord(state: RunState): string {
  if (isUndone(state)) return "Undone";
  return state.ended ? OUTCOME_WORDS[state.ended.outcome] : "Not finished yet";
}

export function tally(state: RunState): string {
  const subtasks = plannedSubtasks(state);
  if (subtasks.length === 0) return "there is no plan";
  const done = subtasks.filter(({ status }) => status === "done").length;
  return `${done} of ${plural(subtasks.length, "subtask")} checked`;
}

export function usageInWords(usage: Usage): string {
  const tokens = `${usage.estimated ? "about " : ""}${formatCount(totalTokens(usage))} tokens`;
  return `${tokens}${usage.estimated ? " (estimated)" : ""}, ${usage.cost === null ? "price unknown" : `${usage.costIsBound ? "at most " : ""}${formatDollars(usage.cost)}`}`;
}

export function verdictOf(result: CheckReport): string {
  return `${result.passed ? "passed" : "FAILED"}${isModelJudged(result) ? " (model-judged)" : ""}`;
}

/** What a replan changed, a sentence for each change. */
export function changesOf(replan: Replan, describe: DescribeCheck): string[] {
  const { added, replaced, dropped, droppedRequirements, reworded, retired } = replan;
  const changes = [
    ...(added.length > 0 ? [`Added ${added.join(", ")}.`] : []),
    ...replaced.flatMap(({ id, lostChecks, lostOutputs }) => [
      `Replaced ${id}.`,
      ...lostChecks.map((check) => `Changed or removed a check of ${id}: ${describe(check)}`),
      ...lostOutputs.map((path) => `${id} no longer writes ${path}.`),
    ]),
    ...(dropped.length > 0 ? [`Dropped ${dropped.join(", ")}.`] : []),
    ...droppedRequirements.map((text) => `Dropped a requirement at the user's word: ${text}`),
    ...reworded.map(({ before, after }) => `Reworded a requirement at the user's word: "${before}" is now "${after}"`),
    ...retired.map(({ id, check }) => `Retired a check of ${id}, which the user's word overrules: ${describe(check)}`),
  ];
  return changes.length > 0 ? changes : ["The plan stayed as it was."];
}

/** Which way the run takes: guided, or the model calls tools itself. Where the settings do not say, the turns show it. */
export function guidanceInWords({ settings, conversations }: RunState): string {
  const { guidedRoles } = settings;
  if (guidedRoles?.length && !(guidedRoles.includes("planner") && guidedRoles.includes("worker"))) {
    return `guided as ${guidedRoles.join(" and ")}, otherwise calls tools itself`;
  }
  const composed = () => [...conversations.values()].some(({ turns }) => turns.some((turn) => turn.composed));
  return (guidedRoles ? guidedRoles.length > 0 : settings.guided || composed()) ? "guided" : "calls tools itself";
}

/** A warning, if the goal names a file that was not there and the planner passed over it. */
export function unexplainedInWords({ absent }: RunState): string | undefined {
  const names = absent.filter(({ is }) => is === "unexplained").map(({ name }) => name);
  if (names.length === 0) return undefined;
  return `The goal names ${names.join(", ")}, which was not in the workspace. The plan neither makes it nor says why it is not needed.`;
}
