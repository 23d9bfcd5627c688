import { randomBytes, randomUUID } from "node:crypto";
import fs from "node:fs";
import { open, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf } from "../errors.ts";
import { rawPath } from "./raw-names.ts";

/** What is at a path, without following a last link. Undefined if nothing is, or if we may not look. */
export function entryAt(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(rawPath(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** What a path leads to, through any links. Undefined if there is nothing, or it cannot be looked at. */
export function targetAt(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path);
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  return targetAt(path)?.isFile() ?? false;
}

/** `mode` is made of `R_OK`, `W_OK` and `X_OK`. */
export function mayAccess(path: string, mode: number): boolean {
  try {
    fs.accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** `length` bytes from `start`, or fewer where the file ends. They begin a buffer of their own. */
export async function readRange(path: string, start: number, length: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const bytes = Buffer.alloc(length);
    let filled = 0;
    while (filled < length) {
      const { bytesRead } = await file.read(bytes, filled, length - filled, start + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  } finally {
    await file.close();
  }
}

/**
 * For a file that is too large, or too slow to make, for {@link replaceFile}. `write` fills a draft, whose name ends
 * in `.part`, and the draft gets the file's name only if that succeeds.
 */
export async function writeThroughDraft(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await write(draft);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes a file whole or not at all, in a folder that exists, and lets other work go on while the disk syncs. */
export function writeWhole(path: string, content: string | AsyncIterable<string>): Promise<void> {
  return writeThroughDraft(path, (draft) => writeFile(draft, content, { flush: true }));
}

/** The name under which a file is written before it gets its own. A kill can leave one behind. */
export const DRAFT = /^\.milepost-[0-9a-f]{12}\.tmp$/;

export function draftIn(folder: string): string {
  return join(folder, `.milepost-${randomBytes(6).toString("hex")}.tmp`);
}

/**
 * After a crash the file is whole, old or new. It keeps its mode unless one is given, and missing folders are made.
 * A symbolic link at `absolute` is replaced, never followed. A file with hard links is written in place instead, so that
 * its other names keep up; but not a package's, which installers link to a store that all projects share.
 */
export function replaceFile(absolute: string, content: Uint8Array | string, mode?: number): void {
  const folder = dirname(absolute);
  const firstMade = fs.mkdirSync(folder, { recursive: true });
  const entry = entryAt(absolute);
  const old = entry?.isFile() ? entry : undefined;
  if (old && old.nlink > 1 && mode === undefined && !/[\\/](node_modules|site-packages)[\\/]/.test(absolute)) {
    overwrite(absolute, content);
    return;
  }
  const draft = draftIn(folder);
  const fd = fs.openSync(draft, "wx");
  try {
    if (old && process.getuid?.() === 0) keepOwner(fd, old);
    const wanted = mode ?? old?.mode;
    if (wanted !== undefined) fs.fchmodSync(fd, wanted & 0o7777);
    fs.writeFileSync(fd, content);
    fs.fsyncSync(fd);
    fs.renameSync(draft, absolute);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  } finally {
    fs.closeSync(fd);
  }
  syncFolder(folder);
  if (firstMade) syncFolder(dirname(firstMade));
}

/** A reader sees the file whole, but a crash may lose it. For what can be made again, and is written often. */
export function replaceUnsynced(absolute: string, text: string, draft: string): void {
  // A link left under the draft's name must not be followed.
  fs.rmSync(draft, { force: true, recursive: true });
  fs.writeFileSync(draft, text, { flag: "wx" });
  fs.renameSync(draft, absolute);
}

function overwrite(absolute: string, content: Uint8Array | string): void {
  const fd = fs.openSync(absolute, fs.constants.O_WRONLY | fs.constants.O_NOFOLLOW);
  try {
    fs.writeFileSync(fd, content);
    fs.ftruncateSync(fd, Buffer.byteLength(content));
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

export function keepOwner(fd: number, owner: { uid: number; gid: number }): void {
  try {
    fs.fchownSync(fd, owner.uid, owner.gid);
  } catch {
    // The root of a container may not be able to give files away.
  }
}

/** Makes a rename durable, where the file system can. */
export function syncFolder(folder: string): void {
  let fd: number | undefined;
  try {
    fd = fs.openSync(rawPath(folder), "r");
    fs.fsyncSync(fd);
  } catch (error) {
    if (!["EINVAL", "ENOTSUP", "EPERM", "EISDIR", "EACCES"].includes(codeOf(error) ?? "")) throw error;
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}
