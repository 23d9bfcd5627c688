import { join } from "node:path";
import { entryAt } from "../../system/files.ts";
import { fieldsOf, gitIn } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";

const COMMITS_SHOWN = 3;

export interface GitState {
  /** Undefined when HEAD is detached. */
  branch: string | undefined;
  /** The latest first, each as its short id and its subject. */
  commits: string[];
  /** Changed or untracked. A folder that is untracked as a whole ends in a slash. */
  uncommitted: string[];
}

/** Undefined if `root` is no part of a repository, and null if it is one that git cannot read. */
export async function gitStateOf(root: string): Promise<GitState | null | undefined> {
  const top = entryAt(join(root, ".git")) ? root : repositoryOf(root, process.env)?.top;
  if (!top) return undefined;
  const git = gitIn(root);
  if (!git) return null;
  const orNothing = (args: string[]) => git(args).then(String, () => "");
  const [filters, log] = await Promise.all([
    orNothing(["config", "-z", "--name-only", "--get-regexp", "^filter\\."]),
    orNothing(["log", "--no-show-signature", `-${COMMITS_SHOWN}`, "--format=%h %s"]),
  ]);
  // To compare a file, git would run the repository's filters, and here it is outside the sandbox.
  const off = filters
    .split("\0")
    .filter(Boolean)
    .flatMap((key, n) => [
      [`GIT_CONFIG_KEY_${n}`, key],
      [`GIT_CONFIG_VALUE_${n}`, ""],
    ]);
  const unfiltered = gitIn(root, { ...Object.fromEntries(off), GIT_CONFIG_COUNT: String(off.length / 2) });
  const status = await unfiltered?.([
    "status",
    "--porcelain",
    "-z",
    "--branch",
    "--no-renames",
    "--ignore-submodules=all",
    ".",
  ]).catch(() => undefined);
  if (!status) return null;
  const [head = "", ...changes] = fieldsOf(status);
  return {
    branch: head.includes("(no branch)") ? undefined : /^## (?:No commits yet on )?(.+?)(?:\.\.\.|$)/.exec(head)?.[1],
    commits: log.split("\n").filter(Boolean),
    uncommitted: changes.map((line) => line.slice(3 + (top === root ? 0 : root.length - top.length))),
  };
}
