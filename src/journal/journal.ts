import fs from "node:fs";
import { dirname, join } from "node:path";
import { isDiskFull, UsageError } from "../errors.ts";
import { replaceFile } from "../system/files.ts";
import type { Entry, Event } from "./events.ts";
import { apply, fold, initialState } from "./fold.ts";
import { encodeLine, readJournal } from "./lines.ts";
import { holdReserve } from "./reserve.ts";
import type { RunState } from "./state.ts";

export type StartEvent = Extract<Event, { type: "run_started" }>;

/** Where entries are kept. `write` returns once the entry would survive a power cut. */
interface Store {
  write(entry: Entry): void;
  freeReserve(): void;
  close(): void;
}

export interface Journal {
  /** Always the fold of what has been appended. */
  readonly state: RunState;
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

function journalOver(state: RunState, store?: Store): Journal {
  const listeners = new Set<(entry: Entry) => void>();
  const announce = (entry: Entry) => {
    apply(state, entry);
    for (const listener of listeners) listener(entry);
  };
  return {
    state,
    append(event) {
      const entry = stamp(event, state.seq + 1);
      try {
        store?.write(entry);
      } catch (error) {
        if (!store || !isDiskFull(error)) throw error;
        store.freeReserve();
        store.write(entry);
        announce(entry);
        throw error;
      }
      announce(entry);
    },
    freeReserve: () => store?.freeReserve(),
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: () => store?.close(),
  };
}

function fileStore(path: string, soundBytes: number): Store {
  const file = fs.openSync(path, "a", 0o600);
  let length = soundBytes;
  let torn = fs.fstatSync(file).size > length;
  const freeReserve = holdReserve(join(dirname(path), "reserve"));
  return {
    freeReserve,
    write(entry) {
      if (torn) fs.ftruncateSync(file, length);
      const line = encodeLine(entry);
      torn = true;
      fs.appendFileSync(file, line);
      fs.fdatasyncSync(file);
      torn = false;
      length += line.length;
    },
    close() {
      freeReserve();
      fs.closeSync(file);
    },
  };
}

export function createJournal(path: string, event: StartEvent, onFirst: (entry: Entry) => void = () => {}): Journal {
  const first = stamp(event, 1);
  const line = encodeLine(first);
  // The file appears whole or not at all, so every journal has its first line.
  replaceFile(path, line, 0o600);
  onFirst(first);
  return journalOver(initialState(first), fileStore(path, line.length));
}

function readState(path: string): { state: RunState; soundBytes: number } {
  const { entries, soundBytes } = readJournal(path);
  if (entries.length === 0) throw new UsageError(`The journal ${path} is damaged at line 1. Start a new run.`);
  return { state: fold(entries), soundBytes };
}

/** Opens a journal to add to it. The caller holds the lock. A torn last line is cut off by the next append. */
export function reopenJournal(path: string): Journal {
  const { state, soundBytes } = readState(path);
  return journalOver(state, fileStore(path, soundBytes));
}

/** Reads a journal without touching it. It is safe beside a live run. */
export function loadState(path: string): RunState {
  return readState(path).state;
}

/** A journal that stores nothing, for commands that leave no run behind. */
export function scratchJournal(from: RunState | StartEvent): Journal {
  return journalOver("type" in from ? initialState(stamp(from, 1)) : from);
}
