import { UNKNOWN_OUTPUT } from "../catalog/unknown.ts";
import { responsesWire } from "../sdk/responses-wire.ts";
import type { Provider } from "./provider.ts";

export const openai: Provider = {
  name: "openai",
  example: "gpt-5.4",
  wire: "responses",
  baseUrl: () => "https://api.openai.com/v1",
  basePath: "/v1",
  keyVariables: ["OPENAI_API_KEY"],
  needsKey: true,
  listedAs: (name) => ["openai", name],
  describe: () => ({ seesImages: true, maxOutputTokens: UNKNOWN_OUTPUT }),
  async connect({ name, baseUrl, key, fetch }) {
    const { createOpenAI } = await import("@ai-sdk/openai");
    return responsesWire(createOpenAI({ baseURL: baseUrl, apiKey: key, fetch }).responses(name));
  },
};
