import { nameSuggestsVision } from "../catalog/unknown.ts";
import { describeInstalled } from "../ollama/describe.ts";
import { ollamaWire } from "../ollama/ollama-wire.ts";
import { FREE } from "../usage.ts";
import type { Provider } from "./provider.ts";

const PORT = 11434;
/** What Ollama is asked to set aside. Its own default is 4,096 on most machines, and more costs memory. */
const USUAL_CONTEXT = 32_768;

export const ollama: Provider = {
  name: "ollama",
  example: "qwen3:8b",
  wire: "own",
  baseUrl: (env) => urlOfHost(env.OLLAMA_HOST?.trim() || "127.0.0.1"),
  basePath: "/v1",
  keyVariables: ["OLLAMA_API_KEY"],
  needsKey: false,
  cutsPrompts: true,
  describe: (name, env) => ({
    contextTokens: Number(env.OLLAMA_CONTEXT_LENGTH) > 0 ? Number(env.OLLAMA_CONTEXT_LENGTH) : USUAL_CONTEXT,
    price: FREE,
    seesImages: nameSuggestsVision(name),
    parallel: 1,
  }),
  inspect: (connection, { contextTokens }) => describeInstalled(connection, contextTokens),
  connect: async (connection, { contextTokens }) => ollamaWire(connection, contextTokens),
};

/** `OLLAMA_HOST` may lack a scheme, a port or a host, and is often the address that the server binds to. */
function urlOfHost(host: string): string {
  if (host.includes("://")) return host;
  const reachable = host.replace(/^(0\.0\.0\.0|(?=:\d+$))/, "127.0.0.1");
  return `http://${reachable}${/:\d+/.test(reachable) ? "" : `:${PORT}`}`;
}
