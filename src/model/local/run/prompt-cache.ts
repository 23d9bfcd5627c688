import type { LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";
import type { RespondOptions } from "../../model.ts";
import type { SavedStates } from "./saved-states.ts";
import type { Threads } from "./threads.ts";

/** A shorter start is only the template's opening: no sign of the same conversation, and not worth a file. */
const WORTH_KEEPING = 48;

/** Small enough that a cancelled request soon frees the processor. */
const STEP = { cpu: 128, gpu: 512 };

/** The end of a prompt opens the model's turn, and may be written differently once that turn is history. */
const TURN_OPENING = 8;

export interface Reading {
  prompt: Token[];
  /** How many of its first tokens are the same in every run. */
  fixed: number;
  /** Kept up to date, so that it is right whenever the job is given up. */
  usage: { input: number; cacheRead: number };
  signal: AbortSignal;
  onWork: RespondOptions["onWork"];
}

/** Evaluated tokens: the latest conversations in the context's sequences, and fixed prompts on the disk. */
export class PromptCache {
  /** Least recently used first. */
  #sequences: LlamaContextSequence[];
  readonly #step: number;
  readonly #saved: SavedStates;
  readonly #threads: Threads;

  constructor(context: LlamaContext, saved: SavedStates, threads: Threads) {
    this.#sequences = Array.from({ length: context.totalSequences }, () => context.getSequence());
    this.#step = context.model.gpuLayers > 0 ? STEP.gpu : STEP.cpu;
    this.#saved = saved;
    this.#threads = threads;
  }

  /** A sequence that holds a start of the prompt, and the last few tokens, whose evaluation gives the first choice. */
  async load(reading: Reading): Promise<{ sequence: LlamaContextSequence; rest: Token[] }> {
    const { prompt, usage } = reading;
    const fixed = reading.fixed < WORTH_KEEPING ? 0 : Math.min(reading.fixed, prompt.length - 1);
    const sequence = await this.#choose(prompt, fixed);
    this.#sequences = [...this.#sequences.filter((other) => other !== sequence), sequence];
    const before = sequence.tokenMeter.usedInputTokens;
    await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
    // A recurrent model cannot forget only its last tokens, and evaluates again from a checkpoint.
    usage.input = sequence.tokenMeter.usedInputTokens - before;
    usage.cacheRead = sequence.nextTokenIndex - usage.input;
    report(reading);
    if (fixed > 0 && sequence.nextTokenIndex <= fixed) {
      await this.#readTo(fixed, sequence, reading);
      await this.#saved.save(sequence);
    }
    const left = prompt.length - sequence.nextTokenIndex;
    const lastStep = sequence.needsCheckpoints ? TURN_OPENING : left % this.#step || this.#step;
    await this.#readTo(prompt.length - lastStep, sequence, reading);
    return { sequence, rest: prompt.slice(sequence.nextTokenIndex) };
  }

  async #readTo(end: number, sequence: LlamaContextSequence, reading: Reading) {
    const { prompt, usage, signal } = reading;
    while (sequence.nextTokenIndex < end) {
      signal.throwIfAborted();
      const tokens = prompt.slice(sequence.nextTokenIndex, Math.min(sequence.nextTokenIndex + this.#step, end));
      await sequence.evaluateWithoutGeneratingNewTokens(tokens);
      this.#threads.fit();
      usage.input += tokens.length;
      report(reading);
    }
    await sequence.takeCheckpoint();
  }

  /** One that holds the fixed prompt, or else the oldest with that prompt restored, or else the nearest. */
  async #choose(prompt: Token[], fixed: number): Promise<LlamaContextSequence> {
    const shared = (sequence: LlamaContextSequence) => sequence.compareContextTokens(prompt).firstDifferentIndex;
    const nearest = this.#sequences.reduce((best, next) => (shared(next) > shared(best) ? next : best));
    const [oldest = nearest] = this.#sequences;
    if (fixed > 0 && shared(nearest) >= fixed) return nearest;
    if (fixed > 0 && (await this.#saved.restore(prompt.slice(0, fixed), oldest))) return oldest;
    return shared(nearest) - shared(oldest) > Math.min(WORTH_KEEPING, prompt.length / 2) ? nearest : oldest;
  }
}

function report({ prompt, usage, signal, onWork }: Reading): void {
  if (signal.aborted) return;
  onWork?.({ type: "reading", doneTokens: usage.input, totalTokens: prompt.length - usage.cacheRead });
}
