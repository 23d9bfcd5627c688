import { setTimeout as sleep } from "node:timers/promises";
import { createParser } from "eventsource-parser";
import { parseJson } from "../../text/json.ts";
import { Fault, faultFromBody } from "../remote/fault.ts";
import type { Listener, Turn } from "../remote/wire.ts";
import { ChatTurn } from "./turn.ts";

/** How long to wait for the usage, which follows the finish reason, from a server that keeps the stream open. */
const USAGE_WAIT_MS = 3000;

/** Reads a reply as events or as one JSON document, whichever it turns out to be: content types are often wrong. */
export async function readTurn(response: Response, listener: Listener): Promise<Turn> {
  const turn = new ChatTurn(listener);
  let isStream = false;
  let isDone = false;
  let isLastEvent = false;
  let document = "";
  const parser = createParser({
    onEvent({ event, data }) {
      isStream = true;
      if (event === "error") throw faultFromBody(data);
      if (data.trim() === "[DONE]") isDone = true;
      const isTorn = isLastEvent && parseJson(data) === undefined;
      if (!isDone && !isTorn && data.trim() !== "" && event !== "ping") turn.add(data);
    },
    // llama-server has reported errors in a field of its own.
    onError({ field, value }) {
      if (field === "error" && value) throw faultFromBody(value);
    },
  });

  for await (const piece of textUntilDropped(response, () => turn.hasEnded)) {
    if (!isStream) document += piece;
    parser.feed(piece);
    if (isDone) break;
  }
  isLastEvent = true;
  parser.feed("\n\n");

  if (!isStream) addDocument(turn, document.replace(/^:.*$/gm, "").trim());
  if (isDone) turn.end();
  return turn.result();
}

function addDocument(turn: ChatTurn, document: string): void {
  if (document.startsWith("<")) throw new Fault("not_found", "the server sent a web page, not a model's reply");
  if (parseJson(document) === undefined) return;
  turn.add(document);
  if (!turn.hasEnded && !document.includes('"choices"')) throw faultFromBody(document);
  turn.end();
}

/** A dropped connection just ends the text: what came before it decides whether the turn was whole. */
export async function* textUntilDropped(response: Response, hasEnded: () => boolean): AsyncGenerator<string> {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let lingered: Promise<undefined> | undefined;
  while (reader) {
    const next = reader.read().catch(() => undefined);
    if (hasEnded()) lingered ??= sleep(USAGE_WAIT_MS, undefined, { ref: false });
    const read = await (lingered ? Promise.race([next, lingered]) : next);
    if (!read || read.done) return;
    yield decoder.decode(read.value, { stream: true });
  }
}
