/** Files that the user named and the workspace lacks. */
import { ownWords, subtaskOf } from "../journal/queries.ts";
import type { RunState, SubtaskState } from "../journal/state.ts";
import { isAmong } from "../plan/absent.ts";
import { absentNames } from "../workspace/absent-names.ts";
import { nearNames } from "../workspace/near-names.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The files that the user has named, in the goal or since, and that are not in the workspace now. */
export function absentNow(state: RunState, workspace: Workspace): string[] {
  return absentNames(ownWords(state), workspace, [...state.inputs, ...state.changes.keys()]);
}

/** For the user: which files are lacking, and which may have been meant. */
export async function describeLack(workspace: Workspace, names: string[]): Promise<string> {
  const sentences = names.map(async (name) => {
    const near = await nearNames(workspace, name);
    const hint = near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : "";
    return `The goal needs ${name}, which is not in the workspace.${hint}`;
  });
  return (await Promise.all(sentences)).join(" ");
}

/** Absent names that the plan does not expect to be absent. */
export function unexpectedlyAbsent(state: RunState, workspace: Workspace): string[] {
  const { plan, absent } = state;
  const outputs = plan.subtasks.flatMap((subtask) => subtask.outputs);
  const expected = absent.filter(({ is }) => is === "optional" || is === "output").map(({ name }) => name);
  const names = absentNow(state, workspace);
  return names.filter((name) => !isAmong(name, [...outputs, ...expected], names));
}

export function stillMissed(
  state: RunState,
  workspace: Workspace,
  concerns: (misser: SubtaskState) => boolean,
): string[] {
  const misses = state.misses.filter(({ subtask }) => concerns(subtaskOf(state, subtask)));
  return misses.length === 0
    ? []
    : absentNow(state, workspace).filter((name) => misses.some((miss) => miss.name === name));
}

/** The files for want of which this subtask cannot finish. What a replan wrote answers for the work that it replaced. */
export function lackingInputs(state: RunState, workspace: Workspace, subtask: SubtaskState): string[] {
  return stillMissed(state, workspace, (misser) => misser === subtask || (subtask.depth > 0 && misser.superseded));
}
