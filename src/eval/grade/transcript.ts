import { estimateTokens } from "../../model/usage.ts";
import { clip, headAndTail } from "../../text/clip.ts";
import { stringifyEscaping } from "../../text/json.ts";
import { argumentObject } from "../proxy/json.ts";
import type { Answer, ModelCall, Trace, Turn } from "../proxy/trace.ts";

/** Something that was said or done. `kind` is ours; every other text comes from the harness or its model. */
export interface Entry {
  /** The number of the model call, from 1. */
  call: number;
  conversation: number;
  kind:
    | "system"
    | "user"
    | "assistant"
    | "history"
    | "tool_call"
    | "tool_result"
    | "tool_error"
    | "request_failed"
    | "evaluator_note";
  /** The tool's name. */
  name?: string;
  text: string;
}

const LONG_ENOUGH_TO_REPEAT = 200;

/**
 * A trace as a flat list with each text at most about `maxChars` long, and a visible note where it was shortened. A long
 * instruction that was already shown is replaced by a pointer. Calls and results are always shown: repeating them counts.
 */
export function transcript(trace: Trace, maxChars: number): Entry[] {
  const shownAt = new Map<string, number>();
  const toolNames = new Map<string, string>();

  function ofAnswer({ text, calls }: Answer, conversation: number, kind: "assistant" | "history") {
    for (const call of calls) toolNames.set(`${conversation} ${call.id}`, call.name);
    const said = text.trim() || calls.length === 0 ? [{ kind, text: headAndTail(text, maxChars) }] : [];
    const callKind = kind === "history" ? kind : ("tool_call" as const);
    const made = calls.map((call) => ({
      kind: callKind,
      name: clip(call.name, 100),
      text: shortArguments(call.arguments, maxChars),
    }));
    return [...said, ...made];
  }

  function ofTurn(turn: Turn, conversation: number, number: number): Omit<Entry, "call" | "conversation">[] {
    if (turn.role === "assistant") return ofAnswer(turn, conversation, "history");
    if (turn.role === "tool") {
      const name = clip(toolNames.get(`${conversation} ${turn.callId}`) ?? "unknown", 100);
      return [{ kind: turn.failed ? "tool_error" : "tool_result", name, text: headAndTail(turn.text, maxChars) }];
    }
    const earlier = turn.text.length >= LONG_ENOUGH_TO_REPEAT ? shownAt.get(turn.text) : undefined;
    if (earlier) return [{ kind: turn.role, text: `[the same as in call ${earlier}]` }];
    shownAt.set(turn.text, number);
    // The user's words say what the job is, so they get more room than a harness's standing instructions.
    return [{ kind: turn.role, text: headAndTail(turn.text, turn.role === "user" ? maxChars * 2 : maxChars / 2) }];
  }

  return trace.calls.flatMap(({ conversation, added, answer, error }: ModelCall, index) => {
    const entries = [
      ...added.flatMap((turn) => ofTurn(turn, conversation, index + 1)),
      ...(answer ? ofAnswer(answer, conversation, "assistant") : []),
      ...(error === undefined ? [] : [{ kind: "request_failed" as const, text: headAndTail(error, maxChars) }]),
    ];
    return entries.map((entry) => ({ call: index + 1, conversation, ...entry }));
  });
}

/** Each argument is shortened by itself, so that a long one cannot hide a path. */
function shortArguments(text: string, maxChars: number): string {
  const parsed = text.length > maxChars ? argumentObject(text) : undefined;
  const shorten = (name: string, value: unknown) =>
    typeof value === "string" ? headAndTail(value, maxChars * (COMMAND.test(name) ? 4 : 1)) : value;
  return headAndTail(parsed ? JSON.stringify(parsed, shorten) : text, maxChars * 5);
}

/** What a command did may be in its middle. */
const COMMAND = /^(command|cmd|script|code)$/;

/** As JSON, no text can start a line of its own; with `<` escaped, none can spell a chat template's special token. */
export function dataLine(data: object): string {
  return stringifyEscaping(data, /<(?=[|｜/a-z])|[\u0085\u2028\u2029]/gi);
}

/** Consecutive lines, at most `maxTokens` to a part. A single line that is too long for a part is shortened. */
export function intoParts(entries: Entry[], maxTokens: number): string[][] {
  const parts: string[][] = [];
  let room = 0;
  for (const entry of entries) {
    let line = dataLine(entry);
    for (let chars = entry.text.length >> 1; chars > 40 && estimateTokens(line) > maxTokens; chars >>= 1) {
      line = dataLine({ ...entry, text: headAndTail(entry.text, chars) });
    }
    const tokens = estimateTokens(line) + 1;
    if (tokens > room) {
      parts.push([]);
      room = maxTokens;
    }
    parts.at(-1)?.push(line);
    room -= tokens;
  }
  return parts;
}
