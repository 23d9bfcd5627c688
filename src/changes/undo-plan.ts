/** Decides what an undo does, from the record and the disk. It changes nothing. */
import { isAbsolute, posix, resolve } from "node:path";
import { messageOf } from "../errors.ts";
import {
  type ChangeRecord,
  haveSameBytes,
  isFolderPath,
  isLink,
  isSameVersion,
  isUnkept,
  modesDiffer,
  nameOf,
  type Span,
  type Version,
} from "../journal/changes.ts";
import type { RunState } from "../journal/state.ts";
import { DRAFT, entryAt } from "../system/files.ts";
import { hashBytes } from "../system/hash.ts";
import { namesIn } from "../system/raw-names.ts";
import { isAtOrUnder } from "../text/file-names.ts";
import { snapshottedMode } from "../workspace/git/snapshots.ts";
import { BOOKKEEPING } from "../workspace/list.ts";
import { isWithin } from "../workspace/paths.ts";
import type { Versions } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { bytesOfVersion } from "./earlier.ts";
import { foldersAbove } from "./inventory.ts";
import { folderMovedTo, movesAmong } from "./moves.ts";
import { fileAt, folderAt } from "./on-disk.ts";

export interface UndoSource {
  state: RunState;
  workspace: Workspace;
  versions: Versions;
}

export interface UndoChoice {
  /** Also what the user has changed since, or may have changed. */
  force?: boolean;
  /** Only these files, and what is below these folders. */
  paths?: string[];
}

export interface Step {
  path: string;
  from: Version;
  to: Version;
  /** The hash under which the bytes of `to` are saved. */
  saved?: string;
  /** The bytes of `to` were not saved, but the run only moved them to this path, which another step clears. */
  movedTo?: string;
  /** False if some of the run's changes stay in it. */
  whole: boolean;
}

export interface Left {
  path: string;
  reason: string;
  /** `force` would take it back. */
  forceable?: true;
}

export interface UndoPlan {
  steps: Step[];
  left: Left[];
}

/** A version under the hash that the disk would give it, and the one that it is saved under. */
type Resolved = Version & { saved?: string };
type ResolvedSpan = Span & { before: Resolved };

const NOTHING: Version = { hash: null };
const EDITED_SINCE = "it has been edited since the run wrote it";
const EDITED_BETWEEN = "you edited it between two of the run's changes, so it is as you left it, with the earlier one";
const UNSURE = "it changed around the time that the run was killed, so the change may be yours";

const onlyCopyOf = (path: string) => `it may be the only copy of ${path}, which was not saved`;

/** Throws for a path that no run could have changed, which only a forged journal holds. */
export function absoluteOf({ root, allowWrite, reserved }: Workspace, path: string): string {
  const name = nameOf(path);
  const absolute = resolve(root, name);
  const isPlain = posix.normalize(name) === name && !posix.dirname(name).split("/").includes(".git");
  const isInside = isAbsolute(name)
    ? allowWrite.some((folder) => isWithin(folder, absolute))
    : isWithin(root, absolute) && absolute !== root;
  if (isPlain && isInside && !reserved.some((folder) => isWithin(folder, absolute))) return absolute;
  throw new Error("it is outside the folders that the run may write");
}

/** The nearest thing on the way to a path that is not a folder. */
export function obstacleAbove({ root }: Workspace, path: string): string | undefined {
  return foldersAbove(nameOf(path)).findLast((folder) => entryAt(resolve(root, folder))?.isDirectory() === false);
}

async function resolved(source: UndoSource, path: string, version: Version): Promise<Resolved> {
  const { hash, snapshot } = version;
  if (hash === null || snapshot === undefined) return { ...version, saved: hash ?? undefined };
  const mode = await snapshottedMode(source.workspace.root, source.workspace.stateDir, snapshot, path);
  return { hash: hashBytes(await bytesOfVersion(source, hash)), mode, saved: hash };
}

async function spansOf(source: UndoSource, path: string, { spans }: ChangeRecord): Promise<ResolvedSpan[]> {
  const all: ResolvedSpan[] = [];
  for (const span of spans) {
    const [before, after] = [await resolved(source, path, span.before), await resolved(source, path, span.after)];
    all.push({ ...span, before, after });
  }
  return all;
}

/** Goes back from `now` through the changes that are certainly the run's. `reason` says what stopped it. */
function walkBack(spans: ResolvedSpan[], now: Version): { to: Resolved; reason?: string } {
  let to: Resolved = now;
  for (const [index, { before, after, unwritten, unsure }] of [...spans.entries()].reverse()) {
    if (isSameVersion(to, before)) continue;
    const match = [after, unwritten].find((version) => version && haveSameBytes(version, to));
    if (!match) return { to, reason: index === spans.length - 1 ? EDITED_SINCE : EDITED_BETWEEN };
    if (unsure) return { to, reason: UNSURE };
    // Permissions that the user has set since stay.
    const keepsMode = before.hash !== null && !isLink(to) && !isLink(before) && modesDiffer(to, match);
    to = { ...before, mode: keepsMode ? to.mode : (before.mode ?? (isLink(to) ? undefined : to.mode)) };
  }
  return { to };
}

class Planner {
  readonly plan: UndoPlan = { steps: [], left: [] };
  readonly #source: UndoSource;
  readonly #force: boolean;
  /** What the steps so far remove, by name. */
  readonly #going = new Set<string>();

  constructor(source: UndoSource, force: boolean) {
    this.#source = source;
    this.#force = force;
  }

  async add(path: string, record: ChangeRecord): Promise<void> {
    try {
      const absolute = absoluteOf(this.#source.workspace, path);
      const isReached = obstacleAbove(this.#source.workspace, path) === undefined;
      if (isFolderPath(path)) this.#addFolder(path, record, isReached ? folderAt(absolute) : NOTHING, absolute);
      else await this.#addFile(path, record, isReached ? absolute : undefined);
    } catch (error) {
      this.plan.left.push({ path, reason: messageOf(error) });
    }
  }

  /** Once all files are planned: one that the run moved, and that was too large to save, is the user's only copy. */
  followMoves(): void {
    const { state, workspace } = this.#source;
    const { plan } = this;
    for (const { steps, origins } of movesAmong(state, plan.steps, (path) => absoluteOf(workspace, path))) {
      const [step, origin] = [steps[0], origins[0]];
      if (!step || !origin) continue;
      const { path, original } = origin;
      const isAsked = plan.left.some((each) => each.path === path);
      const isCertain = steps.length === 1 && origins.length === 1 && !origin.unsure && step.to.hash === null;
      if (isCertain && isAsked && this.#isFree(path)) {
        plan.left = plan.left.filter((each) => each.path !== path);
        plan.steps.push({ path, from: NOTHING, to: original, movedTo: step.path, whole: true });
      } else if (!this.#force) {
        plan.steps = plan.steps.filter((each) => !steps.includes(each));
        for (const each of steps) {
          this.#going.delete(each.path);
          plan.left.push({ path: each.path, reason: onlyCopyOf(path), forceable: true });
        }
      }
    }
  }

  #isFree(path: string): boolean {
    const { workspace } = this.#source;
    return obstacleAbove(workspace, path) === undefined && !entryAt(resolve(workspace.root, path));
  }

  /** Once all removals are known: drops the steps that something stays in the way of. */
  dropBlocked(): void {
    const { workspace } = this.#source;
    this.plan.steps = this.plan.steps.filter(({ path, from, to }) => {
      if (to.hash === null || from.hash !== null) return true;
      const name = nameOf(path);
      const obstacle = obstacleAbove(workspace, path) ?? (entryAt(absoluteOf(workspace, path)) && name);
      if (obstacle === undefined || this.#going.has(obstacle)) return true;
      const reason = obstacle === name ? "something else is in its place" : `${obstacle} is no longer a folder`;
      this.plan.left.push({ path, reason });
      return false;
    });
  }

  async #addFile(path: string, record: ChangeRecord, absolute: string | undefined): Promise<void> {
    const spans = await spansOf(this.#source, path, record);
    const original: Resolved = spans[0]?.before ?? NOTHING;
    const known = spans.flatMap(({ before, after }) => [before, after]);
    const from = absolute === undefined ? NOTHING : await fileAt(absolute, known);
    const { to, reason } = walkBack(spans, from);
    // The run may have made it as it first was, over an edit of the user's.
    if (isSameVersion(from, original) && haveSameBytes(from, to)) return;
    const isBack = !reason || isSameVersion(to, original);
    if (!isBack && this.#force) return this.#step(path, from, { ...original, mode: original.mode ?? to.mode }, true);
    await this.#step(path, from, to, isBack);
    if (!isBack) this.plan.left.push({ path, reason, forceable: true });
  }

  async #step(path: string, from: Version, { saved, ...to }: Resolved, whole: boolean): Promise<void> {
    if (isSameVersion(from, to)) return;
    // Loading proves that the bytes are there, before anything is replaced.
    if (to.hash !== null && !haveSameBytes(from, to)) await bytesOfVersion(this.#source, saved ?? to.hash);
    if (to.hash === null) this.#going.add(path);
    this.plan.steps.push({ path, from, to, saved, whole });
  }

  #addFolder(path: string, { original, latest, spans }: ChangeRecord, from: Version, absolute: string): void {
    const isRemoval = original.hash === null && from.hash !== null && latest.hash !== null;
    const isReturn = original.hash !== null && from.hash === null && latest.hash === null;
    const isChmod = modesDiffer(original, latest) && from.mode === latest.mode;
    if (isUnkept(original) && isReturn) {
      throw new Error("the run deleted it, and what it held was not saved");
    }
    if (!isRemoval && !isReturn && !isChmod) return;
    const isWhole = isRemoval && isUnkept(latest);
    // A folder that holds the user's files, or files that are left and named, stays for their sake.
    const stays = (name: string) => !DRAFT.test(name) && !this.#going.has(path + name);
    if (isRemoval && !isWhole && namesIn(absolute).some(stays)) return;
    const origin = isWhole ? folderMovedTo(this.#source.state, path) : undefined;
    const doubt = this.#force ? undefined : origin ? onlyCopyOf(origin) : doubtAbout(path, spans, isWhole);
    if (doubt) return void this.plan.left.push({ path, reason: doubt, forceable: true });
    if (isRemoval) this.#going.add(nameOf(path));
    this.plan.steps.push({ path, from: isWhole ? { ...from, hash: latest.hash } : from, to: original, whole: true });
  }
}

function doubtAbout(path: string, spans: Span[], isClosed: boolean): string | undefined {
  if (spans.some(({ unsure }) => unsure)) return UNSURE;
  const isRepository = isClosed && BOOKKEEPING.includes(posix.basename(path));
  return isRepository ? "the run made this repository, but it may hold your commits by now" : undefined;
}

export async function planUndo(source: UndoSource, { force = false, paths = [] }: UndoChoice): Promise<UndoPlan> {
  const { changes, changedFolders } = source.state;
  const isChosen = (path: string) =>
    paths.length === 0 || paths.some((chosen) => chosen === "." || isAtOrUnder(chosen, path));
  const deepestFirst = [...changedFolders].sort(([a], [b]) => b.length - a.length);
  const planner = new Planner(source, force);
  for (const [path, record] of changes) if (isChosen(path)) await planner.add(path, record);
  planner.followMoves();
  for (const [path, record] of deepestFirst) if (isChosen(path)) await planner.add(path, record);
  planner.dropBlocked();
  return planner.plan;
}
