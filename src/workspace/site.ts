import type { Processes } from "./background.ts";
import type { Shell } from "./shell.ts";
import type { Workspace } from "./workspace.ts";

/** Where work is done and checked: a workspace, and the shell that runs commands in it. */
export interface Site {
  workspace: Workspace;
  shell: Shell;
  /** Only where a subtask is worked on. */
  processes?: Processes;
}
