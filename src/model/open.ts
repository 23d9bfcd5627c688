import { UsageError } from "../errors.ts";
import { UNKNOWN_MODEL } from "./catalog/unknown.ts";
import type { Model, ModelInfo, OpenOptions } from "./model.ts";
import { requireLlama } from "./optional-packages.ts";
import { endpointOf, isLocal, providerOf, splitSpec } from "./providers/list.ts";
import { patientFetch } from "./remote/http.ts";
import { remoteModel } from "./remote/remote-model.ts";

/**
 * Opens `provider:name`, or the embedded default if no model is named. Only Ollama is contacted before the first
 * request. Throws a UsageError for anything that the user must mend.
 */
export function openModel(spec: string | undefined, options: OpenOptions): Promise<Model> {
  return spec === undefined || isLocal(spec) ? openLocal(spec, options) : openRemote(spec, options);
}

async function openLocal(spec: string | undefined, options: OpenOptions): Promise<Model> {
  if (options.baseUrl !== undefined) {
    const cause = spec === undefined ? "no model is named" : "a local model runs without a server";
    throw new UsageError(`A base URL is set, but ${cause}. Name the server's model, as in -m compatible:NAME.`);
  }
  const name = splitSpec(spec ?? "")[1] || undefined;
  requireLlama(name);
  const { openLocalModel } = await import("./local/open.ts");
  return openLocalModel(name, options);
}

async function openRemote(spec: string, options: OpenOptions): Promise<Model> {
  const provider = providerOf(spec);
  const endpoint = endpointOf(spec, options);
  const { name, baseUrl } = endpoint;
  const { env } = options;
  const connection = { ...endpoint, baseUrl: baseUrl.replace(/\?.*/, ""), fetch: patientFetch(baseUrl, env), env };
  const listed = provider.listedAs && (await import("./catalog/catalog.ts")).knownModel(...provider.listedAs(name));
  const assumed = { ...UNKNOWN_MODEL, ...provider.describe(name, env), ...listed };
  const described = { ...assumed, ...(await provider.inspect?.(connection, assumed)) };
  const info: ModelInfo = {
    ...described,
    id: `${provider.name}:${name}`,
    contextTokens: options.contextTokens ?? described.contextTokens,
    seesImages: options.seesImages ?? described.seesImages,
    ...(options.price && { price: options.price, priceIsBound: false }),
  };
  const wire = await provider.connect(connection, info);
  return remoteModel(info, wire, {
    ...endpoint,
    silenceMs: options.silenceMs,
    retryWaitMs: options.retryWaitMs,
    cutsPrompts: provider.cutsPrompts,
    priceIsFixed: options.price !== undefined,
  });
}
