/** With no fence, nothing keeps an agent in a role that only looks from writing. This finds out whether it has. */
import { plannedSubtasks } from "../journal/queries.ts";
import type { Conversation } from "../journal/state.ts";
import { shownPath } from "../system/raw-names.ts";
import { firstFew } from "../text/amounts.ts";
import { gitignoreUnder } from "../workspace/gitignore.ts";
import { isHeldName } from "../workspace/guarded.ts";
import { Tree } from "../workspace/tree.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { AgentHost } from "./host.ts";

const MAX_NAMED = 10;

/** By path, a text that differs once the file has been written. It needs no record of changes, which not every run has. */
async function stampsIn(workspace: Workspace): Promise<Map<string, string>> {
  const isIgnored = await gitignoreUnder(workspace.root);
  const tree = new Tree(workspace);
  tree.scan();
  const counts = (absolute: string) => !isHeldName(absolute) && !isIgnored(absolute, false);
  const files = [...tree.stamps].filter(([path, { kind }]) => kind !== "folder" && counts(tree.absoluteOf(path)));
  return new Map(files.map(([path, { born, size, mtimeMs }]) => [path, `${born} ${size} ${mtimeMs}`]));
}

/** Pauses the run if a file changes during `run`. What changes beside a worker is left to the final checks. */
export async function onlyLooking<T>({ role }: Conversation, host: AgentHost, run: () => Promise<T>): Promise<T> {
  const { journal, workspace, agent } = host;
  let isAlone = plannedSubtasks(journal.state).every(({ status }) => status !== "running");
  if (!isAlone) return run();
  const before = await stampsIn(workspace);
  const unlisten = journal.listen(({ type }) => {
    if (type === "subtask_started") isAlone = false;
  });
  try {
    return await run();
  } finally {
    unlisten();
    const after = isAlone ? await stampsIn(workspace) : before;
    const altered = [...new Set([...before.keys(), ...after.keys()])].filter((at) => before.get(at) !== after.get(at));
    if (altered.length > 0) {
      const what = `${firstFew(altered.map(shownPath), MAX_NAMED)} changed while the ${role}, ${agent.info.id}, was only to look`;
      host.halt({ outcome: "paused", reason: `${what}. No check has seen that.` });
    }
  }
}
