import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { dirname, join } from "node:path";
import { UsageError } from "../../errors.ts";
import type { OpenOptions } from "../model.ts";

/** Bytes of memory, within a container's limit. */
export function memoryLimit(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}

/** The number that the user asked for, if any. */
export function threadsSetting(env: OpenOptions["env"]): number | undefined {
  const setting = env.MILEPOST_THREADS?.trim();
  if (!setting) return undefined;
  if (/^[1-9]\d{0,2}$/.test(setting)) return Number(setting);
  throw new UsageError(`MILEPOST_THREADS is "${setting}". Set it to a whole number from 1 to 999, or unset it.`);
}

/**
 * The cores that this process may really use. llama.cpp's threads wait for each other by spinning, so one more than
 * a container's quota slows it many times over.
 */
export function usableCores(root = "/"): number {
  const read = (...path: string[]) => readOrEmpty(join(root, ...path));
  const quotas = [`${read("sys/fs/cgroup/cpu/cpu.cfs_quota_us")} ${read("sys/fs/cgroup/cpu/cpu.cfs_period_us")}`];
  for (let group = read("proc/self/cgroup").match(/^0::(\/.*)$/m)?.[1] ?? "/"; ; group = dirname(group)) {
    quotas.push(read("sys/fs/cgroup", group, "cpu.max"));
    if (group === "/") break;
  }
  const limits = quotas
    .map((quota) => quota.split(" ").map(Number))
    .map(([time = 0, period = 0]) => time / period)
    .filter((cores) => cores > 0);
  return Math.max(1, Math.floor(Math.min(availableParallelism(), ...limits)));
}

export function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8").trim();
  } catch {
    return "";
  }
}
