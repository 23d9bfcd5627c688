import { z } from "zod";
import type { ModelFailure, ToolSpec, Usage } from "../../../model/model.ts";
import { isObject } from "../../../text/json.ts";
import { maybe } from "../json.ts";
import type { Answer, ModelCall, Turn } from "../trace.ts";

export type WireName = ModelCall["wire"];

/** A harness's request, in the terms that all three formats share. */
export interface WireRequest {
  turns: Turn[];
  tools: ToolSpec[];
  stream: boolean;
  stopSequences: string[];
  maxOutputTokens?: number;
  temperature?: number;
  seed?: number;
  grammar?: string;
  /** A later request may continue this one by its id. */
  isStored?: boolean;
}

/** Turns that a later request may name by an id instead of sending them again. */
export type KeptTurns = Map<string, Turn[]>;

type TokenCounts = Omit<Usage, "cost" | "estimated"> & { cost?: number };

/** As much of a reply as has been seen. */
export interface Observed {
  answer: Answer;
  counts?: TokenCounts;
  error?: string;
  /** The server has said that the reply is over. */
  complete: boolean;
}

export interface ReplyReader {
  /** Takes the data of one event of a stream, or the whole body of a reply that is not streamed. */
  read(data: unknown): void;
  observed(): Observed;
}

export interface ServedReply {
  answer: Answer;
  cutShort: boolean;
  usage: Usage;
}

export interface Problem {
  kind: Exclude<ModelFailure["kind"], "aborted"> | "key" | "request" | "not_found";
  message: string;
}

export interface WireEvent {
  name?: string;
  data: unknown;
}

/** Writes one reply. A stream is `start`, any number of `keepAlive` and `text`, then `end` or `error`. */
export interface ReplyWriter {
  whole(reply: ServedReply): unknown;
  start(): WireEvent[];
  keepAlive(): WireEvent[];
  text(piece: string): WireEvent[];
  end(reply: ServedReply): WireEvent[];
  error(problem: Problem): WireEvent[];
}

export interface Wire {
  name: WireName;
  /** Below the base URL. */
  path: string;
  readRequest(body: Record<string, unknown>, kept: KeptTurns): WireRequest;
  replyReader(request: WireRequest, kept: KeptTurns): ReplyReader;
  replyWriter(model: string): ReplyWriter;
  errorBody(problem: Problem): unknown;
}

export const STATUS_OF: Record<Problem["kind"], number> = {
  overflow: 400,
  request: 400,
  settings: 400,
  key: 401,
  credit: 402,
  not_found: 404,
  unavailable: 502,
};

export const string = z.string().catch("");
export const count = z.number().nonnegative().catch(0);
export const jsonSchema = z.record(z.string(), z.unknown()).catch({ type: "object", properties: {} });

/** Tool arguments as text; some servers send an object. */
export const argumentText = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === "string" ? value : value == null ? "" : JSON.stringify(value)));

/** A string, or a list of parts in any of the three formats. A part that is not text leaves a marker. */
export const contentText = z.unknown().optional().transform(flatten);

function flatten(content: unknown): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(flatten).join("\n");
  if (!isObject(content)) return "";
  const text = content.text ?? content.refusal;
  if (typeof text === "string") return text;
  return typeof content.type === "string" ? `[${content.type}]` : JSON.stringify(content);
}

export const errorText = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);

/** The settings that have one name in all three formats. `seed` and `grammar` are llama-server's additions. */
export const commonSettings = z.object({
  stream: z.boolean().catch(false),
  temperature: maybe(z.number()),
  seed: maybe(z.number().int()),
  grammar: maybe(z.string().min(1)),
});

export const tokenLimit = maybe(z.number().int().positive());

export function emptyAnswer(): Answer {
  return { role: "assistant", text: "", calls: [] };
}

const OPENAI_CODES: Record<Problem["kind"], string> = {
  overflow: "context_length_exceeded",
  request: "invalid_request",
  settings: "invalid_request",
  key: "invalid_api_key",
  credit: "insufficient_quota",
  not_found: "not_found",
  unavailable: "server_error",
};

/** Some harnesses know an overflow by its code and others by its wording, so both are OpenAI's. */
export function openaiError({ kind, message }: Problem) {
  return {
    error: {
      message: kind === "overflow" ? `Your input exceeds the context window of this model. ${message}` : message,
      type: kind === "unavailable" ? "server_error" : "invalid_request_error",
      param: null,
      code: OPENAI_CODES[kind],
    },
  };
}
