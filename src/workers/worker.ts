import type { Failure, WorkReport } from "../journal/events.ts";
import type { SubtaskState } from "../journal/state.ts";
import type { ToolResult } from "../tools/tool.ts";
import type { Site } from "../workspace/site.ts";

/** What a worker is told in return. With an `ending`, its work is over, and it must return that. */
export type Ruling = ToolResult<WorkReport | Failure>;

/**
 * What stands above a worker: it runs the checks, counts the attempts and speaks to the user. `call` names the request,
 * so that one which is made again after a crash costs nothing more. Each may throw a `Halt`, to wait for the user.
 */
export interface Supervisor {
  finish(call: string, report: WorkReport, signal: AbortSignal): Promise<Ruling>;
  giveUp(call: string, reason: string): Promise<Ruling>;
  askUser(call: string, question: string): Ruling;
}

/** One subtask, as a worker gets it. */
export interface Assignment {
  subtask: SubtaskState;
  site: Site;
  /** How to work, the same for every subtask. */
  instructions: string;
  /** All that the worker is to know of the run. */
  brief(): Promise<string>;
  supervisor: Supervisor;
}

/** A way to do a subtask. Its word that the work is done counts only if the supervisor's checks have passed. */
export interface Worker {
  /** Goes on from wherever the journal left the subtask. Throws the signal's reason when that fires. */
  work(assignment: Assignment, signal: AbortSignal): Promise<WorkReport | Failure>;
}
