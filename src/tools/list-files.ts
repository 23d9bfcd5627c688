import { join } from "node:path";
import { z } from "zod";
import { entryAt } from "../system/files.ts";
import { firstFew } from "../text/amounts.ts";
import { brief } from "../text/clip.ts";
import { listUnignored } from "../workspace/list.ts";
import { pageSize, withAnyCaseExtension } from "./files.ts";
import { defineTool, type ToolContext } from "./tool.ts";

const MAX_FILES = 20_000;
const MAX_LINES = 200;
const MAX_SKIPPED_NAMED = 8;

export const listFilesTool = defineTool({
  name: "list_files",
  description: "List a folder or glob.",
  manual: "List a folder or a glob (src/**/*.ts), to learn the layout or find a file by name.",
  advanced: ["include_ignored"],
  input: z.object({ path: z.string().optional(), include_ignored: z.boolean().optional() }),
  repeatable: true,
  readsOnly: true,
  run: async ({ path, include_ignored }, context) => ({ output: await listing(path || ".", context, include_ignored) }),
});

/** The closing line of a listing or a search that left something out. The shallowest paths are named. */
export function skippedLine(skipped: string[]): string | undefined {
  if (skipped.length === 0) return undefined;
  const depthOf = (path: string) => path.replace(/\/$/, "").split("/").length;
  const names = skipped.toSorted((a, b) => depthOf(a) - depthOf(b)).map((path) => brief(path, 60));
  return `[Skipped by .gitignore, or as packages and caches: ${firstFew(names, MAX_SKIPPED_NAMED)}. Give one as path to look in it.]`;
}

export async function listing(pattern: string, context: ToolContext, withIgnored = false): Promise<string> {
  const { workspace, maxOutputChars } = context;
  const found = await listUnignored(workspace, withAnyCaseExtension(workspace, pattern), MAX_FILES, withIgnored);
  const note = skippedLine(found.skipped);
  const none = pattern === "." && !note ? "The workspace has no files yet." : `No files match ${pattern}.`;
  const room = pageSize(maxOutputChars - (note?.length ?? 0));
  return [found.paths.length > 0 ? overview(workspace.root, found, room) : none, note].filter(Boolean).join("\n");
}

/** Each file with its size or, where there are too many for that, the deeper folders with their counts. */
function overview(root: string, { paths, more }: { paths: string[]; more: boolean }, room: number): string {
  const fits = (lines: string[]) => lines.length <= MAX_LINES && lines.join("\n").length <= room;
  if (paths.length <= MAX_LINES) {
    const sized = paths.map((path) => `${path} (${sizeOf(path.startsWith("/") ? path : join(root, path))})`);
    if (fits(sized)) return sized.join("\n");
  }
  return foldedTree(paths, more, fits).join("\n");
}

/** Sorted paths at the greatest depth that `fits`, with deeper folders as counts, and a last line with the total. */
export function foldedTree(paths: string[], more: boolean, fits: (lines: string[]) => boolean): string[] {
  const shared = sharedDepth(paths);
  const views = [3, 2, 1].map((depth) => folded(paths, shared + depth));
  const lines = views.find(fits) ?? folded(paths, shared + 1).slice(0, MAX_LINES);
  while (!fits(lines)) lines.pop();
  return [...lines, `[${more ? "Over " : ""}${paths.length} files in all. List a narrower folder or glob for more.]`];
}

/** How many folders all of the sorted paths begin with. */
function sharedDepth(paths: string[]): number {
  const [first = [], last = []] = [paths[0], paths.at(-1)].map((path = "") => path.split("/"));
  return first.findIndex((part, index) => part !== last[index] || index === first.length - 1);
}

function folded(paths: string[], depth: number): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const parts = path.split("/");
    const name = parts.length > depth ? `${parts.slice(0, depth).join("/")}/` : path;
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].map(([name, count]) => (name.endsWith("/") ? `${name} (${count} files)` : name));
}

function sizeOf(absolute: string): string {
  const entry = entryAt(absolute);
  if (!entry?.isFile()) return "link";
  if (entry.size < 1000) return `${entry.size} B`;
  return entry.size < 1e6 ? `${Math.round(entry.size / 1e3)} kB` : `${Math.round(entry.size / 1e6)} MB`;
}
