import { isDiskFull, UsageError } from "../errors.ts";
import { workClock } from "../system/work-clock.ts";
import type { Entry, Event } from "./events.ts";
import { apply, fold, initialState } from "./fold.ts";
import { JournalFile } from "./journal-file.ts";
import { chainOf, readJournal } from "./lines.ts";
import { withoutRounds } from "./rounds.ts";
import { Secrets } from "./secrets.ts";
import { Chain, signingKey, userKeys } from "./signature.ts";
import type { RunState } from "./state.ts";

export type StartEvent = Extract<Event, { type: "run_started" }>;

/** An entry states the time worked only where the clock is further from it than this. */
const CLOCK_SLACK_MS = 500;

export interface Journal {
  /** Always the fold of what has been appended. */
  readonly state: RunState;
  /** These are masked in every event. */
  readonly secrets: Secrets;
  /** Absent if the journal is not stored. */
  readonly file?: Pick<JournalFile, "isIntact" | "rewrite">;
  /**
   * Stores the event, and only then applies it and tells the listeners. On a full disk it throws, though the event has
   * been stored if the reserve had room for it.
   */
  append(event: Event): void;
  /** Gives back the room that is held against a full disk. */
  freeReserve(): void;
  /** Returns the function that stops listening. */
  listen(listener: (entry: Entry) => void): () => void;
  close(): void;
}

function stamp<E extends Event>(event: E, seq: number): E & { seq: number; at: string } {
  return { seq, at: new Date().toISOString(), ...event };
}

/** Gives each entry the time that was worked since the one before, if the clock was set or the machine slept. */
function timekeeper(): (entry: Entry) => Entry {
  let last = { wall: Date.now(), worked: workClock() };
  return (entry) => {
    const now = { wall: Date.parse(entry.at), worked: workClock() };
    const [wallMs, workedMs] = [now.wall - last.wall, Math.round(now.worked - last.worked)];
    last = now;
    return Math.abs(wallMs - workedMs) > CLOCK_SLACK_MS ? { ...entry, workedMs } : entry;
  };
}

function journalOver(state: RunState, secrets: Secrets, file?: JournalFile): Journal {
  const listeners = new Set<(entry: Entry) => void>();
  const timed = timekeeper();
  const announce = (entry: Entry) => {
    apply(state, entry);
    for (const listener of listeners) listener(entry);
  };
  return {
    state,
    secrets,
    file,
    append(event) {
      const entry = timed(stamp(secrets.maskAll(event), state.seq + 1));
      const write = () => file?.write(withoutRounds(entry, state.rounds));
      try {
        write();
      } catch (error) {
        if (!file || !isDiskFull(error)) throw error;
        file.freeReserve();
        write();
        announce(entry);
        throw error;
      }
      announce(entry);
    },
    freeReserve: () => file?.freeReserve(),
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: () => file?.close(),
  };
}

export function createJournal(
  path: string,
  event: StartEvent,
  { secrets = new Secrets(), onFirst }: { secrets?: Secrets; onFirst?: (entry: Entry) => void } = {},
): Journal {
  const file = new JournalFile(path, Buffer.alloc(0), new Chain(), signingKey());
  const first = stamp(secrets.maskAll(event), 1);
  const journal = journalOver(initialState(first), secrets, file);
  file.write(withoutRounds(first, []));
  onFirst?.(first);
  return journal;
}

function readState(path: string): { state: RunState; sound: Buffer } {
  const { entries, sound } = readJournal(path);
  if (entries.length === 0) throw new UsageError(`The journal ${path} is damaged at line 1. Start a new run.`);
  return { state: fold(entries), sound };
}

/**
 * Opens a journal to add to it. The caller holds the lock. A torn last line is cut off by the next append. A signature
 * vouches for all before it, so new lines have one only if the last one did, unless `sign` says otherwise.
 */
export function reopenJournal(
  path: string,
  { secrets = new Secrets(), sign }: { secrets?: Secrets; sign?: boolean } = {},
): Journal {
  const { state, sound } = readState(path);
  const { chain, isSigned } = chainOf(sound, userKeys());
  return journalOver(
    state,
    secrets,
    new JournalFile(path, sound, chain, (sign ?? isSigned) ? signingKey() : undefined),
  );
}

/** Reads a journal without touching it. It is safe beside a live run. */
export function loadState(path: string): RunState {
  return readState(path).state;
}

/** {@link loadState}, and whether this user's Milepost wrote the journal or the user has trusted it. */
export function loadSigned(path: string): { state: RunState; isSigned: boolean } {
  const { state, sound } = readState(path);
  return { state, isSigned: chainOf(sound, userKeys()).isSigned };
}

/** A journal that stores nothing, for commands that leave no run behind. */
export function scratchJournal(from: RunState | StartEvent, secrets: Secrets = new Secrets()): Journal {
  return journalOver("type" in from ? initialState(stamp(from, 1)) : from, secrets);
}
