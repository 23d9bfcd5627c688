import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { Price, Usage } from "../../model/model.ts";
import { estimateJsonTokens, estimateTokens, priced } from "../../model/usage.ts";
import type { Answer } from "./trace.ts";
import { PROBLEMS, type Problem, type ReplyReader, type Wire, type WireRequest } from "./wires/wire.ts";

/** A harness's request that is waiting for its reply. */
export interface OpenCall {
  wire: Wire;
  request: WireRequest;
  /** What the request holds that a translation would lose. */
  lostMedia: string | undefined;
  headers: IncomingHttpHeaders;
  response: ServerResponse;
  /** Is shown everything that the harness is sent. */
  reader: ReplyReader;
  /** Fires when the harness hangs up or the trial ends. */
  signal: AbortSignal;
}

export const STOPPED = "The request was stopped before its reply ended.";

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  if (!response.headersSent) response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify(body));
}

export function sendProblem(response: ServerResponse, wire: Wire, problem: Problem): void {
  sendJson(response, PROBLEMS[problem.kind].status, wire.errorBody(problem));
}

export function estimatePromptTokens({ turns, tools }: WireRequest): number {
  return estimateJsonTokens([tools, turns]);
}

export function estimateAnswerTokens({ text, reasoning = "", calls }: Answer): number {
  return estimateTokens(text + reasoning + calls.map((call) => call.name + call.arguments).join(""));
}

export function estimateUsage(request: WireRequest, answer: Answer, price: Price | undefined): Usage {
  const counts = { input: estimatePromptTokens(request), output: estimateAnswerTokens(answer) };
  return priced({ ...counts, cacheRead: 0, cacheWrite: 0, estimated: true }, price);
}
