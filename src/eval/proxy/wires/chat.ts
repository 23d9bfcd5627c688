import { randomUUID } from "node:crypto";
import { z } from "zod";
import { promptTokens } from "../../../model/usage.ts";
import { argumentText, count, errorText, jsonSchema, listOf, maybe, string, tokenLimit } from "../json.ts";
import { contentSchema } from "../media.ts";
import type { Answer, TracedToolCall, Turn } from "../trace.ts";
import {
  commonSettings,
  emptyAnswer,
  type Observed,
  openaiError,
  type ReplyReader,
  type ReplyWriter,
  type ServedReply,
  type Wire,
  type WireRequest,
} from "./wire.ts";

const messageSchema = z.object({
  role: string,
  content: contentSchema,
  reasoning_content: string,
  reasoning: string,
  tool_call_id: string,
  tool_calls: listOf(
    z.object({
      index: maybe(z.number()),
      id: string,
      function: z.object({ name: string, arguments: argumentText }).catch({ name: "", arguments: "" }),
    }),
  ),
});

type ChatMessage = z.infer<typeof messageSchema>;

const requestSchema = commonSettings.extend({
  messages: listOf(messageSchema),
  tools: listOf(z.object({ function: z.object({ name: z.string(), description: string, parameters: jsonSchema }) })),
  tool_choice: string,
  stop: z.union([z.string().transform((one) => [one]), listOf(z.string())]).catch([]),
  max_tokens: tokenLimit,
  max_completion_tokens: tokenLimit,
});

const chunkSchema = z.object({
  error: maybe(errorText),
  choices: listOf(
    z.object({ index: count, delta: maybe(messageSchema), message: maybe(messageSchema), finish_reason: string }),
  ),
  usage: maybe(
    z.object({
      prompt_tokens: count,
      completion_tokens: count,
      cost: maybe(z.number()),
      prompt_tokens_details: maybe(z.object({ cached_tokens: count, cache_write_tokens: count })),
    }),
  ),
});

/** OpenAI's Chat Completions. */
export const chat: Wire = {
  name: "chat",
  path: "/chat/completions",
  readRequest,
  replyReader,
  replyWriter,
  errorBody: openaiError,
};

function readRequest(body: Record<string, unknown>): WireRequest {
  const { messages, tools, tool_choice, stop, max_tokens, max_completion_tokens, ...rest } = requestSchema.parse(body);
  return {
    ...rest,
    turns: messages.map(turnOf),
    tools: tool_choice === "none" ? [] : tools.map((tool) => tool.function),
    stopSequences: stop,
    maxOutputTokens: max_completion_tokens ?? max_tokens,
  };
}

function turnOf({ role, content, tool_calls, tool_call_id }: ChatMessage): Turn {
  const { text } = content;
  if (role === "system" || role === "developer") return { role: "system", text };
  if (role === "tool") return { role, callId: tool_call_id, ...content, failed: false };
  if (role === "assistant") return { role, text, calls: tool_calls.map((call) => ({ id: call.id, ...call.function })) };
  return { role: "user", ...content };
}

function replyReader(): ReplyReader {
  const seen: Observed = { answer: emptyAnswer(), complete: false };
  const byIndex = new Map<number, TracedToolCall>();
  return {
    read(data) {
      if (data === "[DONE]") seen.complete = true;
      const chunk = chunkSchema.safeParse(data).data;
      const choice = chunk?.choices.find(({ index }) => index === 0);
      const message = choice?.delta ?? choice?.message;
      if (message) extend(seen.answer, message, byIndex);
      if (choice?.finish_reason || choice?.message) seen.complete = true;
      seen.error ??= chunk?.error;
      if (!chunk?.usage) return;
      const { prompt_tokens, completion_tokens: output, prompt_tokens_details: details, cost } = chunk.usage;
      const [cacheRead, cacheWrite] = [details?.cached_tokens ?? 0, details?.cache_write_tokens ?? 0];
      seen.counts = { input: Math.max(0, prompt_tokens - cacheRead - cacheWrite), cacheRead, cacheWrite, output, cost };
    },
    observed: () => seen,
  };
}

/** Servers leave out indexes, give every call the same one, or repeat the id and name in each piece. */
function extend(answer: Answer, message: ChatMessage, byIndex: Map<number, TracedToolCall>): void {
  answer.text += message.content.text;
  const reasoning = message.reasoning_content || message.reasoning;
  if (reasoning) answer.reasoning = (answer.reasoning ?? "") + reasoning;
  for (const { index, id, function: piece } of message.tool_calls) {
    const open = index === undefined ? answer.calls.at(-1) : byIndex.get(index);
    const startsAnother = id ? id !== open?.id : piece.name !== "" && /\}\s*$/.test(open?.arguments ?? "");
    if (open && !startsAnother) {
      open.name ||= piece.name;
      open.arguments += piece.arguments;
    } else {
      const call = { id, ...piece };
      answer.calls.push(call);
      if (index !== undefined) byIndex.set(index, call);
    }
  }
}

function replyWriter(model: string): ReplyWriter {
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model };
  const chunk = (delta: object, finish_reason: string | null = null, more = {}) => ({
    data: { ...head, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }], ...more },
  });
  return {
    whole(reply) {
      const { text, calls } = reply.answer;
      const message =
        calls.length === 0
          ? { role: "assistant", content: text }
          : { role: "assistant", content: text || null, tool_calls: calls.map(wireCall) };
      const choices = [{ index: 0, message, finish_reason: finishReason(reply) }];
      return { ...head, object: "chat.completion", choices, usage: wireUsage(reply) };
    },
    start: () => [chunk({ role: "assistant", content: "" })],
    keepAlive: () => [chunk({})],
    text: (content) => [chunk({ content })],
    end: (reply) => [
      ...reply.answer.calls.map((call, index) => chunk({ tool_calls: [{ index, ...wireCall(call) }] })),
      chunk({}, finishReason(reply), { usage: wireUsage(reply) }),
      { data: "[DONE]" },
    ],
    error: (problem) => [{ data: openaiError(problem) }],
  };
}

function wireCall({ id, ...call }: TracedToolCall) {
  return { id, type: "function", function: call };
}

function finishReason({ answer, cutShort }: ServedReply): string {
  if (cutShort) return "length";
  return answer.calls.length > 0 ? "tool_calls" : "stop";
}

function wireUsage({ usage }: ServedReply) {
  return {
    prompt_tokens: promptTokens(usage),
    completion_tokens: usage.output,
    total_tokens: promptTokens(usage) + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cacheRead },
  };
}
