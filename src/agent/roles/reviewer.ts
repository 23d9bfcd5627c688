import { z } from "zod";
import type { Verdict } from "../../journal/events.ts";
import { conversationOf } from "../../journal/queries.ts";
import type { RoleScript } from "../../loop/conversations.ts";
import { giveUpTool } from "../../loop/give-up.ts";
import { digest } from "../../system/hash.ts";
import { defineTool } from "../../tools/tool.ts";
import type { ReviewRequest } from "../../verify/checking.ts";
import { reviewerBrief } from "./briefs.ts";
import type { RoleContext } from "./context.ts";
import { reviewerPrompt } from "./prompts.ts";

export const verdictTool = defineTool({
  name: "verdict",
  description: "Give your verdict.",
  input: z.object({ passed: z.boolean(), reason: z.string() }),
  repeatable: true,
  run: (ending) => ({ output: "Noted.", ending }),
});

/** A verdict from a fresh context. The same text under the same criteria and instructions is judged only once. */
export async function review(context: RoleContext, request: ReviewRequest, signal: AbortSignal): Promise<Verdict> {
  const script: RoleScript<Verdict> = {
    id: `review/${digest([request, context.state.instructions.map(({ text }) => text)])}`,
    role: "reviewer",
    subtask: request.subtask,
    system: reviewerPrompt(context),
    brief: () => reviewerBrief(context, request),
    tools: [verdictTool, giveUpTool],
    nudge: "Call verdict.",
    composer: context.guideFor("reviewer")?.reviewer(request.text, request.criteria),
  };
  const ending = await context.conversations.hold(script, context, signal);
  if (conversationOf(context.state, script.id).omissions?.some(({ what }) => what === "files")) {
    return { passed: false, reason: "There was no verdict. The reviewing model's server refuses this file's text." };
  }
  return "failure" in ending ? { passed: false, reason: `There was no verdict. ${ending.failure}` } : ending;
}
