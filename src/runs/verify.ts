import { createAgent } from "../agent/agent.ts";
import type { CheckSite } from "../checks/check.ts";
import { isModelJudged } from "../checks/kinds.ts";
import { UsageError } from "../errors.ts";
import type { CheckReport } from "../journal/events.ts";
import { scratchJournal } from "../journal/journal.ts";
import type { RunState } from "../journal/state.ts";
import { Halt } from "../loop/host.ts";
import { resumedSettings } from "../settings/stored.ts";
import type { WantedSettings } from "../settings/types.ts";
import { allChecks } from "../verify/due-checks.ts";
import { onBranchNow } from "./branch/life.ts";
import type { EngineOptions } from "./options.ts";
import { type Located, locate } from "./place.ts";
import { withResources } from "./resources.ts";
import { openSite } from "./site.ts";
import { trustedState } from "./trust.ts";

const NO_BUDGET = { maxTokens: Infinity, maxTime: Infinity };

/** Runs the latest run's checks on the files as they are now. The journal and the records stay as they are. */
export async function verify(options: EngineOptions): Promise<CheckReport[]> {
  const seen = locate(options);
  const state = await trustedState(seen, "verify", { ...options, isLocked: false });
  if (state.plan.subtasks.length === 0)
    throw new UsageError('The run has no plan yet, and so no checks. Go on with "milepost resume".');
  const wanted = resumedSettings(state.settings, options.settings);
  if (!state.branch) return checkAll({ place: seen, site: openSite(seen, wanted, options) }, state, wanted, options);
  return onBranchNow(seen, state.branch, wanted, options, (open) => checkAll(open, state, wanted, options));
}

function checkAll(
  { place, site }: { place: Located; site: CheckSite },
  state: RunState,
  wanted: WantedSettings,
  options: EngineOptions,
): Promise<CheckReport[]> {
  const roles = allChecks(state).some(isModelJudged) ? ["reviewer" as const] : [];
  const opening = { ...options, mcpServers: {}, roles };
  return withResources(place, site, wanted, opening, async ({ settings, secrets, partsFor }) => {
    const journal = scratchJournal(
      { ...state, settings: { ...settings, ...NO_BUDGET }, knownCost: 0, turnLog: [] },
      secrets,
    );
    try {
      return await createAgent(partsFor(journal)).checkAll();
    } catch (error) {
      throw error instanceof Halt ? new UsageError(error.message) : error;
    }
  });
}
