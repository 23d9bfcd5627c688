import { type Dirent, opendirSync } from "node:fs";
import { join, posix } from "node:path";
import { entryAt } from "../system/files.ts";
import { NOISE } from "./list.ts";
import type { Workspace } from "./workspace.ts";

/** How many files and folders one look at the workspace takes in. */
export const MAX_STAMPS = 10_000;

export interface ChangedFile {
  /** Relative to the workspace. */
  path: string;
  how: "created" | "changed" | "deleted";
}

/** The workspace's files at one moment, told apart by size and times. No file is opened. */
interface Stamps {
  /** By relative path. Undefined where a file was looked for by name, and was not there. */
  files: Map<string, string | undefined>;
  /** Folders that were left out, with all below them, because of the limit. */
  unseen: Set<string>;
}

function stampOf(absolute: string): string | undefined {
  const entry = entryAt(absolute);
  return entry && !entry.isDirectory() ? `${entry.ino} ${entry.size} ${entry.mtimeMs} ${entry.ctimeMs}` : undefined;
}

/** Stops one past `limit`, so that a huge folder costs no more than that. */
function entriesOf(folder: string, limit: number): Dirent[] {
  const entries: Dirent[] = [];
  try {
    const dir = opendirSync(folder);
    try {
      for (let entry = dir.readSync(); entry && entries.length <= limit; entry = dir.readSync()) entries.push(entry);
    } finally {
      dir.closeSync();
    }
  } catch {
    // A folder that is gone or closed to us holds nothing that can be named.
  }
  return entries;
}

/**
 * Looks at the workspace from the top down, without its records and the folders that tools make. The files in `named`
 * are looked at wherever they are.
 */
export function takeStamps({ root, reserved }: Workspace, named: string[] = [], limit: number = MAX_STAMPS): Stamps {
  const stamps: Stamps = { files: new Map(named.map((path) => [path, stampOf(join(root, path))])), unseen: new Set() };
  const folders = ["."];
  let room = limit;
  for (const folder of folders) {
    // No folder below the top may take more than half of the room, or one of data would hide all its neighbours.
    const share = folder === "." ? room : Math.min(room, limit / 2);
    const entries = room > 0 ? entriesOf(join(root, folder), share) : undefined;
    if (!entries || entries.length > share) {
      stamps.unseen.add(folder);
      room -= Math.ceil(share / 10);
      continue;
    }
    room -= entries.length;
    for (const entry of entries) {
      const path = folder === "." ? entry.name : `${folder}/${entry.name}`;
      const absolute = join(root, path);
      if (NOISE.includes(entry.name) || reserved.includes(absolute)) continue;
      if (entry.isDirectory()) folders.push(path);
      else stamps.files.set(path, stampOf(absolute));
    }
  }
  return stamps;
}

function covers({ files, unseen }: Stamps, path: string): boolean {
  if (files.has(path)) return true;
  for (let folder = posix.dirname(path); !unseen.has(folder); folder = posix.dirname(folder)) {
    if (folder === ".") return true;
  }
  return false;
}

/** Sorted by path. A file that only one of the two looks could have seen is left out. */
export function changedBetween(before: Stamps, after: Stamps): ChangedFile[] {
  const paths = [...new Set([...before.files.keys(), ...after.files.keys()])];
  return paths
    .filter((path) => before.files.get(path) !== after.files.get(path) && covers(before, path) && covers(after, path))
    .sort()
    .map((path) => ({
      path,
      how: !before.files.get(path) ? "created" : after.files.get(path) ? "changed" : "deleted",
    }));
}
