/** Whether this run wrote a file, as the record of changes has it. */
import { statSync } from "node:fs";
import { foldersAbove } from "../changes/inventory.ts";
import { hashMatches } from "../checks/unchanged.ts";
import { isUnkept } from "../journal/changes.ts";
import type { RunState } from "../journal/state.ts";
import { overlap } from "../plan/graph.ts";
import { digest } from "../system/hash.ts";
import { isInNoise } from "../workspace/list.ts";
import { hashFile } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";

function locate(workspace: Workspace, path: string) {
  try {
    const { absolute, relative } = workspace.resolve(path, "read");
    return { absolute, relative, stats: statSync(absolute) };
  } catch {
    return undefined;
  }
}

export async function fingerprint(workspace: Workspace, path: string): Promise<string | null> {
  const found = locate(workspace, path);
  if (found?.stats.isDirectory()) return digest(await hashMatches(workspace, path));
  return found?.stats.isFile() ? hashFile(found.absolute) : null;
}

/** A replan can name a file after work has begun, and the run may have been at it already. */
export function touchedByEarlierWork(state: RunState, workspace: Workspace, path: string): boolean {
  if (state.replans.length === 0) return false;
  if (!locate(workspace, path)?.stats.isDirectory()) return madeByThisRun(state, workspace, path);
  return [...state.changes.keys()].some((changed) => overlap(changed, path));
}

/** On a branch, what subtasks have written in their worktrees, which `state.changes` has only once it is committed. */
function draftsOf({ branch, changesBySubtask }: RunState) {
  return [...(branch?.worktrees.keys() ?? [])].flatMap((id) => changesBySubtask.get(id) ?? []);
}

/** The journal has a tool's write before the file does, so one that failed is there too. */
async function holdsOurWrite(state: RunState, workspace: Workspace, output: string): Promise<boolean> {
  const real = locate(workspace, output)?.relative ?? output;
  const written = [...state.changes].filter(([, record]) => record.written);
  for (const [path, { latest }] of [...written, ...draftsOf(state).flatMap((draft) => [...draft])]) {
    if (!overlap(path, real)) continue;
    if (latest.snapshot || isUnkept(latest) || latest.hash === (await fingerprint(workspace, path))) return true;
  }
  return false;
}

/** The same bytes as before count only if they were really written again: touching an old file is not work. */
export async function isOutputWritten(state: RunState, workspace: Workspace, path: string): Promise<boolean> {
  const before = state.baseline.outputs.get(path) ?? null;
  if (before === null || (await holdsOurWrite(state, workspace, path))) return true;
  return (await fingerprint(workspace, path)) !== before;
}

/** A file that the user adds between calls is still theirs. */
export function madeByThisRun(state: RunState, workspace: Workspace, path: string): boolean {
  const { relative = path, stats } = locate(workspace, path) ?? {};
  if ([state.changes, ...draftsOf(state)].some((changes) => changes.has(relative))) return true;
  const folders = foldersAbove(relative).flatMap((folder) => state.changedFolders.get(`${folder}/`) ?? []);
  if (folders.some(({ original, latest }) => original.hash === null && isUnkept(latest))) return true;
  // The record does not look into the folders that tools make, so there a file's time has to tell.
  const isOutOfSight = isInNoise(relative);
  return isOutOfSight && (stats?.mtimeMs ?? 0) > Date.parse(state.startedAt);
}
