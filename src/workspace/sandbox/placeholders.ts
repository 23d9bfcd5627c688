/**
 * On Linux only what exists can be mounted read-only. So while commands run, a harmless placeholder holds each guarded
 * name that is free. Removing one would lift its mount in every sandbox, so only the last command to end may do that.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { dirname } from "node:path";
import type { Writable } from "node:stream";
import { codeOf } from "../../errors.ts";
import { draftIn, entryAt } from "../../system/files.ts";
import { rest } from "../../system/timers.ts";
import { type Guard, isPlaceholder, placeholderSeconds } from "../guarded.ts";

/** The keeper goes on by itself if a process will not die. */
const MAX_WAIT_MS = 5000;

/**
 * A process that outlives a killed Milepost. It shares a lock with all other commands in the workspace, and is told the
 * command's process group as a watcher is. Once its input ends it kills that group and waits until it is gone. Then, if
 * it can have the lock alone, it removes the placeholders that nobody has written to.
 */
const KEEPER = `
exec 9<"$1"; shift
flock -s 9; echo
while read -r line; do leader=$line; done
if [ -n "$leader" ] && kill -s KILL -- "-$leader"; then
  while grep -qs ") [^ZX] [0-9]* $leader " /proc/[0-9]*/stat; do sleep 0.01; done
fi
[ $# -gt 0 ] && flock -xn 9 && exec find "$@" -maxdepth 0 -mtime +10000 -delete`;

function mark(path: string): void {
  const seconds = placeholderSeconds(fs.statSync(path).ino);
  fs.utimesSync(path, seconds, seconds);
}

/** A file appears whole, since the user's own git may read it at any moment, and never over one that has just come. */
function layFile(path: string, text: string): void {
  const draft = draftIn(dirname(path));
  try {
    fs.writeFileSync(draft, text, { flag: "wx" });
    mark(draft);
    fs.linkSync(draft, path);
  } catch (error) {
    if (!["EPERM", "ENOTSUP", "ENOSYS"].includes(codeOf(error) ?? "")) throw error;
    // The file system has no hard links.
    fs.writeFileSync(path, text, { flag: "wx" });
    mark(path);
  } finally {
    if (entryAt(draft)) fs.rmSync(draft);
  }
}

function lay({ path, placeholder }: Guard): void {
  try {
    if (typeof placeholder === "string") return void layFile(path, placeholder);
    fs.mkdirSync(path);
    mark(path);
  } catch (error) {
    // Where Milepost may not write, a command may not either.
    if (!["EEXIST", "EACCES", "EROFS", "ENOTDIR"].includes(codeOf(error) ?? "")) throw error;
  }
}

/** A guard whose folder is missing too is held by that folder's name. */
export function holdable(guard: Guard): Guard {
  const folder = dirname(guard.path);
  const isHeldAbove = entryAt(folder) === undefined || isPlaceholder(entryAt(folder));
  return guard.placeholder !== undefined && isHeldAbove
    ? holdable({ path: folder, placeholder: { folder: true } })
    : guard;
}

/** Runs a command while all `guards` exist. It must be started with `watcher`. `lock` is a folder that all runs share. */
export async function withPlaceholders<T>(guards: Guard[], lock: string, run: (watcher: Writable) => Promise<T>) {
  const isFree = (path: string) => !entryAt(path) || isPlaceholder(entryAt(path));
  const free = guards.filter(({ path, placeholder }) => placeholder !== undefined && isFree(path));
  const keeper = spawn("/bin/sh", ["-c", KEEPER, "keeper", lock, ...free.map(({ path }) => path)], {
    detached: true,
    env: { PATH: "/usr/bin:/bin:/run/current-system/sw/bin" },
    stdio: ["pipe", "pipe", "ignore"],
  });
  keeper.stdin?.on("error", () => {});
  const exited = once(keeper, "exit");
  try {
    const [said] = await Promise.race([once(keeper.stdout, "data"), exited]);
    if (!Buffer.isBuffer(said)) throw new Error("The sandbox's keeper could not be started.");
    for (const guard of free) if (!entryAt(guard.path)) lay(guard);
    return await run(keeper.stdin);
  } finally {
    keeper.stdin?.end();
    keeper.stdout?.destroy();
    const waited = new AbortController();
    await Promise.race([exited.catch(() => {}), rest(MAX_WAIT_MS, waited.signal)]);
    waited.abort();
    keeper.unref();
  }
}
