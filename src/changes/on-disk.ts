/** The disk, as undo reads and changes it. No link is followed, and a name may be any bytes. */
import fs from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../errors.ts";
import { FOLDER, isLink, isUnkept, type Version } from "../journal/changes.ts";
import { DRAFT, draftIn, entryAt, keepOwner, syncFolder } from "../system/files.ts";
import { hashBytes, hashStream } from "../system/hash.ts";
import { namesIn, rawPath } from "../system/raw-names.ts";
import { stampOf } from "../workspace/tree.ts";
import { unreadVersion } from "./keeping.ts";

const PERMISSION_BITS = 0o7777;

/** The file or link at a path. It is named without its bytes if one of `like` is, and is that same file. */
export async function fileAt(absolute: string, like: Version[]): Promise<Version> {
  const stamp = stampOf(absolute);
  if (!stamp || stamp.kind === "folder") return { hash: null };
  const unread = unreadVersion(stamp);
  if (like.some((version) => isUnkept(version) && version.hash === unread.hash)) return unread;
  const path = rawPath(absolute);
  const hash =
    stamp.kind === "link" ? hashBytes(fs.readlinkSync(path, "buffer")) : await hashStream(fs.createReadStream(path));
  return { hash, mode: stamp.mode };
}

export function folderAt(absolute: string): Version {
  const stamp = stampOf(absolute);
  return stamp?.kind === "folder" ? { hash: FOLDER, mode: stamp.mode } : { hash: null };
}

export function makeFolder(absolute: string): void {
  fs.mkdirSync(rawPath(absolute), { recursive: true });
}

export function setMode(absolute: string, mode: number): void {
  fs.chmodSync(rawPath(absolute), mode & PERMISSION_BITS);
}

/** Makes a read-only folder writable. Returns the function that makes it as it was. */
export function unlock(folder: string): () => void {
  const entry = entryAt(folder);
  if (!entry?.isDirectory() || entry.mode & 0o200 || entry.uid !== process.getuid?.()) return () => {};
  setMode(folder, entry.mode | 0o200);
  return () => setMode(folder, entry.mode);
}

/** Removes what a kill left of half-written files in a folder. */
export function removeDrafts(folder: string): void {
  if (!entryAt(folder)?.isDirectory()) return;
  for (const name of namesIn(folder)) if (DRAFT.test(name)) fs.rmSync(rawPath(join(folder, name)), { force: true });
}

function copy(from: string, to: string): void {
  const entry = entryAt(from);
  if (entry?.isSymbolicLink()) return void fs.symlinkSync(fs.readlinkSync(rawPath(from), "buffer"), rawPath(to));
  if (entry?.isFile()) {
    fs.copyFileSync(rawPath(from), rawPath(to), fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(rawPath(to), entry.atimeMs / 1000, entry.mtimeMs / 1000);
  } else if (entry?.isDirectory()) {
    makeFolder(to);
    for (const name of namesIn(from)) copy(join(from, name), join(to, name));
    setMode(to, entry.mode);
  }
}

/** Also across file systems. What is at `to` is replaced at once. */
export function move(from: string, to: string): void {
  makeFolder(dirname(to));
  try {
    fs.renameSync(rawPath(from), rawPath(to));
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    const draft = draftIn(dirname(to));
    copy(from, draft);
    fs.renameSync(rawPath(draft), rawPath(to));
    fs.rmSync(rawPath(from), { recursive: true });
  }
}

/** Keeps the file or link at `absolute` under a second name. A hard link also keeps a write that is still under way. */
export function keepAs(absolute: string, aside: string): void {
  makeFolder(dirname(aside));
  try {
    if (!entryAt(absolute)?.isFile()) return void copy(absolute, aside);
    fs.linkSync(rawPath(absolute), rawPath(aside));
  } catch {
    copy(absolute, aside);
  }
}

/** Puts a file or link in place, whole or not at all. What was there goes to `aside`. */
export function put(absolute: string, bytes: Buffer, version: Version, aside: string): void {
  const folder = dirname(absolute);
  makeFolder(folder);
  const old = entryAt(absolute);
  const draft = rawPath(draftIn(folder));
  try {
    if (isLink(version)) fs.symlinkSync(bytes, draft);
    else writeDraft(draft, bytes, version.mode, old);
    if (old) keepAs(absolute, aside);
    fs.renameSync(draft, rawPath(absolute));
  } finally {
    fs.rmSync(draft, { force: true });
  }
  syncFolder(folder);
}

function writeDraft(draft: string | Buffer, bytes: Buffer, mode: number | undefined, old: fs.Stats | undefined): void {
  const fd = fs.openSync(draft, "wx");
  try {
    if (old && process.getuid?.() === 0) keepOwner(fd, old);
    if (mode !== undefined) fs.fchmodSync(fd, mode & PERMISSION_BITS);
    fs.writeFileSync(fd, bytes);
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}
