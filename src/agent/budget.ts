import type { RunState } from "../journal/state.ts";
import { totalTokens } from "../model/usage.ts";
import { DEFAULT_MAX_COST } from "../settings/table.ts";
import { formatCount, formatDollars, formatDuration } from "../text/amounts.ts";
import type { Stop } from "./stopper.ts";

function reached(limit: string, flag: string): Stop {
  return { outcome: "paused", reason: `The budget of ${limit} is used up. To go on, resume with a higher ${flag}.` };
}

export function timeIsUp({ settings }: RunState): Stop {
  return reached(formatDuration(settings.maxTime), "--max-time");
}

/** The stop that the budget calls for, if any. One budget covers the whole run, across resumes. */
export function overBudget(state: RunState): Stop | undefined {
  const { maxTokens, maxCost = DEFAULT_MAX_COST, maxTime } = state.settings;
  if (totalTokens(state.usage) >= maxTokens) return reached(`${formatCount(maxTokens)} tokens`, "--max-tokens");
  if (state.knownCost > 0 && state.knownCost >= maxCost) return reached(formatDollars(maxCost), "--max-cost");
  return state.workedMs >= maxTime ? timeIsUp(state) : undefined;
}
