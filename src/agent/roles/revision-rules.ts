import { isUsersCheck } from "../../journal/queries.ts";
import type { RunState, Trigger } from "../../journal/state.ts";
import type { Check, Subtask } from "../../plan/plan.ts";
import { checkLabel, type Revision, revise } from "../../plan/revision.ts";
import { planProblems } from "../../plan/rules.ts";
import { MAX_SUBTASKS } from "../../plan/schema.ts";
import { unprovable } from "../../verify/trials.ts";

/** What a replanner may do to a plan that is under way. */
function idProblem(state: RunState, trigger: Trigger, revision: Revision, id: string): string | undefined {
  const subtask = state.subtasks.get(id);
  const dropped = revision.drop.includes(id);
  const written = revision.subtasks.filter((each) => each.id === id).length;
  if (written + Number(dropped) > 1) return `"${id}" is named twice; to replace a subtask, leave it out of drop.`;
  if (subtask?.superseded) return `"${id}" was dropped earlier, and ids are never used again.`;
  if (subtask?.status === "done") {
    const broken = trigger.kind === "audit" || (trigger.kind === "final_checks" && trigger.subtasks.includes(id));
    if (!broken || dropped) return `"${id}" is finished, and stays. To alter its work, add a subtask.`;
  }
  if (!dropped || trigger.kind === "instruction") return undefined;
  if (!subtask) return `"${id}" is not a subtask, and only the user can withdraw a requirement.`;
  const unreplaced = subtask.status === "failed" && revision.subtasks.length === 0;
  return unreplaced
    ? `"${id}" failed, so dropping it would hide that. Put something in its place, or give_up.`
    : undefined;
}

function overrulingProblems(state: RunState, trigger: Trigger, revision: Revision): string[] {
  const { requirements = [], retire = [], retitle = [] } = revision;
  if (trigger.kind !== "instruction" && requirements.length + retire.length + retitle.length > 0)
    return ["Only an instruction from the user can reword a requirement or retire a check."];
  const isTitled = (id: string) => state.subtasks.has(id) || state.plan.report.some(({ from }) => from === id);
  const unknown = retitle.find(({ id }) => !isTitled(id));
  if (unknown) return [`There is no subtask or report section "${unknown.id}" to retitle.`];
  const labelled = state.plan.subtasks.flatMap((subtask) =>
    subtask.checks.map((check, index): [string, Check] => [checkLabel(subtask, index), check]),
  );
  const checks = new Map(labelled);
  return retire.flatMap((label) => {
    const check = checks.get(label);
    if (!check) return `There is no check "${label}" to retire. Name one as ID#N, the subtask's Nth check.`;
    return isUsersCheck(state, check) ? `"${label}" is the user's own check, and stays.` : [];
  });
}

/** Work that failed may have left its files, so what takes its place can rightly pass from the start. */
function freshWork(state: RunState, trigger: Trigger, { subtasks }: Revision): Subtask[] {
  return ["failure", "final_checks"].includes(trigger.kind) ? [] : subtasks.filter(({ id }) => !state.subtasks.has(id));
}

export function revisionProblems(state: RunState, trigger: Trigger, revision: Revision): string[] {
  const known = (id: string) => state.subtasks.has(id) || state.plan.requirements.some((each) => each.id === id);
  const ids = new Set([...revision.drop, ...revision.subtasks.map(({ id }) => id)]);
  const problems = [
    ...revision.drop.filter((id) => !known(id)).map((id) => `There is no "${id}" to drop.`),
    ...[...ids].flatMap((id) => idProblem(state, trigger, revision, id) ?? []),
    ...overrulingProblems(state, trigger, revision),
    ...unprovable(state, freshWork(state, trigger, revision)),
  ];
  if (problems.length > 0) return problems;
  const plan = revise(state.plan, revision);
  const sized = plan.subtasks.length > 0 && plan.subtasks.length <= MAX_SUBTASKS;
  return sized ? planProblems(plan) : [`The plan must keep between 1 and ${MAX_SUBTASKS} subtasks.`];
}
