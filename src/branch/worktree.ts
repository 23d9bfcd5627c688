/** A checkout of the user's repository, with an index that only Milepost uses. */
import fs from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { DRAFT, entryAt, isFile } from "../system/files.ts";
import { nameFrom, rawPath } from "../system/raw-names.ts";
import type { Git } from "../workspace/git/git.ts";
import { isHeldName } from "../workspace/guarded.ts";
import { NOISE } from "../workspace/list.ts";
import { type Loans, lend, loansOf } from "./lending.ts";
import type { MakeOwnGit } from "./own-git.ts";
import { lineOf, type UsersRepository } from "./repository.ts";
import { fillSubmodules } from "./submodules.ts";

export class Worktree {
  /** Holds `top`, and what is known of it. */
  readonly folder: string;
  readonly top: string;
  /** The workspace in it. */
  readonly root: string;
  readonly git: Git;
  readonly #repository: UsersRepository;
  readonly #makeOwnGit: MakeOwnGit;
  readonly #index: string;
  /** What is never committed, though no `.gitignore` may say so. It is written last, so it marks a whole worktree. */
  readonly #excludes: string;

  constructor(folder: string, usersRoot: string, repository: UsersRepository, makeOwnGit: MakeOwnGit) {
    this.folder = folder;
    // Some tools name a project after its folder.
    this.top = join(folder, "files", basename(repository.places.top) || "root");
    this.root = join(this.top, relative(repository.places.top, usersRoot));
    this.#index = join(folder, "index");
    this.#excludes = join(folder, "excludes");
    this.#repository = repository;
    this.#makeOwnGit = makeOwnGit;
    this.git = repository.gitOn(this.top, this.#index);
  }

  get isWhole(): boolean {
    return isFile(this.#excludes) && entryAt(this.top) !== undefined;
  }

  /** Makes it a fresh checkout of `commit`, with these loans. Files that it has already are not written again. */
  async reset(commit: string, loans: Loans, from: string): Promise<void> {
    fs.rmSync(this.#excludes, { force: true });
    fs.mkdirSync(this.top, { recursive: true });
    await this.#readTree(commit);
    await this.#removeUntracked([]);
    await fillSubmodules(this.#repository, commit, this.top, `${this.#index}-submodule`);
    lend(loans, { from, to: this.top });
    const lent = [...loans.packages, ...loans.linked].map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`);
    const excludes = [...NOISE, ...lent, ""].join("\n");
    await this.#standOn(commit, commit, excludes);
    fs.writeFileSync(this.#excludes, excludes);
  }

  /** Gives it the files of `tree`, which commands see as uncommitted work on `base`. What git ignores stays. */
  async checkOut(tree: string, base: string): Promise<void> {
    await this.#readTree(tree);
    await this.#standOn(base, tree, fs.readFileSync(this.#excludes, "utf8"));
  }

  /** Removes what commands have left, unless it is ignored. */
  clean(): Promise<void> {
    return this.#removeUntracked(this.#exclusions);
  }

  /** Stores its files as they are now. Git cannot store the `repositories` that have been made in it. */
  async snapshot(): Promise<{ tree: string; repositories: string[] }> {
    this.#unlock();
    // `git add` would look into those repositories, under whatever settings a command has given them.
    const listed = await this.#list(["--modified", "--deleted", "--others", ...this.#exclusions]);
    const environments = listed.filter((path) => basename(path) === "pyvenv.cfg").map((path) => `${dirname(path)}/`);
    const isWork = (path: string) =>
      !DRAFT.test(basename(path)) &&
      !isHeldName(join(this.top, path)) &&
      !environments.some((folder) => path.startsWith(folder));
    const files = listed.filter((path) => !path.endsWith("/") && isWork(path));
    const names = Buffer.concat(files.map((path) => Buffer.from(rawPath(`${path}\0`))));
    if (files.length > 0) await this.git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], names);
    return { tree: lineOf(await this.git(["write-tree"])), repositories: listed.filter((path) => path.endsWith("/")) };
  }

  loans(): Promise<Loans> {
    return loansOf(this);
  }

  /** Takes over the packages that were installed in another worktree, and the ignored files written there. */
  async adopt(other: Worktree): Promise<void> {
    lend(await other.loans(), { from: other.top, to: this.top, moves: true });
  }

  get #exclusions(): string[] {
    return ["--exclude-standard", `--exclude-from=${this.#excludes}`];
  }

  async #list(flags: string[]): Promise<string[]> {
    const output = (await this.git(["ls-files", "-z", ...flags])).toString("latin1");
    return [...new Set(output.split("\0").slice(0, -1))].map((name) => nameFrom(Buffer.from(name, "latin1")));
  }

  async #removeUntracked(exclusions: string[]): Promise<void> {
    // With exclusions, a folder that is listed whole may hold what must stay.
    for (const path of await this.#list(["--others", ...(exclusions.length > 0 ? exclusions : ["--directory"])]))
      fs.rmSync(rawPath(join(this.top, path)), { recursive: true, force: true });
  }

  /** A kill can leave git's lock behind. */
  #unlock(): void {
    fs.rmSync(`${this.#index}.lock`, { force: true });
  }

  async #readTree(tree: string): Promise<void> {
    this.#unlock();
    await this.git(["read-tree", "--reset", "-u", tree]);
    fs.mkdirSync(this.root, { recursive: true });
  }

  async #standOn(base: string, tree: string, excludes: string): Promise<void> {
    const index = join(this.top, ".git/index");
    this.#makeOwnGit(dirname(index), base, excludes);
    if (tree === base) fs.cpSync(this.#index, index, { preserveTimestamps: true });
    else await this.#repository.gitOn(this.top, index)(["read-tree", base]);
  }
}
