import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { codeOf, UsageError } from "../errors.ts";
import { AppendFile } from "../system/append-file.ts";
import { entryAt } from "../system/files.ts";
import { hashBytes, hashStream } from "../system/hash.ts";

/** Larger files are mostly compressed already, and would hold a command up. */
const LARGEST_DEFLATED = 1024 * 1024;
const INDEX_LINE = /^([0-9a-f]{64}) (\d+) (\d+) (raw|deflate)$/gm;

interface Slot {
  start: number;
  length: number;
  form: string;
}

/**
 * Versions of files, each stored once under its SHA-256. They share one pack, so that thousands cost one sync. The
 * index names a version only once its bytes are on disk.
 */
export class Versions {
  readonly #dir: string;
  readonly #pack: AppendFile;
  readonly #index: AppendFile;
  readonly #slots = new Map<string, Slot>();
  readonly #unsynced = new Map<string, Slot>();
  #indexedBytes: number | undefined;

  constructor(dir: string) {
    this.#dir = dir;
    this.#pack = new AppendFile(join(dir, "pack"));
    this.#index = new AppendFile(join(dir, "index"));
  }

  /** Returns the hash. The bytes are on disk by then, so a journal may refer to them. */
  save(bytes: Uint8Array): string {
    const hash = this.add(bytes);
    this.sync();
    return hash;
  }

  /** {@link save} for many: nothing may refer to the hash before {@link sync}. */
  add(bytes: Uint8Array): string {
    const hash = hashBytes(bytes);
    if (this.has(hash) || this.#unsynced.has(hash)) return hash;
    const form = bytes.length > LARGEST_DEFLATED ? "raw" : "deflate";
    const stored = form === "raw" ? bytes : deflateRawSync(bytes, { level: 1 });
    this.#unsynced.set(hash, { start: this.#pack.append(stored), length: stored.length, form });
    return hash;
  }

  sync(): void {
    if (this.#unsynced.size === 0) return;
    this.#pack.sync();
    const lines = [...this.#unsynced].map(([hash, { start, length, form }]) => `${hash} ${start} ${length} ${form}\n`);
    // The first line end sets these lines off from one that a crash tore.
    this.#index.append(Buffer.from(`\n${lines.join("")}`));
    this.#index.sync();
    for (const [hash, slot] of this.#unsynced) this.#slots.set(hash, slot);
    this.#unsynced.clear();
  }

  has(hash: string): boolean {
    if (this.#indexedBytes === undefined) this.#readIndex(0);
    return this.#slots.has(hash);
  }

  /** Throws a `UsageError` if the version is missing or damaged. */
  load(hash: string): Buffer {
    // A live run may have added it since, or written the index anew.
    if (!this.has(hash)) this.#readIndex(this.#indexedBytes ?? 0);
    if (!this.has(hash)) this.#readIndex(0);
    const bytes = this.#bytesOf(hash);
    if (bytes && hashBytes(bytes) === hash) return bytes;
    throw new UsageError(`The saved version ${hash} in ${this.#dir} is missing or damaged. Restore it from a backup.`);
  }

  isIntact(): boolean {
    return this.#pack.isIntact() && this.#index.isIntact();
  }

  /** Keeps the store safe from deletion until {@link close}, and puts it back if it has been deleted. */
  mend(): void {
    for (const file of [this.#pack, this.#index]) file.mend();
  }

  close(): void {
    for (const file of [this.#pack, this.#index]) file.close();
  }

  #readIndex(from: number): void {
    const text = this.#index.read(from).toString("latin1");
    for (const [, hash = "", start, length, form = ""] of text.matchAll(INDEX_LINE)) {
      this.#slots.set(hash, { start: Number(start), length: Number(length), form });
    }
    this.#indexedBytes = from + text.lastIndexOf("\n") + 1;
  }

  #bytesOf(hash: string): Buffer | undefined {
    const slot = this.#slots.get(hash);
    if (!slot) {
      // Release 0.1 kept each version in a file of its own.
      const path = join(this.#dir, hash);
      return /^[0-9a-f]{64}$/.test(hash) && entryAt(path)?.isFile() ? readFileSync(path) : undefined;
    }
    const stored = this.#pack.read(slot.start, slot.length);
    try {
      return slot.form === "raw" ? stored : inflateRawSync(stored, { maxOutputLength: LARGEST_DEFLATED });
    } catch {
      return undefined;
    }
  }
}

export function openVersions(dir: string): Versions {
  return new Versions(dir);
}

/** A file's SHA-256, read in pieces. Null if there is no file: nothing, or a folder. */
export async function hashFile(absolute: string): Promise<string | null> {
  try {
    return await hashStream(createReadStream(absolute));
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes(codeOf(error) ?? "")) return null;
    throw error;
  }
}
