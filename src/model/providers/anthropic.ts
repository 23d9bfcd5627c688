import { UNKNOWN_OUTPUT } from "../catalog/unknown.ts";
import { claudeWire } from "../claude/claude-wire.ts";
import type { Provider } from "./provider.ts";

export const anthropic: Provider = {
  name: "anthropic",
  example: "claude-sonnet-5-5",
  wire: "anthropic",
  baseUrl: () => "https://api.anthropic.com/v1",
  basePath: "/v1",
  keyVariables: ["ANTHROPIC_API_KEY"],
  needsKey: true,
  keyHeader: "x-api-key",
  listedAs: (name) => ["anthropic", name],
  describe: () => ({ seesImages: true, contextTokens: 200_000, maxOutputTokens: UNKNOWN_OUTPUT }),
  async connect({ name, baseUrl, key, fetch }) {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return claudeWire(createAnthropic({ baseURL: baseUrl, apiKey: key, fetch }).messages(name), true);
  },
};
