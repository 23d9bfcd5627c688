/** An agent that asks for leave gets what a model's own tools would have in the same run, and no more. */
import type { PermissionOption, RequestPermissionOutcome, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { Refusal } from "../errors.ts";
import { othersRunning } from "../journal/queries.ts";
import type { Conversation, RunState } from "../journal/state.ts";
import type { ToolSpec } from "../model/model.ts";
import { overlap } from "../plan/graph.ts";
import { networkOf } from "../settings/stored.ts";
import { allowsHost, portOf } from "../text/hosts.ts";
import { commandOf, inputOf, pathsOf } from "./calls.ts";
import type { Bounds } from "./fence.ts";
import type { AgentHost } from "./host.ts";

export interface Asker extends Bounds {
  state: RunState;
  subtask: string | undefined;
  /** Whether Milepost offers it a shell. */
  hasShell: boolean;
}

export function askerOf(
  { role, subtask }: Conversation,
  tools: ToolSpec[],
  { journal, workspace, agent, offLimits }: AgentHost,
): Asker {
  const { state } = journal;
  const bounds = { workspace, offLimits, mayWrite: role === "worker", protect: state.settings.protect ?? [] };
  return { ...bounds, state, subtask, obeys: agent.obeys, hasShell: tools.some(({ name }) => name === "shell") };
}

const ONLY_LOOKS = "In this role you may only look.";

function checkWrite(path: string, { workspace, state, subtask, obeys = [] }: Asker): void {
  const { relative } = workspace.resolve(path, "write");
  if (state.settings.sandbox && obeys.some((each) => overlap(each, relative)))
    throw new Refusal(`${relative} holds your own settings, which only the user may change.`);
  const owner = othersRunning(state, subtask).find(({ spec }) => spec.outputs.some((each) => overlap(each, relative)));
  if (owner) throw new Refusal(`${relative} belongs to subtask "${owner.spec.id}", which is running now.`);
}

function checkFetch(call: ToolCallUpdate, { state: { settings } }: Asker): void {
  if (networkOf(settings) === "all") return;
  if (networkOf(settings) === "none") throw new Refusal("This run has no network.");
  const url = URL.parse(String(inputOf(call).url));
  if (url && allowsHost(settings.allowHost, url.hostname, portOf(url))) return;
  throw new Refusal(`This run reaches only ${settings.allowHost.join(", ")}.`);
}

/** What a call would reach is not known, as with any command. Only a run without a sandbox allows that. */
function checkUnbounded({ state, mayWrite, hasShell }: Asker): void {
  if (mayWrite && !state.settings.sandbox) return;
  const why = mayWrite ? "It would run outside this run's sandbox." : ONLY_LOOKS;
  throw new Refusal(hasShell ? `${why} Run commands with milepost's shell tool.` : why);
}

/** Throws a `Refusal` that says why the call may not be made. */
export function checkCall(call: ToolCallUpdate, asker: Asker): void {
  // An agent may label a command by what it takes it to do.
  const kind = commandOf(call) === undefined ? call.kind : "execute";
  const paths = pathsOf(call);
  if (kind === "think") return;
  if (kind === "switch_mode") throw new Refusal("Only the user may change your mode.");
  if (kind === "fetch") checkFetch(call, asker);
  else if (paths.length > 0 && (kind === "read" || kind === "search")) {
    for (const path of paths) asker.workspace.resolve(path, "read");
  } else if (paths.length > 0 && (kind === "edit" || kind === "delete" || kind === "move")) {
    if (!asker.mayWrite) throw new Refusal(ONLY_LOOKS);
    for (const path of paths) checkWrite(path, asker);
  } else checkUnbounded(asker);
}

/** Never "always", which an agent would keep in its settings, beyond this run. */
export function choose(options: PermissionOption[], isAllowed: boolean): RequestPermissionOutcome {
  const option = options.find(({ kind }) => kind === (isAllowed ? "allow_once" : "reject_once"));
  return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
}
