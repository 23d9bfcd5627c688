const TICK_MS = 500;
/** A tick that comes later than this was held up by work, or else the machine slept or the process was suspended. */
const LATE_MS = 2000;

let workedMs = 0;
let last: { ms: number; cpuMs: number } | undefined;

/** `performance.now()`, without the modules that Node loads for it. */
export const steadyMs = (): number => process.uptime() * 1000;

/** Milliseconds that this process has been awake, from the first call. Setting the clock does not move it. */
export function workClock(): number {
  const { user, system } = process.cpuUsage();
  const now = { ms: steadyMs(), cpuMs: (user + system) / 1000 };
  if (last) workedMs += Math.max(0, Math.min(now.ms - last.ms, LATE_MS + now.cpuMs - last.cpuMs));
  else setInterval(workClock, TICK_MS).unref();
  last = now;
  return workedMs;
}
