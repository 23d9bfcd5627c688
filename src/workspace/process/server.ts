import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { endTree, endWithUs, treeOf } from "./end-tree.ts";
import type { Environment } from "./run.ts";

const GRACE_MS = 1000;
const KEPT_ERROR_CHARS = 600;

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: Environment;
}

/** A program that is spoken to on its standard streams. */
export interface ServerProcess {
  stdin: Writable;
  stdout: Readable;
  /** Resolves once it has ended and its output is read, with "exit code 1" or the like. */
  closed: Promise<string>;
  /** The end of what it wrote to standard error. */
  errors(): string;
  /** The end of its input asks it to exit. Whatever is left of it a moment later is killed. */
  close(): Promise<void>;
}

/** All that the program starts is ended when it exits, and when this process dies. */
export async function startServer({ command, args, cwd, env }: Launch): Promise<ServerProcess> {
  const child = spawn(command, args, { cwd, env, detached: true });
  const { pid, stdin, stdout } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  const callOffWatcher = endWithUs(pid);
  /** A child in a session of its own can no longer be traced once its parent has exited. */
  let traced: number[] = [];
  child.on("exit", () => {
    endTree(pid, traced);
    callOffWatcher();
  });
  // A write to a program that has died is reported by `closed`.
  stdin.on("error", () => {});
  let errors = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    errors = (errors + text).slice(-KEPT_ERROR_CHARS);
  });
  return {
    stdin,
    stdout,
    closed: new Promise((resolve) => child.on("close", (code, signal) => resolve(signal ?? `exit code ${code}`))),
    errors: () => errors,
    async close() {
      if (child.exitCode !== null || child.signalCode !== null) return;
      traced = treeOf(pid);
      const timer = setTimeout(endTree, GRACE_MS, pid);
      stdin.end();
      await once(child, "exit");
      clearTimeout(timer);
    },
  };
}
