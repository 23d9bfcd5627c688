/**
 * The `.git` that commands find in a worktree. It is a repository of its own that reads the user's objects, so no
 * commit, stash or switch there can reach the user's branches, and it has no remote to push to.
 */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isFile } from "../system/files.ts";
import { gitSettings, isPersonal, settingsFile } from "../workspace/git/settings.ts";
import type { UsersRepository } from "./repository.ts";

const INHERITED = /^(core\.(filemode|ignorecase|precomposeunicode|symlinks)|extensions\.objectformat)$/;

const textOf = (path: string) => (isFile(path) ? readFileSync(path, "utf8") : "");

/** The repository's objects, and those that it borrows. */
export function objectFolders({ places }: UsersRepository): string[] {
  const objects = join(places.commonDir, "objects");
  const borrowed = textOf(join(objects, "info/alternates")).match(/^[^#\n].*/gm) ?? [];
  return [objects, ...borrowed.map((path) => resolve(objects, path))];
}

/** Gives the function that replaces a worktree's `.git` by a fresh one, on the branch at that commit. It has no index. */
export async function ownGitMaker(repository: UsersRepository, branch: string) {
  const { top, commonDir } = repository.places;
  const settings = gitSettings(top, repository.env).filter((each) => isPersonal(each) || INHERITED.test(each.key));
  const refs = ["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes"];
  const files = {
    HEAD: `ref: refs/heads/${branch}\n`,
    config: settingsFile([{ key: "core.repositoryformatversion", value: "1" }, ...settings]),
    "packed-refs": await repository.git(refs),
    "objects/info/alternates": `${join(commonDir, "objects")}\n`,
    ...(isFile(join(commonDir, "shallow")) && { shallow: textOf(join(commonDir, "shallow")) }),
  };
  const usersExcludes = textOf(join(commonDir, "info/exclude"));
  return (gitDir: string, commit: string, excludes: string): void => {
    rmSync(gitDir, { recursive: true, force: true });
    const own = { [`refs/heads/${branch}`]: `${commit}\n`, "info/exclude": `${usersExcludes}\n${excludes}` };
    for (const [name, content] of Object.entries({ ...files, ...own })) {
      mkdirSync(dirname(join(gitDir, name)), { recursive: true });
      writeFileSync(join(gitDir, name), content);
    }
  };
}

export type MakeOwnGit = Awaited<ReturnType<typeof ownGitMaker>>;
