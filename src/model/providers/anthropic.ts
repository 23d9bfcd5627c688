import { knownModel } from "../catalog.ts";
import type { ModelRequest } from "../model.ts";
import { type CallOptions, sdkWire } from "../sdk/sdk-wire.ts";
import { breakpoints, EPHEMERAL } from "./breakpoints.ts";
import type { Provider } from "./provider.ts";

/** Each search is charged for. */
const SEARCHES_PER_REQUEST = 5;

export const anthropic: Provider = {
  name: "anthropic",
  example: "claude-sonnet-4-6",
  wire: "anthropic",
  baseUrl: () => "https://api.anthropic.com/v1",
  basePath: "/v1",
  keyVariables: ["ANTHROPIC_API_KEY"],
  needsKey: true,
  keyHeader: "x-api-key",
  describe: (name) => ({ seesImages: true, contextTokens: 200_000, ...knownModel("anthropic", name) }),
  async connect({ name, baseUrl, key, fetch }) {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    const model = createAnthropic({ baseURL: baseUrl, apiKey: key, fetch }).messages(name);
    return sdkWire(model, (options, request) => withSearch(withCacheBreakpoints(options), request));
  },
};

export function withCacheBreakpoints(options: CallOptions): CallOptions {
  const marked = breakpoints(options.prompt);
  const providerOptions = { anthropic: { cacheControl: EPHEMERAL } };
  const prompt = options.prompt.map((message, index) =>
    marked.includes(index) ? { ...message, providerOptions } : message,
  );
  return { ...options, prompt };
}

function withSearch(options: CallOptions, request: ModelRequest): CallOptions {
  if (!request.webSearch) return options;
  const args = { maxUses: SEARCHES_PER_REQUEST };
  const search = { type: "provider", id: "anthropic.web_search_20250305", name: "web_search", args } as const;
  return { ...options, tools: [...options.tools, search] };
}
