import type { Effort } from "../effort.ts";
import type { ModelRequest, OpenOptions, ProviderData, ReplyPart, Usage } from "../model.ts";

export interface WireRequest extends Omit<ModelRequest, "effort"> {
  /** `on` asks for reasoning at the provider's usual level. Left out, the request says nothing of reasoning. */
  effort?: Effort | "on" | undefined;
}

/** For the formats in which reasoning is turned on by naming a level. */
export function levelOf({ effort }: WireRequest): Effort | undefined {
  return effort === "on" ? "medium" : effort;
}

/** A call as it arrived: `input` is unparsed, and the id may be missing or used before. */
export interface RawCall {
  type: "call";
  id: string | undefined;
  name: string;
  input: string;
  providerData?: ProviderData;
}

export type RawPart = Exclude<ReplyPart, { type: "call" }> | RawCall;

export type Counts = Omit<Usage, "cost" | "estimated">;

/** What one request brought back, before anything is checked or mended. */
export interface Turn {
  parts: RawPart[];
  /** `cut`: the stream ended with no sign that the model had finished. */
  end: "stop" | "length" | "filtered" | "cut";
  counts: Counts | undefined;
  /** US dollars, where the server states what it charged. */
  cost?: number | undefined;
}

export interface Listener {
  signal: AbortSignal;
  /** The model produced something. A keep-alive does not count. */
  onProgress(): void;
  onText(piece: string): void;
}

/** Sends one request in some provider's format, once. Rejects with a `Fault`, or with the network's own error. */
export type Wire = (request: WireRequest, listener: Listener) => Promise<Turn>;

/** Where a wire sends its requests. */
export interface Connection {
  /** The model's name at the provider. */
  name: string;
  /** With no slash at the end. Its query, if it had one, is added by `fetch`. */
  baseUrl: string;
  key: string | undefined;
  authHeaders: Record<string, string>;
  fetch: typeof fetch;
  env: OpenOptions["env"];
}
