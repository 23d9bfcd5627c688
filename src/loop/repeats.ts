import type { CallResult } from "../journal/events.ts";
import type { Turn } from "../journal/state.ts";
import { callsOf, runsCommand } from "../model/model.ts";
import { digest } from "../system/hash.ts";
import { withoutChangesLine } from "../tools/changed-files.ts";

const LONGEST_CYCLE = 8;
const LEAST_WAIT_MS = 50;

/** How many times in a row a cycle of turns may come before the conversation is stopped. */
const LIMITS = { silent: 3, failing: 5, idle: 8, waiting: 500 };

export interface Footprint {
  /** The same for two turns with the same calls. */
  calls: string;
  /** The same for two turns with the same calls and the same results. */
  whole: string;
  kind: keyof typeof LIMITS;
}

const footprints = new WeakMap<Turn, Footprint>();

/** A command that sleeps is polling: the same result again means only that nothing has happened yet. */
function waits(turn: Turn): boolean {
  return callsOf(turn.parts).some((call) => {
    const { startedAt = "", endedAt = "" } = turn.calls.get(call.id) ?? {};
    const slept = runsCommand(call) && /\b(sleep|inotifywait|fswatch)\b/.test(JSON.stringify(call.arguments));
    return slept && Date.parse(endedAt) - Date.parse(startedAt) >= LEAST_WAIT_MS;
  });
}

/** A result without what makes a repeat look new: the files that a command left, and a failure's times and ids. */
function gist({ output, failed }: CallResult): string {
  const text = withoutChangesLine(output);
  return failed ? text.replace(/[\da-f]*\d[\da-f]*/g, "0") : text;
}

/** Of a turn whose calls have all finished. */
export function footprintOf(turn: Turn): Footprint {
  const known = footprints.get(turn);
  if (known) return known;
  const calls = callsOf(turn.parts);
  const results = calls.map(({ id }) => turn.calls.get(id)?.result);
  const outputs = results.map((result) => result && gist(result));
  const asked = digest(calls.map((call) => [call.name, call.arguments]));
  const failing = results.some((result) => result?.failed);
  const kind = calls.length === 0 ? "silent" : waits(turn) ? "waiting" : failing ? "failing" : "idle";
  const footprint: Footprint = { calls: asked, whole: digest([asked, outputs]), kind };
  footprints.set(turn, footprint);
  return footprint;
}

export interface Repeat {
  times: number;
  limit: number;
  kind: Footprint["kind"];
}

/** The cycle at the end of these turns that is nearest to its limit, if any has come twice. */
export function findRepeat(turns: Turn[]): Repeat | undefined {
  const prints = turns.map(footprintOf);
  let worst: Repeat | undefined;
  for (let length = 1; length <= LONGEST_CYCLE; length++) {
    let matched = 0;
    while (
      matched + length < prints.length &&
      prints.at(-1 - matched)?.whole === prints.at(-1 - matched - length)?.whole
    ) {
      matched++;
    }
    const times = 1 + Math.floor(matched / length);
    if (times < 2) continue;
    const kinds = prints.slice(-length).map(({ kind }) => kind);
    const kind = (["waiting", "failing", "silent"] as const).find((each) => kinds.includes(each)) ?? "idle";
    // A whole cycle coming back is surer evidence than a single turn, and costs more each time round.
    const limit = length > 1 && kind !== "waiting" ? Math.min(LIMITS[kind], kind === "idle" ? 4 : 3) : LIMITS[kind];
    if (!worst || limit - times < worst.limit - worst.times) worst = { times, limit, kind };
  }
  return worst;
}
