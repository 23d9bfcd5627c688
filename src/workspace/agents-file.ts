/** The standing instructions that a workspace has for agents, at its root and in its folders. */
import { join, posix } from "node:path";
import { codeOf, Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { readInstructions } from "./instructions.ts";
import { NOISE, readable } from "./list.ts";
import type { Workspace } from "./workspace.ts";

/** Every request carries them. */
const MAX_CHARS = 16_000;
const NAMES = ["AGENTS.md", "Agents.md", "agents.md", "CLAUDE.md", ".claude/CLAUDE.md"];
/** A line such as `@docs/style.md`, with which a CLAUDE.md takes in another file. */
const IMPORT = /^@(\S+)[ \t]*$/gm;
const MAX_FILES = 10;

export const isAgentsFile = (path: string): boolean => NAMES.includes(path);

async function textOf(workspace: Workspace, path: string, maxChars: number): Promise<string | undefined> {
  if (!readable(workspace, path)?.isFile()) return undefined;
  try {
    const { text, cut } = await readInstructions(workspace.resolve(path, "read").absolute, maxChars);
    return cut ? `${text}\n[${path} goes on. Read it for the rest.]` : text.trim();
  } catch (error) {
    if (error instanceof Refusal || codeOf(error) === "EACCES") return undefined;
    throw error;
  }
}

/**
 * A folder's AGENTS.md and CLAUDE.md and the files that they import, each text once. A file that is unreadable, that a
 * link leads outside to, or that `isTrusted` denies is passed over.
 */
export async function readAgentsFile(
  workspace: Workspace,
  maxChars = MAX_CHARS,
  folder = ".",
  isTrusted = (_path: string) => true,
): Promise<string | undefined> {
  let room = Math.min(maxChars, MAX_CHARS);
  const paths = new Set(NAMES.map((name) => posix.join(folder, name)));
  const [seen, texts] = [new Set<string>(), [] as string[]];
  for (const path of paths) {
    // Most folders have none of these, which is far cheaper to see than whether a path may be read.
    const real =
      entryAt(join(workspace.root, path)) && readable(workspace, path) && workspace.resolve(path, "read").relative;
    if (!real || seen.size >= MAX_FILES || seen.has(real) || !isTrusted(real)) continue;
    seen.add(real);
    const text = await textOf(workspace, path, Math.max(0, room));
    const own = text?.replace(IMPORT, (line, name: string) => {
      const imported = posix.join(posix.dirname(path), name);
      return readable(workspace, imported)?.isFile() && paths.add(imported) ? "" : line;
    });
    if (!own?.trim() || texts.includes(own.trim())) continue;
    texts.push(own.trim());
    room -= own.length;
  }
  return texts.join("\n\n") || undefined;
}

/** The folders below the root that hold these paths or are these paths, outermost first. Packages' own do not count. */
export function foldersOf(workspace: Workspace, paths: string[]): string[] {
  const folders = paths.flatMap((path) => {
    const entry = readable(workspace, path);
    const inside = entry ? workspace.resolve(path, "read").relative : posix.normalize(path);
    const parts = inside.split("/").slice(0, entry?.isDirectory() ? undefined : -1);
    if (inside.startsWith("/") || parts.some((part) => [".", "..", ".claude", ...NOISE].includes(part))) return [];
    return parts.map((_, end) => parts.slice(0, end + 1).join("/"));
  });
  return [...new Set(folders)];
}
