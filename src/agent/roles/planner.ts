import type { Accepted, Failure } from "../../journal/events.ts";
import { conversationOf } from "../../journal/queries.ts";
import type { RoleScript } from "../../loop/conversations.ts";
import { giveUpTool } from "../../loop/give-up.ts";
import { needsShortPrompts } from "../../model/model.ts";
import { PLAN_SHAPE } from "../../plan/plan.ts";
import type { Tool } from "../../tools/tool.ts";
import { unpassable, unprovable } from "../../verify/trials.ts";
import { vetPlan } from "../../verify/vetting.ts";
import { mendPlan } from "../mending/mend.ts";
import { ABSENT_PARAMETER, judgeAbsent, namesToExplain } from "./absent.ts";
import { plannerBrief } from "./briefs.ts";
import { forLooking, type RoleContext } from "./context.ts";
import { accept, propertiesOf, sendBack, type TryOut } from "./plan-tools.ts";
import { talkingTools } from "./planner-talk.ts";
import { plannerPrompt } from "./prompts.ts";
import { recordNameTools } from "./record-names.ts";

const LANGUAGE_PARAMETER = {
  type: "string",
  description: "the ISO 639-1 code of the language that the goal is written in",
};
const LANGUAGE_TAG = /^[a-z]{2}([-_]\w{2,8})*$/i;

function submitPlan(context: RoleContext, id: string, tryOut: TryOut): Tool<Accepted | Failure> {
  const { state, journal, workspace, conversations } = context;
  // It comes first, so that a model that writes in order has settled it before it plans.
  const asked = namesToExplain(state, workspace).length > 0 ? { absent: ABSENT_PARAMETER } : {};
  const model = conversations.modelOf("planner");
  const spoken = needsShortPrompts(model) ? {} : { language: LANGUAGE_PARAMETER };
  const fields = propertiesOf(PLAN_SHAPE, context, model, ["outputs"]);
  // Only a missing input leaves nothing to plan.
  const subtasks = { ...fields.subtasks, ...(!asked.absent && { minItems: 1 }) };
  const properties = { ...asked, ...spoken, ...fields, subtasks };
  return {
    name: "submit_plan",
    description: "Submit the whole plan.",
    parameters: { type: "object", properties, required: [...Object.keys(asked), "subtasks"] },
    repeatable: true,
    async run(input) {
      const conversation = conversationOf(state, id);
      const { absent: stated, language: tag, ...written } = Object(input);
      const { data, notes } = mendPlan(context, written);
      const plan = vetPlan(data, context);
      const judgement = await judgeAbsent(context, conversation, stated, plan.ok ? plan.value : undefined);
      if ("stop" in judgement) return { output: judgement.stop, ending: { failure: judgement.stop } };
      const { problems, absent } = judgement;
      if (!plan.ok || problems.length > 0)
        return sendBack(conversation, "submit_plan", plan.ok ? problems : plan.problems);
      await tryOut(plan.value.subtasks.flatMap(({ checks }) => checks));
      const futile = [...unprovable(state, plan.value.subtasks), ...unpassable(plan.value.subtasks)];
      if (futile.length > 0) return sendBack(conversation, "submit_plan", futile);
      const language = LANGUAGE_TAG.test(tag ?? "") ? { language: String(tag) } : {};
      journal.append({ type: "plan_set", plan: plan.value, ...(absent.length > 0 && { absent }), ...language });
      return accept(notes);
    },
  };
}

function script(context: RoleContext, id: string, tryOut: TryOut): RoleScript<Accepted> {
  return {
    id,
    role: "planner",
    system: plannerPrompt(context),
    brief: () => plannerBrief(context, context.conversations.modelOf("planner")),
    tools: [
      ...forLooking(context, "planner").tools,
      ...recordNameTools(context),
      submitPlan(context, id, tryOut),
      ...talkingTools(context, id),
      giveUpTool,
    ],
    nudge: "There is no plan until you call submit_plan.",
    composer: context.guideFor("planner")?.planner(),
  };
}

/**
 * Has the model plan the run. Returns why there is no plan, if there is none. A planner that came to nothing is
 * followed by a fresh one if the user has spoken since.
 */
export async function makePlan(context: RoleContext, tryOut: TryOut, signal: AbortSignal): Promise<string | undefined> {
  const { state, conversations } = context;
  for (let round = 1; ; round++) {
    const id = round === 1 ? "plan" : `plan/${round}`;
    const ending = await conversations.hold(script(context, id, tryOut), forLooking(context, "planner").site, signal);
    if (ending.failure === undefined) return undefined;
    if (conversationOf(state, id).heard === state.instructions.length) return ending.failure;
  }
}
