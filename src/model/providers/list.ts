import { UsageError } from "../../errors.ts";
import { oneLine } from "../../text/plain.ts";
import type { OpenOptions } from "../model.ts";
import type { Connection } from "../remote/wire.ts";
import { anthropic } from "./anthropic.ts";
import { azure } from "./azure.ts";
import { bedrock } from "./bedrock.ts";
import { compatible } from "./compatible.ts";
import { google } from "./google.ts";
import { ollama } from "./ollama.ts";
import { openai } from "./openai.ts";
import { openrouter } from "./openrouter.ts";
import type { Provider, WireFormat } from "./provider.ts";
import { vertex } from "./vertex.ts";

const PROVIDERS: Provider[] = [openai, anthropic, google, azure, bedrock, vertex, openrouter, ollama, compatible];

/** Every environment variable that may hold a model's key. */
export const KEY_VARIABLES: string[] = [
  ...PROVIDERS.flatMap(({ keyVariables, otherSecrets = [] }) => [...keyVariables, ...otherSecrets]),
  "HF_TOKEN",
];

/** Where a model is served, and how to be let in. */
interface Endpoint extends Omit<Connection, "fetch" | "env"> {
  provider: string;
  wire: WireFormat;
  keyVariable: string | undefined;
}

/** Whether the model runs in this process. */
export function isLocal(spec: string | undefined): boolean {
  return spec === undefined || /^\s*local(:|\s*$)/i.test(spec);
}

/** Whether an outside agent stands in the model's place. */
export function isAgent(spec: string | undefined): spec is `${string}:${string}` {
  return spec !== undefined && /^\s*agent\s*:/i.test(spec);
}

/** Splits `provider:name` at the first colon, since a name may hold more. */
export function splitSpec(spec: string): [provider: string, name: string] {
  const [provider = "", ...name] = spec.split(":");
  return [provider.trim().toLowerCase(), name.join(":").trim()];
}

export function providerOf(spec: string): Provider {
  const [prefix] = splitSpec(spec);
  const provider = PROVIDERS.find(({ name }) => name === prefix);
  if (provider) return provider;
  if (isAgent(spec)) throw new UsageError(`${oneLine(spec)} can take the roles of a run, but here a model is needed.`);
  const cause = spec.includes(":") ? `Unknown provider "${oneLine(prefix)}" in model` : "No provider is named in model";
  const names = PROVIDERS.map(({ name }) => name).join(", ");
  throw new UsageError(
    `${cause} "${oneLine(spec)}". Write provider:name, such as openai:${openai.example}. The providers are ${names} and local; agent:NAME is a coding agent.`,
  );
}

/** Throws a UsageError if the name, the base URL or the key is missing or malformed. */
export function endpointOf(spec: string, options: Pick<OpenOptions, "env" | "baseUrl">): Endpoint {
  const provider = providerOf(spec);
  const [, name] = splitSpec(spec);
  if (!name) {
    throw new UsageError(`"${oneLine(spec)}" names no model. Add one, such as ${provider.name}:${provider.example}.`);
  }
  const baseUrl = baseUrlOf(provider, options.baseUrl ?? provider.baseUrl(options.env));
  const { key, keyVariable } = keyOf(provider, options.env);
  const header = provider.tokenVariables?.includes(keyVariable ?? "") ? undefined : provider.keyHeader;
  const authHeaders = key ? headersFor(key, header) : {};
  return { provider: provider.name, name, wire: provider.wire, baseUrl, key, keyVariable, authHeaders };
}

function headersFor(key: string, keyHeader: string | undefined): Record<string, string> {
  return keyHeader ? { [keyHeader]: key } : { authorization: `Bearer ${key}` };
}

function keyOf({ name, keyVariables, needsKey }: Provider, env: OpenOptions["env"]) {
  const keyVariable = keyVariables.find((variable) => env[variable]?.trim()) ?? keyVariables[0];
  const key = (keyVariable && env[keyVariable]?.trim()) || undefined;
  if (!key && needsKey) throw new UsageError(`${name} needs an API key. Set ${keyVariable} in the environment.`);
  if (key && !/^[\x20-\x7e]+$/.test(key)) {
    throw new UsageError(`${keyVariable} holds a line break or another character that no key has. Copy the key again.`);
  }
  return { key, keyVariable };
}

function baseUrlOf(provider: Provider, given: string | undefined): string {
  const example = "such as --base-url http://127.0.0.1:8080/v1";
  if (given === undefined) throw new UsageError(`A ${provider.name} model needs its server's address, ${example}.`);
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    const shown = oneLine(given).replace(/[^/]*@|\?.*/g, "");
    throw new UsageError(`The base URL "${shown}" is not an http or https address. Give one in full, ${example}.`);
  }
  if (url.username || url.password) {
    throw new UsageError(
      `The base URL holds a user name or password. Put the key in ${provider.keyVariables[0]} instead.`,
    );
  }
  // People often paste the address of the endpoint itself.
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|messages)$/, "");
  return `${url.origin}${path || provider.basePath || ""}${url.search}`;
}
