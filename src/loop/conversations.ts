import type { Ending, Failure } from "../journal/events.ts";
import type { ModelInfo } from "../model/model.ts";
import type { AgentRole } from "../model/roles.ts";
import type { Site } from "../workspace/site.ts";
import type { Script } from "./converse.ts";

export interface RoleScript<End extends Ending> extends Script<End> {
  /** The same id goes on with the same conversation. */
  id: string;
  role: AgentRole;
  subtask?: string;
  /** The first message. It is made only when the conversation opens. */
  brief(): Promise<string> | string;
}

/** Holds conversations within a run: under its budget, open to steering, and journaled. */
export interface Conversations {
  modelOf(role: AgentRole): ModelInfo;
  /** Throws a `Halt` if the run stops first. */
  hold<End extends Ending>(script: RoleScript<End>, site: Site, signal: AbortSignal): Promise<End | Failure>;
}
