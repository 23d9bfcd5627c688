import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "../../errors.ts";
import type { OpenOptions } from "../../model/model.ts";
import { NO_USAGE } from "../../model/usage.ts";
import { isObject, parseJson } from "../../text/json.ts";
import type { Budget } from "./budget.ts";
import { estimatePromptTokens, type OpenCall, sendJson, sendProblem } from "./call.ts";
import { ask, type Destination, relay, unreachable } from "./forward.ts";
import { mediaLostIn } from "./media.ts";
import type { Outcome, Recorder } from "./recorder.ts";
import { redact } from "./redact.ts";
import { withoutEndSlash } from "./routes.ts";
import { serve } from "./serve.ts";
import { callerOf, type GivenReplies } from "./translate.ts";
import type { Server, Upstream } from "./upstream.ts";
import { chat } from "./wires/chat.ts";
import { messages } from "./wires/messages.ts";
import { responses } from "./wires/responses.ts";
import type { KeptTurns, Wire } from "./wires/wire.ts";

/** What the proxy holds for one trial while its access is open. */
export interface OpenTrial {
  key: string;
  upstream: Upstream;
  recorder: Recorder;
  budget: Budget | undefined;
  kept: KeptTurns;
  given: GivenReplies;
  /** Formats that were tried on the upstream's server, and that it does not speak. */
  unspoken: Set<Wire>;
  env: OpenOptions["env"];
  keepAliveMs: number;
}

interface Visit {
  incoming: IncomingMessage;
  response: ServerResponse;
  /** Where the request is going, after any route. */
  url: URL;
  /** The route leads to a server that is not the trial's. */
  isElsewhere: boolean;
  signal: AbortSignal;
}

const WIRES = [chat, responses, messages];
const LARGEST_REQUEST = 64 << 20;
const NO_SUCH_ENDPOINT = [404, 405, 501];

/** The format in which to tell the client of an error. */
export function wireFor(path: string): Wire {
  return WIRES.find((wire) => path.includes(wire.path)) ?? chat;
}

/** Only the model endpoints are served: the rest of a provider's API would put the user's account in the harness's hands. */
export async function answerVisit(trial: OpenTrial, visit: Visit): Promise<void> {
  const { incoming, response, url } = visit;
  const wire = wireFor(url.pathname);
  const counts = url.pathname.endsWith("/messages/count_tokens");
  if (incoming.method === "GET" && url.pathname.endsWith("/models")) return listModels(trial, visit);
  if (incoming.method !== "POST" || !(counts || url.pathname.endsWith(wire.path))) {
    const message = `The proxy serves POST ${WIRES.map(({ path }) => path).join(", ")}, and GET /models.`;
    return sendProblem(response, wire, { kind: "not_found", message });
  }
  const text = await readBody(incoming);
  const body = parseJson(text);
  if (!isObject(body)) {
    const message = `The request must be an uncompressed JSON object of at most ${LARGEST_REQUEST >> 20} MB.`;
    return sendProblem(response, wire, { kind: "request", message });
  }
  const request = wire.readRequest(body, trial.kept);
  if (counts) return sendJson(response, 200, { input_tokens: estimatePromptTokens(request) });

  const facts = {
    ...callerOf(incoming.headers),
    wire: wire.name,
    model: visit.isElsewhere ? String(body.model) : trial.upstream.name,
    elsewhere: visit.isElsewhere ? url.origin : undefined,
    startedAt: new Date(),
  };
  const reader = wire.replyReader(request, trial.kept);
  const call = {
    wire,
    request,
    lostMedia: mediaLostIn(body),
    headers: incoming.headers,
    response,
    reader,
    signal: visit.signal,
  };
  // A result is filed under the trial's model, so a harness may not choose another.
  const pinned = body.model === facts.model ? text : JSON.stringify({ ...body, model: facts.model });
  const answering = visit.isElsewhere ? passElsewhere(trial, call, url, text) : answerCall(trial, call, url, pinned);
  const outcome = await answering.catch((error) => crashed(call, error));
  trial.budget?.add(outcome.usage);
  trial.recorder.record(facts, request, outcome);
}

async function answerCall(trial: OpenTrial, call: OpenCall, url: URL, body: string): Promise<Outcome> {
  const refusal = trial.budget?.refusal;
  if (refusal !== undefined) {
    sendProblem(call.response, call.wire, { kind: "credit", message: refusal });
    return { error: refusal, usage: NO_USAGE, fault: "withheld" };
  }
  const { model, direct, overChat } = trial.upstream;
  const hasFallback = call.wire === responses && overChat !== undefined;
  const isKnown = direct?.wires.includes(call.wire.name) && !hasFallback;
  if (direct && (isKnown || (direct.triesOtherWires && !trial.unspoken.has(call.wire)))) {
    const to = ownServer(trial, direct, call.wire, call.wire.path, url.search);
    try {
      const reply = await ask(to, call.headers, call.signal, body);
      if (isKnown || !NO_SUCH_ENDPOINT.includes(reply.status)) return await relay(call, reply, to, model.info.price);
      await reply.body?.cancel();
      trial.unspoken.add(call.wire);
    } catch (error) {
      return unreachable(call, to, error);
    }
  }
  const upstream = hasFallback ? { ...trial.upstream, model: overChat } : trial.upstream;
  return serve(call, upstream, trial.given, trial.keepAliveMs);
}

async function passElsewhere(trial: OpenTrial, call: OpenCall, url: URL, body: string): Promise<Outcome> {
  const to = otherServer(trial, url, call.headers);
  const { fault: _, ...outcome } = await ask(to, call.headers, call.signal, body).then(
    (reply) => relay(call, reply, to),
    (error) => unreachable(call, to, error),
  );
  return outcome;
}

/** The only place where the real key is sent, and the harness has no say in the host or the path. */
function ownServer({ env }: OpenTrial, server: Server, wire: Wire, path: string, query = ""): Destination {
  const { baseUrl, key, wires } = server;
  const credentials: Record<string, string> = {};
  if (key && wire === messages) credentials["x-api-key"] = key;
  if (key && (wire !== messages || !wires.includes("messages"))) credentials.authorization = `Bearer ${key}`;
  const url = new URL(baseUrl);
  url.pathname = withoutEndSlash(url.pathname) + path;
  url.search ||= query;
  return { url: url.href, credentials, secret: key, env };
}

/** Another server gets the harness's own key, if it has one, and neither of ours. */
function otherServer({ env, key }: OpenTrial, url: URL, headers: IncomingHttpHeaders): Destination {
  const credentials: Record<string, string> = {};
  for (const name of ["authorization", "x-api-key", "api-key"]) {
    const value = headers[name]?.toString();
    if (value && !value.includes(key)) credentials[name] = value;
  }
  return { url: url.href, credentials, secret: undefined, env };
}

function crashed({ response, wire }: OpenCall, error: unknown): Outcome {
  const message = `The model failed: ${messageOf(error)}`;
  if (response.headersSent) response.destroy();
  else sendProblem(response, wire, { kind: "unavailable", message });
  return { error: message, usage: NO_USAGE, fault: "unavailable" };
}

/** The server's own list if it has one, or else the trial's model, with the fields of both OpenAI and Anthropic. */
async function listModels(trial: OpenTrial, { incoming, response, url, isElsewhere, signal }: Visit): Promise<void> {
  const { model, name: id, direct } = trial.upstream;
  const own = direct && ownServer(trial, direct, direct.wires.includes("messages") ? messages : chat, "/models");
  const to = isElsewhere ? otherServer(trial, url, incoming.headers) : own;
  const reply = to && (await ask(to, incoming.headers, signal).catch(() => undefined));
  const listed = parseJson(redact((await reply?.text()) ?? "", [to?.secret]));
  const entry = { id, object: "model", type: "model", display_name: id, created: 0, owned_by: "milepost" };
  const ours = { object: "list", data: [{ ...entry, context_length: model.info.contextTokens }], has_more: false };
  sendJson(response, 200, reply?.ok && listed ? listed : ours);
}

/** Empty if it is too large. The rest is read and dropped, so that the client can hear why. */
async function readBody(incoming: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming) {
    size += chunk.length;
    if (size <= LARGEST_REQUEST) chunks.push(chunk);
  }
  return size <= LARGEST_REQUEST ? Buffer.concat(chunks).toString() : "";
}
