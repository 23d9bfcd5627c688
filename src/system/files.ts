import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../errors.ts";

/** What is at a path, without following a last link. Undefined if nothing is, or if we may not look. */
export function entryAt(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * After a crash the file is whole, old or new. It keeps its mode unless one is given, and missing folders are made.
 * A link at `absolute` is replaced, never followed.
 */
export function replaceFile(absolute: string, content: Uint8Array | string, mode?: number): void {
  const folder = dirname(absolute);
  const firstMade = fs.mkdirSync(folder, { recursive: true });
  const entry = entryAt(absolute);
  const old = entry?.isFile() ? entry : undefined;
  const draft = join(folder, `.milepost-${randomBytes(6).toString("hex")}.tmp`);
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

function keepOwner(fd: number, owner: { uid: number; gid: number }): void {
  try {
    fs.fchownSync(fd, owner.uid, owner.gid);
  } catch {
    // The root of a container may not be able to give files away.
  }
}

/** Makes a rename durable, where the file system can. */
function syncFolder(folder: string): void {
  let fd: number | undefined;
  try {
    fd = fs.openSync(folder, "r");
    fs.fsyncSync(fd);
  } catch (error) {
    if (!["EINVAL", "ENOTSUP", "EPERM", "EISDIR", "EACCES"].includes(codeOf(error) ?? "")) throw error;
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}
