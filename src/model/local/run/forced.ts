import { isUtf8 } from "node:buffer";
import type { LlamaModel, Token } from "node-llama-cpp";
import type { GrammarState } from "./grammar-state.ts";
import { bytesOf } from "./token-text.ts";

/** Bounds one batch, and the search in a grammar that forces text without end. */
const MAX_BYTES = 512;

/** The last word, number or run of marks or spaces, whose tokens depend on what comes next. */
const OPEN_END = /(?:[^\p{L}\p{N}]?[\p{L}\p{M}]{1,24}| ?\p{N}{1,24}| ?[^\s\p{L}\p{N}]{1,24}[\r\n]*|\s{1,24})$/u;

interface Forced {
  /** What to evaluate next. They begin with the text of the chosen token, and stand in for it. */
  tokens: Token[];
  /** What they add to that text. */
  text: string;
  /** The grammar allows nothing after them. */
  ends: boolean;
}

/** Finds the text that a grammar leaves no choice about, so that it need not be generated a token at a time. */
export class Forcer {
  readonly #model: LlamaModel;
  readonly #banned: Set<Token>;
  /** The token for each single byte. */
  readonly #alphabet = new Map<number, Token>();

  constructor(model: LlamaModel, banned: Set<Token>) {
    this.#model = model;
    this.#banned = banned;
    for (const [id, text] of model.fileInfo.metadata.tokenizer.ggml.tokens.entries()) {
      if (text.length !== 1 && !text.startsWith("<0x")) continue;
      const [byte, more] = bytesOf(id as Token, model);
      if (byte !== undefined && more === undefined) this.#alphabet.set(byte, id as Token);
    }
  }

  /**
   * Moves `grammar` past what must follow `chosen`, the token just sampled (none at a reply's start), in at most
   * `room` tokens. The text is split as the tokenizer would split it, and its open end is left to the model.
   */
  advance(grammar: GrammarState, chosen: Token[], room: number): Forced {
    const nothing = { tokens: chosen, text: "", ends: false };
    const { bytes, ends } = this.#lookAhead(grammar);
    if (bytes.length === 0) return { ...nothing, ends };
    const start = Buffer.concat(chosen.map((token) => bytesOf(token, this.#model)));
    if (!isUtf8(start)) return nothing;
    const all = Buffer.concat([start, bytes]);
    const text = all.toString().replace(/\uFFFD$/, "");
    const settled = Buffer.byteLength(ends ? text : text.replace(OPEN_END, ""));
    const { tokens, length } = this.#spell(text, all.subarray(0, settled), room);
    if (length <= start.length) return nothing;
    const added = all.subarray(start.length, length);
    for (const byte of added) grammar.accept(this.#alphabet.get(byte) as Token);
    return { tokens, text: added.toString(), ends: ends && length === all.length };
  }

  #lookAhead(from: GrammarState): { bytes: Buffer; ends: boolean } {
    const bytes: number[] = [];
    let grammar = from;
    // Without a token for most bytes, the choices that a grammar offers cannot all be seen.
    while (from.isOverText && this.#alphabet.size > 200 && bytes.length < MAX_BYTES) {
      const [only, other] = this.#twoAllowed(grammar);
      if (!only) return { bytes: Buffer.from(bytes), ends: grammar.mayEnd };
      if (other || grammar.mayEnd) break;
      if (grammar === from) grammar = from.clone();
      grammar.accept(only.token);
      bytes.push(only.byte);
    }
    return { bytes: Buffer.from(bytes), ends: false };
  }

  #twoAllowed(grammar: GrammarState): { byte: number; token: Token }[] {
    const allowed = [];
    for (const [byte, token] of this.#alphabet) {
      if (grammar.allows(token) && allowed.push({ byte, token }) === 2) break;
    }
    return allowed;
  }

  /** The most first tokens of `text` that spell whole characters at the start of `wanted`, and their length in bytes. */
  #spell(text: string, wanted: Buffer, room: number): { tokens: Token[]; length: number } {
    const model = this.#model;
    const withMarks = model.tokenize(text, true, "trimLeadingSpace");
    const unfit = withMarks.some((token) => this.#banned.has(token) || model.isEogToken(token));
    const tokens = unfit ? model.tokenize(text, false, "trimLeadingSpace") : withMarks;
    let whole = { count: 0, length: 0 };
    let length = 0;
    for (const [index, token] of tokens.slice(0, room).entries()) {
      const bytes = bytesOf(token, model);
      if (!bytes.equals(wanted.subarray(length, length + bytes.length))) break;
      length += bytes.length;
      if (isUtf8(wanted.subarray(0, length))) whole = { count: index + 1, length };
    }
    return { tokens: tokens.slice(0, whole.count), length: whole.length };
  }
}
