import type { ModelInfo, Usage } from "../model.ts";
import { estimateRequestTokens, estimateTokens, priced, promptTokens } from "../usage.ts";
import { Fault } from "./fault.ts";
import type { Turn, WireRequest } from "./wire.ts";

/** The server's counts and cost. A count that is missing or zero is estimated, so that a budget still runs down. */
export function usageOf(turn: Turn, request: WireRequest, { price, priceIsBound }: ModelInfo): Usage {
  const counts = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, ...turn.counts };
  const written = turn.parts.map((part) => (part.type === "call" ? part.name + part.input : part.text)).join("");
  const input = promptTokens(counts) > 0 ? counts.input : estimateRequestTokens(request);
  const output = counts.output || estimateTokens(written);
  const estimated = input !== counts.input || output !== counts.output;
  const usage = priced({ ...counts, input, output, estimated }, price);
  if (turn.cost !== undefined) return { ...usage, cost: turn.cost };
  return priceIsBound ? { ...usage, costIsBound: true } : usage;
}

/** No tokenizer averages more than this on prose or code, once runs of one character are set aside. */
const MOST_CHARS_PER_TOKEN = 6;
/** Ollama's smallest default context: a shorter prompt cannot have been cut. */
const SMALLEST_CONTEXT = 2048;
const USUAL_CONTEXTS = [2048, 4096, 8192, 16_384, 32_768];

function fewestTokens({ system, messages }: WireRequest): number {
  // Tools and reasoning are left out, since a chat template may drop them on purpose.
  const texts = messages.flatMap((message) => {
    if (message.role !== "assistant") return message.text;
    return message.parts.map((part) => {
      if (part.type === "call") return JSON.stringify(part.arguments);
      return part.type === "text" ? part.text : "";
    });
  });
  return Math.floor([system, ...texts].join("").replace(/(.)\1{2,}/gs, "$1").length / MOST_CHARS_PER_TOKEN);
}

/**
 * An older Ollama, or one behind a gateway, drops the start of a prompt that does not fit, and the only sign is a low count.
 * Other servers' counts can be
 * low for other reasons, so unless `isLikely` the count must also sit right at a usual context size.
 */
export function assertPromptWasRead(turn: Turn, request: WireRequest, isLikely: boolean): void {
  const read = turn.counts ? promptTokens(turn.counts) : 0;
  if (read === 0 || !(isLikely || USUAL_CONTEXTS.some((size) => read === size || read === size - 1))) return;
  const sent = fewestTokens(request);
  if (sent > SMALLEST_CONTEXT && read < sent)
    throw new Fault("prompt_cut", `it read ${read} tokens of ${sent} or more`);
}
