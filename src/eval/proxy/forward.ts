import { once } from "node:events";
import type { IncomingHttpHeaders } from "node:http";
import { createParser } from "eventsource-parser";
import { causeOf } from "../../errors.ts";
import type { OpenOptions, Price, Usage } from "../../model/model.ts";
import { patientFetch } from "../../model/remote/http.ts";
import { NO_USAGE, priced, promptTokens } from "../../model/usage.ts";
import { clip } from "../../text/clip.ts";
import { parseJson } from "../../text/json.ts";
import { estimateAnswerTokens, estimateUsage, type OpenCall, STOPPED, sendProblem } from "./call.ts";
import type { Outcome } from "./recorder.ts";
import { redact, redactBytes } from "./redact.ts";
import type { Observed, ReplyReader, WireRequest } from "./wires/wire.ts";

export interface Destination {
  url: string;
  /** Sent in place of the harness's own key headers. */
  credentials: Record<string, string>;
  /** Never passed back to the harness, should the server repeat it. */
  secret: string | undefined;
  /** For `HTTPS_PROXY` and its kin. */
  env: OpenOptions["env"];
}

const REQUEST_HEADERS =
  /^(accept|content-type|user-agent|openai-beta|anthropic-(version|beta)|originator|session.id|x-(milepost-.*|title))$/;
const CONNECTION_HEADERS = /^(connection|keep-alive|transfer-encoding|content-(length|encoding)|set-cookie|location)$/;
const OUT_OF_CREDIT = /insufficient_quota|credit balance/i;

/** A redirect is not followed: it could lead the key to another server. Without a body, the request is a GET. */
export function ask(to: Destination, headers: IncomingHttpHeaders, signal: AbortSignal, body?: string) {
  const passed = Object.entries(headers).filter(([name]) => REQUEST_HEADERS.test(name));
  return patientFetch(to.url, to.env)(to.url, {
    method: body ? "POST" : "GET",
    headers: {
      ...Object.fromEntries(passed.map(([name, value]) => [name, String(value)])),
      "accept-encoding": "identity",
      ...to.credentials,
    },
    body,
    signal,
  });
}

/** Sends the server's reply on to the harness byte for byte as it arrives, and reads it on the way. */
export async function relay(call: OpenCall, reply: Response, to: Destination, price?: Price): Promise<Outcome> {
  const { response, signal } = call;
  for (const [name, value] of reply.headers) {
    if (!CONNECTION_HEADERS.test(name)) response.setHeader(name, redact(value, [to.secret]));
  }
  response.writeHead(reply.status).flushHeaders();
  const listener = listen(call.reader);
  let broken: string | undefined;
  try {
    for await (const chunk of reply.body ? redactBytes(reply.body, to.secret) : []) {
      listener.feed(chunk);
      if (!response.write(chunk)) await once(response, "drain", { signal });
    }
    response.end();
  } catch (error) {
    broken = `The reply broke off: ${causeOf(error)}`;
    response.destroy();
  }
  if (signal.aborted) broken = STOPPED;
  const text = listener.end();
  if (!reply.ok) return refusal(reply.status, text);
  const seen = call.reader.observed();
  const error = seen.error ?? (seen.complete ? undefined : (broken ?? "The reply ended before it was complete."));
  return { answer: seen.answer, error, usage: meter(call.request, seen, price) };
}

export function unreachable({ response, wire, signal }: OpenCall, to: Destination, error: unknown): Outcome {
  if (signal.aborted) return { error: STOPPED, usage: { ...NO_USAGE, estimated: true } };
  const message = redact(`${new URL(to.url).origin} could not be reached: ${causeOf(error)}`, [to.secret]);
  sendProblem(response, wire, { kind: "unavailable", message });
  return { error: message, usage: NO_USAGE, fault: "unavailable" };
}

/** Goes by the bytes and not the content type: some servers answer a request for a stream with plain JSON. */
function listen(reader: ReplyReader) {
  const decoder = new TextDecoder();
  let isStream = false;
  let whole = "";
  const events = createParser({
    onEvent({ data }) {
      isStream = true;
      reader.read(parseJson(data) ?? data.trim());
    },
  });
  return {
    feed(chunk: Uint8Array): void {
      const text = decoder.decode(chunk, { stream: true });
      events.feed(text);
      if (!isStream) whole += text;
    },
    end(): string {
      events.feed("\n\n");
      if (!isStream) reader.read(parseJson(whole));
      return whole;
    },
  };
}

function refusal(status: number, body: string): Outcome {
  const outcome = { error: `HTTP ${status}: ${clip(body.trim(), 1000)}`, usage: NO_USAGE };
  if ([401, 402, 403].includes(status) || OUT_OF_CREDIT.test(body)) return { ...outcome, fault: "refused" };
  return [400, 413, 422].includes(status) ? outcome : { ...outcome, fault: "unavailable" };
}

function meter(request: WireRequest, { counts, answer, complete }: Observed, price: Price | undefined): Usage {
  if (!counts || promptTokens(counts) + counts.output === 0) return estimateUsage(request, answer, price);
  const { cost, ...tokens } = counts;
  const output = complete ? tokens.output : Math.max(tokens.output, estimateAnswerTokens(answer));
  const usage = priced({ ...tokens, output, estimated: !complete }, price);
  return { ...usage, cost: cost ?? usage.cost };
}
