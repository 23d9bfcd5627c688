/** A run on a branch works in worktrees. Its journal and records stay with the user's workspace. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { copyAll } from "../../branch/copies.ts";
import { passedIn, rehomedVariables } from "../../branch/environment.ts";
import type { UsersRepository } from "../../branch/repository.ts";
import type { Worktree } from "../../branch/worktree.ts";
import { openWorktrees, type Worktrees } from "../../branch/worktrees.ts";
import type { CheckSite } from "../../checks/check.ts";
import { isDiskFull, messageOf, UsageError } from "../../errors.ts";
import type { WantedSettings } from "../../settings/types.ts";
import { passedVariables } from "../../settings/variables.ts";
import type { EngineOptions } from "../options.ts";
import type { Located } from "../place.ts";
import { openSite } from "../site.ts";

export interface OpenBranch extends Worktrees {
  /** The run's place, with the workspace in `main`, and the site there. */
  place: Located;
  site: CheckSite;
  siteIn(worktree: Worktree): CheckSite;
  /** Where outputs that git ignores are kept. */
  ignoredOutputs: string;
}

interface Wanted {
  repository: UsersRepository;
  run: string;
  branch: string;
  commit: string;
  settings: WantedSettings;
  /** Whose worktrees these are, if not the state folder's. */
  owner?: string;
}

/** Git's failures are the user's to mend. */
export function asUsageError(error: unknown): never {
  throw error instanceof UsageError || isDiskFull(error) ? error : new UsageError(`--branch: ${messageOf(error)}`);
}

export async function openBranch(
  { root, folder }: Located,
  wanted: Wanted,
  options: EngineOptions,
): Promise<OpenBranch> {
  const { repository, run, branch, commit, settings, owner = folder.root } = wanted;
  const { allowRead, protect = [] } = settings;
  const worktrees = await openWorktrees(repository, { root, stateDir: owner, branch, commit, allowRead }).catch(
    asUsageError,
  );
  const { main, readable, submodules, editableRoots } = worktrees;
  const ignoredOutputs = join(folder.journalOf(run), "../ignored");
  if (existsSync(ignoredOutputs)) copyAll(".", { from: ignoredOutputs, to: main.root });

  function siteIn(worktree: Worktree): CheckSite {
    const lending = { from: repository.places.top, to: worktree.top };
    const passed = passedIn(passedVariables(settings, options), editableRoots, lending);
    const own = { allowRead: [...allowRead, ...readable, worktree.top], protect: [...protect, ...submodules] };
    const env = rehomedVariables(options.env, lending);
    const inWorktree = { passed, usersCopy: repository.places.top };
    return openSite({ root: worktree.root, folder }, { ...settings, ...own }, { ...options, env }, inWorktree);
  }
  return { ...worktrees, place: { root: main.root, folder }, site: siteIn(main), siteIn, ignoredOutputs };
}
