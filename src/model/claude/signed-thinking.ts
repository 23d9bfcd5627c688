import { createHash } from "node:crypto";
import type { Message, ReplyPart } from "../model.ts";
import type { RawPart, Wire, WireRequest } from "../remote/wire.ts";

/** Claude's thinking, as Anthropic or OpenRouter sent it. */
export function isSigned({ type, providerData }: ReplyPart | RawPart): boolean {
  return type === "reasoning" && Boolean(providerData?.anthropic ?? providerData?.chat?.details);
}

/**
 * Claude binds its thinking to the system prompt, the tools and every message before it, and refuses a request in which
 * any of those has changed. So each block is stored with a hash of the request that it answered, and goes back only
 * while that is what precedes it. The API's own `drop_block` would also drop every later block, on every later request,
 * and needs a beta header that gateways refuse.
 */
export function withoutStaleThinking(wire: Wire): Wire {
  return async (request, listener) => {
    const { messages, prefix } = withCurrentThinking(request);
    const turn = await wire({ ...request, messages }, listener);
    const stamped = (part: RawPart) => ({ ...part, providerData: { ...part.providerData, milepost: { prefix } } });
    return { ...turn, parts: turn.parts.map((part) => (isSigned(part) ? stamped(part) : part)) };
  };
}

function withCurrentThinking({ system, tools, webSearch, messages }: WireRequest) {
  const hash = createHash("sha256").update(JSON.stringify([system, tools, webSearch === true]));
  const soFar = () => hash.copy().digest("hex").slice(0, 16);
  const current = (parts: ReplyPart[], prefix: string) =>
    parts.filter((part) => !isSigned(part) || part.providerData?.milepost?.prefix === prefix);
  const kept = messages.map((message): Message => {
    const sent = message.role === "assistant" ? { ...message, parts: current(message.parts, soFar()) } : message;
    hash.update(JSON.stringify(sent));
    return sent;
  });
  return { messages: kept, prefix: soFar() };
}
