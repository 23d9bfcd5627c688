/** The files through which git can be made to start a program, which it would later do outside the sandbox. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { entryAt, isFile } from "../../system/files.ts";
import { type Guard, isPlaceholder } from "../guarded.ts";
import { findProgram } from "../sandbox/sandbox.ts";
import { withoutGitVariables } from "./git.ts";

/** Each with what git takes to mean nothing. A `commondir` of "." leads to the folder itself; an empty one is fatal. */
const OWN: Record<string, Guard["placeholder"]> = { commondir: ".\n", "config.worktree": "" };
const SHARED: Record<string, Guard["placeholder"]> = {
  config: "",
  hooks: { folder: true },
  modules: { folder: true },
  "info/attributes": "",
  "objects/info/alternates": "",
};

/** What `git init` and `git clone` write. None of these names a program. */
const PLAIN_SETTING =
  /^(\[[\w.-]+( "[^"\\]*")?\]|(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|objectformat|refstorage|name|email|url|fetch|remote|merge)\s*=.*|)$/i;

const namesAt = (folder: string) => (entryAt(folder)?.isDirectory() ? readdirSync(folder) : []);
const textAt = (path: string) => (isFile(path) ? readFileSync(path, "latin1") : "");

function isRedirected(gitDir: string): boolean {
  const entry = entryAt(join(gitDir, "commondir"));
  return entry !== undefined && !isPlaceholder(entry);
}

function gitDirsBelow(folder: string): string[] {
  return entryAt(join(folder, "HEAD")) ? [folder] : namesAt(folder).flatMap((name) => gitDirsBelow(join(folder, name)));
}

/** Of a `.git`, be it a folder or a file that points to one, and of its submodules and worktrees. */
export function gitControls(gitDir: string): Guard[] {
  const entry = entryAt(gitDir);
  if (!entry?.isDirectory()) return entry ? [{ path: gitDir }] : [];
  const parts = { ...OWN, ...(isRedirected(gitDir) ? { gitdir: undefined } : SHARED) };
  const own = Object.entries(parts).map(([name, placeholder]) => ({ path: join(gitDir, name), placeholder }));
  // A hook is often a link to a script among the project's files.
  const hooks = namesAt(join(gitDir, "hooks")).map((name) => ({ path: join(gitDir, "hooks", name) }));
  const isLink = ({ path }: Guard) => entryAt(path)?.isSymbolicLink();
  // A link cannot be held in place, so then the folder that holds it is read-only as a whole.
  if (own.some(isLink)) return [{ path: gitDir }, ...own.filter(isLink), ...hooks.filter(isLink)];
  const below = ["modules", "worktrees"].flatMap((name) => gitDirsBelow(join(gitDir, name)));
  return [...own, ...hooks.filter(isLink), ...below.flatMap(gitControls)];
}

const named = new Map<string, { stamp: string; guards: Guard[] }>();

function askForNamed(dotGit: string, distrusted: string): Guard[] {
  const git = findProgram("git", process.env, distrusted);
  if (!git) return [];
  const top = dirname(dotGit);
  const options = { cwd: top, env: { ...withoutGitVariables(process.env), GIT_DIR: dotGit }, stdio: "pipe" } as const;
  const pattern = "^(core\\.hookspath|include(if\\..*)?\\.path)$";
  try {
    const found = execFileSync(git, ["config", "-z", "--show-origin", "--path", "--get-regexp", pattern], options);
    return [...found.toString().matchAll(/file:([^\0]*)\0([^\n]*)\n([^\0]+)\0/g)].map(
      ([, file = "", key, value = ""]) =>
        key === "core.hookspath"
          ? { path: resolve(top, value), placeholder: { folder: true } }
          : { path: resolve(top, dirname(file), value), placeholder: "" },
    );
  } catch {
    // Git exits 1 if no such setting is there.
    return [];
  }
}

/** The folder of hooks and the further settings files that a repository's settings name, such as `.husky/_`. */
export function namedControls(dotGit: string, root: string): Guard[] {
  const config = entryAt(join(dotGit, "config")) ?? entryAt(dotGit);
  if (!config) return [];
  const stamp = `${config.ino} ${config.mtimeMs}`;
  const known = named.get(dotGit);
  const guards = known?.stamp === stamp ? known.guards : askForNamed(dotGit, root);
  named.set(dotGit, { stamp, guards });
  return guards;
}

/** The `.git` that git would find from a folder. */
export function dotGitFor(folder: string): string | undefined {
  if (entryAt(join(folder, ".git"))) return join(folder, ".git");
  return dirname(folder) === folder ? undefined : dotGitFor(dirname(folder));
}

/** What in a repository that a command made could start a program, in words. */
export function hazardsIn(gitDir: string): string[] {
  if (!entryAt(gitDir)?.isDirectory()) return entryAt(gitDir) ? ["a pointer to another git folder"] : [];
  const hooks = entryAt(join(gitDir, "hooks"))?.isSymbolicLink() ? ["(a link)"] : namesAt(join(gitDir, "hooks"));
  const lines = ["config", "config.worktree"].flatMap((name) => textAt(join(gitDir, name)).split("\n"));
  const settings = lines.map((line) => line.trim()).filter((line) => !PLAIN_SETTING.test(line));
  return [
    ...hooks.filter((name) => !name.endsWith(".sample")).map((name) => `the hook ${name}`),
    ...settings.map((line) => `the setting ${line.replace(/\s*=.*/, "")}`),
    ...(isRedirected(gitDir) ? ["a commondir that leads to other settings"] : []),
    ...gitDirsBelow(join(gitDir, "modules")).flatMap(hazardsIn),
  ];
}
