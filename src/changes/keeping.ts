/** Which files are saved so that they can come back, and the version of a file as it is on disk. */
import fs from "node:fs";
import { FOLDER, UNKEPT, type Version } from "../journal/changes.ts";
import { rawPath } from "../system/raw-names.ts";
import { formatCount } from "../text/amounts.ts";
import type { Stamp } from "../workspace/tree.ts";

const MEGABYTE = 1024 * 1024;
export const MAX_KEPT_FILE = 50 * MEGABYTE;
const MAX_KEPT_AT_ONCE = 1024 * MEGABYTE;

const { O_RDONLY, O_NONBLOCK = 0, O_NOFOLLOW = 0 } = fs.constants;

/** How many bytes may be saved now: never more than half of what the disk has left. */
export function roomIn(stateDir: string): number {
  try {
    const { bavail, bsize } = fs.statfsSync(stateDir);
    return Math.min(MAX_KEPT_AT_ONCE, (bavail * bsize) / 2);
  } catch {
    return MAX_KEPT_AT_ONCE;
  }
}

/** The files that are not saved, with their sizes in words. The smallest are saved first. */
export function tooLarge(files: [string, Stamp][], room: number): Map<string, string> {
  const left = new Map<string, string>();
  let used = 0;
  for (const [path, { size }] of files.toSorted(([, a], [, b]) => a.size - b.size)) {
    used += size;
    if (size > MAX_KEPT_FILE || used > room) left.set(path, `${formatCount(Math.ceil(size / MEGABYTE))} MB`);
  }
  return left;
}

/** A version that is told from others without its bytes. */
export function unreadVersion({ kind, closed, mode, size, mtimeMs }: Stamp): Version {
  if (kind === "folder") return { hash: closed ? UNKEPT + FOLDER : FOLDER, mode };
  return { hash: `${UNKEPT}${size}-${Math.floor(mtimeMs)}`, mode };
}

/** A file's bytes or a link's target. Undefined if it cannot be read, or has been swapped for something else. */
export function bytesAt(absolute: string, { kind }: Stamp): Buffer | undefined {
  let fd: number | undefined;
  try {
    if (kind === "link") return fs.readlinkSync(rawPath(absolute), "buffer");
    fd = fs.openSync(rawPath(absolute), O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
    return fs.fstatSync(fd).isFile() ? fs.readFileSync(fd) : undefined;
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}
