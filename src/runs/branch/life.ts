/** What a run on a branch does when it starts, goes on, is verified and ends. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AgentParts } from "../../agent/agent.ts";
import { preflight } from "../../branch/preflight.ts";
import { UsersRepository } from "../../branch/repository.ts";
import { removeWorktrees } from "../../branch/worktrees.ts";
import { UsageError } from "../../errors.ts";
import type { BranchStart } from "../../journal/events.ts";
import { isResumable } from "../../journal/queries.ts";
import type { BranchState, RunState } from "../../journal/state.ts";
import { latestRun, nextRun } from "../../journal/state-folder.ts";
import type { WantedSettings } from "../../settings/types.ts";
import { firstFew } from "../../text/amounts.ts";
import type { Environment } from "../../workspace/process/run.ts";
import type { EngineOptions } from "../options.ts";
import type { Located } from "../place.ts";
import { asUsageError, type OpenBranch, openBranch } from "./open.ts";
import { BranchWorkplaces } from "./workplaces.ts";

const MAX_NAMED = 10;

/** Throws a `UsageError`, with nothing written, if the branch cannot be made. */
export async function planBranch(place: Located, name: string, env: Environment) {
  const repository = new UsersRepository(place.root, env);
  return { repository, ...(await preflight(repository, place.root, name).catch(asUsageError)) };
}

/** The caller holds the lock. `warnings` name what the run will not see. */
export async function startBranch(
  place: Located,
  { repository, start, warning }: Awaited<ReturnType<typeof planBranch>>,
  settings: WantedSettings,
  options: EngineOptions,
): Promise<{ open: OpenBranch; start: BranchStart; warnings: string[] }> {
  const wanted = { repository, run: nextRun(place.folder), branch: start.name, commit: start.base, settings };
  const open = await openBranch(place, wanted, options);
  const tooLarge =
    open.tooLarge.length > 0 &&
    `Ignored by git and too large to copy, so the run will not see it: ${firstFew(open.tooLarge, MAX_NAMED)}. With --allow-read it is linked.`;
  return { open, start, warnings: [warning, tooLarge].filter((text) => typeof text === "string") };
}

export function reopenBranch(place: Located, branch: BranchState, settings: WantedSettings, options: EngineOptions) {
  const repository = new UsersRepository(place.root, options.env);
  const wanted = { repository, run: latestRun(place.folder), branch: branch.name, commit: branch.tip, settings };
  return openBranch(place, wanted, options);
}

export function workplacesOn(open: OpenBranch, branch: BranchState, parts: AgentParts, run: string): BranchWorkplaces {
  const { journal, versions, stopper } = parts;
  return new BranchWorkplaces({ journal, versions, branch, open }, stopper, run);
}

/** Runs `action` in a worktree of its own, on the branch as it is now. The run's own worktrees may be in use. */
export async function onBranchNow<T>(
  place: Located,
  { name }: BranchState,
  settings: WantedSettings,
  options: EngineOptions,
  action: (open: OpenBranch) => Promise<T>,
): Promise<T> {
  const repository = new UsersRepository(place.root, options.env);
  const commit = await repository.idOf(`refs/heads/${name}`);
  if (!commit) throw new UsageError(`The run's work is on the branch ${name}, which is no longer there.`);
  const owner = mkdtempSync(join(tmpdir(), "milepost-verify-"));
  try {
    const wanted = { repository, run: latestRun(place.folder), branch: name, commit, settings, owner };
    return await action(await openBranch(place, wanted, options));
  } finally {
    removeWorktrees(owner, options.env);
    rmSync(owner, { recursive: true, force: true });
  }
}

/** Once a run has ended for good, removes its worktrees, and its branch if that has no commit. */
export async function tidyUp({ root, folder }: Located, state: RunState, env: Environment): Promise<void> {
  const { branch } = state;
  if (!branch || isResumable(state)) return;
  removeWorktrees(folder.root, env);
  if (branch.tip !== branch.base) return;
  try {
    const repository = new UsersRepository(root, env);
    if (!(await repository.checkoutOf(branch.name))) await repository.moveBranch(branch.name, branch.base, undefined);
  } catch {
    // It is gone already, or the user has put it to use.
  }
}
