/** `--protect`: paths that no tool and no command may change. */
import { readdirSync } from "node:fs";
import { posix, relative, resolve } from "node:path";
import type Picomatch from "picomatch";
import { Refusal, UsageError } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { load } from "../system/load.ts";
import { ignoredFor } from "./list.ts";
import { realPath } from "./paths.ts";
import type { Site } from "./site.ts";
import type { Workspace } from "./workspace.ts";

/** Each becomes a mount, and bubblewrap takes only so many. */
const MAX_PATHS = 1000;

const picomatch = () => load<typeof Picomatch>("picomatch");

/** As tools name paths: relative to the workspace, with links resolved. A name that exists is no glob (`[id].tsx`). */
function patternOf({ root }: Workspace, written: string): { base: string; glob: string } {
  const isName = entryAt(resolve(root, written)) !== undefined;
  const { base, glob } = isName ? { base: written, glob: "" } : picomatch().scan(written);
  const real = realPath(resolve(root, base));
  const inside = relative(root, real);
  return { base: inside.startsWith("..") ? real : inside, glob };
}

function matcherOf({ base, glob }: { base: string; glob: string }): (path: string) => boolean {
  const matches = glob ? picomatch()([glob, `${glob}/**`], { dot: true }) : () => true;
  const folder = base && `${base}/`;
  return (path) =>
    path === base ? glob === "" || glob === "**" : path.startsWith(folder) && matches(path.slice(folder.length));
}

/** Whether a path matches one of the globs, or lies in a folder that does. */
export function protectedBy(workspace: Workspace, globs: string[] = []): (path: string) => boolean {
  const matchers = globs.map((glob) => matcherOf(patternOf(workspace, glob)));
  return (path) => matchers.some((matches) => matches(path));
}

/** The files and whole folders that a glob matches now. */
export function protectedPaths(workspace: Workspace, written: string): string[] {
  const pattern = patternOf(workspace, written);
  const [matches, skipped] = [matcherOf(pattern), ignoredFor(written)];
  function below(path: string, depth: number): string[] {
    const entry = entryAt(resolve(workspace.root, path));
    if (entry && matches(path)) return [path];
    if (!entry?.isDirectory() || depth === 0) return [];
    const names = readdirSync(resolve(workspace.root, path)).filter((name) => !skipped.includes(name));
    return names.flatMap((name) => below(posix.join(path, name), depth - 1));
  }
  return below(pattern.base, pattern.glob.includes("**") ? Infinity : pattern.glob.split("/").length);
}

export function protecting({ workspace, shell }: Site, globs: string[]): Site {
  const isProtected = protectedBy(workspace, globs);
  const fixed = globs.flatMap((glob) => protectedPaths(workspace, glob));
  if (fixed.length > MAX_PATHS)
    throw new UsageError(`--protect matches more than ${MAX_PATHS} separate files. Name their folders instead.`);
  const resolveUnprotected: Workspace["resolve"] = (path, access) => {
    const found = workspace.resolve(path, access);
    if (access === "read" || ![found.relative, posix.normalize(path)].some(isProtected)) return found;
    throw new Refusal(`${path} is protected by the user (--protect), and read-only. Do the work without changing it.`);
  };
  return {
    workspace: { ...workspace, resolve: resolveUnprotected },
    shell: { ...shell, run: (command, limits) => shell.run(command, { ...limits, fixed }) },
  };
}
