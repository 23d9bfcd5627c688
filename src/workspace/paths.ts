import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, relative, sep } from "node:path";
import { Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";

const MAX_LINKS = 40;

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** A path as the journal and the tools spell it: from `root` with slashes, or absolute if it lies outside. */
export function spelledFrom(root: string, absolute: string): string {
  return isWithin(root, absolute) ? relative(root, absolute).replaceAll(sep, "/") || "." : absolute;
}

export interface Link {
  path: string;
  target: string;
}

/**
 * Where the system would end up if it opened or created `path`, and the links on the way. Unlike `realpath`, it
 * follows dangling links and accepts parts that do not exist yet. Parts that exist are spelled as they are on disk.
 */
export function trace(path: string): { real: string; links: Link[] } {
  const links: Link[] = [];
  const partsOf = (text: string) => text.slice(parse(text).root.length).split(sep === "/" ? "/" : /[\\/]/);
  const ahead = partsOf(path);
  let real = isAbsolute(path) ? parse(path).root : process.cwd();
  for (let part = ahead.shift(); part !== undefined; part = ahead.shift()) {
    const next = join(real, part);
    const entry = entryAt(next);
    if (!entry?.isSymbolicLink()) {
      real = (entry && realOnDisk(next)) || next;
      continue;
    }
    if (links.length === MAX_LINKS) throw new Refusal(`${path} is a loop of links. Use another path.`);
    const target = readlinkSync(next);
    links.push({ path: next, target });
    ahead.unshift(...partsOf(target));
    real = isAbsolute(target) ? parse(target).root : dirname(next);
  }
  return { real, links };
}

export function realPath(path: string): string {
  // The system finds what exists in one call, and most other paths are a new name in a folder that does.
  const isPlain = isAbsolute(path) && !path.includes("..");
  if (isPlain && entryAt(path)) return realOnDisk(path) ?? trace(path).real;
  const folder = isPlain && entryAt(dirname(path)) && realOnDisk(dirname(path));
  return folder && !entryAt(join(folder, basename(path))) ? join(folder, basename(path)) : trace(path).real;
}

/** The real path, spelled as it is on disk, of something that exists. */
export function realOnDisk(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** Whether the file system that holds this folder takes `A` and `a` for the same name. */
export function ignoresCase(folder: string): boolean {
  const { dir, base } = parse(folder);
  const other = base === base.toUpperCase() ? base.toLowerCase() : base.toUpperCase();
  if (other === base) return dir !== folder && ignoresCase(dir);
  const twin = entryAt(join(dir, other));
  return twin !== undefined && twin.ino === entryAt(folder)?.ino;
}
