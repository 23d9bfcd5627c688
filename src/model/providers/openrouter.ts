import { knownModel, nameSuggestsVision } from "../catalog.ts";
import type { ChatBody, ChatMessage } from "../chat/body.ts";
import { chatWire } from "../chat/chat-wire.ts";
import { breakpoints, EPHEMERAL } from "./breakpoints.ts";
import type { Provider } from "./provider.ts";

export const openrouter: Provider = {
  name: "openrouter",
  example: "anthropic/claude-sonnet-4.6",
  wire: "chat",
  baseUrl: () => "https://openrouter.ai/api/v1",
  keyVariables: ["OPENROUTER_API_KEY"],
  needsKey: true,
  describe(name) {
    const [vendor = "", model = ""] = name.split("/");
    // OpenRouter writes Claude's versions with a dot.
    const known = knownModel(vendor, vendor === "anthropic" ? model.replace(".", "-") : model);
    return { seesImages: nameSuggestsVision(name), ...known };
  },
  async connect(connection) {
    const isClaude = connection.name.includes("anthropic/");
    return chatWire(connection, (body, request) => ({
      ...(isClaude ? withCacheBreakpoints(body) : body),
      tools: request.webSearch ? [...(body.tools ?? []), { type: "openrouter:web_search" }] : body.tools,
    }));
  },
};

function withCacheBreakpoints(body: ChatBody): ChatBody {
  const marked = breakpoints(body.messages);
  const messages = body.messages.map((message, index) => (marked.includes(index) ? cached(message) : message));
  return { ...body, messages };
}

function cached(message: ChatMessage): ChatMessage {
  if (!message.content) return message;
  const parts = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
  const last = parts.findLastIndex((part) => part.type === "text");
  const content = parts.map((part, index) => (index === last ? { ...part, cache_control: EPHEMERAL } : part));
  return { ...message, content };
}
