import { accessSync, constants, mkdirSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { codeOf, isDiskFull, messageOf, UsageError } from "../errors.ts";
import { type Lock, lockOwner, type Owner, takeLock } from "../journal/lock.ts";
import { createStateFolder, refuseLinks, type StateFolder, stateFolder } from "../journal/state-folder.ts";
import { digest } from "../system/hash.ts";
import { isWithin, realPath } from "../workspace/paths.ts";
import type { Place } from "./options.ts";

export interface Located {
  root: string;
  folder: StateFolder;
}

/** A place whose lock this process holds. `mend` puts the state folder and the lock back after a deletion. */
export interface Held extends Located {
  isIntact(): boolean;
  mend(): void;
}

export function locate({ workspace, stateDir }: Place): Located {
  const root = realPath(resolve(workspace));
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new UsageError(`The workspace ${root} is a file. Name a folder with -w.`);
  }
  const folder = stateFolder(root, stateDir && realPath(resolve(stateDir)));
  if (isWithin(folder.root, root)) {
    throw new UsageError(`The state folder ${folder.root} holds the workspace. Give --state-dir a folder of its own.`);
  }
  refuseLinks(folder);
  return { root, folder };
}

export function ensureWritable(path: string, what: string, flag: string): void {
  try {
    mkdirSync(path, { recursive: true });
    accessSync(path, constants.W_OK);
  } catch (error) {
    if (isDiskFull(error)) throw error;
    const cause = ["EACCES", "EROFS", "EPERM"].includes(codeOf(error) ?? "") ? "it is read-only" : messageOf(error);
    throw new UsageError(`Cannot write in ${what} ${path}: ${cause}. Make it writable, or name another with ${flag}.`);
  }
}

function busy({ pid }: Owner): UsageError {
  return new UsageError(
    `This workspace is busy: another run is going in it (process ${pid}). Wait for it, or stop it with "milepost pause".`,
  );
}

/** A quick look, to fail before a model is loaded. Only the lock settles it. */
export function refuseIfBusy({ folder }: Located): void {
  const owner = lockOwner(folder.lock);
  if (owner) throw busy(owner);
}

/** Runs with different state folders meet here instead. With no temporary folder to write in, they do not meet. */
function lockWorkspace(root: string): Promise<Lock | undefined> {
  const locks = join(tmpdir(), `milepost-locks-${process.getuid?.() ?? "user"}`);
  return takeLock(locks, `${digest([root, statSync(root).ino])}-`).catch(() => undefined);
}

async function holding<T>(lock: Lock | undefined, action: () => Promise<T>): Promise<T> {
  if (lock && !lock.held) throw busy(lock.owner);
  try {
    return await action();
  } finally {
    lock?.release();
  }
}

export async function whileLocked<T>({ root, folder }: Located, action: (held: Held) => Promise<T>): Promise<T> {
  ensureWritable(root, "the workspace", "-w");
  ensureWritable(folder.root, "the state folder", "--state-dir");
  createStateFolder(folder);
  const lock = await takeLock(folder.lock);
  if (!lock.held) throw busy(lock.owner);
  const mend = () => {
    createStateFolder(folder);
    lock.renew();
  };
  const held = { root, folder, isIntact: lock.isClaimed, mend };
  return holding(lock, async () => holding(await lockWorkspace(root), () => action(held)));
}
