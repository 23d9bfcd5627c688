/**
 * Every round of a session is told of all before it. Stored whole, that would grow with the square of their number, so
 * a journal holds only the round before its own, and a brief only the place where the rounds are told.
 */
import { dirname, join } from "node:path";
import { headAndTail } from "../text/clip.ts";
import { bullets } from "../text/markdown.ts";
import type { Entry, EntryOf, Round } from "./events.ts";

function describeRound({ goal, said, work }: Round, index: number): string {
  const lines = [`Round ${index + 1}. The user: ${goal.trim()}`, ...said.map((text) => `The user: ${text}`)];
  const done = headAndTail(bullets(work), 4000) || "Nothing: there was no plan.";
  return [...lines, `What came of round ${index + 1}:`, done].join("\n");
}

export function describeRounds(rounds: Round[]): string {
  return rounds.map(describeRound).join("\n\n");
}

/** An entry as it is stored. */
export function withoutRounds(entry: Entry, rounds: Round[]): Entry {
  if (entry.type === "run_started" && entry.previous) return { ...entry, rounds: entry.rounds.slice(-1) };
  if (entry.type !== "conversation_opened" || rounds.length === 0) return entry;
  const told = describeRounds(rounds);
  const roundsAt = entry.brief.indexOf(told);
  if (roundsAt === -1) return entry;
  return { ...entry, brief: entry.brief.slice(0, roundsAt) + entry.brief.slice(roundsAt + told.length), roundsAt };
}

export function briefWithRounds(stored: EntryOf<"conversation_opened">, rounds: Round[]): Entry {
  const { roundsAt, brief, ...entry } = stored;
  if (roundsAt === undefined) return stored;
  return { ...entry, brief: brief.slice(0, roundsAt) + describeRounds(rounds) + brief.slice(roundsAt) };
}

/** Follows the session back from the journal at `path`, as far as its earlier journals are still there. */
export function allRounds(
  path: string,
  first: EntryOf<"run_started">,
  firstEntryOf: (path: string) => Entry | undefined,
): Round[] {
  const newestFirst = [first.rounds];
  let later = Number.POSITIVE_INFINITY;
  for (let { previous } = first; previous !== undefined && /^\d+$/.test(previous) && Number(previous) < later; ) {
    const earlier = firstEntryOf(join(dirname(dirname(path)), previous, "journal.jsonl"));
    if (earlier?.type !== "run_started" || earlier.session !== first.session) break;
    newestFirst.push(earlier.rounds);
    [later, previous] = [Number(previous), earlier.previous];
  }
  return newestFirst.reverse().flat();
}
