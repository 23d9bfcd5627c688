import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Lab, openLab } from "./cluster/lab.ts";
import { verdict } from "./verdict.ts";

/** How workers scale, and what a large matrix costs its submitter: `npm run bench:cluster -- [speedup] [memory]`. */

const SPEEDUP = { trials: 24, replyMs: 5000, least: 3.5 };
const MEMORY = { trials: 5194, replyMs: 0, mostMegabytes: 300 };

async function speedup(lab: Lab): Promise<string> {
  const { trials, replyMs, least } = SPEEDUP;
  const one = await lab.evaluate(trials, 1, 1);
  const four = await lab.evaluate(trials, 4, 1);
  const ratio = one.seconds / four.seconds;
  const times = `${one.seconds.toFixed(1)} s on 1 worker, ${four.seconds.toFixed(1)} s on 4`;
  return `${trials} trials with ${replyMs} ms replies: ${times}: ${ratio.toFixed(2)} × (at least ${least}: ${verdict(ratio >= least)})`;
}

async function memory(lab: Lab): Promise<string> {
  const { trials, mostMegabytes } = MEMORY;
  const { seconds, peakMegabytes } = await lab.evaluate(trials, 2, 2);
  const target = `under ${mostMegabytes}: ${verdict(peakMegabytes < mostMegabytes)}`;
  return `${trials} trials enqueued, run and reported in ${seconds.toFixed(0)} s: the submitter's peak was ${peakMegabytes.toFixed(0)} MB (${target})`;
}

const chosen = process.argv.slice(2);
for (const [measure, { replyMs }] of [[speedup, SPEEDUP] as const, [memory, MEMORY] as const]) {
  if (chosen.length > 0 && !chosen.includes(measure.name)) continue;
  const root = await mkdtemp(join(tmpdir(), "milepost-bench-"));
  const lab = await openLab(root, replyMs);
  try {
    console.log(await measure(lab));
  } finally {
    await lab.close();
    await rm(root, { recursive: true, force: true });
  }
}
