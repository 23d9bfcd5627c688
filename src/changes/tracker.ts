import { isAbsolute } from "node:path";
import { changeBetween, isFolderPath, nameOf } from "../journal/changes.ts";
import type { FoundChange } from "../journal/events.ts";
import { recordsFor } from "../journal/fold-changes.ts";
import type { Journal } from "../journal/journal.ts";
import { overlap } from "../plan/graph.ts";
import { gitignoreUnder, type IsIgnored } from "../workspace/gitignore.ts";
import { SETTINGS_FILE } from "../workspace/guarded.ts";
import type { Versions } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { lastBeatMs, startHeartbeat } from "./heartbeat.ts";
import { type Difference, Inventory } from "./inventory.ts";
import { changesLeftOpen } from "./recovery.ts";
import { foreseeUnkept, hazardsInWords, repositoryShownBy, unkeptInWords, warnOnce } from "./warnings.ts";

interface TrackerParts {
  journal: Journal;
  /** The run's id. */
  run: string;
  workspace: Workspace;
  versions: Versions;
  /** Where this workspace's inventory is kept. */
  dir: string;
}

/** `confined`: it runs in the sandbox, where it cannot write the user's settings. */
interface Caller {
  subtask?: string | undefined;
  confined?: boolean;
}

interface Watch extends Caller {
  stopHeartbeat(): void;
}

/** A confined call cannot write the settings file, so the user did. */
function withoutUsers<Change extends { path: string }>(changes: Change[], confined: boolean): Change[] {
  return confined ? changes.filter(({ path }) => path !== SETTINGS_FILE) : changes;
}

/**
 * Journals what commands, and tools that write by their own means, change in one workspace. It looks whenever such a
 * call starts or ends. What changed while none was under way is the user's, and is only saved.
 */
export class ChangeTracker {
  readonly #parts: TrackerParts;
  readonly #watches = new Set<Watch>();
  readonly #named = new Set<string>();
  readonly #madeRepositories = new Set<string>();
  #opened: Inventory | undefined;
  #isIgnored: IsIgnored = () => false;
  /** A look failed, so changes are waiting that only {@link recover} may account for. */
  #failure: { cause: unknown } | undefined;

  constructor(parts: TrackerParts) {
    this.#parts = parts;
    const { changes, changedFolders } = parts.journal.state;
    this.#noteRepositories([...changes.keys(), ...changedFolders.keys()]);
  }

  /** Tells the user, before any command runs, what could not be brought back. */
  warnOfUnkept(): void {
    this.#nameUnkept(foreseeUnkept(this.#parts.workspace));
  }

  /** Journals what a call changed that was under way when the run last stopped. A dry run stores nothing of it. */
  recover({ dryRun = false } = {}): void {
    const { journal, run, dir } = this.#parts;
    const inventory = this.#inventory;
    if (inventory.leftOpen?.run !== run) return;
    const found = changesLeftOpen(journal.state, inventory, inventory.leftOpen, lastBeatMs(dir));
    const changes = withoutUsers(found, inventory.leftOpen.confined);
    if (changes.length > 0) journal.append({ type: "files_changed", changes, late: true });
    this.#noteRepositories(changes.map(({ path }) => path));
    this.#nameHazards(true);
    if (!dryRun) inventory.commit(undefined);
  }

  /** Runs a call that may write anything. It does not start unless all that it may change has been saved. */
  async watching<T>(caller: Caller, call: () => Promise<T>): Promise<T> {
    const watch = { ...caller, stopHeartbeat: () => {} };
    await this.#look(() => this.#watches.add(watch));
    watch.stopHeartbeat = startHeartbeat(this.#parts.dir);
    try {
      this.#nameUnkept(this.#inventory.unkept);
      return await call();
    } finally {
      await this.#look(() => this.#watches.delete(watch)).finally(watch.stopHeartbeat);
      this.#nameHazards();
    }
  }

  /** Runs a write that journals itself, so that it is not taken for the work of a call that is under way. */
  writing(path: string, write: () => void): void {
    if (this.#watches.size === 0) return void write();
    this.#journal(this.#inventory.lookAt(path));
    write();
    const isWritten = (each: string) => each === path || (isFolderPath(each) && path.startsWith(each));
    this.#journal(this.#inventory.lookAt(path).filter((difference) => !isWritten(difference.path)));
    this.#commit();
  }

  /** The absolute path of each `.git` that the run did not make. */
  usersRepositories(): string[] {
    const { tree } = this.#inventory;
    const own = [...tree.repositories].filter((path) => tree.stamps.has(path) && !this.#madeRepositories.has(path));
    return own.map((path) => tree.absoluteOf(path));
  }

  /** The folders that hold too many files to look into, or may not be read. */
  unwatchedFolders(): string[] {
    const { unkept, tree } = this.#inventory;
    return [...unkept.keys()].filter((path) => tree.stamps.get(path)?.closed);
  }

  mend(): void {
    this.#opened?.mend();
  }

  close(): void {
    for (const { stopHeartbeat } of this.#watches) stopHeartbeat();
    this.#opened?.close();
  }

  get #inventory(): Inventory {
    const { workspace, dir, versions } = this.#parts;
    this.#opened ??= new Inventory(workspace, dir, versions);
    return this.#opened;
  }

  /** `turn` opens or closes a watch, in the same instant as the look. */
  async #look(turn: () => void): Promise<void> {
    if (this.#watches.size > 0) this.#isIgnored = await gitignoreUnder(this.#parts.workspace.root);
    await this.#inventory.settle();
    if (this.#failure) throw this.#failure.cause;
    try {
      const differences = this.#inventory.look();
      if (this.#watches.size > 0) this.#journal(differences);
      turn();
      this.#commit();
    } catch (cause) {
      this.#failure = { cause };
      throw cause;
    }
  }

  #subtasks(): string[] {
    return [...new Set([...this.#watches].flatMap(({ subtask }) => subtask ?? []))];
  }

  #areConfined(): boolean {
    return [...this.#watches].every(({ confined }) => confined);
  }

  #commit(): void {
    const { journal, run } = this.#parts;
    const open = {
      run,
      seq: journal.state.seq,
      sinceMs: Date.now(),
      subtasks: this.#subtasks(),
      confined: this.#areConfined(),
    };
    this.#inventory.commit(this.#watches.size > 0 ? open : undefined);
  }

  #journal(differences: Difference[]): void {
    const changes = withoutUsers(differences, this.#areConfined()).map((difference) => this.#attributed(difference));
    if (changes.length > 0) this.#parts.journal.append({ type: "files_changed", changes });
    this.#noteRepositories(changes.map(({ path }) => path));
  }

  /** Of overlapping calls, the one whose subtask declared the file made it: the others may not write there. */
  #attributed({ path, before, after }: Difference): FoundChange {
    const { subtasks } = this.#parts.journal.state;
    const name = nameOf(path);
    const active = this.#subtasks();
    const owners = active.filter((id) => subtasks.get(id)?.spec.outputs.some((output) => overlap(output, name)));
    const mayBeIgnored = owners.length === 0 && !isAbsolute(path);
    const isIgnored = mayBeIgnored && this.#isIgnored(this.#inventory.tree.absoluteOf(name), isFolderPath(path));
    const change = { ...changeBetween(path, before, after), subtasks: owners.length > 0 ? owners : active };
    return isIgnored ? { ...change, ignored: true } : change;
  }

  #nameUnkept(unkept: Map<string, string>): void {
    const { journal } = this.#parts;
    const { changes, changedFolders } = journal.state;
    const isRunsOwn = (path: string) => (changes.get(path) ?? changedFolders.get(`${path}/`))?.original.hash === null;
    const fresh = [...unkept].filter(([path]) => !this.#named.has(path) && !isRunsOwn(path));
    if (fresh.length === 0) return;
    for (const [path] of fresh) this.#named.add(path);
    const unwatched = fresh.filter(([, reason]) => reason === "too many files").map(([path]) => path);
    warnOnce(journal, unkeptInWords(fresh), unwatched.length > 0 ? { unwatched } : {});
  }

  #noteRepositories(paths: Iterable<string>): void {
    const { journal, workspace } = this.#parts;
    for (const path of paths) {
      const repository = repositoryShownBy(workspace.root, path);
      const isNew = recordsFor(journal.state, path).get(path)?.original.hash === null;
      if (repository !== undefined && isNew) this.#madeRepositories.add(repository);
    }
  }

  /** What is in a repository that a command makes cannot be guarded, so it is named. */
  #nameHazards(late?: true): void {
    const { journal, workspace } = this.#parts;
    for (const repository of this.#madeRepositories) {
      const text = hazardsInWords(workspace.root, repository);
      if (text) warnOnce(journal, text, late && { late });
    }
  }
}
