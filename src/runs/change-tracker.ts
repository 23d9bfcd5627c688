import { isDiskFull, messageOf } from "../errors.ts";
import type { Journal } from "../journal/journal.ts";
import { openSnapshots, type Snapshots } from "../workspace/snapshots.ts";
import type { Workspace } from "../workspace/workspace.ts";

/**
 * In a git repository, journals what commands change. The snapshots lie close around the commands, not around whole
 * subtasks, so that what the user edits meanwhile is seldom taken for the run's work.
 */
export class ChangeTracker {
  readonly #journal: Journal;
  readonly #workspace: Workspace;
  readonly #notify: (text: string) => void;
  #snapshots: Promise<Snapshots | undefined> | undefined;
  #queue: Promise<void> = Promise.resolve();
  #commands = 0;
  /** File tools journal their own writes. */
  readonly #writtenByTools = new Set<string>();

  constructor(journal: Journal, workspace: Workspace, notify: (text: string) => void) {
    this.#journal = journal;
    this.#workspace = workspace;
    this.#notify = notify;
    journal.listen((entry) => {
      if (entry.type === "file_written" && this.#commands > 0) this.#writtenByTools.add(entry.change.path);
    });
  }

  async around<T>(command: () => Promise<T>): Promise<T> {
    await this.#snapshot(+1);
    try {
      return await command();
    } finally {
      await this.#snapshot(-1);
    }
  }

  /** Accounts for a command that was running when the run was killed. */
  async catchUp(): Promise<void> {
    if (this.#journal.state.openSnapshot !== undefined) await this.#snapshot(0);
  }

  #snapshot(commandsStarted: number): Promise<void> {
    const step = this.#queue.then(() => this.#take(commandsStarted));
    this.#queue = step.catch(() => {});
    return step;
  }

  async #take(commandsStarted: number): Promise<void> {
    this.#commands += commandsStarted;
    this.#snapshots ??= openSnapshots(this.#workspace);
    try {
      const snapshots = await this.#snapshots;
      if (!snapshots) return;
      const from = this.#journal.state.openSnapshot;
      const snapshot = await snapshots.take();
      const all = from === undefined ? [] : await snapshots.changes(from, snapshot);
      const changes = all.filter(({ path }) => !this.#writtenByTools.has(path));
      this.#writtenByTools.clear();
      this.#journal.append({ type: "snapshot_taken", snapshot, changes, commandsRunning: this.#commands > 0 });
    } catch (error) {
      if (isDiskFull(error)) throw error;
      this.#snapshots = Promise.resolve(undefined);
      this.#notify(`Snapshots failed, so the report and undo will miss what commands change: ${messageOf(error)}`);
    }
  }
}
