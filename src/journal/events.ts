import type { Image, Json, Price, Reply, ReplyPart, Role, Usage } from "../model/model.ts";
import type { AbsentName } from "../plan/absent.ts";
import type { Check, Plan } from "../plan/plan.ts";
import type { Revision } from "../plan/revision.ts";

/** The version of the journal's format, stated in its first event. See docs/formats.md. */
export const JOURNAL_FORMAT = 1;

export type AgentRole = Exclude<Role, "judge">;

/** What a run remembers for `resume`. It never holds a key. Times are in milliseconds, money in US dollars. */
export interface RunSettings {
  model: string;
  /** Models for single roles, in place of `model`. */
  models: Partial<Record<AgentRole, string>>;
  baseUrl?: string;
  context?: number;
  price?: Price;
  vision?: boolean;
  /** The user asked for guidance. With neither this nor `unguided`, each model gets what it needs. */
  guided: boolean;
  /** The user turned guidance off. */
  unguided?: boolean;
  /** The roles that are guided, as the two above and the models decided. Absent in journals of release 0.1. */
  guidedRoles?: AgentRole[];
  seed?: number;
  parallel?: number;
  attempts: number;
  maxTokens: number;
  maxCost?: number;
  maxTime: number;
  silenceTimeout: number;
  commandTimeout: number;
  subtaskTimeout: number;
  answerTimeout: number;
  sandbox: boolean;
  allowNet: boolean;
  allowRead: string[];
  allowWrite: string[];
  /** The folder of the Markdown records, relative to the workspace if it is inside. Null: in the state folder. */
  records: string | null;
}

/** An earlier run of the same session, as later rounds are told of it. */
export interface Round {
  goal: string;
  /** What the user added: instructions, and answers with their questions. */
  said: string[];
  work: string[];
}

/** `paused` and `interrupted` can be resumed; so can `misconfigured`, once the settings are mended. */
export type Outcome = "done" | "unfinished" | "cancelled" | "paused" | "interrupted" | "misconfigured";

export interface CheckReport {
  /** Absent for a check on the whole run. */
  subtask?: string;
  /** `output` for the rule that every declared output must meet. */
  kind: string;
  description: string;
  passed: boolean;
  found?: string;
}

export interface CallResult {
  output: string;
  failed: boolean;
  /** The first 100 files that a command changed, by path. Absent if there are none. */
  changed?: { path: string; how: "created" | "changed" | "deleted" }[];
  /** Files that the user named, and that this call reached for in vain. */
  missing?: string[];
  images?: Image[];
  /** The conversation ends with this value. */
  ending?: Json;
  /** The model must read this result before it acts again, so later calls in the same reply are not run. */
  barrier?: boolean;
}

/** Hashes name saved versions; null stands for no file. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
}

/** The saved version of each file of the report, as it was checked. */
export type CheckedFiles = Record<string, string>;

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
      session?: string;
      rounds: Round[];
      inputs: string[];
    }
  | { type: "run_resumed"; settings: RunSettings }
  | { type: "run_ended"; outcome: Outcome; reason: string }
  // The plan and its subtasks
  | { type: "plan_set"; plan: Plan; absent?: AbsentName[] }
  | { type: "plan_revised"; revision: Revision }
  | { type: "plan_kept"; reason: string }
  | { type: "baseline_taken"; outputs: Record<string, string | null>; patterns: Record<string, Record<string, string>> }
  | { type: "subtask_started"; subtask: string }
  | { type: "subtask_checked"; subtask: string; call: string; results: CheckReport[]; files: CheckedFiles }
  | { type: "subtask_ended"; subtask: string; status: "done" | "failed"; note: string; replan?: string }
  | { type: "run_checked"; results: CheckReport[]; files: CheckedFiles }
  // The user
  | { type: "user_steered"; text: string; message?: string; answers?: string }
  | { type: "user_asked"; subtask: string; call: string; question: string }
  // Conversations
  | {
      type: "conversation_opened";
      conversation: string;
      role: AgentRole;
      subtask?: string;
      brief: string;
      heard: number;
    }
  | { type: "model_replied"; conversation: string; reply: Reply }
  | { type: "model_answered"; conversation: string; key: string; question: string; reply: Reply }
  | { type: "model_failed"; conversation: string; message: string; usage: Usage }
  | { type: "calls_composed"; conversation: string; parts: ReplyPart[] }
  | { type: "call_started"; conversation: string; call: string }
  | { type: "call_finished"; conversation: string; call: string; result: CallResult }
  | { type: "model_told"; conversation: string; text: string; instruction: boolean }
  | { type: "context_shrunk"; conversation: string; hiddenBefore: number; summary?: { text: string; before: number } }
  // Files
  | { type: "source_read"; source: string; text?: string }
  | { type: "file_written"; conversation: string; call: string; change: FileChange }
  | { type: "snapshot_taken"; snapshot: string; changes: FileChange[]; commandsRunning: boolean }
  | { type: "files_restored"; paths: string[] };

/** An event as the journal holds it: numbered from 1, with the time at which it was written (ISO 8601, UTC). */
export type Entry = Event & { seq: number; at: string };

export type EntryOf<Type extends Event["type"]> = Extract<Entry, { type: Type }>;
