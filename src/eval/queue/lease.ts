import type { Job } from "bullmq";
import { untilAborted } from "../../system/abort.ts";

const RENEWALS_A_LEASE = 4;
const LETTING_GO_MS = 5000;

/**
 * A worker's hold on a job: BullMQ's lock, kept renewed. A worker that was frozen or cut off for longer has lost it,
 * and must drop the trial: another worker may have it now, and its time limits ran on while nothing could happen.
 */
export class Lease {
  readonly job: Job<unknown>;
  readonly #token: string;
  readonly #ms: number;
  readonly #ended = new AbortController();
  readonly #renewal: NodeJS.Timeout;
  readonly #expiry: NodeJS.Timeout;

  constructor(job: Job<unknown>, token: string, ms: number) {
    this.job = job;
    this.#token = token;
    this.#ms = ms;
    this.#renewal = setInterval(() => this.confirm().catch(() => {}), ms / RENEWALS_A_LEASE);
    this.#expiry = setTimeout(() => this.end(), ms);
  }

  /** Fires when the job is no longer this worker's. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  /** Renews it, and throws if it is lost. */
  async confirm(): Promise<void> {
    const held = await untilAborted(this.signal, () => this.job.extendLock(this.#token, this.#ms));
    if (!held) this.end();
    this.signal.throwIfAborted();
    this.#expiry.refresh();
  }

  complete(): Promise<void> {
    return this.#letGo(this.job.moveToCompleted(null, this.#token, false));
  }

  /** To the front of its queue. */
  interrupt(): Promise<void> {
    return this.#letGo(this.job.moveToWait(this.#token));
  }

  /** To the back of its queue, so that this worker gets to the jobs that it can do. */
  handBack(): Promise<void> {
    return this.#letGo(this.job.moveToDelayed(Date.now(), this.#token));
  }

  end(): void {
    clearInterval(this.#renewal);
    clearTimeout(this.#expiry);
    this.#ended.abort();
  }

  /** A move that fails does no harm: the lock runs out, and the next worker finds the result or makes one. */
  async #letGo(move: Promise<unknown>): Promise<void> {
    this.end();
    await untilAborted(AbortSignal.timeout(LETTING_GO_MS), () => move).catch(() => {});
  }
}
