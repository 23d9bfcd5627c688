import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { UsageError } from "../errors.ts";
import { isFile } from "../system/files.ts";
import { type Entry, JOURNAL_FORMAT, type Round } from "./events.ts";
import { allRounds, briefWithRounds } from "./rounds.ts";
import { Chain } from "./signature.ts";

const NEWLINE = 0x0a;
const SIGNATURE = /^,"sig":"([0-9a-f]{32})"$/;
const SIGNATURE_LENGTH = ',"sig":""'.length + 32;

/** The end of a line: a last JSON field that holds the checksum of all the bytes before it. */
function seal(body: Uint8Array): string {
  return `,"crc":"${crc32(body).toString(16).padStart(8, "0")}"}`;
}

const SEAL_LENGTH = seal(Buffer.alloc(0)).length;

/** `sign` is given the line up to its signature. */
export function encodeLine(entry: Entry, sign?: (body: Buffer) => string | undefined): Buffer {
  const body = Buffer.from(JSON.stringify(entry).slice(0, -1));
  const signature = sign?.(body);
  const signed = signature === undefined ? body : Buffer.concat([body, Buffer.from(`,"sig":"${signature}"`)]);
  return Buffer.concat([signed, Buffer.from(`${seal(signed)}\n`)]);
}

/** Undefined if the checksum is wrong. */
function partsOf(line: Buffer): { body: Buffer; signature?: string } | undefined {
  // Git and editors on Windows may have turned the line ends into CRLF.
  const end = line.at(-1) === 0x0d ? line.length - 1 : line.length;
  const signed = line.subarray(0, Math.max(0, end - SEAL_LENGTH));
  if (line.toString("utf8", signed.length, end) !== seal(signed)) return undefined;
  const signature = SIGNATURE.exec(signed.subarray(-SIGNATURE_LENGTH).toString("latin1"))?.[1];
  return { body: signature ? signed.subarray(0, -SIGNATURE_LENGTH) : signed, signature };
}

/** A line with the right checksum is one that `encodeLine` wrote, so its shape needs no second check. */
export function decodeLine(line: Buffer): Entry | undefined {
  const parts = partsOf(line);
  return parts && (JSON.parse(`${parts.body}}`) as Entry);
}

/**
 * Each whole line's entry, or undefined if it is damaged, with the offset after the line. A damaged last line is one
 * that a crash tore, and is left out.
 */
export function* entriesIn(bytes: Buffer): Generator<{ entry: Entry | undefined; next: number }> {
  for (let start = 0, end = bytes.indexOf(NEWLINE); end !== -1; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    const entry = decodeLine(bytes.subarray(start, end));
    if (!entry && end === bytes.length - 1) return;
    yield { entry, next: end + 1 };
  }
}

function firstEntryOf(path: string): Entry | undefined {
  if (!isFile(path)) return undefined;
  const file = openSync(path, "r");
  try {
    for (let size = 16_384; ; size *= 8) {
      const buffer = Buffer.allocUnsafe(size);
      const bytes = buffer.subarray(0, readSync(file, buffer, 0, size, 0));
      if (bytes.includes(NEWLINE)) return decodeLine(bytes.subarray(0, bytes.indexOf(NEWLINE)));
      if (bytes.length < size) return undefined;
    }
  } finally {
    closeSync(file);
  }
}

/** A stored entry of the journal at `path` as it was appended. `rounds` are those of its first entry. */
export function asAppended(stored: Entry, path: string, rounds: Round[] = []): Entry {
  if (stored.type === "run_started") return { ...stored, rounds: allRounds(path, stored, firstEntryOf) };
  return stored.type === "conversation_opened" ? briefWithRounds(stored, rounds) : stored;
}

interface JournalContents {
  entries: Entry[];
  /** The whole lines. Anything after them is a last line that a crash tore. */
  sound: Buffer;
}

/** Throws a `UsageError` for damage before the last line, and for a format newer than this version's. */
export function readJournal(path: string): JournalContents {
  const bytes = readFileSync(path);
  const entries: Entry[] = [];
  let start = 0;
  for (const { entry, next } of entriesIn(bytes)) {
    if (entry?.type === "run_started" && entry.format > JOURNAL_FORMAT) {
      throw new UsageError(`${path} has format ${entry.format}, written by a newer Milepost. Upgrade to open it.`);
    }
    if (entry?.seq !== entries.length + 1) {
      throw new UsageError(
        `The journal ${path} is damaged at line ${entries.length + 1}, and has been left as it is. ` +
          "Restore it from a backup, cut it off before that line to resume from there, or start a new run.",
      );
    }
    const [first] = entries;
    entries.push(asAppended(entry, path, first?.type === "run_started" ? first.rounds : []));
    start = next;
  }
  return { entries, sound: bytes.subarray(0, start) };
}

/** The chain of a journal's whole lines, and whether the last of them is signed under one of `keys`. */
export function chainOf(sound: Buffer, keys: Buffer[]): { chain: Chain; isSigned: boolean } {
  let chain = new Chain();
  let signature: string | undefined;
  for (let start = 0, end = sound.indexOf(NEWLINE); end !== -1; start = end + 1, end = sound.indexOf(NEWLINE, start)) {
    const parts = partsOf(sound.subarray(start, end));
    chain = chain.with(parts?.body ?? Buffer.alloc(0));
    signature = parts?.signature;
  }
  return { chain, isSigned: keys.some((key) => chain.signature(key) === signature) };
}
