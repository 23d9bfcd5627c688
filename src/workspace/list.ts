import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { unlessRefused } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { gitignoreUnder, type IsIgnored } from "./gitignore.ts";
import { isHeldName } from "./guarded.ts";
import { isWithin } from "./paths.ts";
import { spellingKey } from "./spelling.ts";

/** Never the work itself, so that they are left out goes without saying. */
export const BOOKKEEPING = [".git", ".hg", ".svn", ".milepost"];

/** Folders that tools make and nobody wants listed or searched. */
export const NOISE = [
  ...BOOKKEEPING,
  "node_modules",
  ".venv",
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
  ".tox",
];

/** Whether a path, written with slashes, is or lies in {@link NOISE}. */
export function isInNoise(path: string): boolean {
  return path.split("/").some((name) => NOISE.includes(name));
}

/** The {@link NOISE} that a listing or a search leaves out: all that its pattern does not name. */
export function ignoredFor(pattern: string): string[] {
  return NOISE.filter((name) => !pattern.includes(name));
}

/** What listing needs of a workspace. */
interface Scope {
  reserved: string[];
  resolve(path: string, access: "read"): { absolute: string; relative: string };
}

/** See `Workspace.list`. A name that exists is taken as it is, even if it looks like a glob (`[id].tsx`). */
export async function listFiles(scope: Scope, pattern = ".", limit = Number.POSITIVE_INFINITY) {
  const { paths, more } = await collect(scope, pattern, limit, () => false);
  return { paths, more };
}

/**
 * {@link listFiles} as a model is shown it: without what `.gitignore` files rule out, unless `withIgnored` or the
 * pattern starts inside such a place. `skipped` has what was left out and might have matched, a folder with a final slash.
 */
export async function listUnignored(
  scope: Scope & { root: string },
  pattern: string,
  limit: number,
  withIgnored = false,
) {
  const start = scope.resolve(splitPattern(scope, pattern).base, "read").absolute;
  const rules = await gitignoreUnder(isWithin(scope.root, start) ? scope.root : start);
  const isIgnored: IsIgnored = withIgnored || rules(start, !entryAt(start)?.isFile()) ? () => false : rules;
  return collect(scope, pattern, limit, isIgnored, true);
}

async function collect(scope: Scope, pattern: string, limit: number, isIgnored: IsIgnored, followsLinks = false) {
  const { base, glob } = splitPattern(scope, pattern || ".");
  const start = scope.resolve(base, "read");
  const matches = glob ? await matcherOf(glob) : () => true;
  const depth = glob && !glob.includes("**") ? glob.split("/").length : Number.POSITIVE_INFINITY;
  const paths: string[] = [];
  const skipped: string[] = [];

  const entry = entryAt(start.absolute);
  if (!entry?.isDirectory()) {
    if (entry && !glob && !scope.reserved.includes(start.absolute)) paths.push(start.relative);
    return { paths, skipped, more: false };
  }
  // What a link leads to within the folder is listed under its own name, unless the glob may fit only the link's.
  const entered = followsLinks ? new Set(glob === "" || glob.startsWith("**") ? [start.absolute] : []) : undefined;
  for await (const { path, leftOut } of walk(scope, start.absolute, depth, {
    noise: ignoredFor(glob),
    isIgnored,
    entered,
  })) {
    if (!path.endsWith("/") && !matches(path)) continue;
    if (!leftOut && paths.length >= limit) return { paths, skipped, more: true };
    (leftOut ? skipped : paths).push(posix.join(start.relative, path));
  }
  return { paths, skipped, more: false };
}

/** Brackets in a glob may as well be part of a name, as in `app/(shop)/[id]/*.tsx`. */
async function matcherOf(glob: string): Promise<(path: string) => boolean> {
  const literal = glob.replace(/(\[\w\w\]|\[\d\])+(?=[,}]|$)|[[\]()]/g, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
  const matches = (await import("picomatch")).default([glob, literal].map(spellingKey), { dot: true });
  return (path) => matches(spellingKey(path));
}

function splitPattern(scope: Scope, pattern: string): { base: string; glob: string } {
  if (entryAt(scope.resolve(pattern, "read").absolute)) return { base: pattern, glob: "" };
  const parts = pattern.replace(/^\$\{WORKSPACE\}/, ".").split("/");
  const exists = (end: number) => entryAt(scope.resolve(parts.slice(0, end).join("/"), "read").absolute);
  const first = parts.findIndex((part, at) => /[*?[{]/.test(part) && !exists(at + 1));
  if (first === -1) return { base: pattern, glob: "" };
  return { base: parts.slice(0, first).join("/") || ".", glob: parts.slice(first).join("/") };
}

/** Where a link leads, if to a folder that tools may read and that lies in none of those `entered`. It joins them. */
function enter(scope: Scope, link: string, entered: Set<string> | undefined): string | undefined {
  if (!entered || !readable(scope, link)?.isDirectory()) return undefined;
  const { absolute } = scope.resolve(link, "read");
  if ([...entered].some((folder) => isWithin(folder, absolute))) return undefined;
  entered.add(absolute);
  return absolute;
}

/** Files below a folder, relative to it and in sorted order. Links to folders are followed only given `entered`. */
async function* walk(
  scope: Scope,
  folder: string,
  depth: number,
  skip: { noise: string[]; isIgnored: IsIgnored; entered?: Set<string> },
): AsyncGenerator<{ path: string; leftOut: boolean }> {
  if (scope.reserved.includes(folder) || !readable(scope, folder)) return;
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const keyed = entries.map((entry) => ({ entry, key: entry.isDirectory() ? `${entry.name}/` : entry.name }));
  for (const { entry, key } of keyed.sort((a, b) => (a.key < b.key ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (scope.reserved.includes(path) || isHeldName(path) || (entry.isDirectory() && depth === 1)) continue;
    if (skip.noise.includes(entry.name) || skip.isIgnored(path, entry.isDirectory())) {
      if (!BOOKKEEPING.includes(entry.name)) yield { path: key, leftOut: true };
    } else if (entry.isDirectory()) {
      for await (const below of walk(scope, path, depth - 1, skip)) yield { ...below, path: key + below.path };
    } else if (entry.isFile() || (entry.isSymbolicLink() && readable(scope, path)?.isFile())) {
      yield { path: key, leftOut: false };
    } else if (entry.isSymbolicLink() && depth > 1) {
      const target = enter(scope, path, skip.entered);
      if (target)
        for await (const below of walk(scope, target, depth - 1, skip))
          yield { ...below, path: `${key}/${below.path}` };
    }
  }
}

/** What is at a path, if tools may read it. */
export function readable(scope: Scope, path: string) {
  return unlessRefused(() => entryAt(scope.resolve(path, "read").absolute));
}
