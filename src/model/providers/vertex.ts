import { UsageError } from "../../errors.ts";
import { UNKNOWN_OUTPUT } from "../catalog/unknown.ts";
import { claudeWire } from "../claude/claude-wire.ts";
import { googleCredentials } from "../clouds/google-cloud.ts";
import type { OpenOptions } from "../model.ts";
import { withAuth } from "../remote/http.ts";
import { geminiWire } from "../sdk/gemini-wire.ts";
import type { Provider } from "./provider.ts";

const TOKENS = ["GOOGLE_OAUTH_ACCESS_TOKEN", "CLOUDSDK_AUTH_ACCESS_TOKEN"];

const locationIn = (env: OpenOptions["env"]) =>
  (env.GOOGLE_VERTEX_LOCATION || env.GOOGLE_CLOUD_LOCATION || "global").trim();

function hostOf(location: string): string {
  if (location === "global") return "aiplatform.googleapis.com";
  return /^(us|eu)$/.test(location)
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location}-aiplatform.googleapis.com`;
}

/** Gemini and Claude on Google Cloud. */
export const vertex: Provider = {
  name: "vertex",
  example: "gemini-3.8-flash",
  wire: "own",
  baseUrl: (env) => `https://${hostOf(locationIn(env))}`,
  basePath: "/v1",
  keyVariables: [...TOKENS, "GOOGLE_VERTEX_API_KEY"],
  needsKey: false,
  keyHeader: "x-goog-api-key",
  tokenVariables: TOKENS,
  listedAs: (name) => ["vertex", name],
  describe: () => ({ seesImages: true, maxOutputTokens: UNKNOWN_OUTPUT }),
  async connect({ name, baseUrl, key, authHeaders, env, ...connection }) {
    const stored = key ? undefined : await googleCredentials(env);
    const fetch = withAuth(connection.fetch, stored?.authorize ?? (() => authHeaders));
    const isClaude = name.includes("claude");
    const project = (env.GOOGLE_VERTEX_PROJECT || env.GOOGLE_CLOUD_PROJECT)?.trim() || stored?.project;
    // An API key stands for its project, but only with Google's own models.
    const isPlaced = baseUrl.includes("/projects/") || (!project && !isClaude && "x-goog-api-key" in authHeaders);
    if (!isPlaced && !project) throw new UsageError("vertex needs a project. Set GOOGLE_CLOUD_PROJECT.");
    const place = isPlaced ? baseUrl : `${baseUrl}/projects/${project}/locations/${locationIn(env)}`;
    const baseURL = `${place.replace(/\/publishers\/.*/, "")}/publishers/${isClaude ? "anthropic" : "google"}`;
    if (isClaude) {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      const predict = asPrediction(fetch, `${baseURL}/models/${name}:streamRawPredict`);
      return claudeWire(createAnthropic({ baseURL, apiKey: "replaced", fetch: predict }).messages(name), true);
    }
    const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
    // By this name the SDK knows to use Vertex's dialect.
    const provider = createGoogleGenerativeAI({ name: "google.vertex.chat", baseURL, apiKey: "replaced", fetch });
    return geminiWire(provider.chat(name), true);
  },
};

/** Vertex takes a Messages request with the model in the address and the version in the body. */
function asPrediction(send: typeof fetch, url: string): typeof fetch {
  return (_, init) => {
    const body = { ...JSON.parse(String(init?.body)), model: undefined, anthropic_version: "vertex-2023-10-16" };
    return send(url, { ...init, body: JSON.stringify(body) });
  };
}
