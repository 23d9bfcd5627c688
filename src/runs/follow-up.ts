/** What `run --continue` takes over from the run before it, and what any later round is told of the files. */
import { resolve } from "node:path";
import { UsageError } from "../errors.ts";
import type { FilesSince } from "../journal/events.ts";
import { loadSigned } from "../journal/journal.ts";
import type { RunState } from "../journal/state.ts";
import { listRuns } from "../journal/state-folder.ts";
import { resumedSettings } from "../settings/stored.ts";
import type { WantedSettings } from "../settings/types.ts";
import { entryAt } from "../system/files.ts";
import { askGit } from "../workspace/git/git.ts";
import type { EngineOptions, RunRequest } from "./options.ts";
import type { Located } from "./place.ts";
import { trustedState } from "./trust.ts";

/** A new run starts from the user's files, which lack the work of a branch until that is merged. */
function refuseIfOnBranch({ root }: Located, { branch }: RunState, { env }: EngineOptions): void {
  if (!branch || askGit(root, env, ["branch", "--no-merged", "HEAD", "--list", "--", branch.name]) === "") return;
  throw new UsageError(
    `The last run's work is on the branch ${branch.name}. Merge that first, or go on there with "milepost steer" and "milepost resume".`,
  );
}

/** The last run's settings, permissions among them, under those that are given now. `records` is a folder that it named. */
export async function inheritedSettings(
  place: Located,
  { session }: RunRequest,
  options: EngineOptions,
): Promise<{ settings: WantedSettings; records?: string }> {
  const last = listRuns(place.folder).at(-1);
  if (session !== undefined)
    throw new UsageError(
      "--continue follows the last run, whatever its session. Leave out one of --continue and --session.",
    );
  if (last === undefined)
    throw new UsageError(
      `There is no run in ${place.root} to continue. Leave out --continue, or name its place with -w.`,
    );
  const read = loadSigned(place.folder.journalOf(last));
  const state = read.isSigned ? read.state : await trustedState(place, "continue", { ...options, isLocked: false });
  refuseIfOnBranch(place, state, options);
  const { settings } = state;
  const { records } = settings;
  return {
    settings: { ...resumedSettings(settings, options.settings), audit: options.settings.audit ?? settings.audit },
    records: records === null || records === "." ? undefined : resolve(place.root, records),
  };
}

/** `inputs` are the files now, and `isWhole` says that the earlier run's list of them was not cut short. Undefined if nothing differs. */
export function filesSince(
  root: string,
  earlier: RunState,
  inputs: string[],
  isWhole: boolean,
): FilesSince | undefined {
  const endMs = Date.parse(earlier.ended?.at ?? earlier.updatedAt);
  const known = new Set(earlier.inputs);
  for (const [path, { latest }] of earlier.changes) latest.hash === null ? known.delete(path) : known.add(path);
  const statOf = (path: string) => entryAt(resolve(root, path));
  const isNew = (path: string) => !known.has(path) && (isWhole || (statOf(path)?.birthtimeMs ?? 0) > endMs);
  const isNewer = (path: string) => Math.floor(statOf(path)?.mtimeMs ?? 0) > endMs;
  const since = {
    added: inputs.filter(isNew),
    changed: [...new Set([...inputs, ...known])].filter((path) => !isNew(path) && isNewer(path)),
    removed: [...known].filter((path) => !statOf(path)),
  };
  return Object.values(since).some(({ length }) => length > 0) ? since : undefined;
}
