import { isObject, parseJson } from "../../text/json.ts";
import type { RawCall } from "../remote/wire.ts";
import type { CallDelta } from "./chunk.ts";

/**
 * Puts calls together from their pieces. `index` is meant to say which call a piece belongs to, but servers leave it
 * out or give every call index 0, and they leave ids out or repeat them. So the pieces themselves are evidence too.
 */
export class CallDeltas {
  readonly calls: RawCall[] = [];
  readonly #indexes = new Map<RawCall, CallDelta["index"]>();

  /** Returns whether the delta told anything new. */
  add(delta: CallDelta): boolean {
    const { name, arguments: given } = delta.function ?? {};
    const piece = typeof given === "string" ? given : given == null ? "" : JSON.stringify(given);
    const latest = this.#latestFor(delta);
    if (!piece && !name && !delta.id && !delta.extra_content) return false;

    let call = latest && !namesAnother(delta, latest) ? latest : this.#open(delta);
    if (startsAfresh(piece, call)) {
      const isSameCall = delta.id ? delta.id === call.id : !name;
      // Some servers send `{}` ahead of the real arguments, or all the arguments once more at the end.
      if (isSameCall && (call.input === "{}" || call.input === piece)) call.input = "";
      else call = this.#open(delta, call.name);
    }
    call.id ||= delta.id || undefined;
    call.name ||= name ?? "";
    call.input += piece;
    if (delta.extra_content) call.providerData = { chat: { extraContent: delta.extra_content } };
    return piece !== "" || call !== latest;
  }

  #latestFor({ index, id }: CallDelta): RawCall | undefined {
    const candidates = index == null ? this.calls : this.calls.filter((call) => this.#indexes.get(call) === index);
    return candidates.findLast((call) => id && call.id === id) ?? candidates.at(-1);
  }

  #open({ index }: CallDelta, name = ""): RawCall {
    const call: RawCall = { type: "call", id: undefined, name, input: "" };
    this.calls.push(call);
    this.#indexes.set(call, index);
    return call;
  }
}

function namesAnother(delta: CallDelta, call: RawCall): boolean {
  const name = delta.function?.name;
  if (name && call.name && name !== call.name) return true;
  return Boolean(delta.id && call.id && delta.id !== call.id && (name || delta.index == null));
}

/** An opening brace cannot continue an object that is already complete. */
function startsAfresh(piece: string, { input }: RawCall): boolean {
  return piece.trimStart().startsWith("{") && input.trimEnd().endsWith("}") && isObject(parseJson(input));
}
