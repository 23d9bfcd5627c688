/** Submodules are checked out as plain files, from the user's copies of them. Nothing is fetched. */
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { entryAt } from "../system/files.ts";
import { fieldsOf } from "../workspace/git/git.ts";
import { UsersRepository } from "./repository.ts";

export async function submodulesOf({ git, places }: UsersRepository, commit: string) {
  if (!entryAt(join(places.top, ".gitmodules"))) return [];
  return fieldsOf(await git(["ls-tree", "-r", "-d", "-z", commit])).flatMap((line) => {
    const [, id, path] = /^160000 commit (\w+)\t(.*)$/s.exec(line) ?? [];
    return id && path ? [{ id, path }] : [];
  });
}

/** One that the user has not initialised stays empty, as it is for them. `index` is a name for a scratch file. */
export async function fillSubmodules(repository: UsersRepository, commit: string, top: string, index: string) {
  for (const { id, path } of await submodulesOf(repository, commit)) {
    const [theirs, ours] = [join(repository.places.top, path), join(top, path)];
    mkdirSync(ours, { recursive: true });
    if (!entryAt(join(theirs, ".git")) || readdirSync(ours).length > 0) continue;
    const submodule = new UsersRepository(theirs, repository.env);
    if (!(await submodule.idOf(`${id}^{commit}`))) continue;
    for (const file of [index, `${index}.lock`]) rmSync(file, { force: true });
    await submodule.gitOn(ours, index)(["read-tree", "--reset", "-u", id]);
    await fillSubmodules(submodule, id, ours, index);
  }
}
