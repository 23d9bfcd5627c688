import { randomInt } from "node:crypto";
import { type LlamaContext, LlamaGrammarEvaluationState, type LlamaModel, type Token, TokenBias } from "node-llama-cpp";
import { messageOf, UsageError } from "../../../errors.ts";
import type { ModelRequest, Reply, Usage } from "../../model.ts";
import type { Draft } from "./draft.ts";
import { PromptCache } from "./prompt-cache.ts";
import { tokenDecoder } from "./token-text.ts";

const DEFAULT_TEMPERATURE = 0.4;

/** Enough to nudge a small model out of a loop, too little to stop it from writing a table or a name again. */
const REPEAT_PENALTY = { penalty: 1.05, maxPunishTokens: 128 };

const CONTROL_TOKEN_TYPE = 3;

interface Job {
  request: Pick<ModelRequest, "grammar" | "seed" | "temperature">;
  prompt: Token[];
  maxTokens: number;
  draft: Draft;
  /** Kept up to date, so that it is right whenever the job is given up. */
  usage: Usage;
  signal: AbortSignal;
}

/** Generates replies, token by token. The caller runs one job at a time. */
export class Writer {
  readonly #model: LlamaModel;
  readonly #cache: PromptCache;
  readonly #bias: TokenBias;

  /** The model may write only those control tokens that end its turn or are part of `marks`. */
  constructor(context: LlamaContext, marks: string) {
    this.#model = context.model;
    this.#cache = new PromptCache(context);
    this.#bias = TokenBias.for(this.#model);
    const allowed = this.#model.tokenize(marks, true);
    for (const [id, type] of (this.#model.fileInfo.metadata.tokenizer.ggml.token_type ?? []).entries()) {
      if (type === CONTROL_TOKEN_TYPE && !allowed.includes(id as Token)) this.#bias.set(id as Token, "never");
    }
  }

  async write({ request, prompt, maxTokens, draft, usage, signal }: Job): Promise<Reply["stop"]> {
    let grammar = request.grammar ? await this.#compile(request.grammar) : undefined;
    const { sequence, rest } = await this.#cache.load(prompt, usage, signal);
    signal.throwIfAborted();
    usage.input += rest.length;
    const written: Token[] = [];
    const decode = tokenDecoder(this.#model);
    const temperature = request.temperature ?? DEFAULT_TEMPERATURE;
    const punishTokens = () => written.slice(-REPEAT_PENALTY.maxPunishTokens);
    const tokens = sequence.evaluate(rest, {
      temperature,
      // llama.cpp takes the largest 32-bit seed to mean a random one.
      seed: request.seed === undefined ? randomInt(2 ** 31) : (request.seed >>> 0) % (2 ** 32 - 1),
      minP: 0.05,
      repeatPenalty: temperature > 0 ? { ...REPEAT_PENALTY, punishTokens } : undefined,
      tokenBias: this.#bias,
      grammarEvaluationState: () => grammar,
    });
    for await (const token of tokens) {
      signal.throwIfAborted();
      usage.output = written.push(token);
      const callsGrammar = draft.add(decode(token));
      if (callsGrammar) grammar = await this.#compile(callsGrammar);
      if (written.length >= maxTokens) return "length";
    }
    return "end";
  }

  async #compile(gbnf: string): Promise<LlamaGrammarEvaluationState> {
    try {
      const grammar = await this.#model.llama.createGrammar({ grammar: gbnf });
      return new LlamaGrammarEvaluationState({ model: this.#model, grammar });
    } catch (error) {
      throw new UsageError(`The grammar is not valid GBNF (${messageOf(error)}). Mend it, or leave it out.`);
    }
  }
}
