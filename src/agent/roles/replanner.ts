import type { Accepted, Failure } from "../../journal/events.ts";
import { depthAfter } from "../../journal/fold-replans.ts";
import type { Journal } from "../../journal/journal.ts";
import { conversationOf } from "../../journal/queries.ts";
import type { RunState, Trigger } from "../../journal/state.ts";
import type { RoleScript } from "../../loop/conversations.ts";
import { giveUpTool } from "../../loop/give-up.ts";
import { OVERRULING_SHAPE, REVISION_SHAPE } from "../../plan/revision.ts";
import { parseWith, revisionSchema } from "../../plan/schema.ts";
import type { Tool } from "../../tools/tool.ts";
import { Vetter } from "../../verify/vetting.ts";
import { mendRevision } from "../mending/mend.ts";
import { handedOverBy, retriesAfter, retriesWithoutReplan } from "../retries.ts";
import { replannerBrief } from "./briefs.ts";
import { forLooking, type RoleContext } from "./context.ts";
import { accept, propertiesOf, sendBack, type TryOut } from "./plan-tools.ts";
import { replannerPrompt } from "./prompts.ts";
import { revisionProblems } from "./revision-rules.ts";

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

function keepPlan(journal: Journal, trigger: Trigger, reason: string): void {
  journal.append({ type: "plan_kept", reason, retries: retriesAfter(journal.state, trigger) });
}

function revisePlan(context: RoleContext, trigger: Trigger, id: string, tryOut: TryOut): Tool<Accepted | Failure> {
  const { state, journal, conversations } = context;
  // Only an id can say which subtask a revision replaces.
  const required = ["id", "objective", "outputs"];
  const shape = { ...REVISION_SHAPE, ...(trigger.kind === "instruction" && OVERRULING_SHAPE) };
  const properties = propertiesOf(shape, context, conversations.modelOf("replanner"), required);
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
      if (vetter.problems.length === 0) await tryOut(revision.subtasks.flatMap(({ checks }) => checks));
      const problems = [...vetter.problems, ...revisionProblems(state, trigger, revision)];
      if (problems.length > 0) return sendBack(conversationOf(state, id), "revise_plan", problems);
      // Workers go on meanwhile, so the revision is applied in the same step that found it valid.
      const { reason, ...changes } = revision;
      if (Object.values(changes).flat().length === 0) keepPlan(journal, trigger, reason);
      else {
        const [retries, handedOver] = [retriesAfter(state, trigger, revision), handedOverBy(state, trigger, revision)];
        journal.append({ type: "plan_revised", revision, retries, handedOver });
      }
      return accept(notes);
    },
  };
}

function script(context: RoleContext, trigger: Trigger, tryOut: TryOut): RoleScript<Accepted> {
  const id = `replan/${context.state.replans.length + 1}`;
  return {
    id,
    role: "replanner",
    system: replannerPrompt(context),
    brief: () => replannerBrief(context, trigger, context.conversations.modelOf("replanner")),
    tools: [...forLooking(context, "replanner").tools, revisePlan(context, trigger, id, tryOut), giveUpTool],
    nudge: "Call revise_plan, or give_up.",
    composer: context.guideFor("replanner")?.replanner(trigger),
  };
}

/** Settles a trigger: by a revision, or by keeping the plan for a reason that the records show. */
export async function replan(
  context: RoleContext,
  trigger: Trigger,
  tryOut: TryOut,
  signal: AbortSignal,
): Promise<void> {
  const { state, journal, conversations } = context;
  const reason =
    limitReached(state, trigger) ??
    (await conversations.hold(script(context, trigger, tryOut), forLooking(context, "replanner").site, signal)).failure;
  if (reason !== undefined)
    journal.append({ type: "plan_kept", reason, retries: retriesWithoutReplan(state, trigger) });
}
