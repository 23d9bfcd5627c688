import { basename, posix } from "node:path";
import { bytesOfVersion } from "../changes/earlier.ts";
import { BUILTIN_CHECKS } from "../checks/kinds.ts";
import { messageOf } from "../errors.ts";
import { lockOwner } from "../journal/lock.ts";
import { Secrets } from "../journal/secrets.ts";
import { latestRun, listRuns, type StateFolder } from "../journal/state-folder.ts";
import type { Circumstances } from "../records/standing.ts";
import { refuseUnsignedDone, reportSource, waitingInstructions, whereaboutsWithin } from "../runs/index.ts";
import { openVersions } from "../workspace/versions.ts";
import type { Documents, Kind, Pages, RunIndex, RunSummary } from "./documents.ts";
import { followJournal, type Reading, stampOf } from "./follow.ts";
import { fileContent, fileDiff, filePages } from "./views/contents.ts";
import { conversationSteps } from "./views/conversation.ts";
import { runFiles } from "./views/files.ts";
import { reportBlocks, surroundingsOf } from "./views/report.ts";
import { runView } from "./views/run.ts";
import { subtaskView } from "./views/subtask.ts";
import { runSummary } from "./views/summary.ts";

/** A folded run holds all of its conversations, so only the few that were last looked at stay in memory. */
const RUNS_IN_MEMORY = 4;
const DRAWINGS_IN_MEMORY = 8;

export type Library = ReturnType<typeof openLibrary>;

/** The value under `key`, made if need be. Only the `max` that were last asked for are kept. */
function recent<Value>(kept: Map<string, Value>, max: number, key: string, make: () => Value): Value {
  const value = kept.get(key) ?? make();
  kept.delete(key);
  kept.set(key, value);
  for (const stale of [...kept.keys()].slice(0, -max)) kept.delete(stale);
  return value;
}

/** The page's documents for the runs of one state folder. It writes nothing there, nor in the workspace. */
export function openLibrary(workspace: string, folder: StateFolder) {
  const place = { root: workspace, folder };
  const versions = openVersions(folder.versions);
  const followers = new Map<string, () => Reading>();
  const summaries = new Map<string, { stamp: string; summary: RunSummary }>();
  const drawings = new Map<string, Promise<Pages>>();
  let drawing: Promise<unknown> = Promise.resolve();

  const load = (hash: string) =>
    bytesOfVersion({ workspace: { root: workspace, stateDir: folder.root }, versions }, hash);
  const read = (run: string) => recent(followers, RUNS_IN_MEMORY, run, () => followJournal(folder.journalOf(run)))();

  /** Commands reach the last job. After a question that was only answered, they reach that too. */
  function circumstancesOf(run: string, runs: string[], job: string): Circumstances {
    const isLast = run === runs.at(-1);
    const isPast = !isLast && run !== job;
    // The journal is read after this look at the lock: a run that ended just before it was not killed.
    const live = isLast && lockOwner(folder.lock) !== undefined;
    return {
      live,
      isPast,
      waiting: isPast ? [] : waitingInstructions(folder, run),
      whereabouts: whereaboutsWithin(place),
    };
  }

  function distrustOf(id: string, { state }: Reading): string | undefined {
    try {
      if (state) refuseUnsignedDone({ ...place, id, state });
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  function summaryOf(run: string, seen: Circumstances): RunSummary {
    const stamp = JSON.stringify([stampOf(folder.journalOf(run)), seen]);
    const known = summaries.get(run);
    if (known?.stamp === stamp) return known.summary;
    const reading = seen.isPast ? followJournal(folder.journalOf(run))() : read(run);
    const summary = runSummary(run, reading, seen, distrustOf(run, reading));
    summaries.set(run, { stamp, summary });
    return summary;
  }

  function index(): RunIndex {
    const ids = listRuns(folder);
    const job = ids.length > 0 ? latestRun(folder) : "";
    const runs = ids.toReversed().map((run) => summaryOf(run, circumstancesOf(run, ids, job)));
    return { workspace: basename(workspace), now: new Date().toISOString(), runs };
  }

  /** One at a time, since each may start LibreOffice. */
  function pagesOf(hash: string, path: string): Promise<Pages> {
    return recent(drawings, DRAWINGS_IN_MEMORY, hash, () => {
      const pages = drawing.then(() => filePages(load, hash, path));
      drawing = pages;
      return pages;
    });
  }

  /** Undefined if there is no such run, subtask or conversation. */
  async function get<K extends Kind>(kind: K, run: string, name = ""): Promise<Documents[K] | undefined> {
    const runs = listRuns(folder);
    if (!runs.includes(run)) return undefined;
    const seen = circumstancesOf(run, runs, latestRun(folder));
    const { state, history } = read(run);
    if (!state) return undefined;
    const parts = { place, state, versions, checkKinds: BUILTIN_CHECKS, secrets: new Secrets() };
    const source = reportSource(parts, workspace, seen);
    const around = (dir: string) =>
      surroundingsOf({ run, files: () => runFiles(source, history), load: source.load }, dir);
    const [subtask, conversation] = [state.subtasks.get(name), state.conversations.get(name)];
    const [hash = "", ...rest] = name.split("/");
    const path = rest.join("/");
    const makers: { [Each in Kind]: () => Documents[Each] | undefined | Promise<Documents[Each]> } = {
      index,
      run: () => runView(source, history),
      report: () => reportBlocks(source, around(".")),
      subtask: () => subtask && subtaskView(source, history, subtask),
      conversation: () => conversation && conversationSteps(conversation, history),
      file: () => fileContent(load, hash, path, around(posix.dirname(path))),
      diff: () => fileDiff(load, [hash, rest[0] ?? ""], rest.slice(1).join("/")),
      pages: () => pagesOf(hash, path),
    };
    return makers[kind]();
  }

  return { place, index, get };
}
