import type { AgentSettings } from "../acp/known.ts";
import type { ObeyedFiles } from "../acp/obeyed.ts";
import type { Activity } from "../agent/conversations.ts";
import type { AskPerson } from "../agent/questions.ts";
import type { CheckKind } from "../checks/check.ts";
import type { Entry } from "../journal/events.ts";
import type { RunState } from "../journal/state.ts";
import type { Model, OpenProgress } from "../model/model.ts";
import type { AgentRole } from "../model/roles.ts";
import type { Settings } from "../settings/types.ts";
import type { McpServers } from "../tools/mcp/settings.ts";
import type { Tool } from "../tools/tool.ts";

/** Where a run is. */
export interface Place {
  workspace: string;
  stateDir?: string;
}

/** A run that is about to work. `state` is kept up to date. */
export interface OpenRun {
  state: RunState;
  root: string;
  /** What confines commands, in a few words. */
  confinement: string;
  parallelism: number;
  /** Whether its main models cost money. */
  isPriced: boolean;
}

/** What the command line or the library gives the engine. None of it is stored but `settings`. */
export interface EngineOptions extends Place {
  settings: Settings;
  env: Record<string, string | undefined>;
  /** The `env` entries of settings files, in which a resumed run finds its values again. */
  variables?: string[];
  /** Models that the caller has opened, and will close. They take the place of those named in the settings. */
  ownModels?: Partial<Record<AgentRole | "main", Model>>;
  tools?: Tool[];
  checkKinds?: CheckKind[];
  mcpServers?: McpServers;
  /** Outside agents besides the built-in ones. */
  agents?: AgentSettings;
  /** Folders of skills besides the workspace's own. */
  skillFolders?: string[];
  /** Interrupts the run. */
  signal?: AbortSignal;
  askPerson?: AskPerson;
  /** Asked whether to trust a journal from elsewhere that says this. Without it the answer is no. */
  askTrust?(claims: string[]): Promise<boolean>;
  /** Asked whether an agent may obey these settings of the workspace. Without it the answer is no. */
  trustsFiles?(files: ObeyedFiles): Promise<boolean>;
  /** Asked about each command when the machine has no sandbox. */
  approve?: (command: string, signal?: AbortSignal) => Promise<boolean>;
  onProgress?(progress: OpenProgress): void;
  /** Called once, before any work. */
  onOpen?(run: OpenRun): void;
  onEntry?(entry: Entry): void;
  onActivity?(activity: Activity): void;
}

/** What a new run is to do. */
export interface RunRequest {
  goal: string;
  /** As read from a plan file: the engine checks it. */
  plan?: { data: unknown; source: string };
  /** Commands that must pass at the end. */
  checkCommands?: string[];
  session?: string;
  /** A new git branch to work on, in place of the workspace's own files. */
  branch?: string;
  /** It is the next round after the workspace's last run, and has its settings. */
  continues?: boolean;
  /** The plan waits for the user's approval. */
  confirm?: boolean;
  /** Files that the job was read from, which do not count as its inputs. */
  sourceFiles?: string[];
}
