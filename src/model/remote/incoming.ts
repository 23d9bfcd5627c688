import { isObject, parseJson } from "../../text/json.ts";
import { callIds } from "../call-ids.ts";
import { callsOf, type ReplyPart, type ToolCall, textOf } from "../model.ts";
import { decodeBySchema } from "./arguments.ts";
import type { RawCall, Turn, WireRequest } from "./wire.ts";
import { writtenCalls } from "./written-calls.ts";

/** The turn's parts with usable calls: ids unique, arguments parsed, and calls that were written as text recovered. */
export async function partsOf(turn: Turn, request: WireRequest): Promise<ReplyPart[]> {
  const freshId = callIds(request.messages);
  const lastCall = turn.parts.findLast((part) => part.type === "call");
  const parts = turn.parts.map((part): ReplyPart => {
    if (part.type !== "call") return part;
    const { input: _, ...call } = part;
    return { ...call, id: freshId(call.id), ...argumentsOf(part, request, turn.end !== "stop", part === lastCall) };
  });
  if (turn.end !== "stop" || callsOf(parts).length > 0 || request.tools.length === 0 || request.grammar) return parts;

  const written = await writtenCalls(textOf(parts), request.tools);
  if (!written) return parts;
  return [
    ...parts.filter((part) => part.type === "reasoning"),
    ...(written.rest ? [{ type: "text" as const, text: written.rest }] : []),
    ...written.calls.map((call): ToolCall => ({ type: "call", id: freshId(), ...call })),
  ];
}

/** Arguments that do not parse are never repaired: `{"path":"/data/ol` would become a valid call on the wrong file. */
function argumentsOf(
  { name, input }: RawCall,
  request: WireRequest,
  endedEarly: boolean,
  isLast: boolean,
): Pick<ToolCall, "arguments" | "broken"> {
  const isEmpty = input.trim() === "" || input.trim() === "null";
  // Provider libraries put `{}` in place of arguments that had not begun.
  if (endedEarly && isLast && (isEmpty || input === "{}"))
    return { arguments: {}, broken: { reason: "cut_off", raw: input } };
  const parsed = isEmpty ? {} : parseJson(input);
  const value = typeof parsed === "string" ? parseJson(parsed) : parsed;
  if (!isObject(value)) return { arguments: {}, broken: { reason: endedEarly ? "cut_off" : "not_json", raw: input } };
  const tool = request.tools.find((offered) => offered.name === name);
  return { arguments: tool ? decodeBySchema(value, tool.parameters) : value };
}
