/** Whether an agent may be started in a workspace. */
import { UsageError } from "../errors.ts";
import { firstFew } from "../text/amounts.ts";
import { oneLine } from "../text/plain.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { AgentHost } from "./host.ts";
import { holdsHome, type ObeyedFiles, obeyedFiles, untrustedIn } from "./obeyed.ts";
import type { OutsideAgent } from "./open.ts";

const MAX_NAMED = 10;

function untrusted({ info }: OutsideAgent, paths: string[]): string {
  const files = firstFew(paths.map(oneLine), MAX_NAMED);
  return `${info.id} would obey ${files}, which can run commands with your rights. Read what is there, then run "milepost trust" in the workspace, or give the agent "trustsWorkspace: true" in your settings.`;
}

/** Throws a `UsageError`, with the cure, unless the agent may work there. `isTrusted` may ask the user. */
export async function admit(
  agent: OutsideAgent,
  { root, allowWrite }: Pick<Workspace, "root" | "allowWrite">,
  isTrusted?: (files: ObeyedFiles) => Promise<boolean>,
): Promise<void> {
  const wide = [root, ...allowWrite].find(holdsHome);
  if (wide !== undefined) {
    throw new UsageError(
      `${agent.info.id} keeps its sign-in and sessions in your home folder, so a run that writes in ${oneLine(wide)} would record them as its work. Name a folder of the job's own.`,
    );
  }
  if (agent.trustsWorkspace) return;
  const files = obeyedFiles(root, agent.obeys);
  const paths = Object.keys(files);
  if (paths.length > 0 && !(await isTrusted?.(files))) throw new UsageError(untrusted(agent, paths));
  agent.trusted = files;
}

/** A worker that writes an agent's settings, even from the sandbox, would have its hooks run with the user's rights. */
export function refuseChangedSettings({ agent, workspace, journal, halt }: AgentHost): void {
  if (agent.trustsWorkspace || !journal.state.settings.sandbox) return;
  const changed = untrustedIn(obeyedFiles(workspace.root, agent.obeys), agent.trusted);
  if (changed.length > 0)
    halt({ outcome: "paused", reason: `An agent's settings changed during the run. ${untrusted(agent, changed)}` });
}
