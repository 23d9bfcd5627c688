import type { ChangeTracker } from "../changes/tracker.ts";
import type { WorkReport } from "../journal/events.ts";
import type { SubtaskState } from "../journal/state.ts";
import type { Excused } from "../system/timers.ts";
import type { Checked, Checker } from "../verify/checking.ts";
import type { Site } from "../workspace/site.ts";

/** Work that a worker has handed in. */
export interface HandIn {
  checker: Checker;
  report: WorkReport;
  signal: AbortSignal;
  /** Time spent waiting for other subtasks is not the worker's. */
  excused: Excused;
}

/** Where one subtask is done, and how its work gets into the run's. */
export interface Workplace {
  site: Site;
  tracker?: ChangeTracker | undefined;
  /** Runs the subtask's checks. A `free` failure may be due to others' work, and costs no attempt. */
  examine(handIn: HandIn): Promise<Checked & { free?: true }>;
}

export interface Workplaces {
  within(subtask: SubtaskState, work: (workplace: Workplace) => Promise<void>): Promise<void>;
  /** While this is true, no further subtask starts. */
  isHeldUp(): boolean;
}
