import { isDiskFull, messageOf } from "../errors.ts";
import { openQuestions, plannedSubtasks, type RunState } from "../journal/state.ts";
import { Halt } from "../loop/host.ts";
import { deadline } from "../system/timers.ts";
import { plural } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import { timeIsUp } from "./budget.ts";
import { ready, type Schedule, workThroughPlan } from "./scheduler.ts";
import type { Stop, Stopper } from "./stopper.ts";

const INBOX_POLL_MS = 100;

export const DISK_FULL: Stop = { outcome: "paused", reason: "The disk is full. Free some space, then resume." };

function verdict(state: RunState): Stop {
  const undone = plannedSubtasks(state).filter(({ status }) => status !== "done");
  const failed = undone.filter(({ status }) => status === "failed").map(({ spec }) => spec.id);
  const checks = state.finalChecks.results.filter(({ passed }) => !passed);
  if (undone.length > 0) return { outcome: "unfinished", reason: `Failed: ${clip(failed.join(", "), 300)}.` };
  if (checks.length > 0) return { outcome: "unfinished", reason: `${plural(checks.length, "final check")} failed.` };
  return { outcome: "done", reason: "Every check passed." };
}

/** goal → plan → work, with its replans → final checks, which may reopen the work. */
async function reachAnEnd(schedule: Schedule): Promise<Stop> {
  const { journal, stopper, steps, readInbox } = schedule;
  const { state } = journal;
  readInbox();
  const noPlan = state.plan.subtasks.length === 0 ? await steps.plan() : undefined;
  if (noPlan !== undefined) return { outcome: "unfinished", reason: noPlan };

  for (;;) {
    await workThroughPlan(schedule);
    readInbox();
    stopper.throwIfStopping();
    const [question] = openQuestions(state);
    if (state.triggers.length > 0 || ready(state, [], 1).length > 0) continue;
    if (question) return { outcome: "paused", reason: `Subtask "${question.subtask}" asks: ${question.text}` };
    if (state.finalChecks.current) return verdict(state);
    await steps.checkFinally();
  }
}

function stopAfter({ stop }: Stopper, error: unknown): Stop {
  if (isDiskFull(error)) return DISK_FULL;
  if (error instanceof Halt && stop) return stop;
  return { outcome: "interrupted", reason: `Stopped by an error: ${messageOf(error)}` };
}

/** Takes a run as far as it can go now, and journals how it ended. An unexpected error is journaled, then thrown. */
export async function drive(schedule: Schedule): Promise<Stop> {
  const { journal, stopper, readInbox } = schedule;
  const { state } = journal;
  const callOff = deadline(state.settings.maxTime - state.workedMs, () => stopper.abort(timeIsUp(state)));
  const poll = setInterval(() => {
    try {
      readInbox();
    } catch (error) {
      stopper.abort(stopAfter(stopper, error));
    }
  }, INBOX_POLL_MS);
  const end = (stop: Stop) => {
    journal.freeReserve();
    journal.append({ type: "run_ended", ...stop });
    return stop;
  };

  try {
    return end(await reachAnEnd(schedule));
  } catch (error) {
    const stop = end(stopAfter(stopper, error));
    if (error instanceof Halt || isDiskFull(error)) return stop;
    throw error;
  } finally {
    callOff();
    clearInterval(poll);
  }
}
