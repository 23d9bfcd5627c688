import { z } from "zod";
import { digest } from "../../loop/ask.ts";
import { defineTool } from "../../tools/tool.ts";
import type { ReviewRequest, Run } from "../run.ts";
import { talk } from "../talk.ts";
import { reviewerBrief } from "./briefs.ts";
import { guideFor } from "./guidance.ts";
import { reviewerPrompt } from "./prompts.ts";
import { failureOf, giveUp } from "./shared-tools.ts";

const verdictSchema = z.object({ passed: z.boolean(), reason: z.string() });

const verdict = defineTool({
  name: "verdict",
  description: "Give your verdict.",
  input: verdictSchema,
  repeatable: true,
  run: (ending) => ({ output: "Noted.", ending }),
});

/** A verdict from a fresh context. The same text under the same criteria and instructions is judged only once. */
export async function review(
  run: Run,
  request: ReviewRequest,
  signal: AbortSignal,
): Promise<z.infer<typeof verdictSchema>> {
  const { subtask } = request;
  const ending = await talk(
    run,
    {
      id: `review/${digest([request, run.state.instructions.map(({ text }) => text)])}`,
      role: "reviewer",
      subtask,
      system: reviewerPrompt(run),
      brief: () => reviewerBrief(run, request),
      tools: [verdict, giveUp],
      nudge: "Call verdict.",
      composer: guideFor(run, "reviewer")?.reviewer(request.text, request.criteria),
    },
    signal,
  );
  const given = ending.kind === "ended" ? verdictSchema.safeParse(ending.value).data : undefined;
  return given ?? { passed: false, reason: `There was no verdict. ${failureOf(ending)}` };
}
