/**
 * At its own terminal an agent asks before it obeys a folder's hooks, servers and permissions. Over the protocol it
 * takes that as settled, so Milepost has to ask in its place.
 */
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { isFile, targetAt } from "../system/files.ts";
import { hashBytes } from "../system/hash.ts";
import { isWithin, realPath } from "../workspace/paths.ts";

/** The hash of each file, by its path from the workspace. */
export type ObeyedFiles = Record<string, string>;

/** The home folder has the agents' sign-ins and sessions, and the user's own settings for them. */
export const holdsHome = (folder: string): boolean => isWithin(folder, realPath(homedir()));

/** What cannot be read, or has just gone, an agent cannot obey either. */
function ifReadable<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** Agents look for settings from where they start up to the top of the repository. */
function foldersFrom(root: string): string[] {
  const folders: string[] = [];
  for (let folder = root; !holdsHome(folder); folder = dirname(folder)) {
    folders.push(folder);
    if ([".git", ".git/HEAD"].some((name) => isFile(join(folder, name)))) return folders;
  }
  return folders.slice(0, 1);
}

/** Links are followed, as an agent would. `entered` keeps one from leading in a circle. */
function hashesAt(path: string, entered: Set<string>): [path: string, hash: string][] {
  return ifReadable(() => {
    if (isFile(path)) return [[path, hashBytes(readFileSync(path))]];
    if (!targetAt(path) || entered.has(realPath(path))) return [];
    entered.add(realPath(path));
    return readdirSync(path)
      .sort()
      .flatMap((name) => hashesAt(join(path, name), entered));
  });
}

/** `root` is a real path, and `obeys` are files and folders as in `KnownAgent`. */
export function obeyedFiles(root: string, obeys: string[] = []): ObeyedFiles {
  const found = foldersFrom(root).flatMap((folder) => obeys.flatMap((name) => hashesAt(join(folder, name), new Set())));
  return Object.fromEntries(found.map(([path, hash]) => [relative(root, path), hash]));
}

/** The paths of those files that `trusted` lacks, or has with other contents. */
export function untrustedIn(files: ObeyedFiles, trusted: ObeyedFiles): string[] {
  return Object.keys(files).filter((path) => files[path] !== trusted[path]);
}
