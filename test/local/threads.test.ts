import { afterEach, expect, test, vi } from "vitest";
import { freeCores, sampleCpu } from "../../src/model/local/cpu-load.ts";
import { fittedThreads } from "../../src/model/local/run/threads.ts";
import { folderWith } from "../support/folders.ts";

afterEach(() => vi.useRealTimers());

/** Each look at the machine finds that others kept the next number of cores busy. */
function machine(cores, most, loads) {
  vi.useFakeTimers({ toFake: ["performance"] });
  const llama = { maxThreads: most };
  const totals = { cores, atMs: 0, othersMs: 0 };
  const next = [0, ...loads];
  const threads = fittedThreads(llama, () => {
    totals.atMs += 1000;
    totals.othersMs += 1000 * next.shift();
    return { ...totals };
  });
  return { llama, threads };
}

test("threads follow the free cores, from one up to the most", () => {
  const loads = [0, 0.2, 0.5, 2, 9, 0];
  const { llama, threads } = machine(4, 4, loads);
  const counts = loads.map(() => {
    vi.advanceTimersByTime(1000);
    threads.fit();
    return llama.maxThreads;
  });
  expect(counts).toEqual([4, 4, 3, 2, 1, 4]);
});

test("a container's share of a large machine is neither exceeded nor given up", async () => {
  const { llama, threads } = machine(64, 2, [30, 30]);
  await threads.begin();
  expect(llama.maxThreads).toBe(2);
});

test("a command that ended before the request takes no thread from it", async () => {
  const { llama, threads } = machine(2, 2, [2, 0]);
  await threads.begin();
  expect(llama.maxThreads).toBe(2);
});

test("only the cores that the process may use are counted", () => {
  const sample = (ticks, atMs) => {
    const stat = ["cpu  9 9 9 9", ...ticks.map((user, core) => `cpu${core} ${user} 0 0 500 7 0 0 0`)].join("\n");
    return { ...sampleCpu(folderWith({ "proc/self/status": "Cpus_allowed_list:\t0,2-3\n", "proc/stat": stat })), atMs };
  };
  expect(freeCores(sample([0, 0, 0, 0], 0), sample([0, 1e5, 1e5, 0], 1e6))).toBeCloseTo(2, 1);
});
