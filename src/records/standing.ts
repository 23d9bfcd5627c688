/** Where a run stands, and what to do next. The terminal, `status`, the records and the page all take that from here. */

import { evidenceOf, isChecked, isUndone, openQuestions, plannedSubtasks } from "../journal/queries.ts";
import type { Question, RunState, SubtaskState } from "../journal/state.ts";
import type { Status } from "../plan/plan.ts";
import { firstFew } from "../text/amounts.ts";
import { brief } from "../text/clip.ts";
import { isEndedByAudit } from "./audit-record.ts";
import { changedFiles } from "./file-lists.ts";
import { type NextStep, nextSteps, type Phase, type Whereabouts } from "./next-steps.ts";
import { sentence, tally } from "./summary.ts";
import { ENGLISH, type Phrase, type Translate, translated } from "./words/words.ts";

/** An instruction, or the answer to the subtask in `answers`. */
export interface Said {
  text: string;
  answers?: string;
}

/** What a journal cannot say of its own run. */
export interface Circumstances {
  /** A process is at work on it. */
  live: boolean;
  /** Instructions and answers that it has not taken in yet. */
  waiting?: Said[];
  /** A later run has taken its place, so no command reaches it. */
  isPast?: boolean;
  whereabouts?: Whereabouts;
}

/** All of it is plain text. */
export interface Standing {
  phase: Phase;
  word: string;
  /** Such as `Paused: 1 of 3 subtasks checked`. */
  headline: string;
  /** Why it stopped, or what holds it up. Empty if the rest says it all. */
  reason: string;
  /** Those that the user has not answered yet. */
  questions: Question[];
  /** What the user has sent, and the run is still to take in. */
  undelivered: string[];
  /** The likeliest first. */
  next: NextStep[];
}

export const KILLED = { outcome: "interrupted", reason: "Its process ended without warning." } as const;

export const APPROVAL = "Shall I go ahead with this plan?";
export const NOT_CHECKED = "Not checked: this is the model's own answer, and no file was changed.";

const MAX_NAMED = 3;

const WORDS: Record<Phase, Phrase> = {
  running: "Running",
  done: "Done",
  answered: "Answered",
  unfinished: "Unfinished",
  cancelled: "Cancelled",
  paused: "Paused",
  interrupted: "Interrupted",
  misconfigured: "Stopped",
  undone: "Undone",
};

function phaseOf(state: RunState, live: boolean): Phase {
  return isUndone(state) ? "undone" : (state.ended?.outcome ?? (live ? "running" : KILLED.outcome));
}

/** What a kill left running is pending, as `resume` will find it. What later work broke has failed. */
export function statusNow(subtask: SubtaskState, { phase }: Pick<Standing, "phase">): Status {
  const { status } = subtask;
  if (status === "done" && !isChecked(subtask)) return "failed";
  return status === "running" && phase !== "running" ? "pending" : status;
}

/** The note that goes with {@link statusNow}. */
export function noteNow(subtask: SubtaskState): string {
  const isBroken = subtask.status === "done" && !isChecked(subtask);
  return isBroken ? `It no longer passes its checks:\n${evidenceOf(subtask.results)}` : subtask.note;
}

/** The journal names failed subtasks by their ids, which say little to a reader. */
function endingInWords(state: RunState, reason: string, t: Translate): string {
  const failed = plannedSubtasks(state).filter(({ status }) => status === "failed");
  if (!reason.startsWith(`Failed: ${failed[0]?.spec.id}`)) return translated(reason, t);
  const names = failed.map(({ spec }) => t("{0} ({1})", brief(spec.title, 60), spec.id));
  return t(
    "Failed: {0}.",
    firstFew(names, MAX_NAMED, (count) => t("and {0} more", count)),
  );
}

function reasonOf(state: RunState, phase: Phase, t: Translate): string {
  const { ended, replans, retrying } = state;
  if (phase === "running") {
    const failure = [...retrying.values()].at(-1);
    if (!failure) return "";
    return sentence(t("A request to the model failed, and is being tried again: {0}", brief(failure, 300)), t);
  }
  if (phase === "undone") {
    return changedFiles(state).length > 0
      ? t("Some of its changes were taken back, so its checks no longer say how the files are.")
      : t("Its changes were taken back.");
  }
  if (!ended) return t(KILLED.reason);
  if (phase === "answered") return t(NOT_CHECKED);
  const isAsking = openQuestions(state).some(({ text }) => ended.reason.endsWith(text));
  if (phase === "done" || isEndedByAudit(state) || isAsking) return "";
  const last = replans.at(-1);
  const isLastWord = phase === "unfinished" && last?.trigger.kind === "failure" && last.replaced.length === 0;
  return [endingInWords(state, ended.reason, t), ...(isLastWord ? [translated(last.reason, t)] : [])].join(" ");
}

/** Undefined unless the run has committed something. */
export function branchInWords({ branch }: RunState, t: Translate = ENGLISH): string | undefined {
  if (!branch?.commits.length) return undefined;
  return t("The work is on the branch {0}. Your files are as they were, and nothing was pushed.", branch.name);
}

export function standingOf(state: RunState, seen: Circumstances, t: Translate = ENGLISH): Standing {
  const phase = phaseOf(state, seen.live);
  const isOpen = phase !== "undone" && phase !== "cancelled";
  const isAnswered = ({ subtask }: Question) => seen.waiting?.some(({ answers }) => answers === subtask);
  const questions = isOpen ? openQuestions(state).filter((question) => !isAnswered(question)) : [];
  const word = t(WORDS[phase]);
  const undelivered = isOpen ? (seen.waiting ?? []).map(({ text }) => text) : [];
  return {
    phase,
    word,
    headline: phase === "answered" || phase === "undone" ? word : t("{0}: {1}", word, tally(state, t)),
    reason: reasonOf(state, phase, t),
    questions,
    undelivered,
    next: seen.isPast ? [] : nextSteps(state, { phase, questions, undelivered }, seen.whereabouts ?? {}, t),
  };
}
