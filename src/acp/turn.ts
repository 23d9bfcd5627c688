import type {
  PromptResponse,
  RequestPermissionOutcome,
  RequestPermissionRequest,
  SessionUpdate,
} from "@agentclientprotocol/sdk/unstable";
import { Refusal } from "../errors.ts";
import type { Conversation } from "../journal/state.ts";
import { findRepeat, type Repeat } from "../loop/repeats.ts";
import { callsOf } from "../model/model.ts";
import { estimateTokens } from "../model/usage.ts";
import { untilAborted } from "../system/abort.ts";
import { rest } from "../system/timers.ts";
import { brief } from "../text/clip.ts";
import type { Desk } from "./desk.ts";
import { reportsFailure, unavailable } from "./faults.ts";
import type { AgentHost } from "./host.ts";
import type { Link } from "./link.ts";
import type { Meter } from "./meter.ts";
import { type Asker, checkCall, choose } from "./permissions.ts";
import type { Transcript } from "./transcript.ts";

const CANCEL_MS = 2000;

/** How one of the agent's turns went. */
export interface TurnEnd {
  stopReason: PromptResponse["stopReason"];
  said: string;
  /** Milepost ended it. */
  wasCut: boolean;
  /** Why its last call was not allowed, if it did nothing after that. */
  refusal: string | undefined;
  /** It was ended for making the same calls again and again. */
  repeat: Repeat | undefined;
  isPriced: boolean;
}

export interface TurnParts {
  conversation: Conversation;
  host: AgentHost;
  link: Link;
  transcript: Transcript;
  meter: Meter;
  desk: Desk;
  asker: Asker;
}

/** From a prompt to the agent's answer. One turn may hold many requests to its model, and last for an hour. */
export class AgentTurn {
  readonly #parts: TurnParts;
  readonly #end: Pick<TurnEnd, "wasCut" | "refusal" | "repeat"> = {
    wasCut: false,
    refusal: undefined,
    repeat: undefined,
  };
  #hasFailed = false;
  /** The conversation's turns from this index on have changed no file. */
  #idleSince: number;

  constructor(parts: TurnParts) {
    this.#parts = parts;
    this.#idleSince = parts.conversation.turns.length;
  }

  /** Throws an `AgentFault` if the agent fails, and the signal's reason if that fires. */
  async take(text: string, signal: AbortSignal): Promise<TurnEnd> {
    const { conversation, host, link, transcript, meter } = this.#parts;
    signal.throwIfAborted();
    const first = conversation.turns.length;
    const unlisten = host.journal.listen(({ type }) => {
      if (type === "files_changed") this.#idleSince = conversation.turns.length;
    });
    const answer = link.prompt(text);
    const settle = (response: PromptResponse | undefined) => {
      unlisten();
      const { said, tokens } = transcript.endTurn();
      const calls = conversation.turns.slice(first).flatMap(({ parts }) => callsOf(parts)).length;
      const seen = { tokens: tokens + estimateTokens(text), calls };
      const isPriced = (response !== undefined || calls + tokens > 0) && meter.endTurn(response?.usage, seen);
      return { said: said.trim(), isPriced };
    };
    const response = await untilAborted(signal, () => answer).catch(async (error) => {
      settle(await this.#windDown(answer));
      throw error;
    });
    const settled = settle(response);
    if (this.#hasFailed) throw unavailable(host.agent, `failed: ${settled.said}`);
    return { ...this.#end, ...settled, stopReason: response.stopReason };
  }

  /** Returns true if one of the agent's own calls has ended with this. */
  onUpdate(update: SessionUpdate): boolean {
    const { conversation, transcript, meter } = this.#parts;
    if (update.sessionUpdate === "usage_update") meter.note(update);
    this.#hasFailed ||= reportsFailure(update);
    const hasEnded = transcript.take(update);
    if (hasEnded) this.onCallEnded();
    if (conversation.ending !== undefined && transcript.isCalling) this.#cut();
    return hasEnded;
  }

  onPermission({ toolCall, options }: RequestPermissionRequest): RequestPermissionOutcome {
    const { conversation, transcript, asker } = this.#parts;
    if (this.#end.wasCut || conversation.ending !== undefined) return { outcome: "cancelled" };
    const call = transcript.asked(toolCall);
    try {
      if (call) checkCall(call, asker);
      return choose(options, true);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      transcript.refused(toolCall, error.message);
      this.#end.refusal = `"${brief(call?.title ?? "Your call")}" was refused. ${error.message}`;
      this.stopIfLooping();
      return choose(options, false);
    }
  }

  /** A run that is stopping stops here, as it would before a model's next request. */
  onCallEnded(): void {
    this.#end.refusal = undefined;
    if (!this.#isBetweenCalls) return;
    this.#parts.host.beforeTurn();
    if (this.#parts.meter.isOverBudget) this.#cut();
  }

  /** For when the record of changes is up to date. */
  stopIfLooping(): void {
    const ended = this.#parts.conversation.turns
      .slice(this.#idleSince)
      .filter(({ parts, calls }) => callsOf(parts).some(({ id }) => calls.get(id)?.result));
    const repeat = findRepeat(ended);
    if (!repeat || repeat.times < repeat.limit) return;
    this.#end.repeat ??= repeat;
    this.#cut();
  }

  /** The protocol has no way to speak during a turn, so the turn is ended for the user's words, but not in a call. */
  stopForNews(): void {
    const { host, conversation } = this.#parts;
    if (host.journal.state.instructions.length > conversation.heard && this.#isBetweenCalls) this.#cut();
  }

  get #isBetweenCalls(): boolean {
    const { conversation, transcript, desk } = this.#parts;
    return !transcript.isCalling && !desk.isBusy && conversation.ending === undefined;
  }

  #cut(): void {
    if (!this.#end.wasCut) this.#parts.link.cancel();
    this.#end.wasCut = true;
  }

  /** An agent that ends its turn when asked reports its use, and leaves a session that can be loaded. */
  async #windDown(answer: Promise<PromptResponse>): Promise<PromptResponse | undefined> {
    this.#cut();
    const waited = new AbortController();
    const late = rest(CANCEL_MS, waited.signal).then(() => undefined);
    return Promise.race([answer.catch(() => undefined), late]).finally(() => waited.abort());
  }
}
