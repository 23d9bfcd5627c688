import type { BranchStart, Entry, EntryOf } from "./events.ts";
import { noteCommitted } from "./fold-changes.ts";
import { subtaskOf } from "./queries.ts";
import type { BranchState, RunState } from "./state.ts";

export function initialBranch(start: BranchStart): BranchState {
  const bySubtask = { worktrees: new Map(), unmerged: new Map(), conflicted: new Map(), committed: new Map() };
  return { ...start, tip: start.base, previous: start.base, commits: [], ignored: new Set(), ...bySubtask };
}

function applyCommit(state: RunState, branch: BranchState, { subtask, commit, changes }: EntryOf<"subtask_committed">) {
  Object.assign(branch, { previous: branch.tip, tip: commit });
  branch.commits.push({ subtask, commit });
  // What was seen in its worktree gives way to what its commits hold.
  state.changesBySubtask.set(subtask, new Map(branch.committed.get(subtask)));
  noteCommitted(state, subtask, changes);
  branch.committed.set(subtask, new Map(state.changesBySubtask.get(subtask)));
}

export function applyToBranch(state: RunState, entry: Entry): void {
  const { branch } = state;
  if (!branch) return;
  const held = ("subtask" in entry && branch.worktrees.get(entry.subtask ?? "")) || undefined;
  const change = (fields: Partial<typeof held>) => held && Object.assign(held, fields);
  switch (entry.type) {
    case "worktree_taken": {
      const { subtask, slot, base } = entry;
      branch.worktrees.set(subtask, { slot, base, generation: subtaskOf(state, subtask).generation });
      break;
    }
    case "merge_started":
      change({ base: entry.base, arriving: entry.tree, conflicts: entry.conflicts && { ...entry.conflicts } });
      branch.unmerged.delete(entry.subtask);
      branch.conflicted.set(entry.subtask, [
        ...new Set([...(branch.conflicted.get(entry.subtask) ?? []), ...(entry.conflicts?.paths ?? [])]),
      ]);
      break;
    case "merge_finished":
      change({ arriving: undefined });
      break;
    case "subtask_checked":
      if (held?.conflicts) held.conflicts.told = true;
      break;
    case "subtask_committed":
      change({ base: entry.commit, conflicts: undefined });
      branch.conflicted.delete(entry.subtask);
      applyCommit(state, branch, entry);
      break;
    case "ignored_written":
      for (const path of entry.paths) branch.ignored.add(path);
      break;
    case "worktree_freed":
      branch.worktrees.delete(entry.subtask);
      if (entry.unmerged) branch.unmerged.set(entry.subtask, entry.unmerged);
      break;
    case "branch_moved":
      Object.assign(branch, { previous: entry.commit, tip: entry.commit });
      break;
  }
}
