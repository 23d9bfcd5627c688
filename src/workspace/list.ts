import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { unlessRefused } from "../errors.ts";
import { entryAt } from "../system/files.ts";

/** Folders that tools make and nobody wants listed or searched. */
export const NOISE = [
  ".git",
  ".hg",
  ".svn",
  ".milepost",
  "node_modules",
  ".venv",
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
  ".tox",
];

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
  const { base, glob } = splitPattern(scope, pattern || ".");
  const start = scope.resolve(base, "read");
  const matches = glob ? (await import("picomatch")).default(glob, { dot: true }) : () => true;
  const depth = glob && !glob.includes("**") ? glob.split("/").length : Number.POSITIVE_INFINITY;
  const skipped = ignoredFor(glob);

  const entry = entryAt(start.absolute);
  if (!entry?.isDirectory()) {
    const listed = entry && !glob && !scope.reserved.includes(start.absolute);
    return { paths: listed ? [start.relative] : [], more: false };
  }
  const paths: string[] = [];
  for await (const path of walk(scope, start.absolute, depth, skipped)) {
    if (!matches(path)) continue;
    if (paths.length >= limit) return { paths, more: true };
    paths.push(posix.join(start.relative, path));
  }
  return { paths, more: false };
}

function splitPattern(scope: Scope, pattern: string): { base: string; glob: string } {
  if (entryAt(scope.resolve(pattern, "read").absolute)) return { base: pattern, glob: "" };
  const parts = pattern.replace(/^\$\{WORKSPACE\}/, ".").split("/");
  const first = parts.findIndex((part) => /[*?[{]/.test(part));
  if (first === -1) return { base: pattern, glob: "" };
  return { base: parts.slice(0, first).join("/") || ".", glob: parts.slice(first).join("/") };
}

/** Files below a folder, relative to it and in sorted order. Links to folders are not entered. */
async function* walk(scope: Scope, folder: string, depth: number, skipped: string[]): AsyncGenerator<string> {
  if (depth === 0 || scope.reserved.includes(folder) || !readable(scope, folder)) return;
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const keyed = entries.map((entry) => ({ entry, key: entry.isDirectory() ? `${entry.name}/` : entry.name }));
  for (const { entry, key } of keyed.sort((a, b) => (a.key < b.key ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (skipped.includes(entry.name) || scope.reserved.includes(path)) continue;
    if (entry.isDirectory()) {
      for await (const below of walk(scope, path, depth - 1, skipped)) yield key + below;
    } else if (entry.isFile() || (entry.isSymbolicLink() && readable(scope, path)?.isFile())) {
      yield key;
    }
  }
}

/** What is at a path, if tools may read it. */
export function readable(scope: Scope, path: string) {
  return unlessRefused(() => entryAt(scope.resolve(path, "read").absolute));
}
