/** Whether a run can start on a new branch. Nothing is written. */

import { join, relative } from "node:path";
import { messageOf, UsageError } from "../errors.ts";
import type { BranchStart } from "../journal/events.ts";
import { firstFew } from "../text/amounts.ts";
import { fieldsOf } from "../workspace/git/git.ts";
import { packagesKind } from "../workspace/packages.ts";
import { exitsWithOne, lineOf, type UsersRepository } from "./repository.ts";

/** The first with `merge-tree --write-tree`. */
const OLDEST_GIT = { major: 2, minor: 38 };
const MAX_NAMED = 10;

async function refuseOldGit({ git }: UsersRepository): Promise<void> {
  const version = lineOf(await git(["--version"]));
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor)) return;
  throw new UsageError(`--branch needs git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later, and this is ${version}.`);
}

async function refuseBadName({ git }: UsersRepository, name: string): Promise<void> {
  // It would turn `@{-1}` into another branch's name.
  const checked = await git(["check-ref-format", "--branch", name]).then(lineOf, () => undefined);
  if (checked !== name || name === "@")
    throw new UsageError(`${JSON.stringify(name)} cannot be a branch's name. Give --branch one such as fix/login.`);
  const branches = lineOf(await git(["for-each-ref", "--format=%(refname:strip=2)", "refs/heads"])).split("\n");
  const taken = branches.find((each) => `${each}/`.startsWith(`${name}/`) || name.startsWith(`${each}/`));
  if (taken === undefined) return;
  const advice = taken === name ? ', or go on with its run by "milepost steer" and "resume"' : "";
  throw new UsageError(`There is a branch ${taken} already. Give --branch another name${advice}.`);
}

async function refuseNoAuthor({ git }: UsersRepository): Promise<void> {
  await Promise.all([git(["var", "GIT_AUTHOR_IDENT"]), git(["var", "GIT_COMMITTER_IDENT"])]).catch(() => {
    throw new UsageError(
      '--branch commits as you, and git does not know who you are. Set "git config --global user.name" and "user.email".',
    );
  });
}

async function uncommitted({ git, places }: UsersRepository): Promise<string | undefined> {
  const status = await git(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"]);
  const isLent = (line: string) => line.startsWith("??") && packagesKind(join(places.top, line.slice(3)));
  const paths = fieldsOf(status).flatMap((line) => (isLent(line) ? [] : line.slice(3)));
  if (paths.length === 0) return undefined;
  return `The run starts from HEAD, and will not see your uncommitted changes to ${firstFew(paths, MAX_NAMED)}.`;
}

/** Throws a `UsageError` if it cannot. `warning` names what the run will not see. */
export async function preflight(repository: UsersRepository, root: string, name: string) {
  await refuseOldGit(repository);
  const base = await repository.idOf("HEAD^{commit}").catch((error) => {
    throw new UsageError(`--branch cannot read the repository: ${messageOf(error)}`);
  });
  if (!base) throw new UsageError("--branch starts from HEAD, and this repository has no commit yet. Make one first.");
  const folder = relative(repository.places.top, root);
  if (folder !== "" && !(await repository.idOf(`${base}:${folder}`)))
    throw new UsageError(`--branch starts from HEAD, which has no folder ${folder}. Commit a file in it first.`);
  await refuseBadName(repository, name);
  await refuseNoAuthor(repository);
  const from = lineOf(await repository.git(["symbolic-ref", "-q", "--short", "HEAD"], "", exitsWithOne));
  const start: BranchStart = { name, base, ...(from && { from }) };
  return { start, warning: await uncommitted(repository) };
}
