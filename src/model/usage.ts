import type { ModelRequest, Price, Usage } from "./model.ts";

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, cost: 0, estimated: false };

export const FREE: Price = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    output: a.output + b.output,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
    estimated: a.estimated || b.estimated,
    ...((a.costIsBound || b.costIsBound) && { costIsBound: true }),
  };
}

export function promptTokens(usage: Omit<Usage, "cost" | "estimated">): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

export function totalTokens(usage: Usage): number {
  return promptTokens(usage) + usage.output;
}

const BYTES_PER_TOKEN = 3.5;
const TOKENS_PER_IMAGE = 1500;

/** A count that needs no tokenizer, and errs on the high side for English prose. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function estimateRequestTokens(request: Pick<ModelRequest, "system" | "messages" | "tools">): number {
  return estimateJsonTokens([request.system, request.tools, request.messages]);
}

/** Each of its `images` counts the same, whatever its size. */
export function estimateJsonTokens(data: unknown): number {
  let images = 0;
  const json = JSON.stringify(data, (key, value: unknown) => {
    if (key === "images" && Array.isArray(value)) images += value.length;
    return key === "images" || key === "providerData" ? undefined : value;
  });
  return estimateTokens(json) + images * TOKENS_PER_IMAGE;
}

/** The same counts with their cost at this price. An unknown price gives an unknown cost. */
export function priced(usage: Omit<Usage, "cost">, price: Price | undefined): Usage {
  if (!price) return { ...usage, cost: null };
  const millionths =
    usage.input * price.input +
    usage.cacheRead * price.cacheRead +
    usage.cacheWrite * price.cacheWrite +
    usage.output * price.output;
  return { ...usage, cost: millionths / 1e6 };
}
