import { UsageError } from "../../errors.ts";
import { nameSuggestsVision, UNKNOWN_OUTPUT } from "../catalog/unknown.ts";
import { claudeWire } from "../claude/claude-wire.ts";
import { awsRegion, awsSigner } from "../clouds/aws.ts";
import { requirePackages } from "../optional-packages.ts";
import { withAuth } from "../remote/http.ts";
import { levelOf, type WireRequest } from "../remote/wire.ts";
import { type CallOptions, sdkWire } from "../sdk/sdk-wire.ts";
import type { Provider } from "./provider.ts";

/** Claude through its own Messages API, and every other model through Converse. */
export const bedrock: Provider = {
  name: "bedrock",
  example: "global.anthropic.claude-sonnet-5-5",
  wire: "own",
  baseUrl(env) {
    const region = awsRegion(env);
    const own = env.AWS_ENDPOINT_URL_BEDROCK_RUNTIME?.trim();
    if (own || region) return own || `https://bedrock-runtime.${region}.amazonaws.com`;
    throw new UsageError("bedrock needs a region. Set AWS_REGION, such as us-east-1.");
  },
  keyVariables: ["AWS_BEARER_TOKEN_BEDROCK"],
  otherSecrets: ["AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"],
  needsKey: false,
  // An inference profile's ARN ends in its id.
  listedAs: (name) => ["bedrock", name.replace(/.*\//, "")],
  describe: (name) => ({ seesImages: nameSuggestsVision(name), maxOutputTokens: UNKNOWN_OUTPUT }),
  async connect({ name, baseUrl, key, authHeaders, fetch, env }) {
    requirePackages("bedrock", ["@ai-sdk/amazon-bedrock"]);
    const signed = withAuth(fetch, key ? () => authHeaders : await awsSigner(baseUrl, env));
    // Given a key of any kind, the SDK looks for no credentials of its own.
    const settings = { baseURL: baseUrl, apiKey: "replaced", fetch: signed };
    if (name.includes("claude")) {
      const { createBedrockAnthropic } = await import("@ai-sdk/amazon-bedrock/anthropic");
      return claudeWire(createBedrockAnthropic(settings)(name), false);
    }
    const { createAmazonBedrock } = await import("@ai-sdk/amazon-bedrock");
    return sdkWire(createAmazonBedrock(settings)(name), withReasoning);
  },
};

function withReasoning(options: CallOptions, request: WireRequest): CallOptions {
  const level = levelOf(request);
  if (level === undefined || level === "none") return options;
  const reasoningConfig = { type: "enabled", maxReasoningEffort: level === "minimal" ? "low" : level };
  return { ...options, providerOptions: { bedrock: { reasoningConfig } } };
}
