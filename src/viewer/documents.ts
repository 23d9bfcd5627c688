import type { AgentRole } from "../model/roles.ts";
import type { Status } from "../plan/plan.ts";
import type { Standing } from "../records/standing.ts";

/**
 * What the page is drawn from: JSON documents, each under a key. The server makes one when asked for it, and an export
 * holds them all. Every string is plain text, except for those typed `Html`.
 */
export interface Documents {
  index: RunIndex;
  run: RunView;
  report: Html[];
  subtask: SubtaskView;
  conversation: Step[];
  file: FileContent;
}

export type Kind = keyof Documents;

export function keyOf(kind: Kind, run = "", name = ""): string {
  return `${kind}/${run}/${name}`;
}

/** One block of rendered Markdown, from `renderMarkdown` alone. */
export type Html = string & { readonly safe: unique symbol };

/** A run whose journal has no ending, and whose lock no process holds, was killed: it counts as `interrupted`. */
export type Phase = Standing["phase"] | "damaged";

export interface RunSummary {
  id: string;
  /** Changes whenever any document of the run does. */
  version: string;
  phase: Phase;
  phaseWord: string;
  /** Why the run stopped, or what is wrong with its journal. */
  reason?: string;
  /** Absent if not even the journal's first line can be read. */
  facts?: { title: string; startedAt: string; tally: string; model: string; usage: string };
}

export interface RunIndex {
  workspace: string;
  now: string;
  /** Newest first. */
  runs: RunSummary[];
}

export interface SubtaskBrief {
  id: string;
  number: number;
  title: string;
  status: Status;
  dependsOn: string[];
  superseded: boolean;
}

export interface CheckView {
  description: string;
  verdict: "passed" | "failed" | "waiting";
  modelJudged: boolean;
  found?: string;
}

/** `from` and `to` are milliseconds of work since the start, so pauses take no room. An open span has no `to`. */
export interface Span {
  from: number;
  to?: number;
  status: Status;
}

export interface Milestone {
  kind: "replan" | "instruction" | "resume" | "final_checks";
  at: string;
  workedMs: number;
  title: string;
  /** Stands for it on the timeline's axis. */
  mark: string;
  lines: string[];
}

export interface Lane {
  /** Absent for the planner and the replanner. */
  subtask?: string;
  spans: Span[];
}

export interface ConversationBrief {
  id: string;
  version: number;
  role: AgentRole;
  title: string;
  usage: string;
}

export interface FileBrief {
  path: string;
  note: string;
  /** The hashes of its saved versions, where there are any. */
  before?: string;
  after?: string;
}

export interface Spending {
  workedMs: number;
  maxTime: number;
  tokens: number;
  maxTokens: number;
  estimated: boolean;
  /** The part of the cost whose price is known. */
  knownCost: number;
  allPriced: boolean;
  /** A price was an upper bound. */
  costIsBound?: true;
  maxCost?: number;
  requests: number;
}

export interface RunView {
  goal: string;
  updatedAt: string;
  spending: Spending;
  /** The present plan in its order, then the subtasks that a replan dropped. */
  subtasks: SubtaskBrief[];
  lanes: Lane[];
  milestones: Milestone[];
  questions: { subtask: string; text: string }[];
  requirements: { text: string; coveredBy: string[] }[];
  checks: CheckView[];
  setup: [label: string, value: string][];
  conversations: ConversationBrief[];
  files: FileBrief[];
  unread: string[];
}

export interface SubtaskView {
  objective: string;
  steps: string[];
  note: string;
  setback?: string;
  checks: CheckView[];
  /** The failed checks of each attempt before the latest, oldest first. */
  earlierAttempts: CheckView[][];
  conversations: ConversationBrief[];
  files: FileBrief[];
}

export interface CallView {
  kind: "call";
  name: string;
  gist: string;
  fields: [name: string, value: string][];
  /** Code put the call together from the model's answers. */
  composed: boolean;
  result?: { output: string; failed: boolean; took: string };
}

/** One thing that happened in a conversation. `key` stays the same as the conversation grows. */
export type Step = { key: string } & (
  | { kind: "note"; label: string; text: string }
  | { kind: "said"; blocks: Html[] }
  | { kind: "answer"; question: string; text: string }
  | { kind: "failure"; text: string }
  | CallView
);

export type FileContent =
  | { kind: "text"; text: string }
  | { kind: "markdown"; text: string; blocks: Html[] }
  | { kind: "none"; reason: string };

export function fileName(hash: string, path: string): string {
  return `${hash}/${path}`;
}
