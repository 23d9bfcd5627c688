import { z } from "zod";
import { type Failure, GAVE_UP } from "../journal/events.ts";
import { defineTool, type ToolResult } from "../tools/tool.ts";

export const GIVE_UP = {
  name: "give_up",
  description: "Stop, if this cannot be done.",
  manual: "Stop, if this cannot be done. Say what you tried.",
  input: z.object({ reason: z.string() }),
  repeatable: true,
};

export function gaveUp(reason: string): ToolResult<Failure> {
  return { output: "Noted.", ending: { failure: GAVE_UP + reason } };
}

/** Every role's way out. */
export const giveUpTool = defineTool({ ...GIVE_UP, run: ({ reason }) => gaveUp(reason) });
