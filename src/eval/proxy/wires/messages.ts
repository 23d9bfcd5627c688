import { randomUUID } from "node:crypto";
import { z } from "zod";
import { argumentObject, count, errorText, jsonSchema, listOf, maybe, string, tokenLimit } from "../json.ts";
import { contentSchema, contentText, imageIn } from "../media.ts";
import type { Answer, TracedToolCall, Turn } from "../trace.ts";
import {
  commonSettings,
  type Observed,
  PROBLEMS,
  type Problem,
  type ReplyReader,
  type ReplyWriter,
  type ServedReply,
  type Wire,
  type WireEvent,
  type WireRequest,
} from "./wire.ts";

const blockSchema = z.object({
  type: string,
  text: string,
  thinking: string,
  id: string,
  name: string,
  input: z.unknown().optional(),
  partial_json: string,
  tool_use_id: string,
  content: contentSchema,
  source: z.unknown().optional(),
  is_error: z.boolean().catch(false),
});

type Block = z.infer<typeof blockSchema>;

const blocksSchema = z.preprocess(
  (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content),
  listOf(blockSchema),
);

const requestSchema = commonSettings.extend({
  system: contentText,
  messages: listOf(z.object({ role: string, content: blocksSchema })),
  tools: listOf(z.object({ name: z.string(), description: string, input_schema: jsonSchema })),
  tool_choice: maybe(z.object({ type: string })),
  stop_sequences: listOf(z.string()),
  max_tokens: tokenLimit,
});

const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});

const eventSchema = z.object({
  type: string,
  index: count,
  content: listOf(blockSchema),
  content_block: maybe(blockSchema),
  delta: maybe(blockSchema),
  message: maybe(z.object({ usage: maybe(usageSchema) })),
  usage: maybe(usageSchema),
  error: maybe(errorText),
});

/** Anthropic's Messages. */
export const messages: Wire = { name: "messages", path: "/messages", readRequest, replyReader, replyWriter, errorBody };

function readRequest(body: Record<string, unknown>): WireRequest {
  const { system, messages, tools, tool_choice, stop_sequences, max_tokens, ...rest } = requestSchema.parse(body);
  const turns = messages.flatMap(({ role, content }) => (role === "assistant" ? answerOf(content) : inputOf(content)));
  const offered = tool_choice?.type === "none" ? [] : tools;
  return {
    ...rest,
    turns: system ? [{ role: "system", text: system }, ...turns] : turns,
    tools: offered.map(({ input_schema, ...tool }) => ({ ...tool, parameters: input_schema })),
    stopSequences: stop_sequences,
    maxOutputTokens: max_tokens,
  };
}

function inputOf(blocks: Block[]): Turn[] {
  return blocks.map((block) => {
    const { type, text, content, tool_use_id: callId, is_error: failed } = block;
    if (type === "tool_result") return { role: "tool", callId, ...content, failed };
    const image = imageIn(block);
    return { role: "user", text: type === "text" ? text : `[${type}]`, ...(image && { images: [image] }) };
  });
}

function answerOf(blocks: Block[]): Answer {
  const reasoning = blocks.map((block) => block.thinking).join("");
  const calls = blocks
    .filter((block) => block.type.endsWith("tool_use"))
    .map(({ id, name, input, partial_json }) => ({ id, name, arguments: partial_json || JSON.stringify(input ?? {}) }));
  const text = blocks.map((block) => block.text).join("");
  return { role: "assistant", text, calls, ...(reasoning && { reasoning }) };
}

function replyReader(): ReplyReader {
  const seen: Omit<Observed, "answer"> = { complete: false };
  const blocks = new Map<number, Block>();
  return {
    read(data) {
      const event = eventSchema.safeParse(data).data;
      if (!event) return;
      for (const [index, block] of event.content.entries()) blocks.set(index, block);
      if (event.content_block) blocks.set(event.index, event.content_block);
      const open = event.type === "content_block_delta" ? blocks.get(event.index) : undefined;
      for (const field of ["text", "thinking", "partial_json"] as const) {
        if (open && event.delta) open[field] += event.delta[field];
      }
      seen.error ??= event.error;
      seen.complete ||= ["message", "message_delta", "message_stop"].includes(event.type) || event.content.length > 0;
      const usage = event.usage ?? event.message?.usage;
      if (!usage) return;
      // The counts are running totals, and the last event may repeat only some of them.
      seen.counts = {
        input: usage.input_tokens || (seen.counts?.input ?? 0),
        cacheRead: usage.cache_read_input_tokens || (seen.counts?.cacheRead ?? 0),
        cacheWrite: usage.cache_creation_input_tokens || (seen.counts?.cacheWrite ?? 0),
        output: usage.output_tokens,
      };
    },
    observed: () => ({ ...seen, answer: answerOf([...blocks.values()]) }),
  };
}

function replyWriter(model: string): ReplyWriter {
  const head = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, stop_sequence: null };
  let textIsOpen = false;
  return {
    whole(reply) {
      const { text, calls } = reply.answer;
      const content = [...(text ? [{ type: "text", text }] : []), ...calls.map(toolUse)];
      return { ...head, content, stop_reason: stopReason(reply), usage: wireUsage(reply) };
    },
    start() {
      const usage = { input_tokens: 0, output_tokens: 0 };
      return [event("message_start", { message: { ...head, content: [], stop_reason: null, usage } })];
    },
    keepAlive: () => [event("ping")],
    text(text) {
      const opening = event("content_block_start", { index: 0, content_block: { type: "text", text: "" } });
      const delta = event("content_block_delta", { index: 0, delta: { type: "text_delta", text } });
      const events = textIsOpen ? [delta] : [opening, delta];
      textIsOpen = true;
      return events;
    },
    end: (reply) => [
      ...(textIsOpen ? [event("content_block_stop", { index: 0 })] : []),
      ...reply.answer.calls.flatMap((call, position) => callEvents(call, position + (textIsOpen ? 1 : 0))),
      event("message_delta", {
        delta: { stop_reason: stopReason(reply), stop_sequence: null },
        usage: wireUsage(reply),
      }),
      event("message_stop"),
    ],
    error: (problem) => [{ name: "error", data: errorBody(problem) }],
  };
}

function event(type: string, fields = {}): WireEvent {
  return { name: type, data: { type, ...fields } };
}

function callEvents(call: TracedToolCall, index: number): WireEvent[] {
  return [
    event("content_block_start", { index, content_block: { ...toolUse(call), input: {} } }),
    event("content_block_delta", { index, delta: { type: "input_json_delta", partial_json: call.arguments } }),
    event("content_block_stop", { index }),
  ];
}

function toolUse(call: TracedToolCall) {
  return { type: "tool_use", id: call.id, name: call.name, input: argumentObject(call.arguments) ?? {} };
}

function stopReason({ answer, cutShort }: ServedReply): string {
  if (cutShort) return "max_tokens";
  return answer.calls.length > 0 ? "tool_use" : "end_turn";
}

function wireUsage({ usage }: ServedReply) {
  return {
    input_tokens: usage.input,
    output_tokens: usage.output,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite,
  };
}

function errorBody({ kind, message }: Problem) {
  const wording = kind === "overflow" ? `prompt is too long: ${message}` : message;
  return { type: "error", error: { type: PROBLEMS[kind].anthropic, message: wording } };
}
