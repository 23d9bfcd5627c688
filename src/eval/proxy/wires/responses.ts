import { z } from "zod";
import { argumentText, count, errorText, jsonSchema, listOf, maybe, string, tokenLimit } from "../json.ts";
import { contentSchema, contentText } from "../media.ts";
import type { Answer, Turn } from "../trace.ts";
import { replyWriter } from "./responses-writer.ts";
import {
  commonSettings,
  emptyAnswer,
  type KeptTurns,
  type Observed,
  openaiError,
  type ReplyReader,
  type Wire,
  type WireRequest,
} from "./wire.ts";

const itemSchema = z.object({
  type: string,
  id: string,
  role: string,
  content: contentSchema,
  summary: contentText,
  call_id: string,
  name: string,
  arguments: argumentText,
  /** In place of `arguments`, a custom tool has `input` and a built-in one `action` or `operation`. */
  input: argumentText,
  action: argumentText,
  operation: argumentText,
  output: contentSchema,
});

type Item = z.infer<typeof itemSchema>;

const requestSchema = commonSettings.extend({
  instructions: contentText,
  input: z.preprocess(
    (input) => (typeof input === "string" ? [{ role: "user", content: input }] : input),
    listOf(itemSchema),
  ),
  previous_response_id: string,
  store: z.boolean().catch(true),
  tools: listOf(
    z.object({ type: z.literal("function"), name: z.string(), description: string, parameters: jsonSchema }),
  ),
  tool_choice: string,
  max_output_tokens: tokenLimit,
});

const responseSchema = z.object({
  id: string,
  output: listOf(itemSchema),
  error: maybe(errorText),
  usage: maybe(
    z.object({
      input_tokens: count,
      output_tokens: count,
      cost: maybe(z.number()),
      input_tokens_details: maybe(z.object({ cached_tokens: count })),
    }),
  ),
});

const eventSchema = z.object({
  type: z.string(),
  output_index: maybe(z.number()),
  item: maybe(itemSchema),
  delta: string,
  response: maybe(responseSchema),
  message: maybe(z.string()),
  error: maybe(errorText),
});

const LAST_EVENTS = ["response.completed", "response.incomplete", "response.failed"];

/** OpenAI's Responses. */
export const responses: Wire = {
  name: "responses",
  path: "/responses",
  readRequest,
  replyReader,
  replyWriter,
  errorBody: openaiError,
};

function readRequest(body: Record<string, unknown>, kept: KeptTurns): WireRequest {
  const { instructions, input, previous_response_id, tools, tool_choice, max_output_tokens, store, ...rest } =
    requestSchema.parse(body);
  const earlier = (kept.get(previous_response_id) ?? []).filter((turn) => !instructions || turn.role !== "system");
  const sent = input.flatMap((item) => (item.type === "item_reference" ? (kept.get(item.id) ?? []) : turnOf(item)));
  const turns = joinAnswers([...earlier, ...sent]);
  return {
    ...rest,
    turns: instructions ? [{ role: "system", text: instructions }, ...turns] : turns,
    tools: tool_choice === "none" ? [] : tools.map(({ type: _, ...tool }) => tool),
    stopSequences: [],
    maxOutputTokens: max_output_tokens,
    isStored: store,
  };
}

function turnOf(item: Item): Turn {
  const { type, role, content } = item;
  const { text } = content;
  if (type.endsWith("_call_output")) return { role: "tool", callId: item.call_id, ...item.output, failed: false };
  if (type.endsWith("_call")) {
    const given = item.arguments || item.input || item.action || item.operation;
    return { ...emptyAnswer(), calls: [{ id: item.call_id || item.id, name: item.name || type, arguments: given }] };
  }
  if (type === "reasoning") return { ...emptyAnswer(), reasoning: item.summary || text };
  if (role === "assistant") return { ...emptyAnswer(), text };
  return role === "system" || role === "developer" ? { role: "system", text } : { role: "user", ...content };
}

/** This format has an item for each part of a reply; a turn is the whole of it. */
function joinAnswers(parts: Turn[]): Turn[] {
  const turns: Turn[] = [];
  for (const part of parts) {
    const last = turns.at(-1);
    if (part.role === "assistant" && last?.role === "assistant") turns[turns.length - 1] = join(last, part);
    else turns.push(part);
  }
  return turns;
}

function join(a: Answer, b: Answer): Answer {
  const reasoning = (a.reasoning ?? "") + (b.reasoning ?? "");
  return { role: "assistant", text: a.text + b.text, calls: [...a.calls, ...b.calls], ...(reasoning && { reasoning }) };
}

function replyReader(request: WireRequest, kept: KeptTurns): ReplyReader {
  const seen: Omit<Observed, "answer"> = { complete: false };
  const items = new Map<number | string, Item>();
  const answer = () =>
    [...items.values()].map(turnOf).reduce<Answer>((a, b) => (b.role === "assistant" ? join(a, b) : a), emptyAnswer());

  function finish({ id, output, error, usage }: z.infer<typeof responseSchema>): void {
    if (output.length > 0) items.clear();
    for (const [index, item] of output.entries()) items.set(index, item);
    for (const item of items.values()) if (item.id) kept.set(item.id, [turnOf(item)]);
    if (id && request.isStored) kept.set(id, [...request.turns, answer()]);
    seen.complete = true;
    seen.error ??= error;
    if (!usage) return;
    const cacheRead = usage.input_tokens_details?.cached_tokens ?? 0;
    const input = Math.max(0, usage.input_tokens - cacheRead);
    seen.counts = { input, cacheRead, cacheWrite: 0, output: usage.output_tokens, cost: usage.cost };
  }

  function follow({ type, output_index, item, delta, response, message, error }: z.infer<typeof eventSchema>): void {
    if (item) items.set(output_index ?? (item.id || item.call_id), item);
    if (type === "response.output_text.delta" && items.size === 0) {
      items.set(output_index ?? 0, itemSchema.parse({ role: "assistant" }));
    }
    const open = output_index === undefined ? [...items.values()].at(-1) : items.get(output_index);
    if (type === "response.output_text.delta" && open) open.content.text += delta;
    if (type === "response.function_call_arguments.delta" && open) open.arguments += delta;
    if (type === "error") seen.error ??= error ?? message ?? "The server reported an error.";
    if (LAST_EVENTS.includes(type) && response) finish(response);
  }

  return {
    read(data) {
      const event = eventSchema.safeParse(data).data;
      const whole = event ? undefined : responseSchema.safeParse(data).data;
      if (event) follow(event);
      if (whole) finish(whole);
    },
    observed: () => ({ ...seen, answer: answer() }),
  };
}
