import { callsOf, type Image, type Json, type Message, type ReplyPart, textOf } from "../model.ts";
import type { WireRequest } from "../remote/wire.ts";

export type Content = string | { type: string; [field: string]: unknown }[];

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: Content | null;
  [field: string]: unknown;
}

export interface ChatTool {
  type: string;
  function?: { name: string; description: string; parameters: unknown };
}

/** A Chat Completions request. A field that is undefined is not sent. */
export interface ChatBody {
  messages: ChatMessage[];
  tools?: ChatTool[] | undefined;
  [field: string]: unknown;
}

export function chatBody(model: string, request: WireRequest): ChatBody {
  const system: ChatMessage[] = request.system ? [{ role: "system", content: request.system }] : [];
  const tools = request.tools.map((tool) => ({ type: "function", function: tool }));
  return {
    model,
    messages: [...system, ...chatMessages(request.messages)],
    tools: tools.length > 0 ? tools : undefined,
    max_tokens: request.maxOutputTokens,
    temperature: request.temperature,
    seed: request.seed,
    stream: true,
    stream_options: { include_usage: true },
  };
}

/** A tool message holds only text, so images follow the last result of their turn, as a user message. */
function chatMessages(messages: Message[]): ChatMessage[] {
  const converted: ChatMessage[] = [];
  let images: Exclude<Content, string> = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === "assistant") converted.push(assistantMessage(message.parts));
    else if (message.role === "user") {
      images.push(...(message.images ?? []).map(imagePart));
      const content = images.length > 0 ? [...images, { type: "text", text: message.text }] : message.text;
      converted.push({ role: "user", content });
      images = [];
    } else {
      converted.push({ role: "tool", tool_call_id: message.callId, content: message.text });
      images.push(...imageParts(message));
      const next = messages[index + 1];
      if (images.length > 0 && (!next || next.role === "assistant")) {
        converted.push({ role: "user", content: images.splice(0) });
      }
    }
  }
  return converted;
}

function imageParts({ images = [], name, callId }: Extract<Message, { role: "tool" }>): Exclude<Content, string> {
  return images.flatMap((image) => [{ type: "text", text: `An image from ${name} (${callId}):` }, imagePart(image)]);
}

function imagePart({ mediaType, data }: Image) {
  return { type: "image_url", image_url: { url: `data:${mediaType};base64,${data}` } };
}

function assistantMessage(parts: ReplyPart[]): ChatMessage {
  const calls = callsOf(parts).map((call) => ({
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
    extra_content: call.providerData?.chat?.extraContent,
  }));
  // An empty string, not null: chat templates join the content to other text.
  return {
    role: "assistant",
    content: textOf(parts),
    tool_calls: calls.length > 0 ? calls : undefined,
    ...reasoningIn(parts),
  };
}

/** Reasoning goes back in the field that it came in. */
function reasoningIn(parts: ReplyPart[]): Record<string, Json> {
  const part = parts.find((candidate) => candidate.type === "reasoning");
  const { field, details } = part?.providerData?.chat ?? {};
  if (details) return { reasoning_details: details };
  return part && typeof field === "string" ? { [field]: part.text } : {};
}
