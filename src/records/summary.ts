import { isModelJudged } from "../checks/kinds.ts";
import type { CheckReport } from "../journal/events.ts";
import { isChecked, plannedSubtasks } from "../journal/queries.ts";
import type { Instruction, Question, Replan, RunState, SubtaskState } from "../journal/state.ts";
import type { Usage } from "../model/model.ts";
import { totalTokens } from "../model/usage.ts";
import type { Check } from "../plan/plan.ts";
import { formatCount, formatDollars } from "../text/amounts.ts";
import { brief } from "../text/clip.ts";
import { ENGLISH, type Translate, translated } from "./words/words.ts";

/** Wording that the records, the terminal and the page share. It is plain text: each of them escapes it. */

/** A check in words, which only its kind knows. */
export type DescribeCheck = (check: Check) => string;

/** For programs. Absent unless the run is on a branch. */
export function branchOf({ branch }: RunState) {
  return branch && { branch: { name: branch.name, base: branch.base, commits: branch.commits } };
}

export const sentence = (text: string, t: Translate) => (/[.!?。！？]$/.test(text) ? text : t("{0}.", text));

export function tally(state: RunState, t = ENGLISH): string {
  return tallyOf(plannedSubtasks(state), t);
}

export function tallyOf(subtasks: SubtaskState[], t = ENGLISH): string {
  if (subtasks.length === 0) return t("there is no plan");
  const counts = [subtasks.filter(isChecked).length, subtasks.length].map(formatCount);
  return t(subtasks.length === 1 ? "{0} of {1} subtask checked" : "{0} of {1} subtasks checked", ...counts);
}

/** A goal's heading, or else its start. */
export function titleOf(goal: string): string {
  return brief(goal.slice(0, 2000).replace(/^\s*#+\s+([^\n]*).*/s, "$1"), 240);
}

export function questionInWords({ subtasks }: RunState, { subtask, generation, text }: Question, t = ENGLISH): string {
  const asker = generation > 0 ? subtasks.get(subtask)?.spec.title : undefined;
  return asker ? t('A question about "{0}": {1}', asker, text) : t("A question for you: {0}", translated(text, t));
}

/** For the user who said it. An answer comes before its question, so that a cut spares it. */
export function saidInWords({ text, reply }: Instruction, t = ENGLISH): string {
  return reply ? t('You answered "{0}" to: {1}', reply.answer, reply.question) : t("You added: {0}", text);
}

export function usageInWords(usage: Usage, t = ENGLISH): string {
  const tokens = t(usage.estimated ? "about {0} tokens (estimated)" : "{0} tokens", formatCount(totalTokens(usage)));
  if (usage.cost === null) return `${tokens}, ${t("price unknown")}`;
  const cost = formatDollars(usage.cost);
  return `${tokens}, ${usage.costIsBound ? t("at most {0}", cost) : cost}`;
}

export function verdictOf(result: CheckReport, t = ENGLISH): string {
  const verdict = t(result.passed ? "passed" : "FAILED");
  return isModelJudged(result) ? t("{0} ({1})", verdict, t("model-judged")) : verdict;
}

/** What a replan changed, a sentence for each change. */
export function changesOf(replan: Replan, describe: DescribeCheck, t = ENGLISH): string[] {
  const { added, replaced, dropped, droppedRequirements, reworded, retired } = replan;
  const changes = [
    ...(added.length > 0 ? [t("Added {0}.", added.join(", "))] : []),
    ...replaced.flatMap(({ id, lostChecks, lostOutputs }) => [
      t("Replaced {0}.", id),
      ...lostChecks.map((check) => t("Changed or removed a check of {0}: {1}", id, describe(check))),
      ...lostOutputs.map((path) => t("{0} no longer writes {1}.", id, path)),
    ]),
    ...(dropped.length > 0 ? [t("Dropped {0}.", dropped.join(", "))] : []),
    ...droppedRequirements.map((text) => t("Dropped a requirement at the user's word: {0}", text)),
    ...reworded.map(({ before, after }) => t('Reworded at the user\'s word: "{0}" is now "{1}"', before, after)),
    ...retired.map(({ id, check }) =>
      t("Retired a check of {0}, which the user's word overrules: {1}", id, describe(check)),
    ),
  ];
  return changes.length > 0 ? changes : [t("The plan stayed as it was.")];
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
export function unexplainedInWords({ absent }: RunState, t = ENGLISH): string | undefined {
  const names = absent.filter(({ is }) => is === "unexplained").map(({ name }) => name);
  if (names.length === 0) return undefined;
  return t(
    "The goal names {0}, which was not in the workspace. The plan neither makes it nor says why it is not needed.",
    names.join(", "),
  );
}
