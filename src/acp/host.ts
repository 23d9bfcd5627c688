import type { Outcome } from "../journal/events.ts";
import type { CallHost } from "../loop/host.ts";
import type { ModelFailure } from "../model/model.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { OutsideAgent } from "./open.ts";

/** What a conversation with an agent needs from the run around it. */
export interface AgentHost extends CallHost {
  agent: OutsideAgent;
  workspace: Workspace;
  /** With `--branch`: the user's own checkout, and the other worktrees. */
  offLimits?: string[] | undefined;
  /** Puts back the records that something else has written. */
  mendRecords(): void;
  onText(piece: string): void;
  onRetry(reason: string, waitMs: number): void;
  /** Stops the run, and throws the `Halt` that unwinds the conversation. */
  halt(why: ModelFailure | { outcome: Outcome; reason: string }): never;
}
