import { isAbsolute } from "node:path";
import {
  type ChangeRecord,
  type Difference,
  FOLDER,
  haveSameBytes,
  isFolderPath,
  modesDiffer,
  type Span,
  type Undo,
  versionsOf,
} from "./changes.ts";
import type { Entry, EntryOf, FileChange } from "./events.ts";
import { conversationOf } from "./queries.ts";
import type { RunState } from "./state.ts";

export function recordsFor(state: RunState, path: string): Map<string, ChangeRecord> {
  return isFolderPath(path) ? state.changedFolders : state.changes;
}

function addStep(spans: Span[], step: Span): void {
  const last = spans.at(-1);
  const from = [last?.after, last?.unwritten].find((version) => version && haveSameBytes(version, step.before));
  if (!last || !from || last.unsure !== step.unsure) return void spans.push(step);
  // Permissions that the user has changed meanwhile are theirs to keep.
  const isChmodded = modesDiffer(from, step.before) && last.before.hash !== null;
  spans[spans.length - 1] = { ...step, before: isChmodded ? { ...last.before, mode: step.before.mode } : last.before };
}

function noteForSubtask(state: RunState, subtask: string, path: string, { before, after }: Span, ignored: boolean) {
  const own = state.changesBySubtask.get(subtask) ?? new Map<string, Difference>();
  const earlier = own.get(path) ?? { original: before, ignored };
  own.set(path, { original: earlier.original, latest: after, ignored: earlier.ignored && ignored });
  state.changesBySubtask.set(subtask, own);
}

function record(state: RunState, path: string, step: Span, subtasks: string[], ignored = false): void {
  const { before, after } = step;
  const records = recordsFor(state, path);
  const { original = before, spans = [], ...earlier } = records.get(path) ?? { subtasks: [], written: false, ignored };
  addStep(spans, step);
  if (!isFolderPath(path)) for (const subtask of subtasks) noteForSubtask(state, subtask, path, step, ignored);
  records.set(path, {
    original,
    latest: after,
    subtasks: [...new Set([...earlier.subtasks, ...subtasks])],
    spans,
    written: earlier.written || !haveSameBytes(before, after) || !modesDiffer(before, after),
    ignored: earlier.ignored && ignored,
    seq: state.seq,
  });
}

/** On a branch, a change in a worktree is only its subtask's until it is committed. */
function note(state: RunState, path: string, step: Span, subtasks: string[], ignored = false): void {
  if (!state.branch || isAbsolute(path)) record(state, path, step, subtasks, ignored);
  else if (!isFolderPath(path)) for (const subtask of subtasks) noteForSubtask(state, subtask, path, step, ignored);
}

export function noteCommitted(state: RunState, subtask: string, changes: FileChange[]): void {
  for (const change of changes) record(state, change.path, versionsOf(change), [subtask]);
}

function applyWrite(state: RunState, { conversation, change, folders = [] }: EntryOf<"file_written">): void {
  const { subtask } = conversationOf(state, conversation);
  const subtasks = subtask === undefined ? [] : [subtask];
  for (const path of folders) note(state, path, { before: { hash: null }, after: { hash: FOLDER } }, subtasks);
  const { before, after } = versionsOf(change);
  note(state, change.path, { before, after, unwritten: before }, subtasks);
  state.openWrites.set(conversation, [...(state.openWrites.get(conversation) ?? []), change]);
}

function applySnapshot(state: RunState, { changes, snapshot, commandsRunning }: EntryOf<"snapshot_taken">): void {
  const running = [...state.subtasks].filter(([, { status }]) => status === "running").map(([id]) => id);
  for (const { path, before, after } of changes) {
    const step = { before: { hash: before, snapshot: state.openSnapshot }, after: { hash: after, snapshot } };
    note(state, path, step, running);
  }
  state.openSnapshot = commandsRunning ? snapshot : undefined;
}

function applyUndo(state: RunState, { aside, changes }: EntryOf<"undo_started">): void {
  const steps: Undo["steps"] = new Map();
  for (const change of changes) {
    const record = recordsFor(state, change.path).get(change.path);
    const { before, after } = versionsOf(change);
    if (record) steps.set(change.path, { replaced: before, put: after, record });
  }
  state.undos.push({ aside, steps });
}

function applyRedo(state: RunState, paths: string[]): void {
  const steps = state.undos.pop()?.steps;
  const back = new Set(paths);
  for (const [path, { record }] of steps ?? []) if (back.has(path)) recordsFor(state, path).set(path, record);
  state.restored = state.restored.filter((path) => !back.has(path));
}

export function applyToChanges(state: RunState, entry: Entry): void {
  switch (entry.type) {
    case "file_written":
      applyWrite(state, entry);
      break;
    case "call_finished":
      state.openWrites.delete(entry.conversation);
      break;
    case "files_changed":
      for (const change of entry.changes) {
        note(state, change.path, { ...versionsOf(change), unsure: change.unsure }, change.subtasks, change.ignored);
      }
      break;
    case "snapshot_taken":
      applySnapshot(state, entry);
      break;
    case "undo_started":
      applyUndo(state, entry);
      break;
    case "files_restored":
      for (const path of entry.paths) recordsFor(state, path).delete(path);
      state.restored = state.restored.concat(entry.paths.filter((path) => !isFolderPath(path)));
      break;
    case "undo_reverted":
      applyRedo(state, entry.paths);
      break;
  }
}
