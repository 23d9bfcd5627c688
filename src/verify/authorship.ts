/**
 * Whether this run wrote a file. The journal answers for the file tools and, in git, for commands. Elsewhere it does
 * not hold all that a command wrote, so file times fill the gap. This is the only state that is not in the journal.
 */
import { statSync } from "node:fs";
import { hashMatches } from "../checks/unchanged.ts";
import type { RunState } from "../journal/state.ts";
import { overlap } from "../plan/graph.ts";
import { digest } from "../system/hash.ts";
import { hashFile } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";

function locate(workspace: Workspace, path: string) {
  try {
    const { absolute } = workspace.resolve(path, "read");
    return { absolute, stats: statSync(absolute) };
  } catch {
    return undefined;
  }
}

export async function fingerprint(workspace: Workspace, path: string): Promise<string | null> {
  const found = locate(workspace, path);
  if (found?.stats.isDirectory()) return digest(await hashMatches(workspace, path));
  return found?.stats.isFile() ? hashFile(found.absolute) : null;
}

/** A replan can name a file after work has begun. Then its time tells whether the run has already been at it. */
export function touchedByEarlierWork(state: RunState, workspace: Workspace, path: string): boolean {
  const modified = locate(workspace, path)?.stats.mtimeMs ?? 0;
  return state.replans.length > 0 && modified > Date.parse(state.startedAt);
}

/** The journal has a write before the file does, so one that failed is there too. */
async function holdsOurWrite(state: RunState, workspace: Workspace, output: string): Promise<boolean> {
  for (const [path, { latest }] of state.changes) {
    if (overlap(path, output) && (latest.snapshot || latest.hash === (await fingerprint(workspace, path)))) return true;
  }
  return false;
}

/** The same bytes as before count only if they were really written again: touching an old file is not work. */
export async function isOutputWritten(state: RunState, workspace: Workspace, path: string, openedAtMs: number) {
  const before = state.baseline.outputs.get(path) ?? null;
  if (before === null || (await holdsOurWrite(state, workspace, path))) return true;
  const createdAnew = (locate(workspace, path)?.stats.birthtimeMs ?? 0) > openedAtMs;
  return createdAnew || (await fingerprint(workspace, path)) !== before;
}

/** A file that the user adds between calls is still theirs. */
export function madeByThisRun(state: RunState, workspace: Workspace, path: string): boolean {
  if (state.changes.has(path)) return true;
  const modified = Math.floor(statSync(workspace.resolve(path, "read").absolute).mtimeMs);
  const turns = [...state.conversations.values()].flatMap((conversation) => conversation.turns);
  return turns.some(({ parts, calls }) =>
    parts.some((part) => {
      const call = part.type === "call" && part.name !== "ask_user" ? calls.get(part.id) : undefined;
      return call?.endedAt && Date.parse(call.startedAt) <= modified && modified <= Date.parse(call.endedAt);
    }),
  );
}
