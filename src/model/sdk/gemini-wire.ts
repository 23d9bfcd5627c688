import type { LanguageModelV2, LanguageModelV3 } from "@ai-sdk/provider";
import { nearestEffort, THINKING_BUDGETS } from "../effort.ts";
import { withObjectsAsText } from "../remote/schemas.ts";
import type { Wire, WireRequest } from "../remote/wire.ts";
import { sdkWire } from "./sdk-wire.ts";

const LEVELS = ["minimal", "low", "medium", "high", "xhigh"] as const;

/** Gemini, at Google or at Vertex. `searches` is whether Google's web search may be offered. */
export function geminiWire(model: LanguageModelV2 | LanguageModelV3, searches: boolean): Wire {
  const isOld = /gemini-[12]\b/.test(model.modelId);
  const wire = sdkWire(model, (options, request) => {
    const thinkingConfig = thinkingOf(model.modelId, isOld, request);
    // Before Gemini 3, a request could have search or functions but not both.
    const search = searches && request.webSearch && (options.tools.length === 0 || !isOld);
    const tool = { type: "provider", id: "google.google_search", name: "google_search", args: {} } as const;
    const tools = search ? [...options.tools, tool] : options.tools;
    return { ...options, tools, providerOptions: thinkingConfig && { google: { thinkingConfig } } };
  });
  return (request, listener) => {
    const tools = request.tools.map((tool) => ({ ...tool, parameters: withObjectsAsText(tool.parameters) }));
    return wire({ ...request, tools }, listener);
  };
}

/** Thoughts are asked for so that a long one is not taken for silence. */
function thinkingOf(name: string, takesBudget: boolean, { effort }: WireRequest) {
  if (effort === undefined) return undefined;
  if (takesBudget) {
    return { includeThoughts: effort !== "none", thinkingBudget: effort === "on" ? -1 : THINKING_BUDGETS[effort] };
  }
  // The lite models hardly think unless they are asked to.
  const usual = name.includes("lite") ? "medium" : undefined;
  return { includeThoughts: true, thinkingLevel: effort === "on" ? usual : nearestEffort(effort, LEVELS) };
}
