/** An agent writes by its own means, so the record of changes watches for as long as its process lives. */
import { readdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { warnOnce } from "../changes/warnings.ts";
import { howChanged, isFolderPath } from "../journal/changes.ts";
import { type Conversation, othersRunning, plannedSubtasks } from "../journal/state.ts";
import { overlap } from "../plan/graph.ts";
import { entryAt } from "../system/files.ts";
import { shownPath } from "../system/raw-names.ts";
import { firstFew } from "../text/amounts.ts";
import { brief } from "../text/clip.ts";
import { followGit } from "../workspace/git/activity.ts";
import type { AgentHost } from "./host.ts";

const MAX_NAMED = 10;

/** Brings the record of changes and the records up to date. It throws a `Halt` if what it finds must stop the run. */
export type Look = () => Promise<void>;

/** A worker that writes an agent's settings, even from the sandbox, would have its hooks run with the user's rights. */
export function refuseChangedSettings({ agent, journal: { state }, halt }: AgentHost): void {
  const changed = [state.changes, ...state.changesBySubtask.values()]
    .flatMap((changes) => [...changes])
    .filter(([path, record]) => agent.obeys?.some((each) => overlap(each, path)) && record.latest.hash !== null)
    .flatMap(([path, record]) => (howChanged(record) ? shownPath(path) : []));
  if (changed.length === 0 || !state.settings.sandbox) return;
  const reason = `This run wrote ${firstFew([...new Set(changed)], MAX_NAMED)}, which ${agent.info.id} would obey with your rights. Read it, then resume with --no-sandbox or another model.`;
  halt({ outcome: "paused", reason });
}

/** Another agent's command may be using them, so they wait for the last. A folder that holds anything stays. */
function removeLitter({ subtask }: Conversation, { agent, journal: { state }, workspace }: AgentHost): void {
  if (othersRunning(state, subtask).length > 0) return;
  for (const name of agent.litters ?? []) {
    const path = join(workspace.root, name);
    const isRunsOwn = state.changedFolders.get(`${name}/`)?.original.hash === null;
    if (isRunsOwn && entryAt(path)?.isDirectory() && readdirSync(path).length === 0) rmdirSync(path);
  }
}

/** Runs an agent's process, with what it changes put down to its conversation. */
export async function watched<T>(conversation: Conversation, host: AgentHost, run: (look: Look) => Promise<T>) {
  const { role, subtask } = conversation;
  const { journal, agent } = host;
  // Behind the fence such a role cannot write, so whatever changes meanwhile is somebody else's doing.
  if (role !== "worker" && agent.fence) return run(async () => {});

  const isAnyWorking = () => plannedSubtasks(journal.state).some(({ status }) => status === "running");
  const altered = new Set<string>();
  const unlisten = journal.listen((entry) => {
    if (role === "worker" || entry.type !== "files_changed" || isAnyWorking()) return;
    for (const { path, before, ignored } of entry.changes)
      if (before !== null && !ignored && !isFolderPath(path)) altered.add(shownPath(path));
  });
  function judge(): void {
    host.mendRecords();
    if (altered.size === 0) return;
    const what = `${firstFew([...altered], MAX_NAMED)} changed while the ${role}, ${agent.info.id}, was only to look`;
    host.halt({ outcome: "unfinished", reason: `${what}. No check has seen that; "milepost diff" shows it.` });
  }
  const { watching } = host.toolContext(subtask ?? role);
  // On a branch its git is a throw-away one.
  const gitNews = journal.state.branch ? () => [] : followGit(host.workspace.root);
  const look = () => watching(async () => {});
  const tidy = () => look().then(() => removeLitter(conversation, host));
  try {
    return await watching(() => run(() => look().then(judge)).finally(tidy));
  } finally {
    unlisten();
    const steps = gitNews().map((step) => brief(step));
    const who = role === "worker" ? `Subtask "${subtask}"` : `The ${role}`;
    if (steps.length > 0) warnOnce(journal, `${who} used git: ${firstFew(steps, MAX_NAMED)}.`);
    judge();
  }
}
