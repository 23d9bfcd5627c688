import type { LlamaContext } from "node-llama-cpp";
import { messageOf, UsageError } from "../../../errors.ts";
import { onAbort, untilAborted } from "../../../system/abort.ts";
import { callIds } from "../../call-ids.ts";
import type {
  Model,
  ModelFailure,
  ModelInfo,
  ModelRequest,
  ModelResult,
  ReplyPart,
  RespondOptions,
  Usage,
} from "../../model.ts";
import { estimateRequestTokens, FREE, NO_USAGE } from "../../usage.ts";
import { type ChatFormat, chatFormatOf } from "./chat-format.ts";
import { Draft } from "./draft.ts";
import type { SavedStates } from "./saved-states.ts";
import type { Threads } from "./threads.ts";
import { Writer } from "./writer.ts";

/** A request whose estimate is this many contexts long is refused without the wait for an exact count. */
const PLAINLY_TOO_LONG = 8;

interface Setup {
  contextTokens: number | undefined;
  saved: SavedStates;
  threads: Threads;
}

/** A model that llama.cpp runs in this process. Requests wait their turn. */
export class LocalModel implements Model {
  readonly info: ModelInfo;
  readonly #context: LlamaContext;
  readonly #format: ChatFormat;
  readonly #writer: Writer;
  readonly #unfinished = new Set<AbortController>();
  #queue: Promise<unknown> = Promise.resolve();
  #closed: Promise<void> | undefined;

  constructor(id: string, context: LlamaContext, { contextTokens = context.contextSize, saved, threads }: Setup) {
    this.#context = context;
    this.#format = chatFormatOf(context.model);
    const marks = [...Object.values(this.#format.calls), ...Object.values(this.#format.thought ?? {})];
    this.#writer = new Writer(context, marks.join(" "), saved, threads);
    this.info = {
      id,
      contextTokens: Math.min(contextTokens, context.contextSize),
      price: FREE,
      seesImages: false,
      takesGrammar: true,
      callsTools: this.#format.callsTools,
      parameters: context.model.fileInsights.totalParameters,
      parallel: 1,
    };
  }

  /** An abort is answered at once, though llama.cpp finishes its current step before the next request starts. */
  respond(request: ModelRequest, { signal, ...listeners }: RespondOptions = {}): Promise<ModelResult> {
    if (signal?.aborted || this.#closed) return Promise.resolve(failed("aborted", "The request was cancelled."));
    const usage = { ...NO_USAGE };
    const job = new AbortController();
    const callOff = onAbort(signal, () => job.abort());
    this.#unfinished.add(job);
    const answered = this.#queue
      .then(() => this.#answer(request, usage, job.signal, listeners))
      .catch((error: unknown) =>
        error instanceof UsageError
          ? failed("settings", error.message)
          : failed("unavailable", `${this.info.id} failed: ${messageOf(error)}. Try again, or another model.`, usage),
      );
    this.#queue = answered;
    return untilAborted(job.signal, () => answered)
      .catch(() => failed("aborted", "The request was cancelled.", { ...usage }))
      .finally(() => {
        callOff();
        this.#unfinished.delete(job);
      });
  }

  close(): Promise<void> {
    for (const job of this.#unfinished) job.abort();
    this.#closed ??= this.#queue.then(() => this.#context.model.llama.dispose());
    return this.#closed;
  }

  async #answer(request: ModelRequest, usage: Usage, signal: AbortSignal, { onText, onWork }: RespondOptions) {
    signal.throwIfAborted();
    const estimate = estimateRequestTokens(request);
    if (estimate > this.info.contextTokens * PLAINLY_TOO_LONG) return this.#overflow(`about ${estimate}`);
    const prompt = this.#format.prompt(request);
    // The library starts to forget the beginning when only one place is left.
    const room = this.info.contextTokens - prompt.length - 1;
    if (room < 1) return this.#overflow(String(prompt.length));
    // Under the caller's grammar, the whole reply is the text that it describes.
    const draft = request.grammar
      ? new Draft({ calls: this.#format.calls }, [], onText)
      : new Draft(this.#format, request.tools, onText);
    const maxTokens = Math.min(room, request.maxOutputTokens ?? room);
    const fixed = this.#format.fixedLength(request, prompt);
    const stop = await this.#writer.write({ request, prompt, fixed, maxTokens, draft, usage, signal, onWork });
    return { ok: true, reply: { parts: partsOf(draft, request), stop, usage } } satisfies ModelResult;
  }

  #overflow(tokens: string): ModelResult {
    const { id, contextTokens } = this.info;
    return failed(
      "overflow",
      `The prompt has ${tokens} tokens, and the context of ${id} holds ${contextTokens}. Shorten it, or raise --context.`,
    );
  }
}

function partsOf(draft: Draft, request: ModelRequest): ReplyPart[] {
  const { thought, text, calls } = draft.finish();
  const newId = callIds(request.messages);
  const parts: ReplyPart[] = [];
  if (thought) parts.push({ type: "reasoning", text: thought });
  if (text) parts.push({ type: "text", text });
  return [...parts, ...calls.map((call): ReplyPart => ({ type: "call", id: newId(), ...call }))];
}

function failed(kind: ModelFailure["kind"], message: string, usage?: Usage): ModelResult {
  return { ok: false, failure: { kind, message, usage } };
}
