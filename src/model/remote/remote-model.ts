import { clip } from "../../text/clip.ts";
import { EFFORTS, nearestEffort } from "../effort.ts";
import { callsOf, type Model, type ModelInfo, type Reply, type RespondOptions, textOf, type Usage } from "../model.ts";
import { addUsage, NO_USAGE, totalTokens } from "../usage.ts";
import { type Concession, concessionFor } from "./concessions.ts";
import { assertPromptWasRead, usageOf } from "./counts.ts";
import { withDefaults } from "./defaults.ts";
import { type Address, detailOf, failureOf } from "./failure.ts";
import { asFault, Fault } from "./fault.ts";
import { partsOf } from "./incoming.ts";
import { hasAnswer, sendable } from "./outgoing.ts";
import { retrier } from "./retry.ts";
import { sendUnlessSilent } from "./silence.ts";
import type { Turn, Wire, WireRequest } from "./wire.ts";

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
  const conceded: Concession[] = [];
  const told = new Set<string>();

  /** Asks in plainer and plainer forms, while the server's refusal suggests one. */
  async function send(request: WireRequest, options: RespondOptions): Promise<Turn> {
    const made: [Concession, Fault][] = [];
    let plainer = conceded.reduce((asked, { apply }) => apply(asked), request);
    for (;;) {
      const outcome = await sendUnlessSilent(wire, plainer, { ...options, silenceMs }).catch(asFault);
      options.signal?.throwIfAborted();
      if (!(outcome instanceof Fault)) {
        for (const [concession, fault] of made) keep(concession, fault, options);
        return outcome;
      }
      const concession = concessionFor(outcome, plainer);
      if (!concession) throw outcome;
      made.push([concession, outcome]);
      plainer = concession.apply(plainer);
    }
  }

  function keep(concession: Concession, fault: Fault, { onConcession }: RespondOptions): void {
    if (concession.lasts) conceded.push(concession);
    const news = concession.lasts ? concession.remedy : fault.kind;
    if (!told.has(news)) onConcession?.(detailOf(fault, address), concession.remedy);
    told.add(news);
  }

  async function askOnce(request: WireRequest, options: RespondOptions, charges: Usage[]): Promise<Answer> {
    const turn = await send(request, options);
    if (turn.end !== "cut" || turn.parts.length > 0) {
      charges.push(usageOf(priceIsFixed ? { ...turn, cost: undefined } : turn, request, info));
    }
    assertPromptWasRead(turn, request, cutsPrompts);
    const parts = await partsOf(turn, request);
    // A stream that drops inside a long call would drop there again, so the model is told instead.
    if (turn.end === "cut" && !callsOf(parts).some((call) => call.broken)) {
      throw new Fault("garbled", "the stream ended before the reply did");
    }
    if (turn.end === "filtered") {
      const said = textOf(parts).trim();
      throw new Fault("declined", `it refused, or a content filter stopped it${said && `, after: ${clip(said, 200)}`}`);
    }
    return { parts, stop: turn.end === "stop" ? "end" : "length" };
  }

  async function answer(request: WireRequest, options: RespondOptions, charges: Usage[]): Promise<Answer> {
    const ask = (asked: WireRequest) =>
      withRetries(() => askOnce(asked, options, charges), {
        signal: options.signal,
        onRetry: (fault, waitMs) => options.onRetry?.(detailOf(fault, address), waitMs),
      });
    const first = await ask(request);
    if (!spentOnReasoning(first)) return first;

    const spent = new Fault("no_answer", "it spent its whole output allowance on reasoning");
    options.onRetry?.(spent.message, 0);
    const change = request.outputIsCapped
      ? { effort: nearestEffort("low", info.efforts ?? EFFORTS) }
      : { maxOutputTokens: raisedLimit(request, charges.at(-1) ?? NO_USAGE, info) };
    const second = await ask({ ...request, ...change }).catch((error: unknown) => {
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
        const reply = await answer(withDefaults(sendable(request, info.seesImages), info), options, charges);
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
function raisedLimit(
  request: WireRequest,
  used: Usage,
  { contextTokens, maxOutputTokens = Infinity }: ModelInfo,
): number {
  const limit = Math.max(request.maxOutputTokens ?? 0, used.output);
  const room = contextTokens - (totalTokens(used) - used.output);
  return Math.max(limit, Math.min(Math.max(limit * 2, ROOM_TO_REASON), room, maxOutputTokens), 1);
}
