import type { ChatBody, ChatMessage } from "./body.ts";

/** A plainer Chat Completions body, for a server whose refusal matches. */
export interface Concession {
  refusal: RegExp;
  apply(body: ChatBody): ChatBody;
}

function without(field: string): Concession {
  return { refusal: new RegExp(`\\b${field}\\b|_${field}\\b`), apply: (body) => ({ ...body, [field]: undefined }) };
}

/** In the order in which they are tried. */
export const CONCESSIONS: Concession[] = [
  {
    refusal: /max_completion_tokens/,
    apply: (body) =>
      body.max_tokens ? { ...body, max_tokens: undefined, max_completion_tokens: body.max_tokens } : body,
  },
  // A refusal with a large number in it is about the limit's size, which is mended by lowering it.
  { ...without("max_tokens"), refusal: /^(?!.*\d,?\d{3}).*\bmax_tokens\b/s },
  ...["stream_options", "temperature", "seed", "grammar"].map(without),
  { refusal: /reasoning_content/, apply: (body) => ({ ...body, messages: body.messages.map(withReasoningField) }) },
  { refusal: /reasoning(?![_.]effort)/, apply: (body) => ({ ...body, messages: body.messages.map(withoutReasoning) }) },
  { refusal: /role|alternate/i, apply: (body) => ({ ...body, messages: withoutUserAfterTool(body.messages) }) },
];

/** DeepSeek wants the field in every reply, even one that had no reasoning or came from another model. */
function withReasoningField(message: ChatMessage): ChatMessage {
  return message.role === "assistant" ? { ...message, reasoning_content: message.reasoning_content ?? "" } : message;
}

function withoutReasoning(message: ChatMessage): ChatMessage {
  return { ...message, reasoning: undefined, reasoning_content: undefined, reasoning_details: undefined };
}

/** Mistral's templates allow no user message straight after a result, so its text joins the result. */
function withoutUserAfterTool(messages: ChatMessage[]): ChatMessage[] {
  const joined: ChatMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (message.role === "user" && last?.role === "tool" && typeof message.content === "string") {
      joined[joined.length - 1] = { ...last, content: `${last.content}\n\nFrom the user: ${message.content}` };
    } else joined.push(message);
  }
  return joined;
}
