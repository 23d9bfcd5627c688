/** An agent writes by its own means, so the record of changes watches for as long as its process lives. */
import { readdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { warnOfGit } from "../changes/warnings.ts";
import { othersRunning } from "../journal/queries.ts";
import type { Conversation } from "../journal/state.ts";
import { entryAt } from "../system/files.ts";
import { followGit } from "../workspace/git/activity.ts";
import type { AgentHost } from "./host.ts";
import { onlyLooking } from "./looking.ts";

/** Brings the record of changes and the records up to date. */
export type Look = () => Promise<void>;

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

  const { watching } = host.toolContext(subtask ?? role);
  // On a branch its git is a throw-away one.
  const gitNews = journal.state.branch ? () => [] : followGit(host.workspace.root);
  const look = () => watching(async () => {});
  const tidy = () => look().then(() => removeLitter(conversation, host));
  try {
    const recorded = () => watching(() => run(() => look().then(host.mendRecords)).finally(tidy));
    return await (role === "worker" ? recorded() : onlyLooking(conversation, host, recorded));
  } finally {
    const who = role === "worker" ? `Subtask "${subtask}"` : `The ${role}`;
    warnOfGit(journal, who, gitNews());
    host.mendRecords();
  }
}
