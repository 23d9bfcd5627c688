/** What a model is told of where it works. */

import { join } from "node:path";
import { networkOf } from "../../settings/stored.ts";
import { firstFew, formatDuration } from "../../text/amounts.ts";
import { brief } from "../../text/clip.ts";
import { isRecord } from "../../verify/vetting.ts";
import { isHeldName } from "../../workspace/guarded.ts";
import type { Briefing } from "./briefing.ts";

const MAX_UNCOMMITTED = 15;

/** Without a sandbox, nothing keeps a command from the network, whatever the settings say. */
export function networkRule({ state, shell }: Briefing): string {
  if (networkOf(state.settings) === "hosts") return `The network reaches only ${state.settings.allowHost.join(", ")}.`;
  if (state.settings.allowNet) return "The network may be used.";
  return shell.available && !shell.sandbox ? "Commands are not cut off from the network." : "There is no network.";
}

function sandboxRule({ state, shell, workspace }: Briefing): string {
  if (!shell.sandbox) return "There is no sandbox: keep to the workspace, and install nothing outside it.";
  const writable = ["the workspace", ...workspace.allowWrite].join(", ");
  const offline =
    networkOf(state.settings) === "all"
      ? ""
      : "Localhost works within one command, and reaches its subtask's background processes. ";
  return `${offline}Commands can write only to ${writable}, and to a private $HOME and $TMPDIR that file tools cannot see.`;
}

/** For a system prompt, since a resumed run may have other limits. */
export function machineFacts(briefing: Briefing): string[] {
  const { state, shell, surroundings, workspace } = briefing;
  const { commandTimeout, subtaskTimeout, attempts, allowRead, allowWrite } = state.settings;
  const also = [...allowRead, ...allowWrite].join(", ");
  const limits = [`${formatDuration(subtaskTimeout)} and ${attempts} tries at finish for a subtask`];
  if (shell.available) limits.push(`${formatDuration(commandTimeout)} for a command`);
  const root = state.branch
    ? "a git worktree, at another path for each subtask, so use relative paths"
    : workspace.root;
  const common = [
    `${surroundings.system()}. Workspace: ${root}${also && `. Also open: ${also}`}`,
    `Limits: ${limits.join(", ")}.`,
  ];
  if (!shell.available) return [...common, `Commands cannot run here. ${networkRule(briefing)}`];
  const { present, missing } = surroundings.programs();
  const lacking = missing.length > 0 ? ` Missing: ${missing.join(", ")}.` : "";
  return [
    ...common,
    `Programs include ${present.join(", ") || "the basic ones"}.${lacking}`,
    `${networkRule(briefing)} ${sandboxRule(briefing)}`,
  ];
}

async function gitFacts({ state, workspace, surroundings }: Briefing): Promise<string[]> {
  if (state.branch)
    return ["A git worktree of your own. Milepost commits each subtask's work once it is checked, so do not commit."];
  const git = await surroundings.git((path) => state.changes.has(path) || state.changedFolders.has(path));
  if (git === undefined) return ["No git repository."];
  if (git === null) return ["It is a git repository, whose state could not be read."];
  const dirty = git.uncommitted
    .filter((path) => !isRecord(workspace, path) && !isHeldName(join(workspace.root, path)))
    .map((path) => brief(path, 100));
  return [
    `A git repository, ${git.branch ? `on the branch ${brief(git.branch, 100)}` : "with a detached HEAD"}. Latest commits: ${git.commits.map((line) => brief(line, 80)).join("; ") || "none"}.`,
    dirty.length > 0
      ? `Uncommitted changes that are the user's, and must not be lost: ${firstFew(dirty, MAX_UNCOMMITTED)}.`
      : "Nothing else is uncommitted but this job's own work.",
  ];
}

/** For a brief, since the work changes it. */
export async function workspaceFacts(briefing: Briefing): Promise<string[]> {
  return [...(await gitFacts(briefing)), ...(briefing.shell.available ? briefing.surroundings.libraries() : [])];
}
