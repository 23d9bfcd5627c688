import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CheckSite } from "../checks/check.ts";
import { BUILTIN_CHECKS } from "../checks/kinds.ts";
import { UsageError } from "../errors.ts";
import { proxyFor } from "../model/remote/proxy.ts";
import type { WantedSettings } from "../settings/types.ts";
import { passedVariables, type VariableSources } from "../settings/variables.ts";
import type { Environment } from "../workspace/process/run.ts";
import { protecting } from "../workspace/protect.ts";
import { openShell } from "../workspace/shell.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import type { EngineOptions } from "./options.ts";
import type { Located } from "./place.ts";
import { RECORD_NAMES, recordFolder } from "./record-folder.ts";

export function refuseRepeats(names: string[], what: string): void {
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new UsageError(`There are two ${what}s named "${repeated}". Give yours another name.`);
}

/** The workspace, its shell and the check kinds: enough to vet a plan, and cheap. */
export function openSite(
  place: Located,
  settings: WantedSettings,
  options: VariableSources & Pick<EngineOptions, "approve" | "checkKinds" | "skillFolders">,
  { passed = passedVariables(settings, options), usersCopy }: { passed?: Environment; usersCopy?: string } = {},
): CheckSite {
  const { root, folder } = place;
  const { allowWrite, allowNet, allowHost = [], sandbox } = settings;
  const { env, approve } = options;
  // A skill may come with scripts to run.
  const allowRead = [...settings.allowRead, ...(options.skillFolders ?? []).filter((path) => existsSync(path))];
  const records = recordFolder(place, settings.records);
  const reserved = [...RECORD_NAMES.map((name) => join(records, name)), folder.root];
  const workspace = openWorkspace({ root, reserved, stateDir: folder.root, allowRead, allowWrite });
  const hostRules = allowHost.length > 0 ? { hosts: allowHost, upstream: (url: URL) => proxyFor(url, env) } : undefined;
  const hidden = usersCopy === undefined || [...allowRead, ...allowWrite].includes(usersCopy) ? [] : [usersCopy];
  const confinement = { workspace, homeDir: folder.home, env, passed, allowNet, hostRules, hidden };
  const shell = openShell({ ...confinement, sandbox, approve });
  const checkKinds = [...BUILTIN_CHECKS, ...(options.checkKinds ?? [])];
  const names = checkKinds.map(({ kind }) => kind);
  refuseRepeats(names, "check kind");
  const site = { workspace, shell };
  return { ...(settings.protect?.length ? protecting(site, settings.protect) : site), checkKinds, usersCopy };
}

export function refuseMissingFolders({ allowRead, allowWrite }: WantedSettings): void {
  const missing = [...allowRead, ...allowWrite].find((path) => !existsSync(path));
  if (missing) throw new UsageError(`${missing} does not exist. Create it, or mend --allow-read or --allow-write.`);
}
