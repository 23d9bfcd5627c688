import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../../src/eval/package.ts";
import type { Usage } from "../../src/model/model.ts";
import { verdict } from "../verdict.ts";
import { llamaBench } from "./llama-bench.ts";
import type { Row } from "./row.ts";

/** Generation's speed depends on the depth, hardly on the length. */
const TOKENS_TIMED = 48;

function runLaunch(name: string) {
  const workspace = mkdtempSync(join(tmpdir(), "milepost-bench-"));
  const goal = ["-f", packagePath("examples", "product-launch.md"), "-w", workspace];
  const args = [packagePath("dist", "milepost.js"), "run", ...goal, "-m", `local:${name}`, "--seed", "1", "--json"];
  const startedAt = performance.now();
  const { stdout, status } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    maxBuffer: 1e8,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const seconds = (performance.now() - startedAt) / 1000;
  rmSync(workspace, { recursive: true, force: true });
  const events: { at: string; reply?: { usage: Usage } }[] = JSON.parse(`[${stdout.trim().replaceAll("\n", ",")}]`);
  const [first = 0, last = 0] = [events[0], events.at(-1)].map((event) => Date.parse(event?.at ?? ""));
  const usages = events.flatMap(({ reply }) => reply?.usage ?? []);
  if (usages.length === 0) throw new Error(`The launch goal ended with exit code ${status} before any reply.`);
  return { seconds, working: (last - first) / 1000, usages, status };
}

/** llama-bench is asked at the mean depth of what the run read and wrote, and for the mean length of a prompt. */
export const launch: Row = async (subject) => {
  const { seconds, working, usages, status } = runLaunch(subject.name);
  const sum = (of: (usage: Usage) => number) => usages.reduce((total, usage) => total + of(usage), 0);
  const [read, written] = [sum(({ input }) => input), sum(({ output }) => output)];
  const readAt = Math.round(sum(({ cacheRead, input }) => cacheRead * input) / read);
  const writtenAt = Math.round(
    sum(({ cacheRead, input, output }) => (cacheRead + input + output / 2) * output) / written,
  );
  const cost =
    read / (await llamaBench({ ...subject, depth: readAt }, "prompt", Math.round(read / usages.length))) +
    written / (await llamaBench({ ...subject, depth: writtenAt }, "generation", TOKENS_TIMED));
  const against = (time: number) => `${time.toFixed(1)} s, ${(time / cost).toFixed(2)} ×`;
  return [
    `The launch goal (exit code ${status}): ${read} tokens read and ${written} written, which cost ${cost.toFixed(1)} s in llama-bench`,
    `  once the model is loaded: ${against(working)} (at most 1.15: ${verdict(working <= 1.15 * cost)})`,
    `  the whole command: ${against(seconds)}`,
  ];
};
