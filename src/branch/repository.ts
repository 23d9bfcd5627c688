/** The user's repository. A run adds objects to it and moves one branch. It runs no hook and reaches no remote. */
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../errors.ts";
import type { Conflicts } from "../journal/events.ts";
import { isFile } from "../system/files.ts";
import { fieldsOf, type Git, gitIn } from "../workspace/git/git.ts";
import { type Repository, repositoryAt } from "../workspace/git/repository.ts";
import type { Environment } from "../workspace/process/run.ts";

/** Through these a user says who they are, where their settings lie, and how to sign. */
const USERS_OWN =
  /^(HOME|XDG_CONFIG_HOME|EMAIL|GNUPGHOME|SSH_AUTH_SOCK|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;

/** A worktree has all files and a plain index, whatever the user's has. A conflict shows what both sides began with. */
const OVERRULED = Object.entries({
  "core.sparseCheckout": "false",
  "core.splitIndex": "false",
  "core.untrackedCache": "false",
  "core.ignoreStat": "false",
  "core.safecrlf": "false",
  "submodule.recurse": "false",
  "merge.conflictStyle": "diff3",
}).flatMap(([key, value], at) => [
  [`GIT_CONFIG_KEY_${at}`, key],
  [`GIT_CONFIG_VALUE_${at}`, value],
]);

export const exitsWithOne = (code: unknown): boolean => code === 1;
export const lineOf = (output: Buffer): string => output.toString().trim();

export class UsersRepository {
  readonly places: Repository;
  readonly env: Environment;
  readonly git: Git;

  /** Throws a `UsageError` if `root` is in none. */
  constructor(root: string, env: Environment) {
    const places = repositoryAt(root);
    if (!places) throw new UsageError(`--branch needs a git repository, and ${root} is in none. Run "git init" there.`);
    this.places = places;
    this.env = env;
    this.git = this.#gitIn(places.top);
  }

  #gitIn(folder: string, more: Environment = {}): Git {
    const own = Object.entries(this.env).filter(([name]) => USERS_OWN.test(name));
    const count = { GIT_CONFIG_COUNT: String(OVERRULED.length / 2) };
    const git = gitIn(folder, { ...Object.fromEntries([...own, ...OVERRULED]), ...count, ...more });
    if (!git) throw new UsageError("--branch needs git, which is not installed.");
    return git;
  }

  /** Git on another folder's files. It never reads a `.git` there, which a command could have changed. */
  gitOn(folder: string, index: string): Git {
    return this.#gitIn(folder, { GIT_DIR: this.places.gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index });
  }

  /** The id that a name such as `HEAD^{tree}` stands for, if any. */
  async idOf(name: string): Promise<string | undefined> {
    return (
      lineOf(await this.git(["rev-parse", "-q", "--verify", "--end-of-options", name], "", exitsWithOne)) || undefined
    );
  }

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return lineOf(await this.git(["merge-base", older, newer], "", exitsWithOne)) === older;
  }

  async wantsSignatures(): Promise<boolean> {
    return lineOf(await this.git(["config", "--type=bool", "commit.gpgSign"], "", exitsWithOne)) === "true";
  }

  async commit(tree: string, parent: string, message: string, isSigned = false): Promise<string> {
    return lineOf(await this.git(["commit-tree", isSigned ? "-S" : "--no-gpg-sign", "-p", parent, tree], message));
  }

  /** Where the user has the branch checked out, if anywhere. */
  async checkoutOf(branch: string): Promise<string | undefined> {
    const fields = fieldsOf(await this.git(["worktree", "list", "--porcelain", "-z"]));
    const before = fields.slice(0, Math.max(0, fields.indexOf(`branch refs/heads/${branch}`)));
    return before.findLast((field) => field.startsWith("worktree "))?.slice("worktree ".length);
  }

  /** Fails unless the branch is at `from`. Undefined, on either side, is no branch. */
  async moveBranch(branch: string, from: string | undefined, to: string | undefined): Promise<void> {
    const ref = `refs/heads/${branch}`;
    await this.git(["update-ref", "-m", "milepost", ...(to ? [ref, to] : ["-d", ref]), from ?? ""]);
  }

  /** Removes the lock of a move to `commit` that a kill cut short. */
  unlockBranch(branch: string, commit: string): void {
    const lock = join(this.places.commonDir, "refs/heads", `${branch}.lock`);
    if (isFile(lock) && commit.startsWith(readFileSync(lock, "utf8").trim())) rmSync(lock);
  }

  /** Merges two commits and touches no file. The paths of `conflicts` are from the repository's top. */
  async merge(ours: string, theirs: string): Promise<{ tree: string; conflicts?: Conflicts }> {
    const args = ["merge-tree", "--write-tree", "--name-only", "-z", ours, theirs];
    const [tree, ...rest] = fieldsOf(await this.git(args, "", exitsWithOne));
    if (tree === undefined) throw new Error(`git could not merge ${ours} and ${theirs}`);
    if (rest.length === 0) return { tree };
    const end = rest.indexOf("");
    const messages = rest.slice(end).filter((field) => field.startsWith("CONFLICT") && field.endsWith("\n"));
    return { tree, conflicts: { paths: rest.slice(0, end), messages: messages.map((text) => text.trim()) } };
  }
}
