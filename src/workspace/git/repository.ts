import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { entryAt, isFile } from "../../system/files.ts";
import { isWithin, realPath } from "../paths.ts";
import type { Environment } from "../process/run.ts";
import { dotGitFor } from "./controls.ts";
import { askGit } from "./git.ts";

/** Real paths. `commonDir` differs from `gitDir` in a linked worktree. */
export interface Repository {
  top: string;
  gitDir: string;
  commonDir: string;
}

const lineIn = (path: string) => (isFile(path) ? readFileSync(path, "utf8").replace(/\r?\n$/, "") : "");

/** The repository that git would find from a folder. No program is started. */
export function repositoryAt(folder: string): Repository | undefined {
  const dotGit = dotGitFor(folder);
  if (!dotGit) return undefined;
  const top = dirname(dotGit);
  const gitDir = realPath(isFile(dotGit) ? resolve(top, lineIn(dotGit).replace(/^gitdir: /, "")) : dotGit);
  const commonDir = realPath(resolve(gitDir, lineIn(join(gitDir, "commondir"))));
  return entryAt(join(gitDir, "HEAD")) ? { top, gitDir, commonDir } : undefined;
}

/** A `.git` that came with a download could lead to any of the user's repositories. A true one is pointed back at. */
function isMutual({ top, gitDir, commonDir }: Repository, env: Environment): boolean {
  if (gitDir === join(top, ".git")) return commonDir === gitDir;
  if (isWithin(top, gitDir)) return isWithin(top, commonDir);
  if (commonDir !== gitDir) return realPath(resolve(gitDir, lineIn(join(gitDir, "gitdir")))) === join(top, ".git");
  const workTree = askGit(top, env, ["config", "--file", join(gitDir, "config"), "core.worktree"]).trimEnd();
  return workTree !== "" && realPath(resolve(gitDir, workTree)) === top;
}

/**
 * The repository that a workspace is part of. One further up counts only if it tracks files of the workspace, and does
 * not hold the home folder.
 */
export function repositoryOf(root: string, env: Environment): Repository | undefined {
  const repository = repositoryAt(root);
  if (!repository || !isMutual(repository, env)) return undefined;
  if (repository.top === root) return repository;
  const holdsHome = isWithin(repository.top, realPath(env.HOME || homedir()));
  return holdsHome || askGit(root, env, ["ls-files", "--", "."]) === "" ? undefined : repository;
}
