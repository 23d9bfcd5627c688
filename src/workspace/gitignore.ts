import { readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { Ignore } from "ignore";
import { entryAt } from "../system/files.ts";
import { isWithin } from "./paths.ts";

/** Whether a `.gitignore` rules out this absolute path, or a folder that holds it. */
export type IsIgnored = (path: string, isFolder: boolean) => boolean;

const MAX_BYTES = 1024 * 1024;

/** As in git, a link is not followed. PowerShell's `>` writes UTF-16. */
function patternsIn(folder: string): string | undefined {
  const file = join(folder, ".gitignore");
  const entry = entryAt(file);
  if (!entry?.isFile() || entry.size > MAX_BYTES) return undefined;
  try {
    const bytes = readFileSync(file);
    return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  } catch {
    return undefined;
  }
}

/** The rules of the `.gitignore` files in `top` and below it, in a git repository or not. The deepest rule wins. */
export async function gitignoreUnder(top: string): Promise<IsIgnored> {
  const { default: ignore } = await import("ignore");
  const rules = new Map<string, Ignore | undefined>();
  const folders = new Map<string, boolean>();

  function rulesIn(folder: string): Ignore | undefined {
    if (!rules.has(folder)) {
      const patterns = patternsIn(folder);
      rules.set(folder, patterns ? ignore({ ignoreCase: false, allowRelativePaths: true }).add(patterns) : undefined);
    }
    return rules.get(folder);
  }

  function isRuledOut(path: string, isFolder: boolean): boolean {
    let verdict: boolean | undefined;
    for (let folder = path; folder !== top && !verdict; ) {
      folder = dirname(folder);
      const own = rulesIn(folder);
      if (!own) continue;
      const name = relative(folder, path).replaceAll(sep, "/") + (isFolder ? "/" : "");
      const { ignored, unignored } = own.test(name);
      if (ignored || unignored) verdict ??= ignored;
      // A deeper file let this folder back in, so these rules must not hold it against what is inside.
      if (ignored && !verdict && isFolder) own.add(`!/${name.replace(/[\\*?[\]]/g, "\\$&")}`);
    }
    return verdict ?? false;
  }

  return function isIgnored(path, isFolder): boolean {
    if (path === top || !isWithin(top, path)) return false;
    const ignored = folders.get(path) ?? (isIgnored(dirname(path), true) || isRuledOut(path, isFolder));
    if (isFolder) folders.set(path, ignored);
    return ignored;
  };
}
