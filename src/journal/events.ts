import type { Image, Reply, ReplyPart, Usage } from "../model/model.ts";
import type { AgentRole } from "../model/roles.ts";
import type { AbsentName } from "../plan/absent.ts";
import type { Check, Plan, Subtask } from "../plan/plan.ts";
import type { Revision } from "../plan/revision.ts";
import type { RunSettings } from "../settings/types.ts";

/** The version of the journal's format, stated in its first event. See docs/formats.md. */
export const JOURNAL_FORMAT = 2;

/** What became of the workspace's files between the round before and this one. */
export type FilesSince = Record<"added" | "changed" | "removed", string[]>;

/** An earlier run of the same session, as later rounds are told of it. */
export interface Round {
  goal: string;
  /** What the user added: instructions, and answers with their questions. */
  said: string[];
  work: string[];
}

/**
 * `paused` and `interrupted` can be resumed; so can `misconfigured`, once the settings are mended. `answered`
 * is a question's, which needed no work and had no checks.
 */
export type Outcome = "done" | "answered" | "unfinished" | "cancelled" | "paused" | "interrupted" | "misconfigured";

export interface CheckReport {
  /** Absent for a check on the whole run. */
  subtask?: string;
  /** `output` for the rule that every declared output must meet. */
  kind: string;
  description: string;
  passed: boolean;
  found?: string;
}

/** A check, tried before the work that it is for. `notFound`: its command's program is not there. */
export interface Trial {
  check: Check;
  description: string;
  passed: boolean;
  notFound?: boolean;
}

/** What an auditor makes of one demand of the user's. If it is `met`, code has verified the quotation or the command. */
export interface Finding {
  requirement: string;
  met: boolean;
  note: string;
  path?: string;
  quote?: string;
  command?: string;
}

/** `noVerdict` says why there are no findings. */
export type Audit = Findings & { model: string; noVerdict?: string };

/** Why a conversation came to nothing. */
export type Failure = { failure: string };

/** Begins the failure of a model that gave up. The journal has no other mark of that, so it must never change. */
export const GAVE_UP = "The model gave up: ";
/** The same where guidance's code gave up, which it may do without having asked the model. */
export const CANNOT_GO_ON = "Cannot go on: ";
/** What a worker left undone, and what it chose where the goal was silent. Each is absent if empty. */
export type Caveats = { notDone?: string[]; assumptions?: string[] };
/** A worker's account of its subtask. `replan` is what it found that bears on the rest of the plan, if anything. */
export type WorkReport = { summary: string; replan: string } & Caveats;
/** `unverified` are requirements that were said to be met, without evidence that held. */
export type Findings = { findings: Finding[]; unverified?: string[] };
export type Verdict = { passed: boolean; reason: string };
/** A plan or a revision was accepted; its own event holds it. */
export type Accepted = { failure?: undefined };

export type Ending = Failure | WorkReport | Verdict | Findings | Accepted;

/** The AGENTS.md or CLAUDE.md of a folder below the workspace's root. */
export type FolderRules = { folder: string; text: string };

export interface CallResult {
  output: string;
  failed: boolean;
  /** The first 100 files that a command changed, by path. Absent if there are none. */
  changed?: { path: string; how: "created" | "changed" | "deleted" }[];
  /** Files that the user named, and that this call reached for in vain. */
  missing?: string[];
  images?: Image[];
  /** Those of the folders that this call was the first to touch. */
  rules?: FolderRules[];
  /** The conversation ends with this value. */
  ending?: Ending;
  /** The model must read this result before it acts again, so later calls in the same reply are not run. */
  barrier?: boolean;
}

/** A folder's path ends in a slash. The hashes and modes are those of a `Version`, in changes.ts. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
  beforeMode?: number;
  afterMode?: number;
}

/** A change that was found by looking, after a command or a tool that writes by its own means. */
export interface FoundChange extends FileChange {
  /** The subtask whose call made it. Several if calls overlapped, and none for a check on the whole run. */
  subtasks: string[];
  /** It was found after a kill, and the user may have made it. */
  unsure?: true;
  /** A `.gitignore` rules the path out. */
  ignored?: true;
}

/** The saved version of each file of the report, as it was checked. */
export type CheckedFiles = Record<string, string>;

/** Something that a server refused in the turns from `from` up to `to`, and that is no longer sent. */
export interface Omission {
  /**
   * `output`: long texts are shortened. `results`: a note stands in for each. `files`: those shown in the brief.
   * `accounts`: the brief's notes, summaries and reports of failure.
   */
  what: "reasoning" | "images" | "output" | "results" | "files" | "accounts";
  from: number;
  to: number;
}

/** `base` is the commit that the branch starts at, and `from` the user's branch, unless their HEAD was detached. */
export type BranchStart = { name: string; base: string; from?: string };

/** `paths` are relative to the workspace. `messages` are git's. */
/** `draft` is a commit on no branch, with the subtask's side. */
export type Conflicts = { paths: string[]; messages: string[]; draft?: string };

export type Event =
  // The run
  | {
      type: "run_started";
      format: number;
      goal: string;
      settings: RunSettings;
      checks: Check[];
      /** The user's own plan. */
      plan?: Plan;
      absent?: AbsentName[];
      session?: string;
      rounds: Round[];
      /** The session's run before this one. See rounds.ts. */
      previous?: string;
      inputs: string[];
      branch?: BranchStart;
      since?: FilesSince;
      /** No work starts until the user has approved the plan. */
      confirm?: true;
    }
  | { type: "run_resumed"; settings: RunSettings }
  | { type: "run_trusted"; trusted: boolean }
  | { type: "run_ended"; outcome: Outcome; reason: string }
  | { type: "records_moved"; reason: string }
  // The plan and its subtasks
  | { type: "plan_set"; plan: Plan; absent?: AbsentName[]; language?: string }
  | { type: "plan_approved" }
  // In place of a plan, for a question that needs no work.
  | { type: "goal_answered"; text: string }
  // Where the planner stated none.
  | { type: "language_detected"; language: string }
  // `retries` are the subtasks that start afresh though the replan left them as they were.
  // `handedOver` have passed their checks, and count as done now that added subtasks take over what they left undone.
  | { type: "plan_revised"; revision: Revision; retries?: string[]; handedOver?: string[] }
  | { type: "plan_kept"; reason: string; retries?: string[] }
  | { type: "baseline_taken"; outputs: Record<string, string | null>; patterns: Record<string, Record<string, string>> }
  | { type: "checks_tried"; trials: Trial[] }
  // An entry with `for_each` gives way to a subtask for each of the `items`.
  | { type: "subtask_expanded"; subtask: string; items: string[]; subtasks: Subtask[] }
  | { type: "subtask_started"; subtask: string }
  // A `free` failure may be due to other subtasks' work, and costs no attempt.
  | { type: "subtask_checked"; subtask: string; call: string; results: CheckReport[]; files: CheckedFiles; free?: true }
  // Its checks failed while `siblings` were at work, and are run again once those have ended.
  | { type: "checks_deferred"; subtask: string; siblings: string[]; results: CheckReport[] }
  | { type: "process_started"; subtask: string; id: number; command: string }
  // `gone`: it ended because the work was interrupted.
  | { type: "process_ended"; subtask: string; id: number; gone?: true }
  | ({ type: "subtask_ended"; subtask: string; status: "done" | "failed"; note: string; replan?: string } & Caveats)
  // After a failure, `reopens` are the subtasks to replan for. With none, those whose checks failed are no longer done.
  | { type: "run_checked"; results: CheckReport[]; files: CheckedFiles; reopens?: string[]; doubts?: string[] }
  // With `replans`, the unmet findings go to the replanner.
  | { type: "run_audited"; audit: Audit; replans: boolean }
  | { type: "note_left"; subtask: string; text: string }
  // A run on a branch. `slot` names a worktree, and `base` is the commit of the branch that its work stands on.
  | { type: "worktree_taken"; subtask: string; slot: number; base: string }
  // The worktree is about to get the files of `tree`, which merges the subtask's work with `base`.
  | { type: "merge_started"; subtask: string; base: string; tree: string; conflicts?: Conflicts }
  | { type: "merge_finished"; subtask: string }
  | { type: "subtask_committed"; subtask: string; commit: string; changes: FileChange[] }
  // Files that git ignores, so that the commit lacks them.
  | { type: "ignored_written"; subtask: string; paths: string[] }
  // `unmerged` is a commit on no branch, with work that did not pass. The subtask's next try starts from it.
  | { type: "worktree_freed"; subtask: string; unmerged?: string }
  // The user has added commits to the branch.
  | { type: "branch_moved"; commit: string }
  // The user
  | { type: "user_steered"; text: string; message?: string; answers?: string }
  // With `by` it comes before the work, and no subtask asks it.
  | { type: "user_asked"; subtask: string; call: string; question: string; by?: "planner" | "approval" }
  // `unwatched` are folders in which no change will be seen.
  | { type: "user_warned"; text: string; unwatched?: string[]; late?: true }
  // Conversations
  | {
      type: "conversation_opened";
      conversation: string;
      role: AgentRole;
      subtask?: string;
      brief: string;
      heard: number;
      /** Only as stored: where in the brief the earlier rounds are told. */
      roundsAt?: number;
    }
  | { type: "model_replied"; conversation: string; reply: Reply }
  | { type: "model_answered"; conversation: string; key: string; question: string; reply: Reply }
  | { type: "model_failed"; conversation: string; message: string; usage: Usage }
  | { type: "model_retried"; conversation: string; reason: string; waitMs: number }
  | { type: "calls_composed"; conversation: string; parts: ReplyPart[] }
  | { type: "call_started"; conversation: string; call: string }
  | { type: "call_finished"; conversation: string; call: string; result: CallResult }
  | { type: "model_told"; conversation: string; text: string; instruction: boolean }
  | { type: "context_shrunk"; conversation: string; hiddenBefore: number; summary?: { text: string; before: number } }
  | { type: "request_refused"; conversation: string; reason: string; remedy: string; omissions?: Omission[] }
  // An outside agent. `agent_acted` is what it said and did by itself; `agent_called` is a call to Milepost's tools.
  | { type: "agent_started"; conversation: string; agent: string; session: string; loaded: boolean }
  | { type: "agent_acted" | "agent_called"; conversation: string; parts: ReplyPart[] }
  | { type: "agent_charged"; conversation: string; usage: Usage }
  | { type: "agent_failed"; conversation: string; message: string }
  // Files
  | { type: "source_read"; source: string; text?: string }
  // `folders` are those that the write makes.
  | { type: "file_written"; conversation: string; call: string; change: FileChange; folders?: string[] }
  // `late` changes were found only after the run had stopped.
  | { type: "files_changed"; changes: FoundChange[]; late?: true }
  // Only release 0.1 wrote this. Its hashes are git's.
  | { type: "snapshot_taken"; snapshot: string; changes: FileChange[]; commandsRunning: boolean }
  // An undo says what it will replace, and in `aside` where that goes; then which paths are as before the run.
  | { type: "undo_started"; aside: string; changes: FileChange[] }
  | { type: "files_restored"; paths: string[] }
  | { type: "undo_reverted"; paths: string[] };

/** An event as the journal holds it: numbered from 1, with the time at which it was written (ISO 8601, UTC). */
export type Entry = Event & {
  seq: number;
  at: string;
  /** The time worked since the entry before, where `at` does not tell: the machine slept, or its clock was set. */
  workedMs?: number;
};

export type EntryOf<Type extends Event["type"]> = Extract<Entry, { type: Type }>;
