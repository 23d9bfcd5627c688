import fs from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../errors.ts";
import type { Entry } from "../journal/events.ts";
import { subtaskOf } from "../journal/queries.ts";
import type { SubtaskState } from "../journal/state.ts";
import { RECORD_MARK } from "../records/markdown.ts";
import { renderProgress } from "../records/progress-record.ts";
import { renderReport } from "../records/report-record.ts";
import type { ReportSource } from "../records/report-source.ts";
import type { Circumstances } from "../records/standing.ts";
import { renderSubtask, subtaskRecordPath } from "../records/subtask-record.ts";
import { wordsIn } from "../records/words/words.ts";
import { entryAt, replaceUnsynced } from "../system/files.ts";
import { realPath } from "../workspace/paths.ts";
import { DRAFT_NAME, filesInPlaceOfRecords, moveAside } from "./record-folder.ts";
import { type RecordParts, reportSource } from "./report.ts";

/** The report holds every deliverable, so while subtasks run it is rewritten only this often. So is a large plan's progress. */
const SMALL_PLAN = 25;
const OVERVIEW_INTERVAL_MS = 1000;
const INTERVAL_MS_A_SUBTASK = 5;

const CHANGES_ONE: Entry["type"][] = ["subtask_started", "subtask_checked", "subtask_ended", "user_asked"];
const CHANGES_ANY: Entry["type"][] = [
  "run_resumed",
  "plan_set",
  "plan_approved",
  "language_detected",
  "plan_revised",
  "plan_kept",
  "subtask_expanded",
  "run_checked",
  "run_audited",
  "user_steered",
];

/** Keeps the Markdown records equal to what the journal says. They are not synced: the journal can rebuild them. */
export class RecordKeeper {
  readonly #source: ReportSource;
  readonly #strays: string;
  readonly #dir: string;
  readonly #written = new Map<string, string>();
  #timer: NodeJS.Timeout | undefined;
  #wasRetrying = false;

  constructor(parts: RecordParts, dir: string, seen: Circumstances) {
    this.#source = reportSource(parts, dir, seen);
    this.#strays = join(parts.place.folder.root, "strays");
    this.#dir = dir;
  }

  follow(entry: Entry): void {
    const { state } = this.#source;
    const failed = entry.type === "subtask_ended" && entry.status === "failed";
    if (failed || (entry.type === "user_asked" && entry.by) || CHANGES_ANY.includes(entry.type)) {
      this.#writeAll();
    } else if (CHANGES_ONE.includes(entry.type) && "subtask" in entry && entry.subtask) {
      this.#writeSubtask(subtaskOf(state, entry.subtask));
      this.#writeOverviewSoon();
      if (state.subtasks.size <= SMALL_PLAN && entry.type !== "subtask_checked") this.#writeProgress();
    } else if (state.retrying.size > 0 || this.#wasRetrying) {
      this.#writeOverviewSoon();
    }
    this.#wasRetrying = state.retrying.size > 0;
  }

  /** Writes every record that differs on disk, whatever changed it. */
  sync(): void {
    this.#writeAll();
    this.mend();
  }

  /** Takes the records away, for a run that keeps them elsewhere from now on. */
  withdraw(): void {
    clearTimeout(this.#timer);
    for (const path of this.#written.keys()) fs.rmSync(this.#fileOf(path), { force: true });
    const subtasks = join(this.#dir, "subtasks");
    if (fs.readdirSync(subtasks).length === 0) fs.rmdirSync(subtasks);
  }

  /** A command with no sandbox around it may have changed the records, or added to them. */
  mend(): void {
    const strays = filesInPlaceOfRecords(this.#dir).filter((path) => !this.#written.has(path));
    moveAside(this.#dir, strays, this.#strays);
    for (const [path, text] of this.#written) if (this.#onDisk(path) !== text) this.#put(path, text);
  }

  #writeAll(): void {
    fs.mkdirSync(join(this.#dir, "subtasks"), { recursive: true });
    for (const subtask of this.#source.state.subtasks.values()) this.#writeSubtask(subtask);
    this.#writeOverview();
  }

  #writeSubtask(subtask: SubtaskState): void {
    const { state, describe } = this.#source;
    this.#write(subtaskRecordPath(subtask), renderSubtask(subtask, describe, wordsIn(state.language)));
    if (!subtask.superseded) return;
    const former = subtaskRecordPath({ ...subtask, superseded: false });
    this.#written.delete(former);
    fs.rmSync(this.#fileOf(former), { force: true });
  }

  #writeProgress(): void {
    this.#write("progress.md", renderProgress(this.#source));
  }

  #writeOverview(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writeProgress();
    this.#write("final_report.md", renderReport(this.#source));
  }

  #writeOverviewSoon(): void {
    const delay = Math.max(OVERVIEW_INTERVAL_MS, this.#source.state.subtasks.size * INTERVAL_MS_A_SUBTASK);
    this.#timer ??= setTimeout(() => this.#tryOverview(), delay).unref();
  }

  #tryOverview(): void {
    try {
      this.#writeOverview();
    } catch {
      // The next write that the run waits for meets the same fault, and reports it.
    }
  }

  /** A link, or an id in a forged journal, must not lead a record out of its folder. */
  #fileOf(path: string): string {
    const file = join(this.#dir, path);
    const folder = dirname(file);
    const isPlain = /^(subtasks\/(superseded\/)?)?[^/\\]+$/.test(path);
    if (isPlain && realPath(folder) === join(realPath(this.#dir), dirname(path))) return file;
    throw new UsageError(`The record ${file} would be written outside ${this.#dir}. Remove the link on the way to it.`);
  }

  #onDisk(path: string): string | undefined {
    const file = this.#fileOf(path);
    return entryAt(file)?.isFile() ? fs.readFileSync(file, "utf8") : undefined;
  }

  #write(path: string, text: string): void {
    if (this.#written.get(path) === text) return;
    // Somebody may have put a file of their own here while the run was stopped.
    const foreign = !this.#written.has(path) && this.#onDisk(path)?.includes(RECORD_MARK) === false;
    if (foreign) moveAside(this.#dir, [path], this.#strays);
    this.#put(path, text);
    this.#written.set(path, text);
  }

  #put(path: string, text: string): void {
    const file = this.#fileOf(path);
    fs.mkdirSync(dirname(file), { recursive: true });
    if (entryAt(file)?.isDirectory()) fs.rmSync(file, { recursive: true });
    replaceUnsynced(file, text, join(dirname(file), DRAFT_NAME));
  }
}
