import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { entryAt } from "../../system/files.ts";
import { hashBytes } from "../../system/hash.ts";
import { decodeLines } from "../../text/encoding.ts";

/** What a harness changed in its workspace, as opposed to what the fixtures and hooks put there. */

const leftFileSchema = z.object({
  path: z.string(),
  change: z.enum(["added", "changed", "removed"]),
  bytes: z.number().optional(),
  /** Only of a small text file. */
  text: z.string().optional(),
});

export const leftSchema = z.object({
  files: z.array(leftFileSchema),
  /** How many more changed files there are. */
  more: z.number(),
});

type LeftFile = z.infer<typeof leftFileSchema>;
export type Left = z.infer<typeof leftSchema>;

/** By path, something that changes when the file does. */
type Snapshot = Map<string, string>;

const LARGEST_TEXT = 16 << 10;
const LARGEST_HASHED = 256 << 10;
const MOST_FILES = 200;
const NOT_WORK = /^(\.git|\.venv|node_modules|__pycache__|\.pytest_cache)$/;

/** Links are not followed, and only plain files are opened: the harness may have left anything. */
export async function snapshotOf(root: string, folder = "", found: Snapshot = new Map()): Promise<Snapshot> {
  for (const name of await readdir(join(root, folder)).catch(() => [])) {
    const path = folder ? `${folder}/${name}` : name;
    const entry = NOT_WORK.test(name) ? undefined : entryAt(join(root, path));
    if (entry?.isDirectory()) await snapshotOf(root, path, found);
    else if (entry) {
      const bytes = await smallFile(join(root, path), LARGEST_HASHED);
      found.set(path, bytes ? hashBytes(bytes) : `${entry.size} ${entry.mtimeMs}`);
    }
  }
  return found;
}

/** Adds what has changed since `before` to what earlier rounds left. */
export async function leftSince(before: Snapshot, workspace: string, earlier?: Left): Promise<Left> {
  const now = await snapshotOf(workspace);
  const changes = new Map(earlier?.files.map((file) => [file.path, file]));
  const changed = new Set([...before.keys(), ...now.keys()].filter((path) => before.get(path) !== now.get(path)));
  for (const path of changed) {
    const isNew = (changes.get(path)?.change ?? (before.has(path) ? "changed" : "added")) === "added";
    if (isNew && !now.has(path)) changes.delete(path);
    else changes.set(path, { path, change: now.has(path) ? (isNew ? "added" : "changed") : "removed" });
  }
  const all = [...changes.values()].sort((a, b) => rank(a) - rank(b) || a.path.localeCompare(b.path));
  const files = all.slice(0, MOST_FILES).map((file) => (changed.has(file.path) ? withContent(file, workspace) : file));
  return { files: await Promise.all(files), more: all.length - files.length + (earlier?.more ?? 0) };
}

/** The last files are the first to be left out, and a harness's own records must not crowd out the work in `out/`. */
function rank({ path }: LeftFile): number {
  const place = /(^|\/)\./.test(path) ? 2 : path.startsWith("out/") ? 0 : 1;
  return place * 1000 + path.split("/").length;
}

async function withContent(file: LeftFile, workspace: string): Promise<LeftFile> {
  const path = join(workspace, file.path);
  const bytes = await smallFile(path, LARGEST_TEXT);
  return { ...file, bytes: entryAt(path)?.size, text: bytes && (await decodeLines(bytes).catch(() => undefined)) };
}

async function smallFile(path: string, largest: number): Promise<Buffer | undefined> {
  const entry = entryAt(path);
  return entry?.isFile() && entry.size <= largest ? readFile(path).catch(() => undefined) : undefined;
}
