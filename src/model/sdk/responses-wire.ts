import type { LanguageModelV3 } from "@ai-sdk/provider";
import { hashJson } from "../../system/hash.ts";
import { levelOf, type Wire } from "../remote/wire.ts";
import { type CallOptions, sdkWire } from "./sdk-wire.ts";

/** The Responses API, at OpenAI or at Azure. */
export function responsesWire(model: LanguageModelV3): Wire {
  return sdkWire(model, (options, request) => {
    // Unless told otherwise, the API makes a schema strict, and then the model must fill in every optional parameter.
    const tools: CallOptions["tools"] = options.tools.map((tool) => ({ ...tool, strict: false }));
    if (request.webSearch) tools.push({ type: "provider", id: "openai.web_search", name: "web_search", args: {} });
    // The same for all requests that begin alike, so that they reach the same cache.
    const promptCacheKey = `milepost-${hashJson([request.system, request.tools]).slice(0, 24)}`;
    // The SDK goes by the name, which for a deployment or an alias tells nothing.
    const reasoning = request.effort && { reasoningEffort: levelOf(request), forceReasoning: true };
    // With nothing stored at OpenAI, reasoning comes back encrypted and the journal stays the only state.
    return { ...options, tools, providerOptions: { openai: { store: false, promptCacheKey, ...reasoning } } };
  });
}
