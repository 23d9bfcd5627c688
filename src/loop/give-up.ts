import { z } from "zod";
import { CANNOT_GO_ON, type CallResult, type Failure, GAVE_UP } from "../journal/events.ts";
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

/** The result of a call that code composed, which must not be laid at the model's door. */
export function asComposed(result: CallResult): CallResult {
  const failure = result.ending && "failure" in result.ending ? result.ending.failure : undefined;
  if (!failure?.startsWith(GAVE_UP)) return result;
  return { ...result, ending: { ...result.ending, failure: CANNOT_GO_ON + failure.slice(GAVE_UP.length) } };
}

/** Every role's way out. */
export const giveUpTool = defineTool({ ...GIVE_UP, run: ({ reason }) => gaveUp(reason) });
