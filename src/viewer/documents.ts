import type { Audit } from "../journal/events.ts";
import type { AgentRole } from "../model/roles.ts";
import type { Status } from "../plan/plan.ts";
import type { NextStep } from "../records/next-steps.ts";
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
  diff: Diff;
  pages: Pages;
}

export type Kind = keyof Documents;

export function keyOf(kind: Kind, run = "", name = ""): string {
  return `${kind}/${run}/${name}`;
}

/** One block of rendered Markdown, from `renderMarkdown` alone. */
export type Html = string & { readonly safe: unique symbol };

/** A run whose journal has no ending, and whose lock no process holds, was killed: it counts as `interrupted`. */
export type Phase = Standing["phase"] | "damaged";

export interface QuestionView {
  /** Who asks, as `steer --to` names them. */
  subtask: string;
  /** When it was asked, which tells it from the next one. */
  at: string;
  /** Absent before the work. */
  title?: string;
  text: string;
  /** The plan in words, if the question is whether that may go ahead. */
  outline?: string;
}

export interface StandingView {
  headline: string;
  /** The audit's verdict, and where the work is. */
  remarks: string[];
  questions: QuestionView[];
  /** What the user has said, and the run has not taken in yet. */
  waiting: string[];
  next: NextStep[];
  /** What `view --control` offers. */
  actions: Order["action"][];
}

/** What the page posts under `view --control`. `answers` is the question that was in front of the user. */
export type Order = { run: string } & (
  | { action: "steer"; text: string; answers?: Pick<QuestionView, "subtask" | "at"> }
  | { action: "pause" | "cancel" }
);

export interface RunSummary {
  id: string;
  /** Changes whenever any document of the run does. */
  version: string;
  phase: Phase;
  phaseWord: string;
  /** Why the run stopped or what holds it up, or what is wrong with its journal. */
  reason?: string;
  /** Absent if the journal is damaged. */
  standing?: StandingView;
  /** Absent if not even the journal's first line can be read. */
  facts?: { title: string; startedAt: string; updatedAt: string; tally: string; model: string; usage: string };
}

export interface RunIndex {
  workspace: string;
  /** Where the commands that the page names are to be run. An export leaves it out. */
  folder?: string;
  /** The server takes orders. */
  control?: boolean;
  now: string;
  /** Newest first. */
  runs: RunSummary[];
}

export interface SubtaskBrief {
  id: string;
  number: number;
  title: string;
  status: Status;
  /** Its status, or `undone`. */
  word: string;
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
  /** Such as `+12 −3`. */
  lines?: string;
  /** `undo` has put `before` back, and `after` is gone. */
  isUndone?: boolean;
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

/** The report's first screen. `rest` counts what is left to the report. */
export interface GistView {
  answer?: Html[];
  done: { id: string; title: string; summary: string }[];
  rest: number;
  notDone: string[];
  toCheck: string[];
  deliverables: string[];
}

export interface AuditView {
  /** The latest first. One that `stands` is the verdict on the work as it is. */
  audits: (Pick<Audit, "findings" | "unverified"> & { number: number; verdict: string; stands: boolean })[];
  doubts: string[];
  /** An audit passed the work, though it had been told of the doubts. */
  areDoubtsCleared: boolean;
}

export interface RunView {
  /** The report's. */
  language?: string;
  gist: GistView;
  audit: AuditView;
  goal: string;
  updatedAt: string;
  spending: Spending;
  /** The present plan in its order, then the subtasks that a replan dropped. */
  subtasks: SubtaskBrief[];
  lanes: Lane[];
  milestones: Milestone[];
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
  assumptions: string[];
  setback?: string;
  checks: CheckView[];
  /** They were last run before the subtask was started again. */
  areChecksOld: boolean;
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
  /** `picture` is a `data:` address, as are those of {@link Pages}. */
  | { kind: "image"; picture: string }
  /** `blocks` are its text. */
  | { kind: "document"; blocks: Html[]; hasPages: boolean }
  | { kind: "none"; reason: string };

/** The lines of a unified diff, below its header. With a `note` there may be none. */
export type Diff = { lines: string[]; note?: string };

/** A document's first pages. */
export type Pages = { pictures: string[]; note?: string };

export function fileName(hash: string, path: string): string {
  return `${hash}/${path}`;
}

export function diffName({ before = "", after = "", path }: FileBrief): string {
  return `${before}/${after}/${path}`;
}

/** Where the reader is. It lives in the address after the `#`, so that Back, reload and bookmarks work. */
export interface Place {
  /** Absent: the latest run, whichever that becomes. */
  run?: string;
  view?: string;
  subtask?: string;
  file?: string;
}

export function linkTo(place: Place): string {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given)}`;
}
