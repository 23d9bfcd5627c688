import { knownModel } from "../catalog.ts";
import { sdkWire } from "../sdk/sdk-wire.ts";
import type { Provider } from "./provider.ts";

export const google: Provider = {
  name: "google",
  example: "gemini-2.5-pro",
  wire: "google",
  baseUrl: () => "https://generativelanguage.googleapis.com/v1beta",
  basePath: "/v1beta",
  keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
  needsKey: true,
  keyHeader: "x-goog-api-key",
  describe: (name) => ({ seesImages: true, ...knownModel("google", name) }),
  async connect({ name, baseUrl, key, fetch }) {
    const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
    // Before Gemini 3, a request could have search or functions but not both.
    const searchesBesideTools = /gemini-[3-9]/.test(name);
    const model = createGoogleGenerativeAI({ baseURL: baseUrl, apiKey: key, fetch }).chat(name);
    return sdkWire(model, (options, request) => {
      if (!request.webSearch || (options.tools.length > 0 && !searchesBesideTools)) return options;
      const search = { type: "provider", id: "google.google_search", name: "google_search", args: {} } as const;
      return { ...options, tools: [...options.tools, search] };
    });
  },
};
