import { randomUUID } from "node:crypto";
import { promptTokens } from "../../../model/usage.ts";
import type { TracedToolCall } from "../trace.ts";
import { openaiError, type ReplyWriter, type ServedReply, type WireEvent } from "./wire.ts";

/** Writes a reply in OpenAI's Responses format. */
export function replyWriter(model: string): ReplyWriter {
  const id = randomUUID().replaceAll("-", "");
  const head = { id: `resp_${id}`, object: "response", created_at: Math.floor(Date.now() / 1000), model };
  const underWay = { response: { ...head, status: "in_progress", output: [] } };
  const textPlace = { item_id: `msg_${id}`, output_index: 0, content_index: 0 };
  let sequence = 0;
  let textIsOpen = false;

  const event = (type: string, fields: object): WireEvent => ({
    name: type,
    data: { type, sequence_number: sequence++, ...fields },
  });
  const messageItem = (text: string) => ({
    id: textPlace.item_id,
    type: "message",
    role: "assistant",
    status: "completed",
    content: [textPart(text)],
  });
  const callItem = ({ id: call_id, ...call }: TracedToolCall, position: number) => ({
    id: `fc_${id}_${position}`,
    type: "function_call",
    status: "completed",
    call_id,
    ...call,
  });

  function whole({ answer, cutShort, usage }: ServedReply) {
    return {
      ...head,
      status: cutShort ? "incomplete" : "completed",
      incomplete_details: cutShort ? { reason: "max_output_tokens" } : null,
      error: null,
      output: [...(answer.text ? [messageItem(answer.text)] : []), ...answer.calls.map(callItem)],
      usage: {
        input_tokens: promptTokens(usage),
        input_tokens_details: { cached_tokens: usage.cacheRead },
        output_tokens: usage.output,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: promptTokens(usage) + usage.output,
      },
    };
  }

  function openText(): WireEvent[] {
    textIsOpen = true;
    const item = { ...messageItem(""), status: "in_progress", content: [] };
    return [
      event("response.output_item.added", { output_index: 0, item }),
      event("response.content_part.added", { ...textPlace, part: textPart("") }),
    ];
  }

  function closeText(text: string): WireEvent[] {
    return [
      event("response.output_text.done", { ...textPlace, text }),
      event("response.content_part.done", { ...textPlace, part: textPart(text) }),
      event("response.output_item.done", { output_index: 0, item: messageItem(text) }),
    ];
  }

  function callEvents(call: TracedToolCall, position: number): WireEvent[] {
    const item = callItem(call, position);
    const output_index = position + (textIsOpen ? 1 : 0);
    const place = { item_id: item.id, output_index };
    return [
      event("response.output_item.added", { output_index, item: { ...item, status: "in_progress", arguments: "" } }),
      event("response.function_call_arguments.delta", { ...place, delta: call.arguments }),
      event("response.function_call_arguments.done", { ...place, arguments: call.arguments }),
      event("response.output_item.done", { output_index, item }),
    ];
  }

  return {
    whole,
    start: () => [event("response.created", underWay)],
    keepAlive: () => [event("response.in_progress", underWay)],
    text: (delta) => [...(textIsOpen ? [] : openText()), event("response.output_text.delta", { ...textPlace, delta })],
    end: (reply) => [
      ...(textIsOpen ? closeText(reply.answer.text) : []),
      ...reply.answer.calls.flatMap(callEvents),
      event(reply.cutShort ? "response.incomplete" : "response.completed", { response: whole(reply) }),
    ],
    error: (problem) => [
      event("response.failed", { response: { ...underWay.response, status: "failed", ...openaiError(problem) } }),
    ],
  };
}

function textPart(text: string) {
  return { type: "output_text", text, annotations: [] };
}
