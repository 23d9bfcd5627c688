import { cpus } from "node:os";
import { join } from "node:path";
import { readOrEmpty } from "./machine.ts";

/** Linux reports processor time in hundredths of a second. */
const TICK_MS = 10;

/** Running totals. Two of them tell how busy the machine was in between. */
export interface CpuSample {
  atMs: number;
  /** The logical cores that this process may run on. */
  cores: number;
  /** The time for which those cores have worked for other processes, less some constant. */
  othersMs: number;
}

export function sampleCpu(root = "/"): CpuSample {
  const busy = linuxBusyMs(root) ?? cpus().map(({ times }) => times.user + times.nice + times.sys + times.irq);
  const { user, system } = process.cpuUsage();
  const othersMs = busy.reduce((sum, ms) => sum + ms, 0) - (user + system) / 1000;
  return { atMs: performance.now(), cores: busy.length || Number.POSITIVE_INFINITY, othersMs };
}

/** How many cores' worth of time other processes left over between two samples. */
export function freeCores(from: CpuSample, to: CpuSample): number {
  return to.cores - (to.othersMs - from.othersMs) / (to.atMs - from.atMs);
}

/** Unlike `cpus()`, this leaves out the cores that the process is kept off. */
function linuxBusyMs(root: string): number[] | undefined {
  const list = readOrEmpty(join(root, "proc/self/status")).match(/^Cpus_allowed_list:\s*(\S+)/m)?.[1];
  const ranges = list?.split(",").map((range) => range.split("-").map(Number)) ?? [];
  const lines = [...readOrEmpty(join(root, "proc/stat")).matchAll(/^cpu(\d+ .*)$/gm)];
  const busy = lines.flatMap(([, numbers = ""]) => {
    const [core = 0, user = 0, nice = 0, system = 0, , , irq = 0, softIrq = 0] = numbers.split(/ +/).map(Number);
    const allowed = ranges.some(([first = 0, last = first]) => core >= first && core <= last);
    return allowed ? [(user + nice + system + irq + softIrq) * TICK_MS] : [];
  });
  return busy.length > 0 ? busy : undefined;
}
