import { isDiskFull, messageOf } from "../errors.ts";
import { currentAudit, standingAudit, statusOfAudit } from "../journal/audits.ts";
import { openQuestions, plannedSubtasks } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { Halt, Reopen } from "../loop/host.ts";
import { auditInWords } from "../records/audit-record.ts";
import { deadline } from "../system/timers.ts";
import { plural } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import { timeIsUp } from "./budget.ts";
import { reachAPlan, waitingFor } from "./planning.ts";
import { ready, type Schedule, workThroughPlan } from "./scheduler.ts";
import type { Stop, Stopper } from "./stopper.ts";

const INBOX_POLL_MS = 100;

export const DISK_FULL: Stop = { outcome: "paused", reason: "The disk is full. Free some space, then resume." };

const unfinished = (reason: string): Stop => ({ outcome: "unfinished", reason });

function failedChecks(state: RunState): Stop | undefined {
  const undone = plannedSubtasks(state).filter(({ status }) => status !== "done");
  const failed = undone.filter(({ status }) => status === "failed").map(({ spec }) => spec.id);
  const checks = state.finalChecks.results.filter(({ passed }) => !passed);
  if (undone.length > 0) return unfinished(`Failed: ${clip(failed.join(", "), 300)}.`);
  return checks.length > 0 ? unfinished(`${plural(checks.length, "final check")} failed.`) : undefined;
}

/** For a run whose checks have passed. With the audit off, a doubt is named and stops nothing. */
function verdict(state: RunState): Stop {
  const status = statusOfAudit(standingAudit(state));
  const isDoubted = status === "none" && state.doubts.length > 0;
  if (status === "failed" || (isDoubted && state.settings.audit)) return unfinished(auditInWords(state));
  return { outcome: "done", reason: ["Every check passed.", ...(isDoubted ? state.doubts : [])].join(" ") };
}

/** goal → plan → work, with its replans → final checks → audit. Either of the last two may reopen the work. */
async function reachAnEnd(schedule: Schedule): Promise<Stop> {
  const { journal, stopper, steps, readInbox } = schedule;
  const { state } = journal;
  readInbox();
  await steps.tryChecks();
  const early = await reachAPlan(schedule).finally(steps.noteLanguage);
  if (early) return early;

  for (;;) {
    await workThroughPlan(schedule);
    readInbox();
    stopper.throwIfStopping();
    const [question] = openQuestions(state);
    if (state.triggers.length > 0 || ready(state, [], 1).length > 0) continue;
    if (question) return waitingFor(question);
    if (!state.finalChecks.current) await steps.checkFinally();
    else if (state.settings.audit && !failedChecks(state) && !currentAudit(state)) await steps.audit();
    else return failedChecks(state) ?? verdict(state);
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
    if (error instanceof Reopen) throw error;
    const stop = end(stopAfter(stopper, error));
    if (error instanceof Halt || isDiskFull(error)) return stop;
    throw error;
  } finally {
    callOff();
    clearInterval(poll);
  }
}
