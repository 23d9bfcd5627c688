import { mkdir, statfs } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf, UsageError } from "../../../errors.ts";
import type { OpenOptions } from "../../model.ts";

const ELSEWHERE = "set MILEPOST_CACHE_DIR to another folder";
const DISK_FAULTS = ["EACCES", "EPERM", "EROFS", "ENOTDIR", "EEXIST", "ENOSPC", "EDQUOT"];

/** Where models are kept. The last part is the version of the layout and of the import. */
export function modelsFolder(env: OpenOptions["env"], platform = process.platform): string {
  return join(cacheFolder(env, platform), "models", "v1");
}

/** Where the evaluated states of fixed prompts are kept. */
export function promptsFolder(env: OpenOptions["env"]): string {
  return join(cacheFolder(env, process.platform), "prompts", "v1");
}

function cacheFolder(env: OpenOptions["env"], platform: NodeJS.Platform): string {
  return resolve(env.MILEPOST_CACHE_DIR || join(userCache(env, platform), "milepost"));
}

function userCache(env: OpenOptions["env"], platform: NodeJS.Platform): string {
  const home = env.HOME || homedir();
  if (env.XDG_CACHE_HOME) return env.XDG_CACHE_HOME;
  if (platform === "win32") return env.LOCALAPPDATA || join(home, "AppData", "Local");
  return platform === "darwin" ? join(home, "Library", "Caches") : join(home, ".cache");
}

export async function requireSpace(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  throw new UsageError(
    `The model needs ${gigabytes(bytes)} in ${folder}, which has ${gigabytes(bavail * bsize)} free. Make room, or ${ELSEWHERE}.`,
  );
}

export function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`;
}

export function isDiskFault(error: unknown): boolean {
  return DISK_FAULTS.includes(codeOf(error) ?? "");
}

/** Makes a cache folder and runs `work` as the only process that writes to it. */
export async function fillFolder<T>(folder: string, options: OpenOptions, work: () => Promise<T>): Promise<T> {
  try {
    await mkdir(folder, { recursive: true });
    const release = await waitForLock(folder, options);
    return await work().finally(() => release().catch(() => {}));
  } catch (error) {
    if (!isDiskFault(error)) throw error;
    throw new UsageError(`Cannot put the model in ${folder} (${messageOf(error)}). Mend that, or ${ELSEWHERE}.`);
  }
}

async function waitForLock(folder: string, { signal, onProgress }: OpenOptions): Promise<() => Promise<void>> {
  const { default: lockfile } = await import("proper-lockfile");
  for (let tries = 0; ; tries++) {
    try {
      // A lock can be lost while the machine sleeps. Work may go on: a file gets its name only once it is whole.
      return await lockfile.lock(folder, { lockfilePath: join(folder, "lock"), stale: 15_000, onCompromised() {} });
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
    }
    if (tries === 0) onProgress?.({ type: "notice", text: "Waiting for another process that is getting this model." });
    await sleep(250, undefined, { signal });
  }
}
