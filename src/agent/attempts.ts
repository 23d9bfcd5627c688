/** What stands above any worker: a subtask's attempts at its checks, its questions, its deadline and its ending. */
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Failure, WorkReport } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import { evidenceOf, hasPassed } from "../journal/queries.ts";
import type { SubtaskState } from "../journal/state.ts";
import { gaveUp } from "../loop/give-up.ts";
import { Halt } from "../loop/host.ts";
import { type Excused, excusableDeadline } from "../system/timers.ts";
import { formatDuration, plural } from "../text/amounts.ts";
import { oneLine } from "../text/plain.ts";
import { allPassed, type Checker } from "../verify/checking.ts";
import { describeLack, lackingInputs } from "../verify/inputs.ts";
import type { Assignment, Ruling, Supervisor, Worker } from "../workers/worker.ts";
import type { Stopper } from "./stopper.ts";
import type { HandIn, Workplace } from "./workplace.ts";

/** How the work on one subtask is judged. */
type Examiner = Checker & Pick<Workplace, "examine">;

const REPLAN_POLL_MS = 50;
const FREE_ADVICE =
  "Other subtasks' work has a part in this, so it costs no attempt. Mend what is yours to mend, and finish again.";

function rulingOn({ attempts, results }: SubtaskState, report: WorkReport, allowed: number): Ruling {
  if (report.notDone) return { output: "Noted. What you did not do goes to the replanner.", ending: report };
  if (allPassed(results)) return { output: "All checks passed.", ending: report };
  const evidence = evidenceOf(results);
  const spent = attempts.filter(({ free }) => !free).length;
  const left = allowed - spent;
  const output = `Not done. These checks failed:\n${evidence}`;
  if (attempts.at(-1)?.free) return { output: `${output}\n${FREE_ADVICE}`, failed: true };
  if (left > 0 && report.replan === "") {
    const advice = `Mend the work and finish again (${plural(left, "attempt")} left). If a check is wrong, say why in replan.`;
    return { output: `${output}\n${advice}`, failed: true };
  }
  // A worker that disputes a check holds its work to be done, and the next one must not do it twice.
  const finding =
    report.replan && `\nThe worker says: ${report.replan}\nIts summary, not checked: ${oneLine(report.summary)}`;
  const failure = `Its checks failed after ${plural(spent, "attempt")}:\n${evidence}${finding}`;
  return { output, failed: true, ending: { failure } };
}

type Run = { journal: Journal; stopper: Stopper };

/** Work that follows the user's latest word may fail a check that the replanner is about to retire, so it waits for that. */
async function examineAsSteered({ stopper }: Run, checker: Examiner, subtask: SubtaskState, handIn: HandIn) {
  const { signal } = handIn;
  const { spec } = subtask;
  const checked = await checker.examine(handIn);
  if (allPassed(checked.results)) return checked;
  while (checker.state.triggers.some(({ kind }) => kind === "instruction")) {
    stopper.throwIfStopping();
    signal.throwIfAborted();
    await sleep(REPLAN_POLL_MS);
  }
  signal.throwIfAborted();
  return isDeepStrictEqual(spec.checks, subtask.spec.checks) ? checked : checker.examine(handIn);
}

function supervisorOf(run: Run, checker: Examiner, subtask: SubtaskState, excused: Excused): Supervisor {
  const { journal } = run;
  const { state, workspace } = checker;
  const { id } = subtask.spec;
  const questionOf = (call: string) =>
    state.questions.find((each) => each.subtask === id && each.generation === subtask.generation && each.call === call);
  const isAnswered = (call: string) => questionOf(call)?.answer !== undefined;

  /** Until there is an answer the call stays open and the worker steps aside; the same call then runs again. */
  function waitForUser(call: string, question: string): never {
    if (!questionOf(call)) journal.append({ type: "user_asked", subtask: id, call, question });
    throw new Halt("Waiting for the user.");
  }

  /** Nothing ends a subtask that lacks a file which the user named: the user is asked for it. */
  async function unlessLacking(call: string, end: () => Promise<Ruling>): Promise<Ruling> {
    if (isAnswered(call)) {
      const output =
        "Not ended: a file was missing, so the user was asked. Their answer follows. Do the work afresh with it.";
      return { output, failed: true, barrier: true };
    }
    const lacking = lackingInputs(state, workspace, subtask);
    if (lacking.length === 0) return end();
    const lack = await describeLack(workspace, lacking);
    return waitForUser(call, `${lack} Can you add it, or what should be done without it?`);
  }

  return {
    finish: (call, report, signal) =>
      unlessLacking(call, async () => {
        if (subtask.attempts.at(-1)?.call !== call) {
          const checked = await examineAsSteered(run, checker, subtask, { checker, report, signal, excused });
          signal.throwIfAborted();
          journal.append({ type: "subtask_checked", subtask: id, call, ...checked });
        }
        return rulingOn(subtask, report, state.settings.attempts);
      }),
    giveUp: (call, reason) => unlessLacking(call, async () => gaveUp(reason)),
    askUser(call, question) {
      if (!isAnswered(call)) waitForUser(call, question);
      // The answer comes as the user's own message, which outlasts a summary and is not a tool's mere data.
      return { output: "The user's answer follows.", barrier: true };
    },
  };
}

async function inTime(
  ms: number,
  signal: AbortSignal,
  work: (signal: AbortSignal, excused: Excused) => ReturnType<Worker["work"]>,
) {
  const overdue = new AbortController();
  const { excused, callOff } = excusableDeadline(ms, () => overdue.abort(new Halt("The subtask's time is up.")));
  try {
    return await work(AbortSignal.any([signal, overdue.signal]), excused);
  } catch (error) {
    if (error !== overdue.signal.reason) throw error;
    return { failure: `It ran past its deadline of ${formatDuration(ms)} (--subtask-timeout).` };
  } finally {
    callOff();
  }
}

function failed({ results }: SubtaskState, failure: string) {
  const evidence = evidenceOf(results);
  const note = failure.includes(evidence) ? failure : `${failure}\nAt the last attempt:\n${evidence}`;
  return { status: "failed" as const, note };
}

function outcomeOf(subtask: SubtaskState, ending: WorkReport | Failure) {
  if ("failure" in ending) return failed(subtask, ending.failure);
  const { summary, replan, notDone, assumptions } = ending;
  if (notDone) {
    const account = [
      `Its worker did not do: ${notDone.join("; ")}`,
      `Its summary: ${summary}`,
      replan && `It says: ${replan}`,
    ];
    return { ...failed(subtask, account.filter(Boolean).join("\n")), notDone, assumptions };
  }
  if (!hasPassed(subtask)) return failed(subtask, "The worker ended without passing the checks.");
  return { status: "done" as const, note: summary, replan: replan || undefined, assumptions };
}

/** Has a subtask worked on until it is done or has failed. Throws a `Halt` if it has to stop or wait before that. */
export async function supervise(
  run: Run,
  checker: Examiner,
  worker: Worker,
  assignment: Omit<Assignment, "supervisor">,
  signal: AbortSignal,
) {
  const { journal } = run;
  const { subtask } = assignment;
  const { id } = subtask.spec;
  const { generation } = subtask;
  journal.append({ type: "subtask_started", subtask: id });
  const ending = await inTime(journal.state.settings.subtaskTimeout, signal, (timed, excused) =>
    worker.work({ ...assignment, supervisor: supervisorOf(run, checker, subtask, excused) }, timed),
  );
  if (subtask.superseded || subtask.generation !== generation) return;

  journal.append({ type: "subtask_ended", subtask: id, ...outcomeOf(subtask, ending) });
}
