/**
 * Installed packages, made usable in another copy of a project without a new install. Each package is a link, and
 * whatever leads to the project's own code (an npm workspace, an editable install, a script's first line) is made to
 * lead to the copy.
 */
import fs from "node:fs";
import { join } from "node:path";
import { entryAt } from "../system/files.ts";
import type { PackagesKind } from "../workspace/packages.ts";
import { copyLink, isNewer, type Lending, makeFolder, makeLink, rehomed } from "./copies.ts";
import { dependentsIn } from "./dependents.ts";

const MAX_REWRITTEN_BYTES = 256 * 1024;

/** The folders that hold packages or programs, by their path in `node_modules` or in a virtual environment. */
const HOLDERS = {
  node: /^(@[^/]+|\.bin|\.pnpm)$/,
  python: /^(bin|lib(64)?(\/[^/]+(\/site-packages)?)?)$/,
};
/** Tools write to these, so each copy has its own. */
const CACHES = /^(\.cache|\.tmp|\.vite.*|__pycache__)$/;

function copyRehomed(source: string, target: string, { mode, atime, mtime }: fs.Stats, { from, to }: Lending): void {
  const bytes = fs.readFileSync(source);
  const raw = (text: string) => Buffer.from(text).toString("latin1");
  const text = bytes.includes(0) ? undefined : rehomed(bytes.toString("latin1"), { from: raw(from), to: raw(to) });
  fs.rmSync(target, { recursive: true, force: true });
  fs.writeFileSync(target, text === undefined ? bytes : Buffer.from(text, "latin1"), { mode });
  fs.utimesSync(target, atime, mtime);
}

function link(source: string, target: string, entry: fs.Stats, { moves }: Lending): void {
  if (!moves) return void makeLink(target, source, entry);
  fs.rmSync(target, { recursive: true, force: true });
  fs.renameSync(source, target);
  makeLink(source, target, entry);
}

/** `folder` is relative to the tops. */
export function lendPackages(folder: string, kind: PackagesKind, lending: Lending): void {
  const { from, to } = lending;
  let dependents: Set<string> | undefined;
  function isDependent(path: string): boolean {
    dependents ??= kind === "node" ? dependentsIn(join(from, folder), from) : new Set();
    return dependents.has(path);
  }
  function lendBelow(below: string): void {
    makeFolder(join(to, folder, below));
    for (const name of fs.readdirSync(join(from, folder, below))) {
      const path = join(below, name);
      const [source, target] = [join(from, folder, path), join(to, folder, path)];
      const entry = entryAt(source);
      if (!entry || CACHES.test(name)) continue;
      if (entry.isDirectory() && HOLDERS[kind].test(path)) lendBelow(path);
      else if (!isNewer(entry, target)) continue;
      else if (entry.isSymbolicLink()) copyLink(source, target, entry, lending);
      else if (entry.isFile() && entry.size <= MAX_REWRITTEN_BYTES) copyRehomed(source, target, entry, lending);
      else if (isDependent(path)) copyPackage(source, target, entry);
      else link(source, target, entry, lending);
    }
  }
  lendBelow("");
}

function copyPackage(source: string, target: string, { atime, mtime }: fs.Stats): void {
  fs.rmSync(target, { recursive: true, force: true });
  fs.cpSync(source, target, { recursive: true, verbatimSymlinks: true, mode: fs.constants.COPYFILE_FICLONE });
  fs.utimesSync(target, atime, mtime);
}
