import {
  callsOf,
  type Model,
  type ModelInfo,
  type ModelRequest,
  type Reply,
  type RespondOptions,
  type Usage,
} from "../model.ts";
import { addUsage, NO_USAGE, totalTokens } from "../usage.ts";
import { assertPromptWasRead, usageOf } from "./counts.ts";
import { type Address, detailOf, failureOf } from "./failure.ts";
import { asFault, Fault } from "./fault.ts";
import { partsOf } from "./incoming.ts";
import { hasAnswer, sendable } from "./outgoing.ts";
import { retrier } from "./retry.ts";
import { sendUnlessSilent } from "./silence.ts";
import type { Wire } from "./wire.ts";

interface RemoteSettings extends Omit<Address, "id"> {
  silenceMs?: number | undefined;
  retryWaitMs?: number | undefined;
  /** The server is known to cut long prompts without an error. */
  cutsPrompts?: boolean | undefined;
  /** The user gave the price, so it stands even where the server reports a cost. */
  priceIsFixed?: boolean;
}

type Answer = Omit<Reply, "usage">;

/** The least that a limit spent on reasoning is raised to. */
const ROOM_TO_REASON = 16_384;

/** Makes a dependable model of a wire, by doing everything that is the same for all providers. */
export function remoteModel(info: ModelInfo, wire: Wire, settings: RemoteSettings = {}): Model {
  const { silenceMs, retryWaitMs, cutsPrompts = false, priceIsFixed } = settings;
  const address = { ...settings, id: info.id };
  const withRetries = retrier(retryWaitMs);

  async function askOnce(request: ModelRequest, options: RespondOptions, charges: Usage[]): Promise<Answer> {
    const turn = await sendUnlessSilent(wire, request, { ...options, silenceMs });
    if (turn.end !== "cut" || turn.parts.length > 0) {
      charges.push(usageOf(priceIsFixed ? { ...turn, cost: undefined } : turn, request, info.price));
    }
    assertPromptWasRead(turn, request, cutsPrompts);
    const parts = await partsOf(turn, request);
    // A stream that drops inside a long call would drop there again, so the model is told instead.
    if (turn.end === "cut" && !callsOf(parts).some((call) => call.broken)) {
      throw new Fault("garbled", "the stream ended before the reply did");
    }
    if (turn.end === "filtered" && !hasAnswer(parts)) throw new Fault("no_answer", "a content filter stopped it");
    return { parts, stop: turn.end === "stop" ? "end" : "length" };
  }

  async function answer(request: ModelRequest, options: RespondOptions, charges: Usage[]): Promise<Answer> {
    const ask = (asked: ModelRequest) =>
      withRetries(() => askOnce(asked, options, charges), {
        signal: options.signal,
        onRetry: (fault, waitMs) => options.onRetry?.(detailOf(fault, address), waitMs),
      });
    const first = await ask(request);
    if (!spentOnReasoning(first)) return first;

    const spent = new Fault("no_answer", "it spent its whole output allowance on reasoning");
    options.onRetry?.(spent.message, 0);
    const maxOutputTokens = raisedLimit(request, charges.at(-1) ?? NO_USAGE, info.contextTokens);
    const second = await ask({ ...request, maxOutputTokens }).catch((error: unknown) => {
      throw error instanceof Fault && error.kind === "rejected" ? spent : error;
    });
    if (second.stop === "length" && !hasAnswer(second.parts)) throw spent;
    return second;
  }

  return {
    info,
    async respond(request, options = {}) {
      const charges: Usage[] = [];
      try {
        const reply = await answer(sendable(request, info.seesImages), options, charges);
        return { ok: true, reply: { ...reply, usage: charges.reduce(addUsage) } };
      } catch (error) {
        const failure = options.signal?.aborted
          ? { kind: "aborted" as const, message: "The request was stopped." }
          : failureOf(asFault(error), address);
        return { ok: false, failure: charges.length > 0 ? { ...failure, usage: charges.reduce(addUsage) } : failure };
      }
    },
    async close() {},
  };
}

/** A model that ends its turn of its own accord with nothing to say needs prompting, which is the caller's job. */
function spentOnReasoning({ parts, stop }: Answer): boolean {
  return !hasAnswer(parts) && (stop === "length" || parts.some((part) => part.type === "reasoning"));
}

/** Well above what was spent, as far as the context has room. */
function raisedLimit(request: ModelRequest, used: Usage, contextTokens: number): number {
  const limit = Math.max(request.maxOutputTokens ?? 0, used.output);
  const room = contextTokens - (totalTokens(used) - used.output);
  return Math.max(limit, Math.min(Math.max(limit * 2, ROOM_TO_REASON), room), 1);
}
