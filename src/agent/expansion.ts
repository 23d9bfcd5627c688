import type { CheckSite } from "../checks/check.ts";
import { Refusal } from "../errors.ts";
import type { Journal } from "../journal/journal.ts";
import type { SubtaskState } from "../journal/state.ts";
import { clashAmong, subtasksFor } from "../plan/items.ts";
import { listProblems, MAX_SUBTASKS } from "../plan/schema.ts";
import { formatCount } from "../text/amounts.ts";
import { Vetter } from "../verify/vetting.ts";
import { listUnignored } from "../workspace/list.ts";

/** What git ignores counts only if nothing else matches. */
async function matchesOf({ workspace }: CheckSite, glob: string, limit: number): Promise<string[]> {
  const unignored = await listUnignored(workspace, glob, limit);
  const { paths, more } = unignored.paths.length > 0 ? unignored : await workspace.list(glob, limit);
  if (paths.length === 0) throw new Refusal("it matches no file.");
  if (more) throw new Refusal(`it matches more than the ${formatCount(limit)} files that the plan has room for.`);
  return paths;
}

/** Makes a subtask for each file that `glob` matches now. If that cannot be done, the entry fails. */
export async function expand(journal: Journal, site: CheckSite, entry: SubtaskState, glob: string): Promise<void> {
  const { state } = journal;
  const { spec, generation } = entry;
  const isOvertaken = () => entry.superseded || entry.generation !== generation;
  try {
    const items = await matchesOf(site, glob, MAX_SUBTASKS + 1 - state.plan.subtasks.length);
    if (isOvertaken()) return;
    const clash = clashAmong(spec, items);
    if (clash) throw new Refusal(clash);
    const vetter = new Vetter(site);
    const subtasks = subtasksFor(entry.spec, items, state.subtasks.keys()).map((each) => vetter.subtask(each));
    if (vetter.problems.length > 0) throw new Refusal(`\n${listProblems(vetter.problems)}`);
    journal.append({ type: "subtask_expanded", subtask: spec.id, items, subtasks });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const note = `No subtasks were made for ${glob}: ${error.message}`;
    if (!isOvertaken()) journal.append({ type: "subtask_ended", subtask: spec.id, status: "failed", note });
  }
}
