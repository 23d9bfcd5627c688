import type { Journal } from "../journal/journal.ts";
import type { Conversation } from "../journal/state.ts";
import type { Json, ModelFailure, ModelInfo, ModelRequest, Reply } from "../model/model.ts";
import type { ToolContext } from "../tools/tool.ts";

/** Unwinds a conversation without ending it: the journal holds all that it needs to go on later. */
export class Halt extends Error {
  override name = "Halt";
}

/** The workspace's rules have changed, so the run must be opened again. It has not ended, and goes on as if resumed. */
export class Reopen extends Halt {}

/** The server refused what a request holds. The run stops only if this leaves the conversation. */
export class Refused extends Halt {
  readonly failure: ModelFailure;

  constructor(failure: ModelFailure) {
    super(failure.message);
    this.failure = failure;
  }
}

export type Prompt = Omit<ModelRequest, "role" | "subtask">;

/** What a conversation needs from the run around it. */
export interface Host {
  journal: Journal;
  model: ModelInfo;
  signal: AbortSignal;
  /** Called before each turn: takes in the user's messages, and throws a `Halt` if the run is stopping. */
  beforeTurn(): void;
  /** Throws a `Halt` for any failure but an overflow. */
  send(prompt: Prompt): Promise<Reply | "overflow">;
  toolContext(callId: string): ToolContext;
  /** Saves output that is too long to show, and returns a path that the model can read. */
  saveOutput(text: string): string;
}

/** All of it that running calls needs. */
export type CallHost = Omit<Host, "send">;

/** Asks the model one thing outside the turns. The answer is journaled, so the same question is never paid for twice. */
export type Ask = (prompt: Omit<Prompt, "tools">) => Promise<Reply | "overflow">;

/** Fills in the next calls for a model that cannot make them itself, by asking it short questions. */
export type Composer = (conversation: Conversation, ask: Ask) => Promise<{ name: string; arguments: Json }[]>;
