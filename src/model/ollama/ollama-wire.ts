import { z } from "zod";
import { parseJson } from "../../text/json.ts";
import { lineSplitter } from "../../text/line-splitter.ts";
import { chatWire } from "../chat/chat-wire.ts";
import { readTurn, textUntilDropped } from "../chat/read.ts";
import { nearestEffort } from "../effort.ts";
import { callsOf, type Message, textOf } from "../model.ts";
import { Fault, faultFromBody } from "../remote/fault.ts";
import { headersFor } from "../remote/http.ts";
import type { Connection, Listener, RawCall, Turn, Wire, WireRequest } from "../remote/wire.ts";

export function nativeUrl(baseUrl: string, endpoint: string): string {
  return `${baseUrl.replace(/\/(v1|api|api\/chat)$/, "")}/api/${endpoint}`;
}

/**
 * Ollama's own API, since only that sets the context and can forbid cutting the prompt. A gateway that has only the
 * Chat Completions endpoint is asked there.
 */
export function ollamaWire(connection: Connection, contextTokens: number): Wire {
  const { name, baseUrl, authHeaders, fetch } = connection;
  let gateway: Wire | undefined;
  return async (request, listener) => {
    if (gateway) return gateway(request, listener);
    const body = JSON.stringify(bodyOf(name, request, contextTokens));
    const init = { method: "POST", headers: headersFor(request, authHeaders), body, signal: listener.signal };
    const response = await fetch(nativeUrl(baseUrl, "chat"), init);
    if (response.ok) {
      return /event-stream|html/.test(response.headers.get("content-type") ?? "")
        ? readTurn(response, listener)
        : readLines(response, listener);
    }
    const fault = faultFromBody(await response.text(), response.status, Object.fromEntries(response.headers));
    if (fault.kind !== "not_found" || /\bmodel\b/.test(fault.message)) throw fault;
    const other = chatWire(connection);
    const turn = await other(request, listener);
    gateway = other;
    return turn;
  };
}

function bodyOf(model: string, request: WireRequest, contextTokens: number) {
  const { system, messages, tools, effort, maxOutputTokens, temperature, seed } = request;
  const level = effort && effort !== "on" ? nearestEffort(effort, ["none", "low", "medium", "high", "max"]) : undefined;
  return {
    model,
    messages: [...(system ? [{ role: "system", content: system }] : []), ...messages.map(messageOf)],
    tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
    // Left out, a model that can think does.
    think: level === "none" ? false : level,
    truncate: false,
    shift: false,
    stream: true,
    options: { num_ctx: contextTokens, num_predict: maxOutputTokens, temperature, seed },
  };
}

function messageOf(message: Message) {
  if (message.role !== "assistant") {
    const input = { role: message.role, content: message.text, images: message.images?.map(({ data }) => data) };
    return message.role === "user" ? input : { ...input, tool_name: message.name, tool_call_id: message.callId };
  }
  const { parts } = message;
  const calls = callsOf(parts).map(({ id, name, arguments: input }, index) => ({
    id,
    function: { index, name, arguments: input },
  }));
  const thinking = parts.map((part) => (part.type === "reasoning" ? part.text : "")).join("");
  return {
    role: "assistant",
    content: textOf(parts),
    thinking: thinking || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
}

const Call = z.object({ id: z.string().nullish(), function: z.object({ name: z.string(), arguments: z.unknown() }) });

const Line = z.object({
  message: z
    .object({ content: z.string().nullish(), thinking: z.string().nullish(), tool_calls: z.array(Call).nullish() })
    .nullish(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
  error: z.unknown().optional(),
});

async function* linesOf(response: Response): AsyncGenerator<z.infer<typeof Line>> {
  const split = lineSplitter();
  const parsed = (text: string) => Line.safeParse(parseJson(text)).data;
  for await (const piece of textUntilDropped(response, () => false)) {
    for (const text of split(piece).filter((each) => each.trim() !== "")) {
      const line = parsed(text);
      // Skipping it could leave a hole in the middle of a file's content.
      if (!line) throw new Fault("garbled", `part of the reply was unreadable: ${text}`);
      yield line;
    }
  }
  yield parsed(split("\n").join("")) ?? {};
}

async function readLines(response: Response, listener: Listener): Promise<Turn> {
  const said = { reasoning: "", text: "" };
  const calls: RawCall[] = [];
  let last: z.infer<typeof Line> | undefined;
  for await (const line of linesOf(response)) {
    if (line.error) throw faultFromBody(JSON.stringify({ error: line.error }));
    const { content, thinking, tool_calls } = line.message ?? {};
    listener.onProgress();
    if (content) listener.onText(content);
    said.text += content ?? "";
    said.reasoning += thinking ?? "";
    for (const { id, function: call } of tool_calls ?? []) {
      calls.push({ type: "call", id: id ?? undefined, name: call.name, input: JSON.stringify(call.arguments ?? {}) });
    }
    if (line.done) last = line;
  }
  const prose = (["reasoning", "text"] as const).flatMap((type) => (said[type] ? { type, text: said[type] } : []));
  return {
    parts: [...prose, ...calls],
    end: !last ? "cut" : last.done_reason === "length" ? "length" : "stop",
    counts: last && { input: last.prompt_eval_count ?? 0, cacheRead: 0, cacheWrite: 0, output: last.eval_count ?? 0 },
  };
}
