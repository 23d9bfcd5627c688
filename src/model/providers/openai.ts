import { hashJson } from "../../system/hash.ts";
import { knownModel } from "../catalog.ts";
import type { ModelRequest } from "../model.ts";
import { type CallOptions, sdkWire } from "../sdk/sdk-wire.ts";
import type { Provider } from "./provider.ts";

export const openai: Provider = {
  name: "openai",
  example: "gpt-5.4",
  wire: "responses",
  baseUrl: () => "https://api.openai.com/v1",
  basePath: "/v1",
  keyVariables: ["OPENAI_API_KEY"],
  needsKey: true,
  describe: (name) => ({ seesImages: !/^(gpt-3|gpt-4$|o[13]-mini)/.test(name), ...knownModel("openai", name) }),
  async connect({ name, baseUrl, key, fetch }) {
    const { createOpenAI } = await import("@ai-sdk/openai");
    return sdkWire(createOpenAI({ baseURL: baseUrl, apiKey: key, fetch }).responses(name), withOptions);
  },
};

function withOptions(options: CallOptions, request: ModelRequest): CallOptions {
  // Unless told otherwise, the API makes a schema strict, and then the model must fill in every optional parameter.
  const tools: CallOptions["tools"] = options.tools.map((tool) => ({ ...tool, strict: false }));
  if (request.webSearch) tools.push({ type: "provider", id: "openai.web_search", name: "web_search", args: {} });
  // The same for all requests that begin alike, so that they reach the same cache.
  const promptCacheKey = `milepost-${hashJson([request.system, request.tools]).slice(0, 24)}`;
  // With nothing stored at OpenAI, reasoning comes back encrypted and the journal stays the only state.
  return { ...options, tools, providerOptions: { openai: { store: false, promptCacheKey } } };
}
