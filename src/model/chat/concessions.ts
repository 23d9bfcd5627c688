import { isObject, mapValues } from "../../text/json.ts";
import type { ChatBody, ChatMessage } from "./body.ts";

/** A plainer way to ask, for a server whose refusal matches. */
export interface Concession {
  refusal: RegExp;
  apply(body: ChatBody): ChatBody;
}

function without(field: string): Concession {
  return { refusal: new RegExp(`\\b${field}\\b|_${field}\\b`), apply: (body) => ({ ...body, [field]: undefined }) };
}

/** In the order in which they are tried: a message that names a parameter says more than one that mentions a schema. */
export const CONCESSIONS: Concession[] = [
  {
    refusal: /max_completion_tokens/,
    apply: (body) =>
      body.max_tokens ? { ...body, max_tokens: undefined, max_completion_tokens: body.max_tokens } : body,
  },
  ...["max_tokens", "stream_options", "temperature", "seed", "grammar"].map(without),
  { refusal: /reasoning/, apply: (body) => ({ ...body, messages: body.messages.map(withoutReasoning) }) },
  { refusal: /role|alternate/i, apply: (body) => ({ ...body, messages: withoutUserAfterTool(body.messages) }) },
  {
    refusal: /schema|parameters|keyword|additionalProperties|unknown name/i,
    apply: (body) => ({
      ...body,
      tools: body.tools?.map((tool) =>
        tool.function ? { ...tool, function: { ...tool.function, parameters: basic(tool.function.parameters) } } : tool,
      ),
    }),
  },
];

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

/** Only the keywords that every server knows. Nothing is lost, since arguments are checked before a tool runs. */
function basic(schema: unknown): unknown {
  if (!isObject(schema)) return {};
  const { type, description, required, properties, items } = schema;
  const union = schema.anyOf ?? schema.oneOf;
  return {
    type: Array.isArray(type) ? type[0] : type,
    description,
    properties: isObject(properties) ? mapValues(properties, basic) : undefined,
    required,
    items: items === undefined ? undefined : basic(items),
    enum: schema.const === undefined ? schema.enum : [schema.const],
    anyOf: Array.isArray(union) ? union.map(basic) : undefined,
  };
}
