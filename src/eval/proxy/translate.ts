import type { IncomingHttpHeaders } from "node:http";
import { callsOf, type Message, type ModelInfo, type ModelRequest, type ReplyPart, textOf } from "../../model/model.ts";
import { ROLES } from "../../model/roles.ts";
import { fingerprint } from "./conversations.ts";
import { argumentObject } from "./json.ts";
import type { Answer, Turn } from "./trace.ts";
import type { WireRequest } from "./wires/wire.ts";

/** A small model may repeat itself until its context is full, which takes minutes on a CPU. */
const LOCAL_REPLY_TOKENS = 1200;
const CALLERS = [...ROLES, "judge"] as const;

/** A trial's replies as the model gave them. A provider wants its signatures back, and no other wire can carry them. */
export type GivenReplies = Map<string, ReplyPart[]>;

export function callerOf(headers: IncomingHttpHeaders): { role?: string; subtask?: string } {
  return { role: headers["x-milepost-role"]?.toString(), subtask: headers["x-milepost-subtask"]?.toString() };
}

/** A trailing assistant turn stays last, for the model to continue. */
export function toModelRequest(
  request: WireRequest,
  headers: IncomingHttpHeaders,
  info: ModelInfo,
  given: GivenReplies,
): ModelRequest {
  const { turns, tools, temperature, seed, grammar } = request;
  const { role, subtask } = callerOf(headers);
  const firstMessage = turns.findIndex((turn) => turn.role !== "system");
  const opening = firstMessage === -1 ? turns : turns.slice(0, firstMessage);
  const names = new Map<string, string>();
  return {
    role: CALLERS.find((known) => known === role) ?? "worker",
    subtask,
    system: opening.map((turn) => turn.text).join("\n\n"),
    messages: turns.slice(opening.length).map((turn) => toMessage(turn, names, given)),
    tools,
    keepsImages: true,
    maxOutputTokens: replyLimit(request.maxOutputTokens, info),
    temperature,
    seed,
    grammar,
  };
}

/** Harnesses ask for what hosted models allow, and a local model that repeats itself would fill that for minutes. */
function replyLimit(asked: number | undefined, info: ModelInfo): number | undefined {
  if (!info.id.startsWith("local:")) return asked;
  return Math.min(asked ?? Infinity, Math.max(LOCAL_REPLY_TOKENS, Math.floor(info.contextTokens / 8)));
}

function toMessage(turn: Turn, names: Map<string, string>, given: GivenReplies): Message {
  if (turn.role === "tool") return { ...turn, name: names.get(turn.callId) ?? "tool" };
  if (turn.role !== "assistant") return { ...turn, role: "user" };
  for (const call of turn.calls) names.set(call.id, call.name);
  const text: ReplyPart[] = turn.text ? [{ type: "text", text: turn.text }] : [];
  const calls = turn.calls.map(
    ({ id, name, arguments: raw }): ReplyPart => ({ type: "call", id, name, arguments: argumentObject(raw) ?? {} }),
  );
  return { role: "assistant", parts: given.get(keyOf(turn)) ?? [...text, ...calls] };
}

export function toAnswer(parts: ReplyPart[], given: GivenReplies): Answer {
  const reasoning = parts.map((part) => (part.type === "reasoning" ? part.text : "")).join("");
  const calls = callsOf(parts).map(({ id, name, broken, arguments: value }) => ({
    id,
    name,
    arguments: broken?.raw ?? JSON.stringify(value),
  }));
  const answer: Answer = { role: "assistant", text: textOf(parts), calls, ...(reasoning && { reasoning }) };
  if (parts.some((part) => part.providerData)) given.set(keyOf(answer), parts);
  return answer;
}

function keyOf(answer: Answer): string {
  return [fingerprint(answer), ...answer.calls.map((call) => call.id)].join(" ");
}
