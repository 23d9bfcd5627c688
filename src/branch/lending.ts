/** What git does not hold and a build needs: installed packages are linked, and other ignored files are copied. */
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { entryAt, mayAccess, targetAt } from "../system/files.ts";
import { fieldsOf, type Git } from "../workspace/git/git.ts";
import { NOISE } from "../workspace/list.ts";
import { isWithin, realPath } from "../workspace/paths.ts";
import { copyLink, type Lending, lendPackages, makeFolder, packagesKind } from "./packages.ts";

/** For all that is copied, since each subtask gets a copy. */
const MAX_COPY = { bytes: 50e6, files: 2000 };

/** Paths from the top of a copy. */
export interface Loans {
  packages: string[];
  copied: string[];
  /** Links to what is too large to copy. */
  linked: string[];
  tooLarge: string[];
}

type Size = typeof MAX_COPY;

const isCache = (path: string) => NOISE.includes(basename(path)) || entryAt(join(path, "CACHEDIR.TAG")) !== undefined;

/** It stops counting at the limit. */
function sizeOf(path: string, size: Size = { bytes: 0, files: 0 }): Size {
  const entry = entryAt(path);
  size.files++;
  size.bytes += entry?.isFile() ? entry.size : 0;
  if (entry?.isDirectory() && !isCache(path))
    for (const name of fs.readdirSync(path)) if (size.files <= MAX_COPY.files) sizeOf(join(path, name), size);
  return size;
}

/** Git lists a folder that holds only ignored things, and may list those too. */
function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  const isBelow = (path: string): boolean =>
    dirname(path) !== "." && (all.has(dirname(path)) || isBelow(dirname(path)));
  return [...all].filter((path) => !isBelow(path));
}

interface Lender {
  top: string;
  git: Git;
  isWanted?(path: string): boolean;
  /** Only the user's own links are followed. */
  isUsers?: boolean;
}

export async function loansOf({ top, git, isWanted = () => true, isUsers = false }: Lender): Promise<Loans> {
  const list = async (...flags: string[]) =>
    fieldsOf(await git(["ls-files", "-z", "--others", "--directory", ...flags])).map((path) => path.replace(/\/$/, ""));
  const [untracked, ignored] = await Promise.all([list(), list("--ignored", "--exclude-standard")]);
  const holdsPackages = (path: string) =>
    (isUsers ? targetAt : entryAt)(join(top, path))?.isDirectory() && packagesKind(join(top, path)) !== undefined;
  const packages = outermost([...untracked, ...ignored].filter(holdsPackages));
  const loans: Loans = { packages, copied: [], linked: [], tooLarge: [] };
  const others = outermost([...packages, ...ignored])
    .filter((path) => !packages.includes(path) && !isCache(join(top, path)) && isWanted(path))
    .flatMap((path) => readableSize(top, path));
  const used = { bytes: 0, files: 0 };
  for (const { path, bytes, files } of others.sort((a, b) => a.bytes - b.bytes)) {
    const fits = used.bytes + bytes <= MAX_COPY.bytes && used.files + files <= MAX_COPY.files;
    if (fits) Object.assign(used, { bytes: used.bytes + bytes, files: used.files + files });
    (fits ? loans.copied : loans.tooLarge).push(path);
  }
  return loans;
}

function readableSize(top: string, path: string): ({ path: string } & Size)[] {
  try {
    return [{ path, ...sizeOf(join(top, path)) }];
  } catch {
    // Such as a database's folder, which belongs to a container's user.
    return [];
  }
}

/** Copies a file or a folder. No link is followed, on either side. */
export function copyAll(path: string, lending: Lending): void {
  const [source, target] = [join(lending.from, path), join(lending.to, path)];
  const entry = entryAt(source);
  if (entry?.isSymbolicLink()) {
    copyLink(source, target, lending);
  } else if (entry?.isDirectory() && !isCache(source)) {
    makeFolder(target);
    for (const name of fs.readdirSync(source)) copyAll(join(path, name), lending);
  } else if (entry?.isFile() && mayAccess(source, fs.constants.R_OK)) {
    fs.rmSync(target, { recursive: true, force: true });
    fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(target, entry.atime, entry.mtime);
  }
}

/** Makes the folder that is to hold `path`. False if a link or a file is in the way. */
export function makeRoomFor(path: string, top: string): boolean {
  const folder = dirname(join(top, path));
  if (realPath(folder) !== folder || !isWithin(top, folder) || entryAt(folder)?.isFile()) return false;
  fs.mkdirSync(folder, { recursive: true });
  return true;
}

export function lend({ packages, copied, linked }: Loans, lending: Lending): void {
  const { from, to, moves } = lending;
  const isDue = (path: string) => (moves || !entryAt(join(to, path))) && makeRoomFor(path, to);
  for (const path of copied.filter(isDue)) copyAll(path, lending);
  for (const path of linked.filter(isDue)) fs.symlinkSync(join(from, path), join(to, path));
  for (const path of packages.filter((each) => makeRoomFor(each, to))) {
    const kind = packagesKind(join(from, path));
    if (kind) lendPackages(path, kind, lending);
  }
}
