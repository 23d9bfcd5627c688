/** What git does not hold and a build needs: installed packages are linked, and other ignored files are copied. */
import fs from "node:fs";
import { dirname, join } from "node:path";
import { entryAt, targetAt } from "../system/files.ts";
import { fieldsOf, type Git } from "../workspace/git/git.ts";
import { packagesKind } from "../workspace/packages.ts";
import { copyAll, isCache, isNewer, type Lending, makeRoomFor } from "./copies.ts";
import { lendPackages } from "./packages.ts";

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

/** The second copy keeps what it has, unless the first one's is newer. */
export function lend({ packages, copied, linked }: Loans, lending: Lending): void {
  const { from, to } = lending;
  const hasRoom = (path: string) => makeRoomFor(path, to);
  for (const path of copied.filter(hasRoom)) copyAll(path, lending, isNewer);
  for (const path of linked.filter(hasRoom))
    if (!entryAt(join(to, path))) fs.symlinkSync(join(from, path), join(to, path));
  for (const path of packages.filter(hasRoom)) {
    const kind = packagesKind(join(from, path));
    if (kind) lendPackages(path, kind, lending);
  }
}
