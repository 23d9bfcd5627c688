import { conversationOf } from "../../journal/state.ts";
import type { JsonSchema } from "../../model/model.ts";
import type { Tool, ToolResult } from "../../tools/tool.ts";
import { ABSENT_PARAMETER, judgeAbsent, namesToExplain } from "../inputs/planning.ts";
import { mendPlan } from "../mending/mend.ts";
import type { Run } from "../run.ts";
import { talk } from "../talk.ts";
import { vetPlan } from "../vetting.ts";
import { plannerBrief } from "./briefs.ts";
import { guideFor } from "./guidance.ts";
import { plannerPrompt } from "./prompts.ts";
import { accept, failureOf, giveUp, listOf, objectOf, sendBack, subtaskParameters, TEXT } from "./shared-tools.ts";

function submitPlan(run: Run, conversation: string): Tool {
  // It comes first, so that a model that writes in order has settled it before it plans.
  const asked: Record<string, JsonSchema> = namesToExplain(run).length > 0 ? { absent: ABSENT_PARAMETER } : {};
  const properties = {
    ...asked,
    requirements: listOf(objectOf({ id: TEXT, text: TEXT })),
    subtasks: listOf(subtaskParameters(run, "planner")),
    report: listOf(objectOf({ title: TEXT, from: { ...TEXT, description: "an output's path" } })),
  };
  return {
    name: "submit_plan",
    description: "Submit the whole plan.",
    parameters: objectOf(properties, [...Object.keys(asked), "subtasks"]),
    repeatable: true,
    async run(input): Promise<ToolResult> {
      const { absent: stated, ...written } = Object(input);
      const { data, notes } = mendPlan(run, written);
      const plan = vetPlan(data, run);
      const verdict = await judgeAbsent(
        run,
        conversationOf(run.state, conversation),
        stated,
        plan.ok ? plan.value : undefined,
      );
      if ("stop" in verdict) return { output: verdict.stop, ending: { failure: verdict.stop } };
      const { problems, absent } = verdict;
      if (!plan.ok || problems.length > 0)
        return sendBack(run, conversation, "submit_plan", plan.ok ? problems : plan.problems);
      run.journal.append({ type: "plan_set", plan: plan.value, ...(absent.length > 0 && { absent }) });
      return accept(notes);
    },
  };
}

async function consult(run: Run, id: string): Promise<string | undefined> {
  const ending = await talk(
    run,
    {
      id,
      role: "planner",
      system: plannerPrompt(run),
      brief: () => plannerBrief(run),
      tools: [...run.tools.reading, submitPlan(run, id), giveUp],
      nudge: "There is no plan until you call submit_plan.",
      composer: guideFor(run, "planner")?.planner(),
    },
    run.stopper.signal,
  );
  return failureOf(ending);
}

/**
 * Has the model plan the run. Returns why there is no plan, if there is none. A planner that came to nothing is
 * followed by a fresh one if the user has spoken since.
 */
export async function makePlan(run: Run): Promise<string | undefined> {
  for (let round = 1; ; round++) {
    const id = round === 1 ? "plan" : `plan/${round}`;
    const failure = await consult(run, id);
    const heardAll = conversationOf(run.state, id).heard === run.state.instructions.length;
    if (failure === undefined || heardAll) return failure;
  }
}
