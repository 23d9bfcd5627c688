import { describeWork } from "../agent/roles/briefs.ts";
import { describeUnmet, lastUnmet } from "../journal/audits.ts";
import type { Round } from "../journal/events.ts";
import { loadState } from "../journal/journal.ts";
import { isUndone, plannedSubtasks } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { listRuns, type StateFolder } from "../journal/state-folder.ts";
import { firstFew } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import { waitingInstructions } from "./inbox.ts";
import type { RunRequest } from "./options.ts";

/** A round's summaries share this room, so that a round of few subtasks loses little. */
const CHARS_FOR_SUMMARIES = 3000;
const MIN_SUMMARY_CHARS = 600;

type Earlier = { run: string; state: RunState };

/** The rounds before a run, newest first. A journal is read only when its turn comes. */
export function* runsBefore(
  folder: StateFolder,
  { session, previous }: Pick<RunState, "session" | "previous">,
): Generator<Earlier> {
  let wanted = previous;
  for (const run of listRuns(folder).reverse()) {
    // Outside a session, each round names the one before it.
    if (session === undefined && run !== wanted) continue;
    const state = loadState(folder.journalOf(run));
    if (state.session === session) yield { run, state };
    wanted = state.previous;
  }
}

function roundOf(folder: StateFolder, { run, state }: Earlier): Round {
  const unanswered = state.questions.filter(({ answer }) => answer === undefined);
  const subtasks = plannedSubtasks(state);
  const share = Math.max(MIN_SUMMARY_CHARS, Math.floor(CHARS_FOR_SUMMARIES / subtasks.length));
  const assumptions = [...new Set(subtasks.flatMap((subtask) => subtask.assumptions))];
  const work = [
    ...subtasks.map((subtask) => describeWork(subtask, share)),
    ...(assumptions.length > 0 ? [`It was assumed: ${clip(assumptions.join("; "), MIN_SUMMARY_CHARS)}`] : []),
    ...lastUnmet(state).map((finding) => `The audit found missing: ${describeUnmet(finding)}`),
    ...(state.answer === undefined ? [] : [`The user was answered: ${state.answer}`]),
    ...unanswered.map(({ text }) => `The user was asked: ${text}`),
  ];
  const said = [...state.instructions, ...waitingInstructions(folder, run)].map(({ text }) => text);
  return { goal: state.goal, said, work };
}

/** What was said and done in the conversation that a request goes on with. `lastJob` is its last round that did work. */
export function earlierRounds(
  folder: StateFolder,
  request: Pick<RunRequest, "session" | "continues">,
): Pick<RunState, "rounds" | "session" | "previous"> & { lastJob?: RunState } {
  const last = request.continues ? listRuns(folder).at(-1) : undefined;
  const { session } = last === undefined ? request : loadState(folder.journalOf(last));
  let earlier: Pick<RunState, "rounds" | "previous"> | undefined;
  for (const each of runsBefore(folder, { session, previous: last })) {
    earlier ??= { rounds: [...each.state.rounds, roundOf(folder, each)], previous: each.run };
    if (each.state.answer !== undefined) continue;
    if (isUndone(each.state))
      earlier.rounds.at(-1)?.work.push(`The user then undid the changes to: ${firstFew(each.state.restored, 20)}`);
    return { session, ...earlier, lastJob: each.state };
  }
  return { session, rounds: [], ...earlier };
}
