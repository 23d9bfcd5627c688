import { randomInt } from "node:crypto";
import { type LlamaContext, type LlamaModel, type Token, TokenBias } from "node-llama-cpp";
import type { ModelRequest, Reply, Usage } from "../../model.ts";
import type { Draft } from "./draft.ts";
import { Forcer } from "./forced.ts";
import { GrammarState } from "./grammar-state.ts";
import { PromptCache, type Reading } from "./prompt-cache.ts";
import type { SavedStates } from "./saved-states.ts";
import type { Threads } from "./threads.ts";
import { tokenDecoder } from "./token-text.ts";

const DEFAULT_TEMPERATURE = 0.4;

/** Enough to nudge a small model out of a loop, too little to stop it from writing a table or a name again. */
const REPEAT_PENALTY = { penalty: 1.05, maxPunishTokens: 128 };

const CONTROL_TOKEN_TYPE = 3;

interface Generation extends Reading {
  request: Pick<ModelRequest, "grammar" | "needsCall" | "seed" | "temperature">;
  maxTokens: number;
  draft: Draft;
  usage: Usage;
}

/** Generates replies. The caller runs one generation at a time. */
export class Writer {
  readonly #model: LlamaModel;
  readonly #cache: PromptCache;
  readonly #threads: Threads;
  readonly #bias: TokenBias;
  readonly #forcer: Forcer;

  /** The model may write only those control tokens that end its turn or are part of `marks`. */
  constructor(context: LlamaContext, marks: string, saved: SavedStates, threads: Threads) {
    this.#model = context.model;
    this.#cache = new PromptCache(context, saved, threads);
    this.#threads = threads;
    const allowed = this.#model.tokenize(marks, true);
    const banned = new Set<Token>();
    for (const [id, type] of (this.#model.fileInfo.metadata.tokenizer.ggml.token_type ?? []).entries()) {
      if (type === CONTROL_TOKEN_TYPE && !allowed.includes(id as Token)) banned.add(id as Token);
    }
    this.#bias = TokenBias.for(this.#model);
    for (const token of banned) this.#bias.set(token, "never");
    this.#forcer = new Forcer(this.#model, banned);
  }

  async write(generation: Generation): Promise<Reply["stop"]> {
    const { request, maxTokens, draft, usage, signal } = generation;
    const fromStart = request.grammar || (request.needsCall && draft.beginCalls());
    let grammar = fromStart ? await GrammarState.compile(fromStart, this.#model) : undefined;
    await this.#threads.begin();
    const { sequence, rest } = await this.#cache.load(generation);
    signal.throwIfAborted();
    const written: Token[] = [];

    /** Adds the chosen token and what the grammar forces after it to the reply. */
    const extend = (chosen: Token[]): { tokens: Token[]; stop?: Reply["stop"] } => {
      const forced = grammar && this.#forcer.advance(grammar, chosen, maxTokens - written.length);
      const tokens = forced?.tokens ?? chosen;
      usage.output = written.push(...tokens);
      if (forced?.text) draft.add(forced.text);
      return { tokens, stop: forced?.ends ? "end" : written.length >= maxTokens ? "length" : undefined };
    };

    usage.input += rest.length;
    const opening = extend([]);
    if (opening.stop) {
      await sequence.evaluateWithoutGeneratingNewTokens(rest);
      return opening.stop;
    }
    const decode = tokenDecoder(this.#model);
    const options = { ...this.#sampling(request, written), grammarEvaluationState: () => grammar?.evaluation };
    const choices = sequence.evaluate([...rest, ...opening.tokens], options);
    try {
      for (let choice = await choices.next(); !choice.done; ) {
        signal.throwIfAborted();
        usage.output++;
        const callsGrammar = draft.add(decode(choice.value));
        if (callsGrammar) grammar = await GrammarState.compile(callsGrammar, this.#model);
        const { tokens, stop } = extend([choice.value]);
        generation.onWork?.({ type: "writing", doneTokens: written.length });
        if (stop) return stop;
        this.#threads.fit();
        choice = await choices.next(tokens);
      }
      return "end";
    } finally {
      await choices.return();
    }
  }

  #sampling({ temperature = DEFAULT_TEMPERATURE, seed }: Generation["request"], written: Token[]) {
    const punishTokens = () => written.slice(-REPEAT_PENALTY.maxPunishTokens);
    return {
      temperature,
      // llama.cpp takes the largest 32-bit seed to mean a random one.
      seed: seed === undefined ? randomInt(2 ** 31) : (seed >>> 0) % (2 ** 32 - 1),
      minP: 0.05,
      // Temperature 0 is for choosing and copying, which a penalty would spoil.
      repeatPenalty: temperature > 0 ? { ...REPEAT_PENALTY, punishTokens } : undefined,
      tokenBias: this.#bias,
    };
  }
}
