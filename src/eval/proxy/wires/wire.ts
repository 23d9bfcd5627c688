import { z } from "zod";
import type { ModelFailure, ToolSpec, Usage } from "../../../model/model.ts";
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

/** Each kind's HTTP status, OpenAI's code for it, and Anthropic's type. */
export const PROBLEMS: Record<Problem["kind"], { status: number; openai: string; anthropic: string }> = {
  overflow: { status: 400, openai: "context_length_exceeded", anthropic: "invalid_request_error" },
  request: { status: 400, openai: "invalid_request", anthropic: "invalid_request_error" },
  settings: { status: 400, openai: "invalid_request", anthropic: "invalid_request_error" },
  key: { status: 401, openai: "invalid_api_key", anthropic: "authentication_error" },
  credit: { status: 402, openai: "insufficient_quota", anthropic: "billing_error" },
  not_found: { status: 404, openai: "not_found", anthropic: "not_found_error" },
  unavailable: { status: 502, openai: "server_error", anthropic: "api_error" },
};

/** The settings that have one name in all three formats. `seed` and `grammar` are llama-server's additions. */
export const commonSettings = z.object({
  stream: z.boolean().catch(false),
  temperature: maybe(z.number()),
  seed: maybe(z.number().int()),
  grammar: maybe(z.string().min(1)),
});

export function emptyAnswer(): Answer {
  return { role: "assistant", text: "", calls: [] };
}

/** Some harnesses know an overflow by its code and others by its wording, so both are OpenAI's. */
export function openaiError({ kind, message }: Problem) {
  return {
    error: {
      message: kind === "overflow" ? `Your input exceeds the context window of this model. ${message}` : message,
      type: kind === "unavailable" ? "server_error" : "invalid_request_error",
      param: null,
      code: PROBLEMS[kind].openai,
    },
  };
}
