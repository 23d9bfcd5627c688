import { basename } from "node:path";
import { bytesOfVersion } from "../changes/earlier.ts";
import { BUILTIN_CHECKS } from "../checks/kinds.ts";
import { describeCheck } from "../checks/run.ts";
import { messageOf } from "../errors.ts";
import { lockOwner } from "../journal/lock.ts";
import type { RunState } from "../journal/state.ts";
import { listRuns, type StateFolder } from "../journal/state-folder.ts";
import { RECORD_MARK } from "../records/markdown.ts";
import { renderReport } from "../records/report-record.ts";
import { openVersions, type Versions } from "../workspace/versions.ts";
import type { Documents, Html, Kind, RunIndex, RunSummary } from "./documents.ts";
import { followJournal, type Reading, stampOf } from "./follow.ts";
import { renderMarkdown } from "./markdown.ts";
import { conversationSteps } from "./views/conversation.ts";
import { fileContent } from "./views/files.ts";
import { runSummary, runView } from "./views/run.ts";
import { subtaskView } from "./views/subtask.ts";

/** A folded run holds all of its conversations, so only the few that were last looked at stay in memory. */
const RUNS_IN_MEMORY = 4;

export type Library = ReturnType<typeof openLibrary>;

function reportBlocks(state: RunState, versions: Versions, live: boolean): Html[] {
  const load = (hash: string) => {
    try {
      return versions.load(hash);
    } catch (error) {
      return Buffer.from(messageOf(error));
    }
  };
  const describe = (check: Parameters<typeof describeCheck>[0]) => describeCheck(check, BUILTIN_CHECKS);
  const report = renderReport({ state, seen: { live }, load, mask: (text) => text, describe, locate: (path) => path });
  return renderMarkdown(report.slice(0, report.lastIndexOf(RECORD_MARK)));
}

/** The page's documents for the runs of one state folder. It writes nothing. */
export function openLibrary(workspace: string, folder: StateFolder) {
  const versions = openVersions(folder.versions);
  const followers = new Map<string, () => Reading>();
  const earlier = new Map<string, { stamp: string; summary: RunSummary }>();

  const source = { workspace: { root: workspace, stateDir: folder.root }, versions };
  const loadVersion = (hash: string) => bytesOfVersion(source, hash);

  function read(run: string): Reading {
    const follow = followers.get(run) ?? followJournal(folder.journalOf(run));
    followers.delete(run);
    followers.set(run, follow);
    for (const stale of [...followers.keys()].slice(0, -RUNS_IN_MEMORY)) followers.delete(stale);
    return follow();
  }

  function latestSummary(run: string): RunSummary {
    const live = !read(run).state?.ended && lockOwner(folder.lock) !== undefined;
    // Read once more: a run that ended just before the look at its lock was not killed.
    return runSummary(run, read(run), live);
  }

  function earlierSummary(run: string): RunSummary {
    const stamp = stampOf(folder.journalOf(run));
    const known = earlier.get(run);
    const summary =
      known?.stamp === stamp ? known.summary : runSummary(run, followJournal(folder.journalOf(run))(), false);
    earlier.set(run, { stamp, summary });
    return summary;
  }

  function index(): RunIndex {
    const newestFirst = listRuns(folder).reverse();
    const runs = newestFirst.map((run, place) => (place === 0 ? latestSummary(run) : earlierSummary(run)));
    return { workspace: basename(workspace), now: new Date().toISOString(), runs };
  }

  /** Undefined if there is no such run, subtask or conversation. */
  async function get<K extends Kind>(kind: K, run: string, name = ""): Promise<Documents[K] | undefined> {
    const runs = listRuns(folder);
    if (!runs.includes(run)) return undefined;
    const live = run === runs.at(-1) && latestSummary(run).phase === "running";
    const { state, history } = read(run);
    if (!state) return undefined;
    const [subtask, conversation] = [state.subtasks.get(name), state.conversations.get(name)];
    const makers: { [Each in Kind]: () => Documents[Each] | undefined | Promise<Documents[Each]> } = {
      index,
      run: () => runView(state, history, live),
      report: () => reportBlocks(state, versions, live),
      subtask: () => subtask && subtaskView(state, history, subtask),
      conversation: () => conversation && conversationSteps(conversation, history),
      file: () => fileContent(loadVersion, name),
    };
    return makers[kind]();
  }

  return { index, get };
}
