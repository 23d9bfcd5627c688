/** Carries out an undo, and takes one back. Nothing is deleted: what a step replaces is moved aside. */

import { rmdirSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { isDiskFull, messageOf } from "../errors.ts";
import { haveSameBytes, isFolderPath, isUnkept, modesDiffer, nameOf, type Undo } from "../journal/changes.ts";
import { entryAt } from "../system/files.ts";
import { namesIn, rawPath } from "../system/raw-names.ts";
import { isWithin } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { bytesOfVersion } from "./earlier.ts";
import { foldersAbove } from "./inventory.ts";
import { fileAt, folderAt, keepAs, makeFolder, move, put, removeDrafts, setMode, unlock } from "./on-disk.ts";
import { absoluteOf, type Left, obstacleAbove, type Step, type UndoPlan, type UndoSource } from "./undo-plan.ts";

/** Where a replaced file is kept, below the folder of its undo. Throws if a link would lead that elsewhere. */
function asideOf(aside: string, path: string): string {
  const kept = join(aside, isAbsolute(path) ? "elsewhere" : "workspace", nameOf(path));
  const link = foldersAbove(kept).find((folder) => isWithin(aside, folder) && entryAt(folder)?.isSymbolicLink());
  if (link) throw new Error(`${link} is a link`);
  return kept;
}

/** Locked folders are opened first and locked last. Removals come before returns, which may need their places. */
function inOrder(steps: Step[]): Step[] {
  const rank = ({ path, from, to }: Step) => {
    if (!isFolderPath(path)) return to.hash === null ? 1 : 4;
    if (to.hash === null) return 2;
    return from.hash === null ? 3 : ((to.mode ?? 0) & 0o300) === 0o300 ? 0 : 5;
  };
  const depth = (step: Step) => step.path.length * ([2, 5].includes(rank(step)) ? -1 : 1);
  return steps.toSorted((a, b) => rank(a) - rank(b) || depth(a) - depth(b));
}

/** `bring` puts the new version in place. A step that fails is left, and the others go on. */
async function carryOut(
  workspace: Workspace,
  steps: Step[],
  aside: string,
  bring: (step: Step, absolute: string) => Promise<void> | void,
): Promise<UndoPlan> {
  const outcome: UndoPlan = { steps: [], left: [] };
  const made: [string, number][] = [];
  for (const step of inOrder(steps)) {
    const { path, from, to } = step;
    let lock = () => {};
    try {
      const absolute = absoluteOf(workspace, path);
      const obstacle = obstacleAbove(workspace, path);
      if (obstacle !== undefined) throw new Error(`${obstacle} is no longer a folder`);
      lock = unlock(dirname(absolute));
      const isPlainFolder = isFolderPath(path) && !isUnkept(from) && !isUnkept(to);
      if (from.hash !== null && to.hash !== null && (isFolderPath(path) || haveSameBytes(from, to))) {
        if (to.mode !== undefined) setMode(absolute, to.mode);
      } else if (isPlainFolder && to.hash === null) {
        removeDrafts(absolute);
        rmdirSync(rawPath(absolute));
      } else if (isPlainFolder) {
        makeFolder(absolute);
        if (to.mode !== undefined) made.unshift([absolute, to.mode]);
      } else if (to.hash === null) {
        move(absolute, asideOf(aside, path));
      } else {
        await bring(step, absolute);
      }
      outcome.steps.push(step);
    } catch (error) {
      outcome.left.push({ path, reason: isDiskFull(error) ? "the disk is full" : messageOf(error) });
    } finally {
      lock();
    }
  }
  for (const [absolute, mode] of made) setMode(absolute, mode);
  return outcome;
}

/** Gives the steps that were taken, and those that failed. */
export function takeSteps(source: UndoSource, steps: Step[], aside: string): Promise<UndoPlan> {
  return carryOut(source.workspace, steps, aside, async ({ path, to, saved, movedTo }, absolute) => {
    removeDrafts(dirname(absolute));
    if (movedTo === undefined)
      return put(absolute, await bytesOfVersion(source, saved ?? ""), to, asideOf(aside, path));
    const kept = asideOf(aside, movedTo);
    if (!entryAt(kept)) throw new Error(`it was moved to ${movedTo}, and is still there`);
    if (entryAt(absolute)) throw new Error(`something else is in its place, so it is kept as ${kept}`);
    keepAs(kept, absolute);
    if (to.mode !== undefined) setMode(absolute, to.mode);
  });
}

/** The steps that take an undo back. What has been changed since is left, and its kept version named. */
export async function planRedo(workspace: Workspace, { steps }: Undo, aside: string): Promise<UndoPlan> {
  const plan: UndoPlan = { steps: [], left: [] };
  for (const [path, { replaced: to, put }] of steps) {
    const absolute = absoluteOf(workspace, path);
    const isReached = obstacleAbove(workspace, path) === undefined;
    const from = !isReached
      ? { hash: null }
      : isFolderPath(path)
        ? folderAt(absolute)
        : await fileAt(absolute, [to, put]);
    const isBack = isFolderPath(path) ? (from.hash === null) === (to.hash === null) : haveSameBytes(from, to);
    if (isBack && !modesDiffer(from, to)) continue;
    if (isFolderPath(path) && !isBack && to.hash === null && holdsOthers(absolute, path, steps)) continue;
    const isAsPut = isFolderPath(path) ? !(isUnkept(to) && from.hash !== null) : haveSameBytes(from, put);
    if (isBack || isAsPut) plan.steps.push({ path, from, to, whole: true });
    else plan.left.push(changedSince(path, asideOf(aside, path)));
  }
  return plan;
}

function holdsOthers(absolute: string, path: string, steps: Undo["steps"]): boolean {
  return namesIn(absolute).some((name) => !steps.has(path + name) && !steps.has(`${path}${name}/`));
}

function changedSince(path: string, kept: string): Left {
  const where = entryAt(kept) ? `; the version that the undo replaced is ${kept}` : "";
  return { path, reason: `it has been changed since the undo${where}` };
}

/** What a redo replaces is as before the run, and saved; it goes to `discarded` all the same. */
export function takeRedoSteps(workspace: Workspace, steps: Step[], aside: string): Promise<UndoPlan> {
  const discarded = join(aside, "redone");
  return carryOut(workspace, steps, discarded, ({ path, from }, absolute) => {
    const kept = asideOf(aside, path);
    if (!entryAt(kept)) throw new Error(`its kept version, ${kept}, is gone`);
    if (from.hash !== null) move(absolute, asideOf(discarded, path));
    move(kept, absolute);
  });
}
