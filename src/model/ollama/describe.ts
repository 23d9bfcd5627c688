import { z } from "zod";
import type { ModelInfo } from "../model.ts";
import type { Connection } from "../remote/wire.ts";
import { nativeUrl } from "./ollama-wire.ts";

const PATIENCE_MS = 2000;

const Installed = z.object({
  name: z.string(),
  capabilities: z.array(z.string()).nullish(),
  details: z.object({ parameter_size: z.string().optional(), context_length: z.number().optional() }).optional(),
});

/** What the server says of an installed model. It says less when it is older, and nothing when it is not Ollama. */
export async function describeInstalled(connection: Connection, wantedContext: number): Promise<Partial<ModelInfo>> {
  const { name, baseUrl, authHeaders: headers, fetch } = connection;
  const answer = await fetch(nativeUrl(baseUrl, "tags"), { headers, signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json())
    .catch(() => undefined);
  const models = z.object({ models: z.array(Installed) }).safeParse(answer).data?.models ?? [];
  const { capabilities, details } = models.find((model) => [name, `${name}:latest`].includes(model.name)) ?? {};
  const [, size, unit] = /^([\d.]+)([MB])$/.exec(details?.parameter_size ?? "") ?? [];
  return {
    contextTokens: Math.min(wantedContext, details?.context_length || Infinity),
    ...(size && { parameters: Number(size) * (unit === "B" ? 1e9 : 1e6) }),
    ...(capabilities && { seesImages: capabilities.includes("vision") }),
    ...(capabilities && !capabilities.includes("thinking") && { efforts: [] }),
  };
}
