import { spawn } from "node:child_process";
import type { Model } from "../../src/model/model.ts";
import { verdict } from "../verdict.ts";
import { type Row, withModel } from "./row.ts";
import { write } from "./write.ts";

const NEIGHBOURS = 2;
const TOKENS = 24;

/** Too many threads can take minutes. */
const LIMIT_SECONDS = 45;

/** It ends by itself if the benchmark is killed. */
const SPIN = `for (const end = Date.now() + ${(LIMIT_SECONDS + 5) * 1000}; Date.now() < end; );`;

/** The neighbours start after the model's first request, so that fitted threads have to adapt. */
async function secondsBesideNeighbours(model: Model): Promise<number> {
  await write(model, "Begin.", 1);
  const neighbours = Array.from({ length: NEIGHBOURS }, () => spawn(process.execPath, ["-e", SPIN]));
  const limit = AbortSignal.timeout(LIMIT_SECONDS * 1000);
  try {
    return (await write(model, "Describe the lamp, its lens, and how the keeper tends them.", TOKENS, limit)).seconds;
  } catch (error) {
    if (!limit.aborted) throw error;
    return Number.POSITIVE_INFINITY;
  } finally {
    for (const neighbour of neighbours) neighbour.kill();
  }
}

export const busy: Row = async ({ name, threads }) => {
  const candidates = [1, Math.floor(threads / 2), threads - NEIGHBOURS, threads - 1, threads];
  const fixed = new Map<number, number>();
  for (const count of new Set(candidates.filter((count) => count >= 1))) {
    fixed.set(count, await withModel(name, count, secondsBesideNeighbours));
  }
  const fitted = await withModel(name, undefined, secondsBesideNeighbours);
  const ratio = Math.min(...fixed.values()) / fitted;
  const shown = (seconds: number) => (Number.isFinite(seconds) ? `${seconds.toFixed(1)} s` : `over ${LIMIT_SECONDS} s`);
  return [
    `One request beside ${NEIGHBOURS} busy processes:`,
    ...[...fixed].map(([count, seconds]) => `  MILEPOST_THREADS=${count}: ${shown(seconds)}`),
    `  fitted: ${shown(fitted)}, ${ratio.toFixed(2)} × the best speed (at least 0.8: ${verdict(ratio >= 0.8)})`,
  ];
};
