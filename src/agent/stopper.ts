import type { Outcome } from "../journal/events.ts";
import { Halt } from "../loop/host.ts";
import { onAbort } from "../system/abort.ts";

export interface Stop {
  outcome: Outcome;
  reason: string;
}

export const CANCELLED = { outcome: "cancelled", reason: "The user cancelled the run." } as const;

/** Why a run is stopping early, if it is. */
export class Stopper {
  #stop: Stop | undefined;
  readonly #controller = new AbortController();

  get stop(): Stop | undefined {
    return this.#stop;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** No new request is sent. Those under way are paid for, so they may finish. */
  drain(stop: Stop): void {
    this.#stop ??= stop;
  }

  /** Ends requests and commands at once. */
  abort(stop: Stop): void {
    if (!this.signal.aborted || stop.outcome === "cancelled") this.#stop = stop;
    this.#controller.abort(new Halt(stop.reason));
  }

  /** Has the caller's signal interrupt the run. Returns the function that undoes this. */
  follow(signal: AbortSignal | undefined): () => void {
    return onAbort(signal, () => this.abort({ outcome: "interrupted", reason: "The run was interrupted." }));
  }

  throwIfStopping(): void {
    if (this.#stop) throw new Halt(this.#stop.reason);
  }
}
