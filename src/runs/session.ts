import { describeWork } from "../agent/roles/briefs.ts";
import type { Round } from "../journal/events.ts";
import { loadState } from "../journal/journal.ts";
import { plannedSubtasks, type RunState } from "../journal/state.ts";
import { listRuns, type StateFolder } from "../journal/state-folder.ts";
import { waitingInstructions } from "./inbox.ts";

/** A round's summaries share this room, so that a round of few subtasks loses little. */
const CHARS_FOR_SUMMARIES = 3000;
const MIN_SUMMARY_CHARS = 600;

/** Newest first. A journal is read only when its turn comes. */
export function* runsOfSession(
  folder: StateFolder,
  session: string | undefined,
): Generator<{ run: string; state: RunState }> {
  if (session === undefined) return;
  for (const run of listRuns(folder).reverse()) {
    const state = loadState(folder.journalOf(run));
    if (state.session === session) yield { run, state };
  }
}

/** What was said and done in a session so far. Its latest run leads to all the rounds before it. */
export function earlierRounds(
  folder: StateFolder,
  session: string | undefined,
): { rounds: Round[]; previous?: string } {
  const [latest] = runsOfSession(folder, session);
  if (!latest) return { rounds: [] };
  const { run, state } = latest;
  const unanswered = state.questions.filter(({ answer }) => answer === undefined);
  const subtasks = plannedSubtasks(state);
  const share = Math.max(MIN_SUMMARY_CHARS, Math.floor(CHARS_FOR_SUMMARIES / subtasks.length));
  const work = [
    ...subtasks.map((subtask) => describeWork(subtask, share)),
    ...unanswered.map(({ text }) => `The user was asked: ${text}`),
  ];
  const said = [...state.instructions, ...waitingInstructions(folder, run)].map(({ text }) => text);
  return { rounds: [...state.rounds, { goal: state.goal, said, work }], previous: run };
}
