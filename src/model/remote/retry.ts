import { setTimeout as sleep } from "node:timers/promises";
import { steadyMs } from "../../system/work-clock.ts";
import { asFault, Fault, type FaultKind } from "./fault.ts";

const FIRST_WAIT_MS = 500;
/** Waits double up to this many times the first. */
const LONGEST_WAIT = 60;
/** A server that asks for a longer wait is out of quota for the day, and the user should hear of it. */
const LONGEST_ASKED_WAIT_MS = 15 * 60_000;

/**
 * Tries allowed for each kind of fault: 3 take two seconds, 6 take fifteen and 16 take five minutes. A server that has
 * never answered is probably misnamed, while one that has is probably restarting.
 */
const TRIES: Partial<Record<FaultKind, { atFirst: number; later: number }>> = {
  unreachable: { atFirst: 3, later: 16 },
  server: { atFirst: 6, later: 16 },
  rate_limit: { atFirst: 16, later: 16 },
  garbled: { atFirst: 4, later: 6 },
  silent: { atFirst: 3, later: 3 },
};

interface RetryOptions {
  signal: AbortSignal | undefined;
  onRetry(fault: Fault, waitMs: number): void;
}

/**
 * Retries the requests to one server. A rate limit that one caller meets holds back all of them. The function that it
 * returns rejects with the last fault once trying again is pointless, or with the signal's reason.
 */
export function retrier(firstWaitMs = FIRST_WAIT_MS) {
  let hasAnswered = false;
  let pausedUntil = 0;

  /** Throws the fault if it should not be tried again. */
  function waitAfter(fault: Fault, count: number): number {
    const tries = TRIES[fault.kind]?.[hasAnswered ? "later" : "atFirst"] ?? 1;
    if (count >= tries) throw fault;
    if (fault.waitMs && fault.waitMs > LONGEST_ASKED_WAIT_MS) {
      throw new Fault(fault.kind, `asked to wait ${Math.round(fault.waitMs / 60_000)} minutes; ${fault.message}`);
    }
    const backoff = firstWaitMs * Math.min(2 ** (count - 1), LONGEST_WAIT);
    return Math.ceil(fault.waitMs || backoff * (0.9 + Math.random() * 0.2));
  }

  return async <T>(attempt: () => Promise<T>, { signal, onRetry }: RetryOptions): Promise<T> => {
    const failures = new Map<FaultKind, number>();
    for (;;) {
      signal?.throwIfAborted();
      while (steadyMs() < pausedUntil) {
        await sleep(Math.ceil(pausedUntil - steadyMs()), undefined, { signal });
      }
      try {
        const result = await attempt();
        hasAnswered = true;
        return result;
      } catch (error) {
        signal?.throwIfAborted();
        const fault = asFault(error);
        const count = (failures.get(fault.kind) ?? 0) + 1;
        failures.set(fault.kind, count);
        const waitMs = waitAfter(fault, count);
        if (fault.kind === "rate_limit") pausedUntil = Math.max(pausedUntil, steadyMs() + waitMs);
        onRetry(fault, waitMs);
        await sleep(waitMs, undefined, { signal });
      }
    }
  };
}
