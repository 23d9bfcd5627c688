import type { LanguageModelV2, LanguageModelV3 } from "@ai-sdk/provider";
import { nearestEffort, THINKING_BUDGETS } from "../effort.ts";
import { callsOf, type Message } from "../model.ts";
import type { Wire, WireRequest } from "../remote/wire.ts";
import { type CallOptions, sdkWire } from "../sdk/sdk-wire.ts";
import { breakpoints, EPHEMERAL } from "./breakpoints.ts";
import { isSigned, withoutStaleThinking } from "./signed-thinking.ts";

/** Each search is charged for. */
const SEARCHES_PER_REQUEST = 5;
const LEAST_BUDGET = 1024;
const LEVELS = ["low", "medium", "high", "xhigh", "max"] as const;

/** The Messages API, at Anthropic or at a cloud. `searches` is whether the host has Anthropic's web search. */
export function claudeWire(model: LanguageModelV2 | LanguageModelV3, searches: boolean): Wire {
  const think = takesBudget(model.modelId) ? withBudget : withEffort;
  const wire = sdkWire(model, (plain, request) => {
    const options = think(withCacheBreakpoints(plain), request);
    return searches && request.webSearch ? withSearch(options) : options;
  });
  return takesBudget(model.modelId) ? wire : withoutStaleThinking(wire);
}

/** Claude up to 4.5, and other makers' models behind the same API. Later ones decide themselves how long to think. */
export function takesBudget(name: string): boolean {
  return !name.includes("claude") || /claude-3|claude-[a-z]+-4([-.][0-5](?!\d)|[-@]\d{8}|$)/.test(name);
}

function withEffort(options: CallOptions, { effort }: WireRequest): CallOptions {
  if (effort === undefined) return options;
  // Without a summary, a long thought is a long silence.
  const thinking = effort === "none" ? { type: "disabled" } : { type: "adaptive", display: "summarized" };
  const level = effort === "on" || effort === "none" ? undefined : nearestEffort(effort, LEVELS);
  return { ...options, providerOptions: { anthropic: { thinking, effort: level } } };
}

function withBudget(options: CallOptions, { effort, maxOutputTokens, messages }: WireRequest): CallOptions {
  const wanted = effort ? THINKING_BUDGETS[effort === "on" ? "medium" : effort] : 0;
  const budgetTokens = Math.min(wanted, Math.floor((maxOutputTokens ?? Infinity) / 2));
  if (budgetTokens < LEAST_BUDGET || !mayThink(messages)) return options;
  return {
    ...options,
    // The SDK adds the budget to the limit.
    maxOutputTokens: maxOutputTokens && maxOutputTokens - budgetTokens,
    providerOptions: { anthropic: { thinking: { type: "enabled", budgetTokens } } },
  };
}

/** With a budget, a run of calls that did not begin with thinking cannot go on with it. */
function mayThink(messages: Message[]): boolean {
  const replies = messages.filter((message) => message.role === "assistant");
  const first = replies[replies.findLastIndex(({ parts }) => callsOf(parts).length === 0) + 1];
  return first === undefined || first.parts.some(isSigned);
}

function withCacheBreakpoints(options: CallOptions): CallOptions {
  const marked = breakpoints(options.prompt);
  const providerOptions = { anthropic: { cacheControl: EPHEMERAL } };
  const prompt = options.prompt.map((message, index) =>
    marked.includes(index) ? { ...message, providerOptions } : message,
  );
  return { ...options, prompt };
}

function withSearch(options: CallOptions): CallOptions {
  const args = { maxUses: SEARCHES_PER_REQUEST };
  const search = { type: "provider", id: "anthropic.web_search_20250305", name: "web_search", args } as const;
  return { ...options, tools: [...options.tools, search] };
}
