import { type ChildProcessByStdio, spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import type { Writable } from "node:stream";
import { processStat } from "../../system/process-stat.ts";

/** Kills a session's leader and its process group and, on Linux, every process of the session or descended from one. */
export function endTree(leader: number, others: number[] = []): void {
  for (const pid of [-leader, ...treeOf(leader), ...others]) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }
}

/**
 * Starts a process that ends a process group if this process dies first, even by SIGKILL. It reads the group's leader
 * from its input, and then waits for the end of that input, which only we hold.
 */
export function startWatcher(): ChildProcessByStdio<Writable, null, null> {
  const script = 'read leader || exit; read _; kill -s KILL -- "-$leader"';
  const watcher = spawn("/bin/sh", ["-c", script], { detached: true, env: {}, stdio: ["pipe", "ignore", "ignore"] });
  // If it could not be started, neither can what it was to watch, and that is reported.
  watcher.on("error", () => {}).stdin?.on("error", () => {});
  return watcher;
}

/** Has a leader that is running already watched. Returns the function that calls the watcher off. */
export function endWithUs(leader: number): () => void {
  const watcher = startWatcher();
  watcher.stdin.write(`${leader}\n`);
  return () => watcher.kill("SIGKILL");
}

/** The processes of a session, and those descended from them. Only Linux tells. */
export function treeOf(leader: number): number[] {
  const all = process.platform === "linux" ? readdirSync("/proc").flatMap(describe) : [];
  const members = new Set(all.filter(({ session }) => session === leader).map(({ pid }) => pid));
  for (const member of members) {
    for (const { pid, parent } of all) if (parent === member) members.add(pid);
  }
  return [...members];
}

function describe(name: string): { pid: number; parent: number; session: number }[] {
  if (!/^\d+$/.test(name)) return [];
  try {
    const [, parent, , session] = processStat(Number(name));
    return [{ pid: Number(name), parent: Number(parent), session: Number(session) }];
  } catch {
    return [];
  }
}
