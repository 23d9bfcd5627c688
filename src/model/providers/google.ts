import { UNKNOWN_OUTPUT } from "../catalog/unknown.ts";
import { geminiWire } from "../sdk/gemini-wire.ts";
import type { Provider } from "./provider.ts";

export const google: Provider = {
  name: "google",
  example: "gemini-3.8-flash",
  wire: "google",
  baseUrl: () => "https://generativelanguage.googleapis.com/v1beta",
  basePath: "/v1beta",
  keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
  needsKey: true,
  keyHeader: "x-goog-api-key",
  listedAs: (name) => ["google", name.replace(/^models\//, "")],
  describe: () => ({ seesImages: true, maxOutputTokens: UNKNOWN_OUTPUT }),
  async connect({ name, baseUrl, key, fetch }) {
    const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
    return geminiWire(createGoogleGenerativeAI({ baseURL: baseUrl, apiKey: key, fetch }).chat(name), true);
  },
};
