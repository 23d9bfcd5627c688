/** Finds where a run moved what was too large to save. */
import { posix } from "node:path";
import { haveSameBytes, isUnkept, isUnsure, type Version } from "../journal/changes.ts";
import type { RunState } from "../journal/state.ts";
import { NOISE } from "../workspace/list.ts";
import { stampOf } from "../workspace/tree.ts";
import { unreadVersion } from "./keeping.ts";

/** Unsaved files of one size and time, and the steps that would take a file of that size and time away. */
interface Move<Step> {
  origins: { path: string; original: Version; unsure: boolean }[];
  steps: Step[];
}

/** A move keeps a file's size and time, and those are what an unsaved version is known by. */
export function movesAmong<Step extends { path: string; from: Version; to: Version }>(
  { changes }: RunState,
  steps: Step[],
  absoluteOf: (path: string) => string,
): Move<Step>[] {
  const moves = new Map<string | null, Move<Step>>();
  for (const [path, record] of changes) {
    const { original, latest } = record;
    if (!isUnkept(original) || haveSameBytes(original, latest)) continue;
    const move = moves.get(original.hash) ?? { origins: [], steps: [] };
    move.origins.push({ path, original, unsure: isUnsure(record) });
    moves.set(original.hash, move);
  }
  if (moves.size === 0) return [];
  for (const step of steps) {
    const stamp = haveSameBytes(step.from, step.to) ? undefined : stampOf(absoluteOf(step.path));
    if (stamp?.kind === "file") moves.get(unreadVersion(stamp).hash)?.steps.push(step);
  }
  return [...moves.values()];
}

/** A folder that was not looked into and has gone, which the new one at `path` may be. */
export function folderMovedTo({ changedFolders }: RunState, path: string): string | undefined {
  const name = posix.basename(path);
  const mayBe = (old: string) => old === name || !NOISE.includes(name);
  return [...changedFolders].find(
    ([old, { original, latest }]) => isUnkept(original) && latest.hash === null && mayBe(posix.basename(old)),
  )?.[0];
}
