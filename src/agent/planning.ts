/** All that comes before the work: the plan, the planner's questions, and the user's approval. */
import { openQuestions } from "../journal/queries.ts";
import { PLANNER, type Question, type RunState } from "../journal/state.ts";
import { Halt } from "../loop/host.ts";
import { APPROVAL, NOT_CHECKED } from "../records/standing.ts";
import { putQuestion } from "./questions.ts";
import type { Schedule } from "./scheduler.ts";
import type { Stop } from "./stopper.ts";

const HOW_TO_APPROVE = "Type yes to start, no to cancel, or what to change.";

export function waitingFor({ subtask, generation, text }: Question): Stop {
  return { outcome: "paused", reason: `${generation > 0 ? `Subtask "${subtask}"` : "The planner"} asks: ${text}` };
}

function isSettled({ plan, approval }: RunState): boolean {
  return plan.subtasks.length > 0 && approval !== "wanted";
}

async function askUser(schedule: Schedule, question: Question): Promise<Stop | undefined> {
  const { journal, stopper, steps, readInbox } = schedule;
  const shown = question.isApproval ? `${steps.outline()}\n\n${question.text} ${HOW_TO_APPROVE}` : question.text;
  if (steps.askPerson) await putQuestion(schedule, steps.askPerson, question, stopper.signal, shown);
  readInbox();
  stopper.throwIfStopping();
  return openQuestions(journal.state).includes(question) ? waitingFor(question) : undefined;
}

async function askPlanner({ journal: { state }, stopper, steps }: Schedule): Promise<Stop | undefined> {
  try {
    const reason = await steps.plan();
    return reason === undefined ? undefined : { outcome: "unfinished", reason };
  } catch (error) {
    const isAsking = error instanceof Halt && !stopper.stop && openQuestions(state).length > 0;
    if (!isAsking) throw error;
    return undefined;
  }
}

async function nextStep(schedule: Schedule): Promise<Stop | undefined> {
  const { journal, stopper, steps } = schedule;
  const { state } = journal;
  const [[question], [trigger]] = [openQuestions(state), state.triggers];
  if (state.answer !== undefined) return { outcome: "answered", reason: NOT_CHECKED };
  stopper.throwIfStopping();
  if (question) return askUser(schedule, question);
  if (state.plan.subtasks.length === 0) return askPlanner(schedule);
  if (trigger) await steps.replan(trigger);
  else journal.append({ type: "user_asked", subtask: PLANNER, call: "", question: APPROVAL, by: "approval" });
  return undefined;
}

/** Returns how the run ends or pauses, unless it has a plan that may go ahead. */
export async function reachAPlan(schedule: Schedule): Promise<Stop | undefined> {
  let stop: Stop | undefined;
  while (!stop && !isSettled(schedule.journal.state)) stop = await nextStep(schedule);
  return stop;
}
