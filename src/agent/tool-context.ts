import { readFileSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { foldersAbove } from "../changes/inventory.ts";
import { removeDrafts } from "../changes/on-disk.ts";
import type { ChangeTracker } from "../changes/tracker.ts";
import { Refusal } from "../errors.ts";
import { changeBetween } from "../journal/changes.ts";
import type { Journal } from "../journal/journal.ts";
import { commandLimits, othersRunning, plannedSubtasks, workConversation } from "../journal/queries.ts";
import type { Conversation, RunState, SubtaskState } from "../journal/state.ts";
import type { ModelInfo } from "../model/model.ts";
import { overlap } from "../plan/graph.ts";
import { entryAt, replaceFile } from "../system/files.ts";
import type { Toolbox } from "../tools/builtin.ts";
import { outputLimit, type ToolContext } from "../tools/tool.ts";
import type { Site } from "../workspace/site.ts";
import { hashFile, type Versions } from "../workspace/versions.ts";
import type { Workspace, WorkspacePath } from "../workspace/workspace.ts";
import { withEffects } from "./command-effects.ts";

export interface CallParts {
  journal: Journal;
  versions: Versions;
  tools: Toolbox;
  /** Absent where the journal is not stored. */
  tracker?: ChangeTracker;
}

interface Call {
  conversation: Conversation;
  callId: string;
  model: ModelInfo;
  signal: AbortSignal;
}

/** The journal has the change before the file does, so no write is ever unaccounted for. */
function writeJournaled(parts: CallParts, root: string, call: Call, path: WorkspacePath, given: Uint8Array): void {
  const { journal, versions } = parts;
  const entry = entryAt(path.absolute);
  const held = entry && readFileSync(path.absolute);
  const before = { hash: held ? versions.add(held) : null, mode: entry?.mode };
  const bytes = held ? journal.secrets.unmask(given, held) : given;
  const change = changeBetween(path.relative, before, { hash: versions.save(bytes), mode: before.mode });
  const missing = foldersAbove(path.relative).filter((folder) => !entryAt(resolve(root, folder)));
  const made = missing.length > 0 && { folders: missing.map((folder) => `${folder}/`) };
  journal.append({ type: "file_written", conversation: call.conversation.id, call: call.callId, change, ...made });
  replaceFile(path.absolute, bytes);
}

function writeFile(parts: CallParts, root: string, call: Call, path: WorkspacePath, bytes: Uint8Array): void {
  const { journal, tracker } = parts;
  const { conversation } = call;
  const owner = othersRunning(journal.state, conversation.subtask).find(({ spec }) =>
    spec.outputs.some((output) => overlap(output, path.relative)),
  );
  if (owner) {
    throw new Refusal(
      `${path.relative} belongs to subtask "${owner.spec.id}", which is running now. Keep to your own outputs.`,
    );
  }
  const write = () => writeJournaled(parts, root, call, path, bytes);
  if (tracker) tracker.writing(path.relative, write);
  else write();
}

/** Takes back the writes of calls that a crash cut short, so that repeating an edit or an append does it just once. */
export async function rollBackOpenWrites(
  state: RunState,
  workspace: Workspace,
  versions: Versions,
  subtasks: SubtaskState[] = plannedSubtasks(state),
): Promise<void> {
  // A call that a replan has overtaken is never repeated, and its file may be another worker's finished work by now.
  for (const subtask of subtasks.filter(({ status }) => status === "pending")) {
    const changes = state.openWrites.get(workConversation(subtask)) ?? [];
    for (const { path, before, after } of changes.toReversed()) {
      const { absolute } = workspace.resolve(path, "write");
      removeDrafts(dirname(absolute));
      if ((await hashFile(absolute)) !== after) continue;
      if (before === null) rmSync(absolute);
      else replaceFile(absolute, versions.load(before));
    }
  }
}

export function toolContext(parts: CallParts, { workspace, shell, processes }: Site, call: Call): ToolContext {
  const { journal, versions, tracker } = parts;
  const { state } = journal;
  const { conversation, callId, model, signal } = call;
  const { subtask } = conversation;
  function runCommand(command: string, timeoutMs = Infinity) {
    const limits = commandLimits(state, subtask);
    return shell.run(command, { ...limits, timeoutMs: Math.min(timeoutMs, limits.timeoutMs), signal });
  }
  return {
    workspace,
    callId,
    signal,
    allowedHosts: state.settings.allowHost,
    seesImages: model.seesImages,
    maxOutputChars: outputLimit(model.contextTokens),
    writeFile: (path, bytes) => writeFile(parts, workspace.root, call, path, bytes),
    runCommand,
    processes,
    async runWatched(command, timeoutMs) {
      const result = await withEffects(journal, subtask, () => runCommand(command, timeoutMs));
      return { ...result, effects: { ...result.effects, unwatched: tracker?.unwatchedFolders() } };
    },
    watching: (action) => (tracker ? tracker.watching({ subtask }, action) : action()),
    noteRead(source, text) {
      const hash = text === undefined ? undefined : versions.save(Buffer.from(text));
      const known = state.sources.has(source) && state.sources.get(source) === hash;
      if (!known) journal.append({ type: "source_read", source, text: hash });
    },
  };
}
