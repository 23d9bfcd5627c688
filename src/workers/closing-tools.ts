import { z } from "zod";
import type { Failure, WorkReport } from "../journal/events.ts";
import { GIVE_UP } from "../loop/give-up.ts";
import { defineTool, type Tool } from "../tools/tool.ts";
import type { Supervisor } from "./worker.ts";

export const CLOSING_TOOLS = ["finish", "ask_user", GIVE_UP.name];

/** A lone remark needs no list, and a blank one says nothing. */
const remarks = z
  .preprocess((value) => [value].flat().filter((each) => String(each).trim() !== ""), z.array(z.string()))
  .optional();

const report = z.object({
  summary: z.string().describe("first what you found or made, with its key figures; then what later subtasks need"),
  not_done: remarks.describe("each part that you did not do; leave it out if none"),
  assumptions: remarks.describe("what you chose where the goal was silent"),
  replan: z.string().optional().describe("only if what you found changes the rest of the plan"),
});
const asking = z.object({ question: z.string().trim().min(1) });

/** The supervisor, as tools for a model. */
export function closingTools(supervisor: Supervisor): Tool<WorkReport | Failure>[] {
  return [
    defineTool({
      name: "finish",
      description: "Run the checks and end the subtask.",
      manual: "Hand in the finished subtask. If a check fails, you can mend it and finish again.",
      input: report,
      repeatable: true,
      run({ summary, not_done = [], assumptions = [], replan = "" }, { callId, signal }) {
        const caveats = {
          ...(not_done.length > 0 && { notDone: not_done }),
          ...(assumptions.length > 0 && { assumptions }),
        };
        return supervisor.finish(callId, { summary, replan: replan.trim(), ...caveats }, signal);
      },
    }),
    defineTool({
      name: "ask_user",
      description: "Wait for the user's approval or answer. Only when you must.",
      manual: "Wait for the user, only for an approval, fact or file that the job cannot do without.",
      input: asking,
      repeatable: true,
      run: ({ question }, { callId }) => supervisor.askUser(callId, question),
    }),
    defineTool({ ...GIVE_UP, run: ({ reason }, { callId }) => supervisor.giveUp(callId, reason) }),
  ];
}
