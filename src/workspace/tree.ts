import type { Stats } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, posix, resolve } from "node:path";
import { DRAFT, entryAt } from "../system/files.ts";
import { namesIn } from "../system/raw-names.ts";
import { credentialsIn } from "./guarded.ts";
import { NOISE } from "./list.ts";
import { isWithin, realPath } from "./paths.ts";
import type { WorkspaceOptions } from "./workspace.ts";

/** How many files and folders a tree takes in. */
const MAX_WATCHED = 100_000;

/** A folder that holds one of these says that a tool made it, and can make it again. */
const TOOL_MARKS = ["CACHEDIR.TAG", "pyvenv.cfg"];

/** What `lstat` tells of a file, link or folder. No file is opened. */
export interface Stamp extends Pick<Stats, "ino" | "mode" | "size" | "mtimeMs" | "ctimeMs"> {
  /** Differs once the file has been deleted and made again. */
  born: string;
  kind: "file" | "link" | "folder";
  /** Why a folder is not looked into. */
  closed?: "made by a tool" | "too many files" | "unreadable";
}

/** Is told of each folder just before it is read, and when it is no longer part of the tree. */
export interface FolderListener {
  enter(path: string, absolute: string): void;
  leave(path: string): void;
}

export function stampOf(absolute: string): Stamp | undefined {
  const entry = entryAt(absolute);
  const kind = entry?.isFile() ? "file" : entry?.isDirectory() ? "folder" : entry?.isSymbolicLink() && "link";
  if (!entry || !kind) return undefined;
  const { ino, mode, size, mtimeMs, ctimeMs } = entry;
  return { kind, ino, mode, size, mtimeMs, ctimeMs, born: `${ino}-${entry.birthtimeMs}` };
}

export const pathIn = (folder: string, name: string): string => (folder === "." ? name : `${folder}/${name}`);

function areAlike(a: Stamp, b: Stamp): boolean {
  if (a.born !== b.born || a.mode !== b.mode || a.closed !== b.closed) return false;
  return a.kind === "folder" || (a.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs);
}

/**
 * The stamps of all that a run may write, without its records. Paths are relative to the workspace, and absolute in
 * the other folders that the user has opened.
 */
export class Tree {
  readonly stamps = new Map<string, Stamp>();
  /** The paths that scans have found new, changed or gone. The tree only adds to it. */
  readonly touched = new Set<string>();
  /** Every `.git` that has been seen. */
  readonly repositories = new Set<string>();
  readonly tops: string[];
  readonly #names = new Map<string, Set<string>>();
  readonly #root: string;
  readonly #leftOut: Set<string>;
  readonly #listener: FolderListener | undefined;
  readonly #limit: number;
  /** How many more entries the scan under way may take in. */
  #room = 0;

  constructor(workspace: WorkspaceOptions, listener?: FolderListener, limit = MAX_WATCHED) {
    const { root, reserved, stateDir, allowWrite } = workspace;
    const isCovered = (folder: string) =>
      isWithin(root, folder) || allowWrite.some((other) => other !== folder && isWithin(other, folder));
    this.tops = [".", ...new Set(allowWrite.filter((folder) => !isCovered(folder)))];
    this.#root = root;
    this.#leftOut = new Set([root, ...reserved, stateDir, ...credentialsIn(realPath(homedir()))]);
    this.#listener = listener;
    this.#limit = limit;
  }

  absoluteOf(path: string): string {
    return isAbsolute(path) || path === "." ? resolve(this.#root, path) : `${this.#root}/${path}`;
  }

  /** Looks at everything, or only at `paths` and what is below them. Folders near the top come first. */
  scan(paths?: Iterable<string>): void {
    const queue = new Set(paths ? [...paths].sort() : this.tops);
    this.#room = this.#limit - this.stamps.size;
    for (const path of queue) {
      const isReached = this.tops.includes(path) || this.#names.has(posix.dirname(path));
      if (!isReached) continue;
      for (const name of this.#visit(path)) {
        // A path that was given may have come up before its folder was known.
        queue.delete(pathIn(path, name));
        queue.add(pathIn(path, name));
      }
    }
  }

  /** Returns the names to visit below it. */
  #visit(path: string): Iterable<string> {
    const absolute = this.absoluteOf(path);
    const name = posix.basename(path);
    if (path !== "." && (this.#leftOut.has(absolute) || DRAFT.test(name))) return [];
    const stamp = stampOf(absolute);
    const old = this.stamps.get(path);
    if (stamp && old && stamp.born !== old.born) this.#listener?.leave(path);
    const names = stamp?.kind === "folder" ? this.#read(path, absolute, stamp) : undefined;
    if (!names) this.#dropBelow(path);
    if (!stamp || !old ? stamp !== old : !areAlike(stamp, old)) this.touched.add(path);
    const siblings = this.tops.includes(path) ? undefined : this.#names.get(posix.dirname(path));
    if (stamp) {
      this.stamps.set(path, stamp);
      siblings?.add(name);
      if (name === ".git") this.repositories.add(path);
    } else {
      this.stamps.delete(path);
      siblings?.delete(name);
    }
    if (!names) return [];
    const known = this.#names.get(path) ?? new Set();
    this.#names.set(path, known);
    return new Set([...known, ...names]);
  }

  /** The names in a folder, unless it stays closed, which the stamp then says. */
  #read(path: string, absolute: string, stamp: Stamp): string[] | undefined {
    const isTop = this.tops.includes(path);
    const old = this.stamps.get(path);
    if (old?.born === stamp.born && old.closed !== "unreadable") stamp.closed = old.closed;
    if (!isTop && NOISE.includes(posix.basename(path))) stamp.closed = "made by a tool";
    if (stamp.closed) return undefined;
    this.#listener?.enter(path, absolute);
    let names: string[];
    try {
      names = namesIn(absolute);
    } catch {
      stamp.closed = "unreadable";
      return undefined;
    }
    if (isTop || this.#names.has(path)) return names;
    if (names.some((name) => TOOL_MARKS.includes(name))) stamp.closed = "made by a tool";
    // No folder may take more than half of the room, or one of data would hide all its neighbours.
    else if (names.length > Math.min(this.#limit / 2, this.#room)) stamp.closed = "too many files";
    else this.#room -= names.length;
    return stamp.closed ? undefined : names;
  }

  #dropBelow(folder: string): void {
    this.#listener?.leave(folder);
    for (const name of this.#names.get(folder) ?? []) {
      const path = pathIn(folder, name);
      this.#dropBelow(path);
      this.stamps.delete(path);
      this.touched.add(path);
    }
    this.#names.delete(folder);
  }
}
