import type { Reply, ReplyPart, Usage } from "../model/model.ts";
import type { AgentRole } from "../model/roles.ts";
import type { AbsentName } from "../plan/absent.ts";
import type { Check, Plan, Status, Subtask } from "../plan/plan.ts";
import type { RunSettings } from "../settings/types.ts";
import type { ChangeRecord, Difference, Undo } from "./changes.ts";
import type {
  Audit,
  BranchStart,
  CallResult,
  CheckedFiles,
  CheckReport,
  Conflicts,
  Ending,
  FileChange,
  FilesSince,
  Omission,
  Outcome,
  Round,
  Trial,
} from "./events.ts";

export interface Turn {
  at: string;
  parts: ReplyPart[];
  /** Code put these calls together from the model's answers to short questions. */
  composed: boolean;
  /** An outside agent made these calls to its own tools, so they are not Milepost's to run. */
  reported?: true;
  /** By call id. A call with no result yet was running when the journal ends. */
  calls: Map<string, { startedAt: string; endedAt?: string; result?: CallResult }>;
}

export interface Conversation {
  id: string;
  role: AgentRole;
  subtask?: string;
  brief: string;
  turns: Turn[];
  /** What the model was told before the turn of that index. */
  notes: { beforeTurn: number; text: string; instruction: boolean }[];
  /** Questions asked outside the turns (guidance, summaries), by key. */
  answers: Map<string, { beforeTurn: number; question: string; reply: Reply }>;
  /** How many of the user's instructions it has been given. */
  heard: number;
  /** Turns before this index are sent with their long texts left out. */
  hiddenBefore: number;
  summary?: { text: string; before: number };
  omissions?: Omission[];
  /** An outside agent's latest session, with the index of its first turn and what it has cost. */
  session?: { agent: string; id: string; fromTurn: number; cost: number };
  ending?: Ending;
  usage: Usage;
}

export interface SubtaskState {
  spec: Subtask;
  /** Its place among all the subtasks that the run has had, from 1. */
  number: number;
  status: Status;
  history: { status: Status; at: string }[];
  /** The run's `workedMs` when it first started, and when it last ended. */
  worked?: { from: number; to?: number };
  /** About its present status, in English and for reading only: what code needs to know has a field. */
  note: string;
  /** While it is blocked by them: the subtasks that it depends on, and that did not finish. */
  blockedBy?: string[] | undefined;
  /** While it is failed because its worker gave up: the first line of the reason. */
  gaveUp?: string | undefined;
  /** What its last worker said that it had not done. It stays until one finishes without saying so. */
  notDone: string[];
  assumptions: string[];
  /** Counts its fresh starts: a replan or a failed final check gives it a new conversation. */
  generation: number;
  /** How many replans lie behind it. */
  depth: number;
  /** Why it was started afresh. */
  setback?: string;
  /** The checks' results at each `finish` of the present generation. */
  attempts: { call: string; results: CheckReport[]; free?: true }[];
  /** The background processes of the present generation. One that ran until the subtask ended stays `running`. */
  processes: { id: number; command: string; status: "running" | "ended" }[];
  /** The latest results, whether from `finish` or the final checks. */
  results: CheckReport[];
  /** The last results of an earlier generation that had the same checks. */
  earlierResults: CheckReport[];
  /** For an entry with `for_each`: the ids of the subtasks that have taken its place. */
  items?: string[];
  /** A replan dropped or split it, or it has given way to its `items`. */
  superseded: boolean;
}

/** A reason to call the replanner. */
export type Trigger =
  | { kind: "failure" | "finding"; subtask: string; detail: string }
  | { kind: "instruction"; index: number; detail: string }
  | { kind: "final_checks"; subtasks: string[]; detail: string }
  | { kind: "audit"; detail: string };

export interface Replan {
  at: string;
  trigger: Trigger;
  reason: string;
  added: string[];
  /** With the checks and outputs that each one lost. */
  replaced: { id: string; lostChecks: Check[]; lostOutputs: string[] }[];
  dropped: string[];
  droppedRequirements: string[];
  reworded: { before: string; after: string }[];
  /** Checks that the user's instruction overruled. */
  retired: { id: string; check: Check }[];
  /** Of each subtask that it replaced or dropped: the outputs, the last results and, if it was failing, the checks. */
  overruled: { outputs: string[]; checks: Check[]; results: CheckReport[] }[];
}

/** Stands for the subtask in a question that comes before the work. */
export const PLANNER = "planner";

export interface Question {
  at: string;
  subtask: string;
  /** The asking subtask's, or 0 for a question that comes before the work. */
  generation: number;
  call: string;
  text: string;
  /** It asks whether the plan may go ahead. */
  isApproval?: true;
  answer?: string;
}

/** Something that the user said during the run. */
export interface Instruction {
  at: string;
  /** As a model is told it. */
  text: string;
  /** Its name in the inbox. */
  message?: string;
  /** If it is an answer: the two parts of `text`. */
  reply?: { question: string; answer: string };
}

/** A worktree that holds a subtask's work. */
export interface HeldWorktree {
  slot: number;
  generation: number;
  base: string;
  /** The tree of a merge that has started and not finished. */
  arriving?: string | undefined;
  /** Of its latest merge. They are `told` once a worker has been shown them. */
  conflicts?: (Conflicts & { told?: true }) | undefined;
}

export interface BranchState extends BranchStart {
  /** Where the branch belongs. Git may be one step behind, at `previous`. */
  tip: string;
  previous: string;
  commits: { subtask: string; commit: string }[];
  /** What checked subtasks have written, and git ignores. */
  ignored: Set<string>;
  /** By subtask, as are those below. */
  worktrees: Map<string, HeldWorktree>;
  unmerged: Map<string, string>;
  /** The files that may hold marks, from any merge since its last commit. */
  conflicted: Map<string, string[]>;
  committed: Map<string, Map<string, Difference>>;
}

/** Everything known about a run. It is the fold of its journal and nothing else. */
export interface RunState {
  seq: number;
  goal: string;
  /** The goal's, as a tag such as `de`. */
  language?: string;
  /** What the planner said in place of a plan. */
  answer?: string;
  settings: RunSettings;
  /** The planner found that the goal wants a record's name for a file of the user's own. */
  recordsMoved?: true;
  /** With `--branch`. `changes` then has only what has been committed. */
  branch?: BranchState | undefined;
  session?: string;
  rounds: Round[];
  /** The run of the round before. */
  previous?: string;
  since?: FilesSince;
  /** Of the plan, under `--confirm`. */
  approval?: "wanted" | "given";
  /** The workspace's files at the start. */
  inputs: string[];
  startedAt: string;
  updatedAt: string;
  /** Time worked, without the pauses. */
  workedMs: number;
  /** The journal came from elsewhere, and the user has trusted it. */
  trustedByUser?: boolean;
  ended?: { outcome: Outcome; reason: string; at: string };

  /** Empty until there is one. */
  plan: Plan;
  /** What the planner made of the names in the goal that were not in the workspace. */
  absent: AbsentName[];
  subtasks: Map<string, SubtaskState>;
  /** From `--check` or a plan file. No replan can take them away. */
  userChecks: { subtask?: string; check: Check }[];
  baseline: { outputs: Map<string, string | null>; patterns: Map<string, Record<string, string>> };
  triggers: Trigger[];
  replans: Replan[];
  /** `current` is false once work has gone on since. */
  finalChecks: { results: CheckReport[]; current: boolean; failures: number; count: number };
  /** By `checkKey`. */
  trials: Map<string, Trial>;
  /** Why the latest final checks may have passed for the wrong reason. */
  doubts: string[];
  /** `after` is the `count` of the final checks that each followed, and `heard` that of the user's instructions. */
  audits: (Audit & { after: number; heard: number })[];
  /** What workers said that they had not done, with the journal entry in which they said it. */
  admissions: { seq: number; items: string[] }[];
  checkedFiles: CheckedFiles;

  instructions: Instruction[];
  questions: Question[];
  /** What workers have left for later ones. */
  notes: { subtask: string; text: string }[];

  conversations: Map<string, Conversation>;
  /** By conversation: why its request failed, while that is being tried again. */
  retrying: Map<string, string>;
  usage: Usage;
  /** The part of the cost whose price is known. */
  knownCost: number;
  requests: number;
  /** Every conversation's turns in the order they came, since the user last spoke. */
  turnLog: { role: AgentRole; turn: Turn }[];

  /** What was read: a file's path, or a URL with the hash of its saved text. */
  sources: Map<string, string | undefined>;
  /** Files that the user named and a worker reached for in vain, until the user speaks of them. */
  misses: { name: string; subtask: string }[];
  /** Each file or link that the run's tools and commands changed. See changes.ts. */
  changes: Map<string, ChangeRecord>;
  /** The same for folders, whose paths end in a slash. */
  changedFolders: Map<string, ChangeRecord>;
  /** By subtask and path, each file as that subtask found it and left it. */
  changesBySubtask: Map<string, Map<string, Difference>>;
  /** In a journal of release 0.1, the latest snapshot while a command runs. */
  openSnapshot?: string;
  /** Writes of calls that have not finished, by conversation. */
  openWrites: Map<string, FileChange[]>;
  /** The files that are as before the run again. */
  restored: string[];
  /** The undos that have not been taken back, oldest first. */
  undos: Undo[];
  /** What the user must know, whatever the outcome. */
  warnings: string[];
  /** Folders that hold too many files for the record of changes. */
  unwatched: string[];
}
