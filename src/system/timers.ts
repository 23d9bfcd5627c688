import { setTimeout as sleep } from "node:timers/promises";
import { workClock } from "./work-clock.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `setTimeout` for a delay of any length. Node's own fires at once if that is over 24 days. */
export function startTimer(ms: number, action: () => void): NodeJS.Timeout {
  return setTimeout(action, Math.min(Math.max(0, ms), LONGEST_TIMER_MS));
}

/** Calls `action` after `ms` of being awake. Returns the function that calls it off. */
export function deadline(ms: number, action: () => void): () => void {
  const due = workClock() + ms;
  let timer = startTimer(ms, function check() {
    const left = due - workClock();
    if (left > 0) timer = startTimer(left, check);
    else action();
  });
  return () => clearTimeout(timer);
}

/** Sleeps, and wakes early when the signal fires. */
export async function rest(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => {});
}

/** Waits for something, and keeps that time off a deadline. */
export type Excused = <T>(waiting: Promise<T>) => Promise<T>;

/** A {@link deadline} whose clock can be stopped, for one wait at a time. */
export function excusableDeadline(ms: number, action: () => void): { excused: Excused; callOff(): void } {
  let due = workClock() + ms;
  let callOff = deadline(ms, action);
  let isOver = false;
  return {
    async excused(waiting) {
      const left = due - workClock();
      callOff();
      return waiting.finally(() => {
        due = workClock() + left;
        if (!isOver) callOff = deadline(left, action);
      });
    },
    callOff() {
      isOver = true;
      callOff();
    },
  };
}
