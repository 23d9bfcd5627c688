/**
 * A run's worktrees. `main` has the branch as it stands, and each subtask at work has a numbered one. They lie outside
 * the project, where its test runners and bundlers do not come across them.
 */
import fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, relative } from "node:path";
import { UsageError } from "../errors.ts";
import { entryAt, isFile, mayAccess } from "../system/files.ts";
import { digest } from "../system/hash.ts";
import { isWithin, realPath } from "../workspace/paths.ts";
import type { Environment } from "../workspace/process/run.ts";
import { editableRoots } from "./environment.ts";
import { type Loans, lend, loansOf } from "./lending.ts";
import { objectFolders, ownGitMaker } from "./own-git.ts";
import type { UsersRepository } from "./repository.ts";
import { submodulesOf } from "./submodules.ts";
import { Worktree } from "./worktree.ts";

/** A file that names the state folder whose worktrees lie beside it. */
const OWNER = "owner";

/** Where all runs' worktrees are. The temporary folder comes second, since a restart may empty it. */
function shelvesFor(env: Environment): [string, string] {
  const state = env.XDG_STATE_HOME || join(env.HOME || homedir(), ".local/state");
  const spare = join(tmpdir(), `milepost-worktrees-${process.getuid?.() ?? "user"}`);
  return [realPath(join(state, "milepost/worktrees")), realPath(spare)];
}

function isUsable(shelf: string, top: string): boolean {
  try {
    if (isWithin(top, shelf)) return false;
    fs.mkdirSync(shelf, { recursive: true, mode: 0o700 });
    return entryAt(shelf)?.uid === process.getuid?.() && mayAccess(shelf, fs.constants.W_OK);
  } catch {
    return false;
  }
}

function removeFolder(folder: string): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true });
  } catch {
    // A command may have left a folder that cannot be entered. That is no reason to lose the run's result.
  }
}

/** Removes a state folder's worktrees, and those of any state folder that has been deleted. */
export function removeWorktrees(stateDir: string, env: Environment): void {
  for (const shelf of shelvesFor(env).filter((path) => entryAt(path)?.uid === process.getuid?.())) {
    for (const name of fs.readdirSync(shelf)) {
      const owner = join(shelf, name, OWNER);
      const isOrphan = isFile(owner) && !entryAt(fs.readFileSync(owner, "utf8"));
      if (name === digest(stateDir) || isOrphan) removeFolder(join(shelf, name));
    }
  }
}

interface Wanted {
  /** The user's workspace. */
  root: string;
  stateDir: string;
  branch: string;
  commit: string;
  /** Folders that are linked if they are too large to copy. */
  allowRead: string[];
}

export type Worktrees = Awaited<ReturnType<typeof openWorktrees>>;

async function usersLoans({ git, places: { top } }: UsersRepository, wanted: Wanted): Promise<Loans> {
  // Outside the workspace a folder may be another package's build, but a file is more likely its keys.
  const isWanted = (path: string) =>
    !isWithin(join(top, path), wanted.stateDir) &&
    (isWithin(wanted.root, join(top, path)) || entryAt(join(top, path))?.isDirectory() === true);
  const loans = await loansOf({ top, git, isWanted, isUsers: true });
  const isOpened = (path: string) => wanted.allowRead.some((folder) => isWithin(realPath(folder), join(top, path)));
  return {
    ...loans,
    linked: loans.tooLarge.filter(isOpened),
    tooLarge: loans.tooLarge.filter((path) => !isOpened(path)),
  };
}

/** Makes `main` at that commit, unless it is there from before. */
export async function openWorktrees(repository: UsersRepository, wanted: Wanted) {
  const { root, stateDir, branch, commit } = wanted;
  const { top } = repository.places;
  const shelf = shelvesFor(repository.env).find((path) => isUsable(path, top));
  if (!shelf)
    throw new UsageError("--branch has nowhere to put its worktrees. Set XDG_STATE_HOME to a folder of yours.");
  const folder = join(shelf, digest(stateDir));
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, OWNER), stateDir);

  const [makeOwnGit, loans] = await Promise.all([ownGitMaker(repository, branch), usersLoans(repository, wanted)]);
  const at = (name: string | number) => new Worktree(join(folder, String(name)), root, repository, makeOwnGit);
  const main = at("main");
  if (!main.isWhole) await main.reset(commit, loans, top);
  const submodules = (await submodulesOf(repository, commit)).map(({ path }) => join(top, path));
  return {
    repository,
    main,
    slot: (number: number) => at(Number(number)),
    /** Makes a subtask's worktree a fresh checkout, with all that `main` has been lent or has taken over. */
    async refill(worktree: Worktree, base: string): Promise<void> {
      await worktree.reset(base, { ...(await main.loans()), linked: loans.linked }, main.top);
    },
    /** Gives a subtask's worktree the packages and ignored files that others have written since it was filled. */
    async topUp(worktree: Worktree): Promise<void> {
      lend(await main.loans(), { from: main.top, to: worktree.top });
    },
    /** What the worktrees' links lead to. */
    readable: [main.top, ...objectFolders(repository), ...loans.packages.map((path) => join(top, path))],
    /** Relative to the workspace. Changes in them could not be committed. */
    submodules: submodules.filter((path) => isWithin(root, path)).map((path) => relative(root, path)),
    editableRoots: await editableRoots(repository.env, { top, root, packages: loans.packages }),
    tooLarge: loans.tooLarge,
    remove: () => removeFolder(folder),
  };
}
