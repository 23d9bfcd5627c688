import { setTimeout as sleep } from "node:timers/promises";
import type { Llama } from "node-llama-cpp";
import { type CpuSample, freeCores, sampleCpu } from "../cpu-load.ts";

/** Long enough for the system's coarse clock, and for a neighbour's brief stir not to count. */
const WINDOW_MS = 400;
const SECOND_LOOK_MS = 80;

/** A core is free if others take no more of it than this. */
const TOLERATED_SHARE = 0.35;

export interface Threads {
  /** Before a request. */
  begin(): Promise<void>;
  /** Between two steps of the model. */
  fit(): void;
}

export const FIXED_THREADS: Threads = { async begin() {}, fit() {} };

/**
 * Keeps llama.cpp's threads to the cores that other processes leave free, and to no more than it has now. They wait
 * for each other by spinning, so one that has to share its core holds up all the rest.
 */
export function fittedThreads(llama: Pick<Llama, "maxThreads">, sample: () => CpuSample = sampleCpu): Threads {
  const most = llama.maxThreads;
  let last = sample();
  let lookedAtMs = Number.NEGATIVE_INFINITY;

  function refit(): void {
    const now = sample();
    const free = Math.floor(freeCores(last, now) + TOLERATED_SHARE);
    if (!Number.isNaN(free)) llama.maxThreads = Math.max(1, Math.min(most, free));
    last = now;
    lookedAtMs = performance.now();
  }
  function fit(): void {
    if (performance.now() - lookedAtMs >= WINDOW_MS) refit();
  }
  return {
    fit,
    async begin() {
      if (most === 1 || performance.now() - lookedAtMs < WINDOW_MS) return;
      const isFirst = lookedAtMs < 0;
      refit();
      if (llama.maxThreads === most && !isFirst) return;
      // What ran between two requests, such as a tool's command, has often ended.
      await sleep(SECOND_LOOK_MS);
      refit();
    },
  };
}
