import { UsageError } from "../../errors.ts";
import { UNKNOWN_OUTPUT } from "../catalog/unknown.ts";
import { chatWire } from "../chat/chat-wire.ts";
import { claudeWire } from "../claude/claude-wire.ts";
import { withAuth } from "../remote/http.ts";
import { levelOf } from "../remote/wire.ts";
import { responsesWire } from "../sdk/responses-wire.ts";
import type { Provider } from "./provider.ts";

const TOKEN = "AZURE_OPENAI_AD_TOKEN";

/** Azure OpenAI and Microsoft Foundry. A model's name is that of its deployment. */
export const azure: Provider = {
  name: "azure",
  example: "gpt-5.4",
  wire: "own",
  baseUrl(env) {
    const resource = env.AZURE_RESOURCE_NAME?.trim();
    const endpoint = env.AZURE_OPENAI_ENDPOINT?.trim() || (resource && `https://${resource}.openai.azure.com`);
    if (endpoint) return endpoint;
    throw new UsageError("azure needs your resource's address. Set AZURE_OPENAI_ENDPOINT, or give --base-url.");
  },
  keyVariables: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY", TOKEN],
  needsKey: true,
  keyHeader: "api-key",
  tokenVariables: [TOKEN],
  listedAs: (name) => ["azure", name],
  // A deployment's name may tell nothing. A model that does not reason says so, and is not asked to again.
  describe: () => ({ seesImages: true, reasons: true, maxOutputTokens: UNKNOWN_OUTPUT }),
  async connect(connection) {
    const { name, baseUrl, key = "", authHeaders } = connection;
    const { origin, pathname } = new URL(baseUrl);
    // One address serves all the roles, and a resource's Claude is not under its OpenAI path.
    const isResource = /^\/(openai(\/v1)?)?$/.test(pathname);
    if (pathname.includes("/anthropic") || (isResource && name.includes("claude"))) {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      const fetch = withAuth(connection.fetch, () => (authHeaders["api-key"] ? { "x-api-key": key } : authHeaders));
      const baseURL = isResource ? `${origin}/anthropic/v1` : baseUrl.replace(/\/anthropic$/, "$&/v1");
      return claudeWire(createAnthropic({ baseURL, apiKey: key, fetch }).messages(name), true);
    }
    // The address of one deployment, as the portal shows it, has only Chat Completions.
    if (/\/deployments\/|\/models$/.test(pathname)) {
      return chatWire(connection, ({ max_tokens, ...body }, request) => ({
        ...body,
        max_completion_tokens: max_tokens,
        reasoning_effort: levelOf(request),
      }));
    }
    const { createOpenAI } = await import("@ai-sdk/openai");
    const fetch = withAuth(connection.fetch, () => authHeaders);
    const baseURL = pathname === "/" ? `${origin}/openai/v1` : baseUrl;
    return responsesWire(createOpenAI({ baseURL, apiKey: key, fetch }).responses(name));
  },
};
