import { isAbsolute } from "node:path";
import { kindOf } from "../checks/kinds.ts";
import type { Journal } from "../journal/journal.ts";
import { othersRunning, type RunState, type SubtaskState, workConversation } from "../journal/state.ts";
import { callsOf } from "../model/model.ts";
import { overlap } from "../plan/graph.ts";
import type { Toolbox } from "../tools/builtin.ts";
import type { FileEffects } from "../tools/changed-files.ts";
import { checksOf } from "../verify/due-checks.ts";
import { changedBetween, takeStamps } from "../workspace/stamps.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Besides the reading tools, these change no file without the journal hearing of it. */
const ACCOUNTED_FOR = ["write_file", "edit_file", "fetch_url", "ask_user", "give_up"];

/** Whether this worker is in the middle of a call that may change any file. */
function mayBeWriting(state: RunState, { reading }: Toolbox, subtask: SubtaskState): boolean {
  const turn = state.conversations.get(workConversation(subtask))?.turns.at(-1);
  return callsOf(turn?.parts ?? []).some(({ id, name }) => {
    const call = turn?.calls.get(id);
    if (!call || call.result) return false;
    if (name === "finish") return checksOf(state, subtask.spec).some((check) => kindOf(check)?.needs === "shell");
    return !ACCOUNTED_FOR.includes(name) && !reading.some((tool) => tool.name === name);
  });
}

/** Runs a conversation's command, and tells what it did to the files from what other workers did meanwhile. */
export async function withEffects<Result>(
  { journal, workspace, tools }: { journal: Journal; workspace: Workspace; tools: Toolbox },
  subtask: string | undefined,
  command: () => Promise<Result>,
): Promise<Result & { effects: FileEffects }> {
  const { state } = journal;
  const outputs = subtask === undefined ? [] : (state.subtasks.get(subtask)?.spec.outputs ?? []);
  const own = outputs.filter((path) => !isAbsolute(path));
  const theirs = new Set<string>();
  let crowded = false;
  const noteOthers = () => {
    for (const other of othersRunning(state, subtask)) {
      for (const path of other.spec.outputs) theirs.add(path);
      crowded ||= mayBeWriting(state, tools, other);
    }
  };

  noteOthers();
  const unlisten = journal.listen((entry) => {
    if (entry.type === "file_written") theirs.add(entry.change.path);
    if (entry.type === "call_started") noteOthers();
  });
  const before = takeStamps(workspace, own);
  const result = await command().finally(unlisten);
  const after = takeStamps(workspace, own);

  const among = (paths: string[], path: string) => paths.some((each) => overlap(each, path));
  const others = [...theirs];
  const seen = changedBetween(before, after).filter(({ path }) => !among(others, path));
  const isSure = (path: string) => !crowded || among(own, path);
  const effects = {
    changed: seen.filter(({ path }) => isSure(path)),
    unsure: seen.map(({ path }) => path).filter((path) => !isSure(path)),
    partial: before.unseen.size > 0 || after.unseen.size > 0,
  };
  return { ...result, effects };
}
