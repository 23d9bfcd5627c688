import fs from "node:fs";
import { dirname } from "node:path";
import { entryAt, syncFolder } from "./files.ts";

const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW = 0 } = fs.constants;
const PIECE_BYTES = 1024 * 1024;

/** A private file that only grows. It is held open, so it can be put back after somebody has deleted it. */
export class AppendFile {
  readonly path: string;
  #fd: number | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** Returns where the bytes begin. Another process may append to the file too. */
  append(bytes: Uint8Array): number {
    const fd = this.#open();
    for (;;) {
      const start = fs.fstatSync(fd).size;
      fs.writeFileSync(fd, bytes);
      if (fs.fstatSync(fd).size === start + bytes.length) return start;
    }
  }

  sync(): void {
    fs.fdatasyncSync(this.#open());
  }

  /** Fewer bytes where the file ends, and none if there is no file. Reading creates nothing. */
  read(start: number, length = Number.POSITIVE_INFINITY): Buffer {
    if (this.#fd === undefined && !entryAt(this.path)?.isFile()) return Buffer.alloc(0);
    const fd = this.#fd ?? fs.openSync(this.path, "r");
    try {
      const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, fs.fstatSync(fd).size - start)));
      return bytes.subarray(0, fs.readSync(fd, bytes, 0, bytes.length, start));
    } finally {
      if (fd !== this.#fd) fs.closeSync(fd);
    }
  }

  /** False if the file that is held has lost its name. */
  isIntact(): boolean {
    return this.#fd === undefined || entryAt(this.path)?.ino === fs.fstatSync(this.#fd).ino;
  }

  /** Holds the file from now on, if there is one, and writes it again if its name has gone or leads to another. */
  mend(): void {
    if (this.#fd === undefined && !entryAt(this.path)) return;
    const held = fs.fstatSync(this.#open());
    if (this.isIntact()) return;
    const draft = new AppendFile(`${this.path}.draft`);
    fs.rmSync(draft.path, { force: true });
    try {
      for (let at = 0; at < held.size; at += PIECE_BYTES) draft.append(this.read(at, PIECE_BYTES));
      draft.sync();
      fs.renameSync(draft.path, this.path);
      [this.#fd, draft.#fd] = [draft.#fd, this.#fd];
    } finally {
      draft.close();
    }
  }

  close(): void {
    if (this.#fd !== undefined) fs.closeSync(this.#fd);
    this.#fd = undefined;
  }

  #open(): number {
    if (this.#fd !== undefined) return this.#fd;
    const folder = dirname(this.path);
    const isNew = !entryAt(this.path);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#fd = fs.openSync(this.path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW, 0o600);
    if (isNew) for (const each of [folder, dirname(folder)]) syncFolder(each);
    return this.#fd;
  }
}
