import { setTimeout as sleep } from "node:timers/promises";
import { CANCELLED } from "../agent/stopper.ts";
import { UsageError } from "../errors.ts";
import { loadState, reopenJournal } from "../journal/journal.ts";
import { lockOwner } from "../journal/lock.ts";
import { isResumable, openQuestions } from "../journal/queries.ts";
import type { Question, RunState } from "../journal/state.ts";
import { latestRun } from "../journal/state-folder.ts";
import { tidyUp } from "./branch/life.ts";
import { postMessage, waitingInstructions } from "./inbox.ts";
import type { Place } from "./options.ts";
import { locate, whileLocked } from "./place.ts";
import { recordsOf } from "./record-folder.ts";
import { refuseIfUndone, rewriteRecords } from "./resume.ts";
import { trustedState } from "./trust.ts";

const STOP_WAIT_MS = 10_000;

export type LatestRun = ReturnType<typeof readLatestRun>;

/** The workspace's latest run, as another process sees it. `waiting` are instructions that it has not taken in yet. */
export function readLatestRun(where: Place) {
  const place = locate(where);
  const { folder } = place;
  const id = latestRun(folder);
  const live = lockOwner(folder.lock) !== undefined;
  const state = loadState(folder.journalOf(id));
  const waiting = waitingInstructions(folder, id);
  return { ...place, id, state, live, waiting, records: recordsOf(place, id, state.settings.records) };
}

/** Sends an instruction. While a question is open it is the answer: to `to`, or to the oldest. With `to` null it is none. */
export function steer(
  where: Place,
  text: string,
  to?: string | null,
): { live: boolean; answered: Question | undefined } {
  if (text.trim() === "") throw new UsageError("The instruction is empty. Say what should change.");
  const { folder, id, state, live, waiting } = readLatestRun(where);
  if (state.ended?.outcome === "cancelled")
    throw new UsageError('This run was cancelled. Start another with "milepost run".');
  if (state.answer !== undefined)
    throw new UsageError('This run only answered a question. Follow it up with "milepost run --continue".');
  refuseIfUndone(state);
  const open = openQuestions(state).filter(({ subtask }) => !waiting.some(({ answers }) => answers === subtask));
  const answered = open.find(({ subtask }) => to === undefined || subtask === to);
  if (typeof to === "string" && !answered)
    throw new UsageError(`Subtask "${to}" has no open question. See "milepost status".`);
  postMessage(folder, id, { type: "steer", text, answers: answered?.subtask });
  return { live, answered };
}

/** {@link steer}, after which a stopped run's records give the next step as it now is. */
export async function steerAndRecord(where: Place, text: string, to?: string | null) {
  const sent = steer(where, text, to);
  if (sent.live) return sent;
  const place = locate(where);
  await whileLocked(place, async () =>
    rewriteRecords(place, await trustedState(place, "records", { isLocked: true })),
  ).catch((error: unknown) => {
    // The instruction is safe in the inbox, and whoever takes it in writes the records.
    if (!(error instanceof UsageError)) throw error;
  });
  return sent;
}

async function stopLiveRun({ folder, id }: LatestRun, type: "pause" | "cancel"): Promise<void> {
  postMessage(folder, id, { type });
  for (let waited = 0; lockOwner(folder.lock); waited += 50) {
    if (waited >= STOP_WAIT_MS) {
      throw new UsageError(
        `The run (process ${lockOwner(folder.lock)?.pid}) has not stopped yet. If it is suspended, continue it.`,
      );
    }
    await sleep(50);
  }
}

/** Returns once the run has stopped. False if it was not going. */
export async function pause(where: Place): Promise<boolean> {
  const run = readLatestRun(where);
  if (run.live) await stopLiveRun(run, "pause");
  return run.live;
}

/** Ends a run for good, live or not. Returns its state, whose outcome is another if it had already ended. */
export async function cancel(where: Place): Promise<RunState> {
  const run = readLatestRun(where);
  if (run.live) await stopLiveRun(run, "cancel");
  return whileLocked(run, async () => {
    await trustedState(run, "records", { isLocked: true });
    const journal = reopenJournal(run.folder.journalOf(run.id));
    const { state } = journal;
    try {
      if (!isResumable(state)) return state;
      // The time since a kill was not worked, and only a resumption says so.
      if (!state.ended) journal.append({ type: "run_resumed", settings: state.settings });
      journal.append({ type: "run_ended", ...CANCELLED });
      rewriteRecords(run, state);
      await tidyUp(run, state, process.env);
      return state;
    } finally {
      journal.close();
    }
  });
}
