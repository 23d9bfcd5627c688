/** A journal may have come with a download. What it permits and what it would run count only once it is trusted. */
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { kindOf } from "../checks/kinds.ts";
import { UsageError } from "../errors.ts";
import { loadSigned, reopenJournal } from "../journal/journal.ts";
import { lastTurnToRun, plannedSubtasks, serversOf } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { latestRun, listRuns, stateFolder } from "../journal/state-folder.ts";
import { callsOf } from "../model/model.ts";
import { isAgent } from "../model/providers/list.ts";
import { dashed, defaultOf, SETTING_LIST } from "../settings/list.ts";
import { resumedSettings } from "../settings/stored.ts";
import type { Settings, Values } from "../settings/types.ts";
import { quotedForShell } from "../text/plain.ts";
import { allChecks } from "../verify/due-checks.ts";
import { isWithin, realPath } from "../workspace/paths.ts";
import { type Located, whileLocked } from "./place.ts";

/** What a command acts on. `records` only writes the records; each of the others does all that those before it do. */
type Use = "records" | "undo" | "continue" | "verify" | "resume";

/** Asked whether to trust a journal that says this. Without it the answer is no. */
export type AskTrust = (claims: string[]) => Promise<boolean>;

/** The guarded settings that come from the journal, and not from the user's flags. */
function settingClaims({ root }: Located, state: RunState, use: Use, given: Settings): string[] {
  const { records, ...stored } = resumedSettings(state.settings, given);
  const [values, flags]: [Values, Values] = [stored, given];
  const claims = SETTING_LIST.flatMap((setting) => {
    const { name, guarded } = setting;
    const value = values[name];
    const matters = use === "undo" ? name === "allowWrite" : use !== "records";
    if (!guarded || !matters || flags[name] !== undefined) return [];
    if (value === undefined || isDeepStrictEqual(value, defaultOf(setting))) return [];
    if (typeof value === "boolean") return `--${value ? "" : "no-"}${dashed(name)}`;
    return `--${dashed(name)} ${JSON.stringify(value)}`;
  });
  const leaves = records !== null && use !== "verify" && !isWithin(root, realPath(resolve(root, records)));
  if (leaves) claims.push(`--records ${JSON.stringify(records)}`);
  // Git would run under the repository's settings, and move or delete a branch.
  return state.branch && use !== "undo" ? [...claims, `--branch ${JSON.stringify(state.branch.name)}`] : claims;
}

/** An agent runs with the user's rights. It could also have written the journal, so not even an ending is taken as it is. */
function agentClaims({ settings, conversations }: RunState): string[] {
  const worked = [...conversations.values()].map(({ session }) => session?.agent);
  const agents = [settings.model, ...Object.values(settings.models ?? {}), ...worked].filter(isAgent);
  return agents.map((name) => `the outside agent ${JSON.stringify(name)}`);
}

function checkClaims(state: RunState): string[] {
  const running = allChecks(state).filter((check) => kindOf(check)?.needs === "shell");
  return [
    ...running.map((check) => `the check ${JSON.stringify(check)}`),
    ...plannedSubtasks(state)
      .flatMap(serversOf)
      .map((command) => `the background process ${JSON.stringify(command)}`),
  ];
}

/** These reach nothing but the workspace, unless other folders are opened. */
const FILE_TOOLS = ["read_file", "list_files", "search_files", "write_file", "edit_file"];

/** What a resumed run would act on without asking a model, less calls to the `harmless` tools. */
function callClaims({ conversations }: RunState, harmless: string[]): string[] {
  return [...conversations.values()]
    .filter(({ ending }) => ending === undefined)
    .flatMap((conversation) => {
      const { answers } = conversation;
      const turn = lastTurnToRun(conversation);
      const waiting = callsOf(turn?.parts ?? []).filter(
        ({ id, name }) => !turn?.calls.get(id)?.result && !harmless.includes(name),
      );
      const calls = waiting.map(({ name, arguments: input }) => `the call ${JSON.stringify({ name, input })}`);
      return answers.size > 0 ? [...calls, "a model's answers, from which calls are made"] : calls;
    });
}

/** In JSON, so that nothing in one can hide the rest of it. */
function claimsOf(place: Located, state: RunState, use: Use, given: Settings = {}, harmless: string[] = []): string[] {
  const checks = use === "verify" || use === "resume" ? checkClaims(state) : [];
  const calls = use === "resume" ? callClaims(state, harmless) : [];
  return [...new Set([...settingClaims(place, state, use, given), ...agentClaims(state), ...checks, ...calls])];
}

/** The caller holds the lock. */
function noteTrust({ folder }: Located, trusted: boolean): void {
  const journal = reopenJournal(folder.journalOf(latestRun(folder)), { sign: trusted });
  try {
    journal.append({ type: "run_trusted", trusted });
  } finally {
    journal.close();
  }
}

function untrusted({ root, folder }: Located, claims: string[]): UsageError {
  const stateDir = folder.root === stateFolder(root).root ? "" : ` --state-dir ${quotedForShell(folder.root)}`;
  const workspace = root === realPath(".") ? "" : ` -w ${quotedForShell(root)}`;
  const lines = [
    "This run's journal is not trusted: another user or an earlier release wrote it, or it has been altered. It has:",
    ...claims.map((claim) => `  ${claim}`),
    `If you trust all that, run: milepost trust${workspace}${stateDir}`,
  ];
  return new UsageError(lines.join("\n"));
}

/** Gives the latest run's state. Throws a `UsageError` if this use would act on something that is not trusted. */
export async function trustedState(
  place: Located,
  use: Use,
  { settings, askTrust, isLocked }: { settings?: Settings; askTrust?: AskTrust; isLocked: boolean },
): Promise<RunState> {
  const { state, isSigned } = loadSigned(place.folder.journalOf(latestRun(place.folder)));
  const harmless = settings?.allowRead?.length || settings?.allowWrite?.length ? [] : FILE_TOOLS;
  const claims = isSigned ? [] : claimsOf(place, state, use, settings, harmless);
  if (claims.length === 0) return state;
  // Trust is given to the whole journal, so all of it is shown.
  const all = claimsOf(place, state, "resume");
  if (!(await askTrust?.(all))) throw untrusted(place, all);
  if (isLocked) noteTrust(place, true);
  else await whileLocked(place, async () => noteTrust(place, true));
  return state;
}

/** For a command that only shows a run: an agent's "done" that this user's Milepost did not write is not shown as one. */
export function refuseUnsignedDone(run: Located & { id: string; state: RunState }): void {
  const { state, folder, id } = run;
  if (state.ended?.outcome !== "done" || agentClaims(state).length === 0) return;
  if (!loadSigned(folder.journalOf(id)).isSigned) throw untrusted(run, claimsOf(run, state, "resume"));
}

/** Trusts the latest run's journal, or takes that back. Gives what this concerns, which may be nothing. */
export async function trustRun(place: Located, trusted: boolean): Promise<string[]> {
  if (listRuns(place.folder).length === 0) return [];
  const { state, isSigned } = loadSigned(place.folder.journalOf(latestRun(place.folder)));
  const claims = (trusted ? !isSigned : isSigned && state.trustedByUser) ? claimsOf(place, state, "resume") : [];
  if (claims.length > 0) await whileLocked(place, async () => noteTrust(place, trusted));
  return claims;
}
