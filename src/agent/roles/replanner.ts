import type { Accepted, Failure } from "../../journal/events.ts";
import { depthAfter } from "../../journal/fold-plan.ts";
import type { Journal } from "../../journal/journal.ts";
import { conversationOf, type RunState, type Trigger } from "../../journal/state.ts";
import type { RoleScript } from "../../loop/conversations.ts";
import { giveUpTool } from "../../loop/give-up.ts";
import { REVISION_SHAPE, type Revision, revise } from "../../plan/revision.ts";
import { planProblems } from "../../plan/rules.ts";
import { MAX_SUBTASKS, parseWith, revisionSchema } from "../../plan/schema.ts";
import type { Tool } from "../../tools/tool.ts";
import { Vetter } from "../../verify/vetting.ts";
import { mendRevision } from "../mending/mend.ts";
import { retriesAfter } from "../retries.ts";
import { replannerBrief } from "./briefs.ts";
import type { RoleContext } from "./context.ts";
import { accept, propertiesOf, sendBack } from "./plan-tools.ts";
import { replannerPrompt } from "./prompts.ts";

const MAX_DEPTH = 3;
const MAX_REPLANS = 20;

/** The user's own instructions are always heard. */
function limitReached(state: RunState, trigger: Trigger): string | undefined {
  if (trigger.kind === "instruction") return undefined;
  if (depthAfter(state, trigger) > MAX_DEPTH)
    return `This work has been replanned ${MAX_DEPTH} times, which is the limit.`;
  const since = state.replans.findLastIndex((replan) => replan.trigger.kind === "instruction") + 1;
  return state.replans.length - since >= MAX_REPLANS ? `The limit of ${MAX_REPLANS} replans is reached.` : undefined;
}

function idProblem(state: RunState, trigger: Trigger, revision: Revision, id: string): string | undefined {
  const subtask = state.subtasks.get(id);
  const dropped = revision.drop.includes(id);
  const written = revision.subtasks.filter((each) => each.id === id).length;
  if (written + Number(dropped) > 1) return `"${id}" is named twice; to replace a subtask, leave it out of drop.`;
  if (subtask?.superseded) return `"${id}" was dropped earlier, and ids are never used again.`;
  if (subtask?.status === "done") {
    const broken = trigger.kind === "final_checks" && trigger.subtasks.includes(id);
    if (!broken || dropped) return `"${id}" is finished, and stays. To alter its work, add a subtask.`;
  }
  if (!dropped || trigger.kind === "instruction") return undefined;
  if (!subtask) return `"${id}" is not a subtask, and only the user can withdraw a requirement.`;
  const unreplaced = subtask.status === "failed" && revision.subtasks.length === 0;
  return unreplaced
    ? `"${id}" failed, so dropping it would hide that. Put something in its place, or give_up.`
    : undefined;
}

function revisionProblems(state: RunState, trigger: Trigger, revision: Revision): string[] {
  const known = (id: string) => state.subtasks.has(id) || state.plan.requirements.some((each) => each.id === id);
  const ids = new Set([...revision.drop, ...revision.subtasks.map(({ id }) => id)]);
  const problems = [
    ...revision.drop.filter((id) => !known(id)).map((id) => `There is no "${id}" to drop.`),
    ...[...ids].flatMap((id) => idProblem(state, trigger, revision, id) ?? []),
  ];
  if (problems.length > 0) return problems;
  const plan = revise(state.plan, revision);
  const sized = plan.subtasks.length > 0 && plan.subtasks.length <= MAX_SUBTASKS;
  return sized ? planProblems(plan) : [`The plan must keep between 1 and ${MAX_SUBTASKS} subtasks.`];
}

function keepPlan(journal: Journal, trigger: Trigger, reason: string): void {
  journal.append({ type: "plan_kept", reason, retries: retriesAfter(journal.state, trigger) });
}

function revisePlan(context: RoleContext, trigger: Trigger, id: string): Tool<Accepted | Failure> {
  const { state, journal, conversations } = context;
  // Only an id can say which subtask a revision replaces.
  const required = ["id", "objective", "outputs"];
  const properties = propertiesOf(REVISION_SHAPE, context, conversations.modelOf("replanner"), required);
  return {
    name: "revise_plan",
    description: "Change the plan. The user reads the reason.",
    parameters: { type: "object", properties, required: ["reason"] },
    repeatable: true,
    async run(input) {
      const { data, notes } = mendRevision(context, Object(input));
      const parsed = parseWith(revisionSchema, data);
      if (!parsed.ok) return sendBack(conversationOf(state, id), "revise_plan", parsed.problems);
      const vetter = new Vetter(context);
      const revision = { ...parsed.value, subtasks: parsed.value.subtasks.map((subtask) => vetter.subtask(subtask)) };
      const problems = [...vetter.problems, ...revisionProblems(state, trigger, revision)];
      if (problems.length > 0) return sendBack(conversationOf(state, id), "revise_plan", problems);
      // Workers go on meanwhile, so the revision is applied in the same step that found it valid.
      if (revision.subtasks.length + revision.drop.length === 0) keepPlan(journal, trigger, revision.reason);
      else journal.append({ type: "plan_revised", revision, retries: retriesAfter(state, trigger, revision) });
      return accept(notes);
    },
  };
}

function script(context: RoleContext, trigger: Trigger): RoleScript<Accepted> {
  const id = `replan/${context.state.replans.length + 1}`;
  return {
    id,
    role: "replanner",
    system: replannerPrompt(context),
    brief: () => replannerBrief(context, trigger),
    tools: [...context.tools.reading, revisePlan(context, trigger, id), giveUpTool],
    nudge: "Call revise_plan, or give_up.",
    composer: context.guideFor("replanner")?.replanner(trigger),
  };
}

/** Settles a trigger: by a revision, or by keeping the plan for a reason that the records show. */
export async function replan(context: RoleContext, trigger: Trigger, signal: AbortSignal): Promise<void> {
  const { state, journal, conversations } = context;
  const reason =
    limitReached(state, trigger) ?? (await conversations.hold(script(context, trigger), context, signal)).failure;
  if (reason !== undefined) keepPlan(journal, trigger, reason);
}
