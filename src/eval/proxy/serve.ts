import type { ModelFailure, Reply } from "../../model/model.ts";
import { NO_USAGE } from "../../model/usage.ts";
import { estimateUsage, type OpenCall, STOPPED, sendJson, sendProblem } from "./call.ts";
import type { Outcome } from "./recorder.ts";
import { type Answer, imagesOf } from "./trace.ts";
import { type GivenReplies, toAnswer, toModelRequest } from "./translate.ts";
import type { Upstream } from "./upstream.ts";
import { emptyAnswer, type Problem, type ServedReply, type WireEvent } from "./wires/wire.ts";

/** A reply that is not streamed gives up its HTTP status by sending blanks, so it waits this many beats first. */
const BEATS_BEFORE_PADDING = 24;

const FAULTS: Partial<Record<ModelFailure["kind"], Outcome["fault"]>> = {
  credit: "refused",
  settings: "unavailable",
  unavailable: "unavailable",
};

/** Answers a request from the upstream's model, in the request's own wire format. */
export async function serve(call: OpenCall, upstream: Upstream, given: GivenReplies, keepAliveMs: number) {
  const { model, name } = upstream;
  const { request, signal } = call;
  const sender = request.stream ? streamSender(call, name) : wholeSender(call, name);
  const fail = (problem: Problem, outcome: Partial<Outcome> = {}): Outcome => {
    sender.error(problem);
    return { error: problem.message, usage: NO_USAGE, ...outcome };
  };
  if (request.grammar && !model.info.takesGrammar) {
    return fail({ kind: "request", message: `${model.info.id} takes no grammar. Send the request without one.` });
  }
  const hasImages = request.turns.some((turn) => imagesOf(turn).length > 0);
  const unseen = whyUnseen(call, upstream, hasImages);
  if (unseen !== undefined) return fail({ kind: "request", message: unseen }, { fault: "withheld" });

  // Text that may turn out to be a tool call, or be cut at a stop sequence, cannot be sent as it comes.
  const isLive = request.stream && request.tools.length === 0 && request.stopSequences.length === 0;
  let sent = "";
  const onText = (piece: string) => {
    sent += piece;
    sender.text(piece);
  };
  const beat = setInterval(sender.keepAlive, keepAliveMs);
  const result = await model
    .respond(toModelRequest(request, call.headers, model.info, given), { signal, ...(isLive && { onText }) })
    .finally(() => clearInterval(beat));

  if (!result.ok) {
    const { kind, message, usage, refusal } = result.failure;
    if (hasImages && !model.info.seesImages && refusal !== undefined && kind !== "overflow") {
      const cause = `${model.info.id} refused a request with an image: ${message}`;
      return fail({ kind: "request", message: cause }, { usage: usage ?? NO_USAGE, fault: "withheld" });
    }
    if (kind !== "aborted") return fail({ kind, message }, { usage: usage ?? NO_USAGE, fault: FAULTS[kind] });
    const answer = { ...emptyAnswer(), text: sent };
    return { answer, error: STOPPED, usage: usage ?? estimateUsage(request, answer, model.info.price) };
  }
  const reply = upToStop(result.reply, toAnswer(result.reply.parts, given), request.stopSequences);
  const { answer, usage } = reply;
  const rest = unsent(answer.text, sent);
  if (rest === undefined) {
    return fail({ kind: "unavailable", message: "The model started its reply again. Ask again." }, { usage });
  }
  if (rest) sender.text(rest);
  sender.end({ ...reply, answer: { ...answer, text: sent + rest } });
  return { answer, usage };
}

/** A self-hosted model's name seldom says whether it sees, so its server is left to answer that. */
function whyUnseen({ lostMedia }: OpenCall, { model: { info }, direct }: Upstream, hasImages: boolean) {
  if (lostMedia !== undefined) {
    return `The harness sent ${lostMedia}, which cannot be translated for ${info.id}. Use a model whose server speaks the harness's format.`;
  }
  if (!hasImages || info.seesImages || direct) return undefined;
  return `The harness sent an image, and ${info.id} cannot see images. Use a model that can, or pass --vision if it does.`;
}

/** Undefined if the text does not go on from what was sent. A model may trim the white space that it streamed. */
function unsent(text: string, sent: string): string | undefined {
  if (text.startsWith(sent)) return text.slice(sent.length);
  return text.trim().startsWith(sent.trim()) ? text.trim().slice(sent.trim().length) : undefined;
}

function upToStop({ stop, usage }: Reply, answer: Answer, sequences: string[]): ServedReply {
  const found = sequences.filter(Boolean).map((sequence) => answer.text.indexOf(sequence));
  const end = Math.min(...found.filter((index) => index !== -1));
  if (end > answer.text.length) return { answer, cutShort: stop === "length", usage };
  return { answer: { ...answer, text: answer.text.slice(0, end), calls: [] }, cutShort: false, usage };
}

interface Sender {
  keepAlive(): void;
  text(piece: string): void;
  end(reply: ServedReply): void;
  error(problem: Problem): void;
}

/** Nothing is sent before there is something to say, so that an early failure, such as overflow, has its own status. */
function streamSender({ wire, response, reader }: OpenCall, model: string): Sender {
  const writer = wire.replyWriter(model);
  function send(events: () => WireEvent[]): void {
    if (!response.headersSent) {
      response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" });
      send(writer.start);
    }
    for (const { name, data } of events()) {
      reader.read(data);
      response.write(`${name ? `event: ${name}\n` : ""}data: ${data === "[DONE]" ? data : JSON.stringify(data)}\n\n`);
    }
  }
  return {
    keepAlive: () => send(writer.keepAlive),
    text: (piece) => send(() => writer.text(piece)),
    end(reply) {
      send(() => writer.end(reply));
      response.end();
    },
    error(problem) {
      if (!response.headersSent) return sendProblem(response, wire, problem);
      send(() => writer.error(problem));
      response.end();
    },
  };
}

function wholeSender({ wire, response, reader }: OpenCall, model: string): Sender {
  let beats = 0;
  return {
    keepAlive() {
      beats += 1;
      if (beats === BEATS_BEFORE_PADDING) response.writeHead(200, { "content-type": "application/json" });
      if (beats >= BEATS_BEFORE_PADDING) response.write(" ");
    },
    text() {},
    end(reply) {
      const body = wire.replyWriter(model).whole(reply);
      reader.read(body);
      sendJson(response, 200, body);
    },
    error: (problem) => sendProblem(response, wire, problem),
  };
}
