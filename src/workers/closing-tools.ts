import { z } from "zod";
import type { Failure, WorkReport } from "../journal/events.ts";
import { GIVE_UP } from "../loop/give-up.ts";
import { defineTool, type Tool } from "../tools/tool.ts";
import type { Supervisor } from "./worker.ts";

export const CLOSING_TOOLS = ["finish", "ask_user", GIVE_UP.name];

/** The supervisor, as tools for a model. */
export function closingTools(supervisor: Supervisor): Tool<WorkReport | Failure>[] {
  return [
    defineTool({
      name: "finish",
      description: "Run the checks and end the subtask.",
      input: z.object({
        summary: z.string().describe("what later subtasks and the user should know"),
        replan: z.string().optional().describe("only if you found something that changes the rest of the plan"),
      }),
      repeatable: true,
      run: ({ summary, replan = "" }, { callId, signal }) =>
        supervisor.finish(callId, { summary, replan: replan.trim() }, signal),
    }),
    defineTool({
      name: "ask_user",
      description: "Wait for the user's approval or answer. Only when you must.",
      input: z.object({ question: z.string().trim().min(1) }),
      repeatable: true,
      run: ({ question }, { callId }) => supervisor.askUser(callId, question),
    }),
    defineTool({ ...GIVE_UP, run: ({ reason }, { callId }) => supervisor.giveUp(callId, reason) }),
  ];
}
