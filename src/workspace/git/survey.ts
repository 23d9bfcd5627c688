import { constants } from "node:fs";
import { join, posix, relative } from "node:path";
import { entryAt, mayAccess } from "../../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { fieldsOf, type Git, gitIn, lineOf } from "./git.ts";

const MAX_FILE_BYTES = 50 * 1024 * 1024;

/** What a snapshot is to hold. Paths are relative to the workspace. */
export interface Survey {
  files: string[];
  /** What exists but is not saved: ignored, too large or unreadable. A folder ends in a slash. */
  leftOut: string[];
  /** Permissions other than the two that git can store. */
  modes: [string, number][];
}

/** Git for reading the user's repository. Undefined if the workspace is in none, or in a folder that it ignores. */
export async function usersRepository(root: string): Promise<Git | undefined> {
  const git = gitIn(root);
  if (!git) return undefined;
  const ask = (...args: string[]) => git(args).then(lineOf, () => undefined);
  const [gitDir, top] = await Promise.all([
    ask("rev-parse", "--absolute-git-dir"),
    ask("rev-parse", "--show-toplevel"),
  ]);
  if (!gitDir || !top || (top !== root && (await ask("check-ignore", ".")))) return undefined;
  // Named once, so that a repository which a command makes later is never consulted.
  return gitIn(root, { GIT_DIR: gitDir, GIT_WORK_TREE: top });
}

/** The user's repository says what is ignored, since the rules may lie above the workspace or in its settings. */
export async function survey(repository: Git, { root, reserved, stateDir }: Workspace): Promise<Survey> {
  const list = async (...flags: string[]) =>
    fieldsOf(await repository(["ls-files", "-z", "--exclude-standard", "--others", ...flags]));
  const [listed, ignored] = await Promise.all([list("--cached"), list("--ignored", "--directory")]);
  const own = [...reserved, stateDir].map((path) => `${relative(root, path)}/`);
  const isUsers = (path: string) => !own.some((folder) => `${path}/`.startsWith(folder));
  // Git also names a folder that is not ignored itself when all that it holds is, and then goes on to name that.
  const isIgnored = (path: string, index: number) => !(path.endsWith("/") && ignored[index + 1]?.startsWith(path));
  const found: Survey = { files: [], leftOut: ignored.filter(isIgnored).filter(isUsers), modes: [] };

  const isRealFolder = realFolders(root);
  for (const path of new Set(listed.filter(isUsers))) {
    const entry = isRealFolder(posix.dirname(path)) ? entryAt(join(root, path)) : undefined;
    if (!entry) continue;
    if (entry.isSymbolicLink()) {
      found.files.push(path);
    } else if (entry.isFile() && entry.size <= MAX_FILE_BYTES && mayAccess(join(root, path), constants.R_OK)) {
      found.files.push(path);
      const mode = entry.mode & 0o777;
      if (mode !== 0o644 && mode !== 0o755) found.modes.push([path, mode]);
    } else if (!entry.isDirectory()) {
      found.leftOut.push(path);
    } else if (entryAt(join(root, path, ".git"))) {
      found.leftOut.push(posix.join(path, "/"));
    }
  }
  return found;
}

/** Tells, with a memory, whether a folder is reached without passing a link. */
function realFolders(root: string): (folder: string) => boolean {
  const known = new Map([[".", true]]);
  return function isReal(folder: string): boolean {
    const real = known.get(folder) ?? (isReal(posix.dirname(folder)) && !!entryAt(join(root, folder))?.isDirectory());
    known.set(folder, real);
    return real;
  };
}
