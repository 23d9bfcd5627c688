import { startAtEnd } from "../../../text/clip.ts";
import type { ToolSpec } from "../../model.ts";
import { type CallSyntax, callsGrammar, readCalls, triggerOf, type WrittenCall } from "./calls.ts";

export interface ReplyFormat {
  calls: CallSyntax;
  /** The marks around a thought, for a model that may begin with one. */
  thought?: { open: string; close: string };
}

/** A reply as it is being written: perhaps a thought, then text, then perhaps calls. */
export class Draft {
  readonly #format: ReplyFormat;
  readonly #tools: ToolSpec[];
  readonly #onText: ((piece: string) => void) | undefined;
  #place: "start" | "thought" | "text" | "calls" = "start";
  /** Not yet known to be text: it may be the start of a mark. In a thought or in calls, all of it so far. */
  #held = "";
  #thought = "";
  #text = "";

  constructor(format: ReplyFormat, tools: ToolSpec[], onText?: (piece: string) => void) {
    this.#format = format;
    this.#tools = tools;
    this.#onText = onText;
  }

  /** Has the reply begin with its calls. Returns the grammar that it must follow, unless there is nothing to call. */
  beginCalls(): string | undefined {
    const grammar = callsGrammar(this.#tools, this.#format.calls, this.#held);
    if (grammar) this.#place = "calls";
    return grammar;
  }

  /** Returns a grammar when this piece begins the calls. The rest of the reply must follow it. */
  add(piece: string): string | undefined {
    this.#held += piece;
    if (this.#place === "start") this.#readStart();
    if (this.#place === "thought") this.#readThought();
    return this.#place === "text" ? this.#readText() : undefined;
  }

  finish(): { thought: string; text: string; calls: WrittenCall[] } {
    if (this.#place === "thought") this.#thought = this.#held;
    else if (this.#place !== "calls") this.#release(this.#held.length);
    const calls = this.#place === "calls" ? readCalls(this.#held, this.#format.calls) : [];
    return { thought: this.#thought.trim(), text: this.#text, calls };
  }

  #readStart(): void {
    const open = this.#format.thought?.open;
    const start = this.#held.trimStart();
    if (open && start.startsWith(open)) {
      this.#held = start.slice(open.length);
      this.#place = "thought";
    } else if (!open?.startsWith(start)) this.#place = "text";
  }

  #readThought(): void {
    const close = this.#format.thought?.close ?? "";
    const end = this.#held.indexOf(close);
    if (end < 0) return;
    this.#thought = this.#held.slice(0, end) || " ";
    this.#held = this.#held.slice(end + close.length);
    this.#place = "text";
  }

  #readText(): string | undefined {
    if (this.#thought && !this.#text) this.#held = this.#held.trimStart();
    const trigger = this.#tools.length > 0 ? triggerOf(this.#format.calls) : undefined;
    if (trigger === undefined || !this.#held.includes(trigger)) {
      this.#release(this.#held.length - startAtEnd(this.#held, trigger ?? ""));
      return undefined;
    }
    this.#release(this.#held.indexOf(trigger));
    const grammar = this.beginCalls();
    if (!grammar) this.#release(this.#held.length);
    return grammar;
  }

  #release(length: number): void {
    const piece = this.#held.slice(0, length);
    this.#held = this.#held.slice(length);
    this.#text += piece;
    if (piece) this.#onText?.(piece);
  }
}
