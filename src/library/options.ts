import type { AgentSetting } from "../acp/known.ts";
import type { Entry } from "../journal/events.ts";
import type { Model, OpenProgress } from "../model/model.ts";
import type { AgentRole } from "../model/roles.ts";
import type { Plan, Subtask } from "../plan/plan.ts";
import type { SettingOptions } from "../settings/types.ts";
import type { AiSdkModel } from "./ai-sdk.ts";
import type { CheckKind } from "./check.ts";
import type { Tool } from "./tool.ts";

/** Each event of the journal once it is stored, and notices and download progress, which are not stored. */
export type RunEvent = Entry | OpenProgress;

/** `provider:name`, an AI SDK model, or one from `scriptedModel` or `fromAiSdk`. */
export type ModelChoice = string | AiSdkModel | Model;

/** A plan file's contents. */
interface PlanInput extends Partial<Omit<Plan, "subtasks">> {
  subtasks: (Pick<Subtask, "id" | "title" | "objective"> & Partial<Subtask>)[];
}

type McpServer = { includeTools?: string[]; excludeTools?: string[] } & (
  | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
  | { url: string; type?: "http" | "sse"; headers?: Record<string, string> }
);

/** Each setting is an option, with its flag's meaning and default. Times are milliseconds, or text such as `30m`. */
export interface CommonOptions extends Omit<SettingOptions, "records"> {
  /** The folder to work in. It is made if it is missing. */
  workspace: string;

  /** By default the embedded model, which is downloaded at its first use. */
  model?: ModelChoice;
  /** Models for single roles, in place of `model`. */
  models?: Partial<Record<AgentRole, ModelChoice>>;
  /** Where keys are read from, and what commands start from. By default `process.env`. */
  env?: Record<string, string | undefined>;
  /** As `--env`: variables that commands and checks get, each `NAME` or `NAME=VALUE`. */
  passEnv?: string[];

  tools?: Tool[];
  checkKinds?: CheckKind[];
  mcpServers?: Record<string, McpServer>;
  /** Outside agents besides the built-in ones, for `agent:NAME`. */
  agents?: Record<string, AgentSetting>;
  /** Folders of skills besides the workspace's own. */
  skillFolders?: string[];

  /** Interrupts the run, which can then be resumed. */
  signal?: AbortSignal;
  /** It is not waited for. If it throws, the run is interrupted and rejects with that error. */
  onEvent?(event: RunEvent): unknown;
  /** Answers the planner's or a worker's question. With no answer the run does all else that it can, then pauses. */
  askUser?(question: string, signal: AbortSignal): string | undefined | Promise<string | undefined>;
}

export interface RunOptions extends CommonOptions {
  goal: string;
  /** Used in place of the planner's. */
  plan?: PlanInput;
  /** Commands that must exit 0 at the end. */
  checkCommands?: string[];
  /** Runs of one session know what the earlier ones were told and did. */
  session?: string;
  /** A new git branch to work on. The workspace's own files stay as they are. */
  branch?: string;
  /** Follows up on the workspace's last run, with its settings. */
  continue?: boolean;
  /** Puts the plan to `askUser` before any work. `yes` starts it, `no` cancels it, and anything else changes it. */
  confirm?: boolean;
  records?: string;
}

/** A run remembers its settings and its models' names. Objects and functions must be given again. */
export interface ResumeOptions extends CommonOptions {
  /** The answer to the run's open question or, if it has none, a new instruction. */
  steer?: string;
  /** Trusts the permissions, addresses and commands in a journal that this user's Milepost did not write. */
  trust?: boolean;
}
