import fs from "node:fs";
import { dirname, join } from "node:path";
import { entryAt, replaceFile } from "../system/files.ts";
import type { Entry } from "./events.ts";
import { encodeLine } from "./lines.ts";
import { holdReserve } from "./reserve.ts";
import type { Chain } from "./signature.ts";

const stampOf = (stats: fs.Stats | undefined) => `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;

/** A journal's file. Its lines are also held in memory, so that it can be written again whatever becomes of it. */
export class JournalFile {
  readonly #path: string;
  readonly #key: Buffer | undefined;
  readonly #lines: Buffer[];
  #chain: Chain;
  #length: number;
  #fd: number | undefined;
  /** The file as this process last left it. Empty once somebody else is known to have written it. */
  #stamp = "";
  #isTorn = false;
  #freeReserve = () => {};

  /** `sound` are the whole lines that the file has, and `chain` theirs. Without a key, new lines are not signed. */
  constructor(path: string, sound: Buffer, chain: Chain, key: Buffer | undefined) {
    this.#path = path;
    this.#key = key;
    this.#lines = [sound];
    this.#chain = chain;
    this.#length = sound.length;
    if (sound.length > 0) this.#open();
  }

  /** Returns once the entry would survive a power cut. */
  write(entry: Entry): void {
    let chain = this.#chain;
    const line = encodeLine(entry, (body) => {
      chain = chain.with(body);
      return this.#key && chain.signature(this.#key);
    });
    if (this.#fd !== undefined) this.#append(this.#fd, line);
    // The file appears whole or not at all, so every journal has its first line.
    else replaceFile(this.#path, line, 0o600);
    this.#chain = chain;
    this.#lines.push(line);
    this.#length += line.length;
    if (this.#fd === undefined) this.#open();
  }

  isIntact(): boolean {
    return stampOf(entryAt(this.#path)) === this.#stamp;
  }

  /** Writes the journal again. What somebody has put in its place is kept beside it. */
  rewrite(): void {
    const bytes = Buffer.concat(this.#lines);
    const found = entryAt(this.#path)?.isFile() ? fs.readFileSync(this.#path) : Buffer.alloc(0);
    if (!bytes.subarray(0, found.length).equals(found)) replaceFile(`${this.#path}.replaced`, found, 0o600);
    replaceFile(this.#path, bytes, 0o600);
    this.close();
    this.#open();
  }

  freeReserve(): void {
    this.#freeReserve();
  }

  close(): void {
    this.#freeReserve();
    if (this.#fd !== undefined) fs.closeSync(this.#fd);
  }

  #open(): void {
    this.#fd = fs.openSync(this.#path, "a", 0o600);
    const stats = fs.fstatSync(this.#fd);
    this.#stamp = stampOf(stats);
    this.#isTorn = stats.size > this.#length;
    this.#freeReserve = holdReserve(join(dirname(this.#path), "reserve"));
  }

  #append(fd: number, line: Buffer): void {
    const isOurs = stampOf(fs.fstatSync(fd)) === this.#stamp;
    try {
      if (this.#isTorn) fs.ftruncateSync(fd, this.#length);
      this.#isTorn = true;
      fs.appendFileSync(fd, line);
      fs.fdatasyncSync(fd);
      this.#isTorn = false;
    } finally {
      this.#stamp = isOurs ? stampOf(fs.fstatSync(fd)) : "";
    }
  }
}
