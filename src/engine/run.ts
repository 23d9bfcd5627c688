import type { CheckKind } from "../checks/check.ts";
import type { guideIn } from "../guidance/guide.ts";
import type { AgentRole } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import type { RunState } from "../journal/state.ts";
import type { StateFolder } from "../journal/state-folder.ts";
import type { Model, Work } from "../model/model.ts";
import type { Tool } from "../tools/tool.ts";
import type { Shell } from "../workspace/shell.ts";
import type { Versions } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Stopper } from "./stopper.ts";

/** What a model is doing between two journal events. It is for display, and is not stored. */
export type Activity = { conversation: string; subtask?: string } & (
  | { type: "text"; piece: string }
  | { type: "retry"; reason: string; waitMs: number }
  | Work
);

/** Puts a worker's question to a person. It resolves to undefined once the signal fires. */
export type AskPerson = (question: string, signal: AbortSignal) => Promise<string | undefined>;

export interface ReviewRequest {
  subtask: string | undefined;
  path: string;
  text: string;
  criteria: string;
}

/** A run in progress: its journal, and the things outside that it works with. */
export interface Run {
  journal: Journal;
  state: RunState;
  folder: StateFolder;
  workspace: Workspace;
  shell: Shell;
  versions: Versions;
  model(role: AgentRole): Model;
  checkKinds: CheckKind[];
  /** Besides the tools that end a conversation, which each role adds. */
  tools: { reading: Tool[]; working: Tool[] };
  agentsFile: string | undefined;
  /** Loaded only if some role's model needs it. */
  guide: typeof guideIn | undefined;
  stopper: Stopper;
  /** When this process took the run up. */
  openedAtMs: number;
  /** Takes in what other commands have sent to the run. */
  readInbox(): void;
  askPerson?: AskPerson;
  onActivity?(activity: Activity): void;
}
