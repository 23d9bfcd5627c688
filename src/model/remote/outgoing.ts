import { mapStrings } from "../../text/json.ts";
import type { JsonSchema, Message, ModelRequest, ReplyPart } from "../model.ts";
import { portable } from "./schemas.ts";

/** The request as every server accepts it, whatever the conversation has been through. */
export function sendable(request: ModelRequest, seesImages: boolean): ModelRequest {
  const messages = joinUserMessages(request.messages).map((message, index, all) => {
    if (message.role === "tool" && !seesImages && !request.keepsImages) return withoutImages(message);
    const isPrefill = index === all.length - 1;
    return message.role === "assistant" && !isPrefill && !hasAnswer(message.parts) ? NO_REPLY : message;
  });
  const tools = request.tools.map(({ parameters, ...tool }) => {
    if (!schemas.has(parameters)) schemas.set(parameters, wellFormed(portable(parameters)));
    return { ...wellFormed(tool), parameters: schemas.get(parameters) ?? {} };
  });
  return { ...wellFormed({ ...request, messages, tools: [] }), tools };
}

/** A tool's schema goes with every request, and is the same each time. */
const schemas = new WeakMap<JsonSchema, JsonSchema>();

function wellFormed<T>(value: T): T {
  // Half of a surrogate pair makes some servers refuse the request, and so every later one of the conversation.
  return mapStrings(value, (text) => text.replace(/\p{Surrogate}/gu, "\ufffd"));
}

/** Servers refuse an assistant message that is empty or holds only reasoning. */
const NO_REPLY: Message = { role: "assistant", parts: [{ type: "text", text: "(no reply)" }] };

export function hasAnswer(parts: ReplyPart[]): boolean {
  return parts.some((part) => part.type === "call" || (part.type === "text" && part.text.trim() !== ""));
}

/** Many chat templates insist that roles take turns. */
function joinUserMessages(messages: Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (message.role !== "user" || last?.role !== "user") joined.push(message);
    else {
      const images = [...(last.images ?? []), ...(message.images ?? [])];
      const text = `${last.text}\n\n${message.text}`;
      joined[joined.length - 1] = { role: "user", text, ...(images.length > 0 && { images }) };
    }
  }
  return joined;
}

function withoutImages({ images, ...message }: Extract<Message, { role: "tool" }>): Message {
  return images?.length ? { ...message, text: `${message.text}\n[This model cannot see images.]` } : message;
}
