import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { entryAt } from "../system/files.ts";

/** The places inside the state folder. See docs/formats.md. */
export interface StateFolder {
  root: string;
  lock: string;
  inbox: string;
  versions: string;
  inventory: string;
  undone: string;
  output: string;
  home: string;
  records: string;
  journalOf(run: string): string;
  /** Where a run's records are moved when the next run starts. */
  archiveOf(run: string): string;
  /** An empty file, there if the run only answered a question. */
  answeredMarkOf(run: string): string;
}

export function stateFolder(workspace: string, stateDir?: string): StateFolder {
  const root = stateDir === undefined ? join(workspace, ".milepost") : resolve(stateDir);
  return {
    root,
    lock: join(root, "lock"),
    inbox: join(root, "inbox"),
    versions: join(root, "versions"),
    inventory: join(root, "inventory"),
    undone: join(root, "undone"),
    output: join(root, "output"),
    home: join(root, "home"),
    records: join(root, "records"),
    journalOf: (run) => join(root, "runs", run, "journal.jsonl"),
    archiveOf: (run) => join(root, "runs", run, "records"),
    answeredMarkOf: (run) => join(root, "runs", run, "answered"),
  };
}

export function createStateFolder(folder: StateFolder): void {
  for (const path of [folder.inbox, folder.output]) mkdirSync(path, { recursive: true, mode: 0o700 });
  const ignore = join(folder.root, ".gitignore");
  if (!existsSync(ignore)) writeFileSync(ignore, "*\n");
}

/** Milepost makes no link here. One that came with a download would lead its writes, or the sandbox, elsewhere. */
export function refuseLinks(folder: StateFolder): void {
  const below = (path: string) =>
    entryAt(path)?.isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [];
  const { root, lock, inbox, versions, inventory, undone, output, home, records } = folder;
  const runs = below(join(root, "runs"));
  const own = [lock, inbox, versions, inventory, undone, output, home, records];
  const deeper = [...[inventory, undone, home].flatMap(below), ...runs, ...runs.flatMap(below)];
  const others = ["runs", "strays", "snapshots", ".gitignore"].map((name) => join(root, name));
  const link = [...own, ...others, ...deeper].find((path) => entryAt(path)?.isSymbolicLink());
  if (link) throw new UsageError(`${link} is a link, which Milepost did not make. Remove it, or use --state-dir.`);
}

/** The ids of the runs that have a journal, oldest first. */
export function listRuns(folder: StateFolder): string[] {
  const runs = join(folder.root, "runs");
  const names = existsSync(runs) ? readdirSync(runs) : [];
  return names
    .filter((name) => /^\d+$/.test(name) && existsSync(folder.journalOf(name)))
    .sort((a, b) => Number(a) - Number(b));
}

export function nextRun(folder: StateFolder): string {
  return String(Number(listRuns(folder).at(-1) ?? 0) + 1).padStart(4, "0");
}

export function latestJob(folder: StateFolder): string | undefined {
  return listRuns(folder).findLast((run) => !existsSync(folder.answeredMarkOf(run)));
}

/** The run that commands act on. A question that was asked in between does not take the last job's place. */
export function latestRun(folder: StateFolder): string {
  const run = latestJob(folder) ?? listRuns(folder).at(-1);
  if (run !== undefined) return run;
  throw new UsageError(
    `There is no run in ${folder.root}. Start one with "milepost run", or name its place with -w or --state-dir.`,
  );
}
