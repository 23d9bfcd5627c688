import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { messageOf } from "../errors.ts";
import { type Entry, JOURNAL_FORMAT } from "../journal/events.ts";
import { apply, initialState } from "../journal/fold.ts";
import { asAppended, entriesIn } from "../journal/lines.ts";
import type { RunState } from "../journal/state.ts";
import { emptyHistory, type History, remember } from "./history.ts";

/** Enough of a line's end to hold its checksum. */
const ENDING_BYTES = 24;

/** A journal as far as it is sound. */
export interface Reading {
  /** Absent if the first line is not sound. */
  state?: RunState;
  history: History;
  /** Why the reading stops before the journal does. A torn last line is no damage: a live run has one at times. */
  damage?: string;
}

interface Cursor extends Reading {
  lines: number;
  bytes: number;
  /** The last bytes read. If they are no longer there, the file is another journal. */
  ending: Buffer;
}

function atStart(): Cursor {
  return { history: emptyHistory(), lines: 0, bytes: 0, ending: Buffer.alloc(0) };
}

function bytesFrom(path: string, position: number): Buffer {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - position));
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, position));
  } finally {
    closeSync(file);
  }
}

function damageAt(line: number): Error {
  return new Error(`The journal is damaged at line ${line}. What came before that line is shown.`);
}

function takeIn(cursor: Cursor, entry: Entry | undefined): void {
  if (entry?.seq !== cursor.lines + 1) throw damageAt(cursor.lines + 1);
  if (cursor.state) {
    const previousAt = cursor.state.updatedAt;
    apply(cursor.state, entry);
    remember(cursor.history, cursor.state, entry, previousAt);
  } else if (entry.type !== "run_started") {
    throw damageAt(1);
  } else if (entry.format > JOURNAL_FORMAT) {
    throw new Error(`The journal has format ${entry.format}, written by a newer Milepost. Upgrade to open it.`);
  } else {
    cursor.state = initialState(entry);
  }
}

function takeLines(cursor: Cursor, path: string, bytes: Buffer): void {
  let start = 0;
  for (const { entry, next } of entriesIn(bytes)) {
    takeIn(cursor, entry && asAppended(entry, path, cursor.state?.rounds));
    cursor.lines += 1;
    cursor.bytes += next - start;
    cursor.ending = Buffer.from(bytes.subarray(next - ENDING_BYTES, next));
    start = next;
  }
  if (!cursor.state) throw damageAt(1);
}

/** Changes whenever the file does. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino}-${stats?.size}-${stats?.ctimeMs}`;
}

/** Each call gives the journal as it is now, having read and folded only what was appended since the call before. */
export function followJournal(path: string): () => Reading {
  let cursor = atStart();
  let seen: string | undefined;
  return () => {
    const stamp = stampOf(path);
    if (stamp === seen) return cursor;
    seen = stamp;
    try {
      const { ending, bytes, damage } = cursor;
      const tail = bytesFrom(path, bytes - ending.length);
      const goesOn = damage === undefined && tail.subarray(0, ending.length).equals(ending);
      if (!goesOn) cursor = atStart();
      takeLines(cursor, path, goesOn ? tail.subarray(ending.length) : bytesFrom(path, 0));
    } catch (error) {
      cursor.damage = messageOf(error);
    }
    return cursor;
  };
}
