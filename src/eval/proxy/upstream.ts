import type { Model, OpenOptions } from "../../model/model.ts";
import { openModel } from "../../model/open.ts";
import { endpointOf, isLocal, splitSpec } from "../../model/providers/list.ts";
import type { WireName } from "./wires/wire.ts";

/** A server to which requests are passed on as they are. */
export interface Server {
  /** A wire's path is appended to its path. */
  baseUrl: string;
  key: string | undefined;
  /** The formats that it is known to speak. */
  wires: WireName[];
  /** Whether to try the other formats on it, before translating them. Many self-hosted servers speak all three. */
  triesOtherWires: boolean;
}

/** Where a trial's model calls go. One is shared by all the trials of a model. */
export interface Upstream {
  /** Answers the requests that cannot be passed on. */
  model: Model;
  /** What a request's `model` field should hold. */
  name: string;
  direct?: Server;
  /** Stands in for `model` where a server that the user named for `openai:` turns out to have only Chat Completions. */
  overChat?: Model;
}

const OWN_WIRES: Record<string, WireName[]> = {
  chat: ["chat"],
  responses: ["responses", "chat"],
  anthropic: ["messages"],
};

/** Opens `provider:name`, or the embedded default if no model is named. Close `model` when its trials are over. */
export async function openUpstream(spec: string | undefined, options: OpenOptions): Promise<Upstream> {
  const model = await openModel(spec, options);
  if (spec === undefined || isLocal(spec)) return { model, name: splitSpec(model.info.id)[1] };
  const { name, wire, baseUrl, key } = endpointOf(spec, options);
  const wires = OWN_WIRES[wire];
  const triesOtherWires = wire === "chat" || options.baseUrl !== undefined;
  const direct = wires && { baseUrl, key, wires, triesOtherWires };
  if (wire !== "responses" || !triesOtherWires) return { model, name, direct };
  const { contextTokens, price, seesImages } = model.info;
  const env = { ...options.env, MILEPOST_API_KEY: key };
  const overChat = await openModel(`compatible:${name}`, { ...options, env, contextTokens, price, seesImages });
  return { model, name, direct, overChat };
}
