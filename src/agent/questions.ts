/** Puts a run's questions to the user, and takes in what they say. */
import type { Journal } from "../journal/journal.ts";
import { openQuestions } from "../journal/queries.ts";
import { PLANNER, type Question } from "../journal/state.ts";
import { deadline } from "../system/timers.ts";
import { CANCELLED, type Stopper } from "./stopper.ts";

/** Puts a question to a person. It resolves to undefined once the signal fires. */
export type AskPerson = (question: string, signal: AbortSignal) => Promise<string | undefined>;

interface Run {
  journal: Journal;
  stopper: Stopper;
}

const [YES, NO] = [/^\s*y(es)?[.!]?\s*$/i, /^\s*no?[.!]?\s*$/i];

/** An instruction, or the answer to the subtask in `answers`. To a plan, all but a plain yes or no asks for a change. */
export function hear({ journal, stopper }: Run, said: { text: string; answers?: string; message?: string }): void {
  const { state } = journal;
  const open = openQuestions(state);
  const isOnPlan = open.some(({ isApproval }) => isApproval);
  // A crash can leave an approval in the inbox though the journal has it.
  const isRepeat = said.answers === PLANNER && state.approval === "given" && open.length === 0 && YES.test(said.text);
  if (isOnPlan && YES.test(said.text)) journal.append({ type: "plan_approved" });
  else if (isOnPlan && NO.test(said.text)) stopper.abort(CANCELLED);
  else if (!isRepeat) journal.append({ type: "user_steered", ...said });
}

/** Ends with the answer, at `--answer-timeout`, or when the question is settled elsewhere. `shown` is what is put. */
export async function putQuestion(
  run: Run,
  askPerson: AskPerson,
  question: Question,
  signal: AbortSignal,
  shown = question.text,
) {
  const { journal, stopper } = run;
  const isOpen = () => !stopper.stop && openQuestions(journal.state).includes(question);
  const over = new AbortController();
  const callOff = deadline(journal.state.settings.answerTimeout, () => over.abort());
  const unlisten = journal.listen(() => isOpen() || over.abort());
  try {
    const text = await askPerson(shown, AbortSignal.any([signal, over.signal]));
    if (text?.trim() && isOpen()) hear(run, { text, answers: question.subtask });
  } finally {
    callOff();
    unlisten();
  }
}
