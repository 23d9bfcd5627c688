import type { RunState } from "../journal/state.ts";
import { footprintOf } from "../loop/repeats.ts";
import { callsOf } from "../model/model.ts";
import type { Stop } from "./stopper.ts";

const MAX_FRUITLESS_TURNS = 12;

/**
 * A conversation that loops is stopped by itself, but a model that makes the same failing call in every subtask would
 * still work through the whole plan. This sees that across conversations. A replanner's success does not clear it.
 */
export function runaway(state: RunState): Stop | undefined {
  let fruitless = 0;
  let repeated: string | undefined;
  for (let index = state.turnLog.length - 1; index >= 0 && fruitless < MAX_FRUITLESS_TURNS; index--) {
    const { role, turn } = state.turnLog[index] ?? {};
    if (!turn || callsOf(turn.parts).some(({ id }) => !turn.calls.get(id)?.result)) continue;
    const { kind, calls } = footprintOf(turn);
    const failing = kind === "failing" || kind === "silent";
    if (role === "worker") {
      repeated ??= calls;
      if (!failing || calls !== repeated) return undefined;
    }
    if (failing) fruitless++;
  }
  if (fruitless < MAX_FRUITLESS_TURNS || repeated === undefined) return undefined;
  return { outcome: "unfinished", reason: "The model kept repeating one failing reply, whatever it was asked." };
}
