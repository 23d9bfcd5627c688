/** Files and links, from one copy of a project to another. Each keeps its time, which tells later whose is the newer. */
import fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { entryAt, mayAccess } from "../system/files.ts";
import { literalPattern } from "../text/escapes.ts";
import { NOISE } from "../workspace/list.ts";
import { isWithin, realPath } from "../workspace/paths.ts";

/** A time that has been copied is rounded to this. */
const ROUNDING_MS = 1;

/** The tops of two copies. If packages are moved to the second, the first gets the links. */
export interface Lending {
  from: string;
  to: string;
  moves?: boolean;
}

export const isCache = (path: string): boolean =>
  NOISE.includes(basename(path)) || entryAt(join(path, "CACHEDIR.TAG")) !== undefined;

/** Whether `entry` was written after what is at `target`, if anything is. */
export function isNewer(entry: fs.Stats, target: string): boolean {
  return entry.mtimeMs > (entryAt(target)?.mtimeMs ?? -Infinity) + ROUNDING_MS;
}

/** The text with each path in one copy turned into the same path in the other. */
export function rehomed(text: string, { from, to }: Lending): string {
  return text.replace(new RegExp(`(?<![\\w.-])${literalPattern(from)}(?![\\w.-])`, "g"), () => to);
}

export function makeFolder(path: string): void {
  if (entryAt(path)?.isDirectory() === false) fs.rmSync(path);
  fs.mkdirSync(path, { recursive: true });
}

/** Makes the folder that is to hold `path`. False if a link or a file is in the way. */
export function makeRoomFor(path: string, top: string): boolean {
  const folder = dirname(join(top, path));
  if (realPath(folder) !== folder || !isWithin(top, folder) || entryAt(folder)?.isFile()) return false;
  fs.mkdirSync(folder, { recursive: true });
  return true;
}

export function makeLink(path: string, leadsTo: string, { atime, mtime }: fs.Stats): void {
  fs.rmSync(path, { recursive: true, force: true });
  fs.symlinkSync(leadsTo, path);
  fs.lutimesSync(path, atime, mtime);
}

export function copyLink(source: string, target: string, entry: fs.Stats, { from, to }: Lending): void {
  const written = fs.readlinkSync(source);
  const meant = resolve(dirname(source), written);
  if (meant === target) return;
  const within = isAbsolute(written) ? join(to, relative(from, meant)) : written;
  makeLink(target, isWithin(from, meant) ? within : meant, entry);
}

/** Copies a file or a folder. No link is followed, on either side. */
export function copyAll(path: string, lending: Lending, isDue: typeof isNewer = () => true): void {
  const [source, target] = [join(lending.from, path), join(lending.to, path)];
  const entry = entryAt(source);
  if (entry?.isDirectory() && !isCache(source)) {
    makeFolder(target);
    for (const name of fs.readdirSync(source)) copyAll(join(path, name), lending, isDue);
  } else if (entry?.isSymbolicLink() && isDue(entry, target)) {
    copyLink(source, target, entry, lending);
  } else if (entry?.isFile() && isDue(entry, target) && mayAccess(source, fs.constants.R_OK)) {
    fs.rmSync(target, { recursive: true, force: true });
    fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(target, entry.atime, entry.mtime);
  }
}
