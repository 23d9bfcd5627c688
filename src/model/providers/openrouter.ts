import { nameSuggestsVision, UNKNOWN_OUTPUT } from "../catalog/unknown.ts";
import type { ChatBody, ChatMessage } from "../chat/body.ts";
import { chatWire } from "../chat/chat-wire.ts";
import { breakpoints, EPHEMERAL } from "../claude/breakpoints.ts";
import { takesBudget } from "../claude/claude-wire.ts";
import { withoutStaleThinking } from "../claude/signed-thinking.ts";
import type { Provider } from "./provider.ts";

export const openrouter: Provider = {
  name: "openrouter",
  example: "anthropic/claude-sonnet-5.5",
  wire: "chat",
  baseUrl: () => "https://openrouter.ai/api/v1",
  keyVariables: ["OPENROUTER_API_KEY"],
  needsKey: true,
  listedAs(name) {
    // A variant such as `:nitro` is the same model, and Claude's versions are written with a dot here.
    const [vendor = "", model = ""] = name.replace(/:(?!free).*/, "").split("/");
    return [vendor, vendor === "anthropic" ? model.replace(".", "-") : model];
  },
  // A model that does not reason ignores being asked to. With no limit, the balance must cover the longest reply.
  describe: (name) => ({
    seesImages: nameSuggestsVision(name),
    reasons: true,
    reportsCost: true,
    maxOutputTokens: UNKNOWN_OUTPUT,
  }),
  async connect(connection) {
    const isClaude = connection.name.includes("anthropic/");
    const wire = chatWire(connection, (body, { webSearch, effort }) => ({
      ...(isClaude ? withCacheBreakpoints(body) : body),
      tools: webSearch ? [...(body.tools ?? []), { type: "openrouter:web_search" }] : body.tools,
      reasoning: effort && (effort === "on" ? { enabled: true } : { effort }),
    }));
    return isClaude && !takesBudget(connection.name) ? withoutStaleThinking(wire) : wire;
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
