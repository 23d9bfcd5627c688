/** Where a run stands, and what to do next. The terminal, `status`, the records and the page all take that from here. */

import { lacksVerdict } from "../journal/audits.ts";
import type { Outcome } from "../journal/events.ts";
import {
  evidenceOf,
  isChecked,
  isUndone,
  openQuestions,
  plannedSubtasks,
  type Question,
  type RunState,
  type SubtaskState,
} from "../journal/state.ts";
import { totalTokens } from "../model/usage.ts";
import type { Status } from "../plan/plan.ts";
import { DEFAULT_MAX_COST } from "../settings/table.ts";
import { firstFew } from "../text/amounts.ts";
import { brief } from "../text/clip.ts";
import { quotedForShell } from "../text/plain.ts";
import { isEndedByAudit } from "./audit-record.ts";
import { changedFiles } from "./file-lists.ts";
import { tally } from "./summary.ts";
import { ENGLISH, type Phrase, type Translate, translated } from "./words/words.ts";

export type Phase = Outcome | "running" | "undone";

/** What a journal cannot say of its own run. */
export interface Circumstances {
  /** A process is at work on it. */
  live: boolean;
  /** Instructions and answers that it has not taken in yet. */
  waiting?: { text: string; answers?: string }[];
  /** A later run has taken its place, so no command reaches it. */
  isPast?: boolean;
  /** What a command needs to find the run, such as ` -w job`. */
  flags?: string;
}

export interface NextStep {
  purpose: string;
  /** To be run one after the other. */
  commands: string[];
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
    return failure ? t("A request to the model failed, and is being tried again: {0}", brief(failure, 300)) : "";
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

/** A run that has used up its budget goes on only with a larger one. */
function largerBudget({ settings, usage, knownCost, workedMs }: RunState): string {
  const { maxTokens, maxCost = DEFAULT_MAX_COST, maxTime } = settings;
  const tokens = totalTokens(usage);
  return [
    tokens >= maxTokens ? ` --max-tokens ${2 * tokens}` : "",
    knownCost > 0 && knownCost >= maxCost ? ` --max-cost ${Math.ceil(2 * knownCost)}` : "",
    workedMs >= maxTime ? ` --max-time ${Math.ceil((2 * workedMs) / 60_000)}m` : "",
  ].join("");
}

/** Undefined unless the run has committed something. */
export function branchInWords({ branch }: RunState, t: Translate = ENGLISH): string | undefined {
  if (!branch?.commits.length) return undefined;
  return t("The work is on the branch {0}. Your files are as they were, and nothing was pushed.", branch.name);
}

function branchSteps({ branch }: RunState): [Phrase, string][] {
  if (!branch?.commits.length) return [];
  const name = quotedForShell(branch.name);
  return [
    ["To review the changes", `git log -p --reverse ${branch.base.slice(0, 12)}..${name}`],
    ["To merge the branch", `git merge ${name}`],
    ["To drop the branch", `git branch -D ${name}`],
  ];
}

function stepsFor(state: RunState, phase: Phase, questions: Question[], seen: Circumstances): [Phrase, ...string[]][] {
  const command = (name: string, rest = "") => `milepost ${name}${seen.flags ?? ""}${rest}`;
  const resume = phase === "running" ? [] : [command("resume", largerBudget(state))];
  const steer = (rest = ' "…"') => [command("steer", rest), ...resume];
  const changed = changedFiles(state);
  const undo: [Phrase, string][] =
    state.branch || changed.length === 0 ? branchSteps(state) : [["To take its changes back", command("undo")]];
  const followUp: [Phrase, string] = ["To follow up", command("run", ' --continue "…"')];

  if (phase === "undone") return [["To put the work back", command("undo", " --redo")], followUp];
  if (phase === "cancelled" || phase === "answered") return [followUp, ...undo];
  const [question, second] = questions;
  if (question?.isApproval) {
    return [
      ["To approve the plan", ...steer(" yes")],
      ["To change it", ...steer()],
    ];
  }
  if (question) return [["To answer", ...steer(second ? ` --to ${question.subtask} "…"` : undefined)]];
  if (phase === "running") return [["To steer it", ...steer()]];
  if (seen.waiting?.length) return [["To go on", ...resume]];
  // A new run would start from the user's files, which lack the work.
  if (phase === "done" && state.branch) return [...branchSteps(state).slice(0, 2), ["To follow up", ...steer()]];
  if (phase === "done") {
    const hasEdits = changed.some(({ change }) => change !== "added");
    return hasEdits ? [["To review the changes", command("diff")], followUp] : [followUp];
  }
  if (phase === "misconfigured") return [["To go on once that is mended", ...resume]];
  if (phase !== "unfinished") return [["To go on", ...resume]];
  return [lacksVerdict(state) ? ["To audit it again", ...resume] : ["To try again with advice", ...steer()], ...undo];
}

export function standingOf(state: RunState, seen: Circumstances, t: Translate = ENGLISH): Standing {
  const phase = phaseOf(state, seen.live);
  const isOpen = phase !== "undone" && phase !== "cancelled";
  const isAnswered = ({ subtask }: Question) => seen.waiting?.some(({ answers }) => answers === subtask);
  const questions = isOpen ? openQuestions(state).filter((question) => !isAnswered(question)) : [];
  const word = t(WORDS[phase]);
  const steps = seen.isPast ? [] : stepsFor(state, phase, questions, seen);
  return {
    phase,
    word,
    headline: phase === "answered" || phase === "undone" ? word : t("{0}: {1}", word, tally(state, t)),
    reason: reasonOf(state, phase, t),
    questions,
    next: steps.map(([purpose, ...commands]) => ({ purpose: t(purpose), commands })),
  };
}

/** `set` marks a command off from the words around it. */
export function stepInWords({ purpose, commands }: NextStep, t = ENGLISH, set = (command: string) => command): string {
  const sequence = commands.map(set).reduce((earlier, later) => t("{0}, then {1}", earlier, later));
  return t("{0}: {1}", purpose, sequence);
}
