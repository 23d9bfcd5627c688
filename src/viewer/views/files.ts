/** Lists of files, with the hashes by which the page asks for their contents. */
import type { Difference } from "../../journal/changes.ts";
import type { RunState } from "../../journal/state.ts";
import type { Subtask } from "../../plan/plan.ts";
import { changedFiles } from "../../records/file-lists.ts";
import { countsOf, linesInWords, type ReportSource } from "../../records/report-source.ts";
import { isTestFile } from "../../text/test-files.ts";
import type { FileBrief } from "../documents.ts";
import type { History } from "../history.ts";

type Source = Pick<ReportSource, "state" | "load">;

const UNDONE = { note: "taken back by undo", isUndone: true };

function hashesOf(difference: Difference | undefined): Pick<FileBrief, "before" | "after"> {
  return { before: difference?.original.hash ?? undefined, after: difference?.latest.hash ?? undefined };
}

function linesByPath(source: Source, subtask?: string): Map<string, string> {
  return new Map(countsOf(source, subtask).map((diff) => [diff.path, linesInWords([diff])]));
}

/** What the run changed, the files of its report, and what an undo took back. */
export function runFiles(source: Source, history: History): FileBrief[] {
  const { state } = source;
  const lines = linesByPath(source);
  const files = new Map<string, FileBrief>();
  for (const [path, after] of Object.entries(state.checkedFiles))
    files.set(path, { path, after, note: state.branch && !state.changes.has(path) ? "not on the branch" : "checked" });
  for (const { path, change, unsure } of changedFiles(state)) {
    const note = `${isTestFile(path) ? "test " : ""}${change}${unsure ? ", perhaps by you" : ""}`;
    files.set(path, { path, note, lines: lines.get(path), ...hashesOf(state.changes.get(path)) });
  }
  for (const path of state.restored.filter((each) => !state.changes.has(each)))
    files.set(path, { path, after: history.latest.get(path) ?? undefined, ...discarded(state, path), ...UNDONE });
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** An undo of release 0.1 did not say what it replaced. */
function discarded({ undos }: RunState, path: string): Partial<FileBrief> {
  const record = undos.findLast(({ steps }) => steps.has(path))?.steps.get(path)?.record;
  return record ? hashesOf(record) : {};
}

/** A subtask's declared outputs, then whatever else it changed, each as that subtask found it and left it. */
export function subtaskFiles(source: Source, history: History, { id, outputs }: Subtask): FileBrief[] {
  const { state } = source;
  const changed = state.changesBySubtask.get(id);
  const checked = history.checked.get(id);
  const lines = linesByPath(source, id);
  const restored = new Set(state.restored);
  const others = [...(changed ?? [])].flatMap(([path, { ignored }]) => (ignored ? [] : path));
  return [...new Set([...outputs, ...others])].map((path) => {
    const difference = changed?.get(path);
    const hashes = difference ? hashesOf(difference) : { after: checked?.get(path) };
    const note = difference?.latest.hash === null ? "removed" : outputs.includes(path) ? "output" : "also written";
    return { path, note, lines: lines.get(path), ...hashes, ...(restored.has(path) && UNDONE) };
  });
}
