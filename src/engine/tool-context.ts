import { readFileSync, rmSync } from "node:fs";
import { codeOf, Refusal } from "../errors.ts";
import { type Conversation, plannedSubtasks, workConversation } from "../journal/state.ts";
import { overlap } from "../plan/graph.ts";
import type { Subtask } from "../plan/plan.ts";
import { replaceFile } from "../system/files.ts";
import type { ToolContext } from "../tools/tool.ts";
import type { CommandResult } from "../workspace/shell.ts";
import { hashFile } from "../workspace/versions.ts";
import type { WorkspacePath } from "../workspace/workspace.ts";
import { withEffects } from "./command-effects.ts";
import type { Run } from "./run.ts";

function othersRunning({ state }: Run, subtask: string | undefined): Subtask[] {
  const running = plannedSubtasks(state).filter(({ status, spec }) => status === "running" && spec.id !== subtask);
  return running.map(({ spec }) => spec);
}

export function runCommand(
  run: Run,
  command: string,
  subtask: string | undefined,
  signal: AbortSignal,
): Promise<CommandResult> {
  const protect = othersRunning(run, subtask).flatMap(({ outputs }) => outputs);
  return run.shell.run(command, { timeoutMs: run.state.settings.commandTimeout, signal, protect });
}

function savedVersion(run: Run, absolute: string): string | null {
  try {
    return run.versions.save(readFileSync(absolute));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return null;
    throw error;
  }
}

/** The journal has the change before the file does, so no write is ever unaccounted for. */
function writeFile(run: Run, conversation: Conversation, call: string, path: WorkspacePath, bytes: Uint8Array): void {
  const owner = othersRunning(run, conversation.subtask).find(({ outputs }) =>
    outputs.some((output) => overlap(output, path.relative)),
  );
  if (owner) {
    throw new Refusal(
      `${path.relative} belongs to subtask "${owner.id}", which is running now. Keep to your own outputs.`,
    );
  }
  const change = { path: path.relative, before: savedVersion(run, path.absolute), after: run.versions.save(bytes) };
  run.journal.append({ type: "file_written", conversation: conversation.id, call, change });
  replaceFile(path.absolute, bytes);
}

/** Takes back the writes of calls that a crash cut short, so that repeating an edit or an append does it just once. */
export async function rollBackOpenWrites({ state, workspace, versions }: Run): Promise<void> {
  // A call that a replan has overtaken is never repeated, and its file may be another worker's finished work by now.
  for (const subtask of plannedSubtasks(state).filter(({ status }) => status === "pending")) {
    const changes = state.openWrites.get(workConversation(subtask)) ?? [];
    for (const { path, before, after } of changes.toReversed()) {
      const { absolute } = workspace.resolve(path, "write");
      if ((await hashFile(absolute)) !== after) continue;
      if (before === null) rmSync(absolute);
      else replaceFile(absolute, versions.load(before));
    }
  }
}

/** About a sixth of the context, and never so much that one result is dear to carry through a long conversation. */
export function outputLimit(contextTokens: number): number {
  return Math.min(30_000, Math.floor(contextTokens * 0.6));
}

export function toolContext(run: Run, conversation: Conversation, callId: string, signal: AbortSignal): ToolContext {
  const { contextTokens, seesImages } = run.model(conversation.role).info;
  return {
    workspace: run.workspace,
    callId,
    signal,
    seesImages,
    maxOutputChars: outputLimit(contextTokens),
    writeFile: (path, bytes) => writeFile(run, conversation, callId, path, bytes),
    runCommand: (command) => runCommand(run, command, conversation.subtask, signal),
    runWatched: (command) =>
      withEffects(run, conversation, () => runCommand(run, command, conversation.subtask, signal)),
    noteRead(source, text) {
      const hash = text === undefined ? undefined : run.versions.save(Buffer.from(text));
      const known = run.state.sources.has(source) && run.state.sources.get(source) === hash;
      if (!known) run.journal.append({ type: "source_read", source, text: hash });
    },
  };
}
