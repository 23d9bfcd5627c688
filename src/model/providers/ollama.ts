import { nameSuggestsVision } from "../catalog.ts";
import { chatWire } from "../chat/chat-wire.ts";
import { FREE } from "../usage.ts";
import type { Provider } from "./provider.ts";

const PORT = 11434;
/** Ollama's real context is a setting of its server. If that is smaller, the cut prompt is noticed and reported. */
const ASSUMED_CONTEXT = 32_768;

export const ollama: Provider = {
  name: "ollama",
  example: "qwen3:8b",
  wire: "chat",
  baseUrl: (env) => urlOfHost(env.OLLAMA_HOST?.trim() || "127.0.0.1"),
  basePath: "/v1",
  keyVariables: ["OLLAMA_API_KEY"],
  needsKey: false,
  cutsPrompts: true,
  describe: (name, env) => ({
    contextTokens: Number(env.OLLAMA_CONTEXT_LENGTH) > 0 ? Number(env.OLLAMA_CONTEXT_LENGTH) : ASSUMED_CONTEXT,
    price: FREE,
    seesImages: nameSuggestsVision(name),
    parallel: 1,
  }),
  connect: async (connection) => chatWire(connection),
};

/** `OLLAMA_HOST` may lack a scheme, a port or a host, and is often the address that the server binds to. */
function urlOfHost(host: string): string {
  if (host.includes("://")) return host;
  const reachable = host.replace(/^(0\.0\.0\.0|(?=:\d+$))/, "127.0.0.1");
  return `http://${reachable}${/:\d+/.test(reachable) ? "" : `:${PORT}`}`;
}
