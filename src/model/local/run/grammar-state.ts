import { LlamaGrammarEvaluationState, type LlamaModel, type Token } from "node-llama-cpp";
import { messageOf, UsageError } from "../../../errors.ts";

/** What node-llama-cpp uses for its own token prediction, and does not export. Its version is pinned. */
interface Internals {
  _state: unknown;
  _llama: {
    _bindings: {
      AddonSampler: {
        canBeNextTokenForGrammarEvaluationState(state: unknown, token: Token): boolean;
        acceptGrammarEvaluationStateToken(state: unknown, token: Token): void;
      };
    };
  };
}

/** GBNF's literals, character classes and comments. Outside them, `<` begins the name of a token. */
const QUOTED = /"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|#.*/g;

/** A place in a grammar. Sampling with `evaluation` moves it on. */
export class GrammarState {
  readonly evaluation: LlamaGrammarEvaluationState;
  /** False for a grammar that names tokens, which other tokens of the same text do not satisfy. */
  readonly isOverText: boolean;
  readonly #end: Token | null;

  private constructor(evaluation: LlamaGrammarEvaluationState, isOverText: boolean, end: Token | null) {
    this.evaluation = evaluation;
    this.isOverText = isOverText;
    this.#end = end;
  }

  static async compile(gbnf: string, model: LlamaModel): Promise<GrammarState> {
    try {
      const grammar = await model.llama.createGrammar({ grammar: gbnf });
      const isOverText = !gbnf.replace(QUOTED, "").includes("<");
      return new GrammarState(new LlamaGrammarEvaluationState({ model, grammar }), isOverText, model.tokens.eos);
    } catch (error) {
      throw new UsageError(`The grammar is not valid GBNF (${messageOf(error)}). Mend it, or leave it out.`);
    }
  }

  get mayEnd(): boolean {
    return this.#end !== null && this.allows(this.#end);
  }

  allows(token: Token): boolean {
    const { _llama, _state } = this.evaluation as unknown as Internals;
    return _llama._bindings.AddonSampler.canBeNextTokenForGrammarEvaluationState(_state, token);
  }

  accept(token: Token): void {
    const { _llama, _state } = this.evaluation as unknown as Internals;
    _llama._bindings.AddonSampler.acceptGrammarEvaluationStateToken(_state, token);
  }

  clone(): GrammarState {
    return new GrammarState(this.evaluation.clone(), this.isOverText, this.#end);
  }
}
