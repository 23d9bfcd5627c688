import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync } from "node:fs";
import { constants } from "node:os";
import type { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { onAbort } from "../../system/abort.ts";
import { deadline } from "../../system/timers.ts";
import { capture } from "./capture.ts";
import { endTree, startWatcher } from "./end-tree.ts";
import { realPipes } from "./pipes.ts";

const MAX_OUTPUT_BYTES = 4 * 1024 * 1024;
/** How long to wait for the end of the output, which a daemon that left the tree may hold open. */
const DRAIN_MS = 2000;

/** Bash hands on variables whose names are no identifiers, which a plain `sh` may drop. */
export const bashOrSh = (): string => ["/bin/bash", "/usr/bin/bash"].find((path) => existsSync(path)) ?? "/bin/sh";

export type Environment = Record<string, string | undefined>;

interface ProcessOptions {
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Environment;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Written to standard input, which is otherwise closed. */
  input?: string;
  maxOutputBytes?: number;
  /** The input of a process that takes the place of the usual watcher. See `startWatcher`. */
  watcher?: Writable;
  /** Sees all output, before any is left out. */
  onOutput?: (chunk: Buffer, stream: "stdout" | "stderr") => void;
}

export interface ProcessResult {
  /** `exited` unless Milepost ended the process tree. */
  ended: "exited" | "timeout" | "aborted";
  /** Null if Milepost ended it. As in a shell, death by signal N is 128 + N. */
  exitCode: number | null;
  /** Standard output and error as they came, capped in size with the head and the tail kept. */
  output: string;
  /** For the user, not the model. Absent if there are none. */
  warnings?: string[];
}

/**
 * Runs a program in a session of its own, and ends all that it started when it exits, runs out of time or is aborted,
 * or when this process dies. As in a shell, a program that is not there ends with 127. Rejects only if no process can
 * be started.
 */
export async function runProcess(argv: string[], options: ProcessOptions): Promise<ProcessResult> {
  if (options.signal?.aborted) return { ended: "aborted", exitCode: null, output: "" };
  if (options.watcher) return collect(argv, options, options.watcher);
  const watcher = startWatcher();
  return collect(argv, options, watcher.stdin).finally(() => watcher.kill("SIGKILL"));
}

async function collect(argv: string[], options: ProcessOptions, watcher: Writable): Promise<ProcessResult> {
  const { child, stdout, stderr } = start(argv, options, watcher);
  const output = capture(options.maxOutputBytes ?? MAX_OUTPUT_BYTES);
  const drained = Promise.allSettled(
    (["stdout", "stderr"] as const).map((name) => {
      const stream = name === "stdout" ? stdout : stderr;
      stream?.on("data", (chunk: Buffer) => {
        output.add(chunk);
        options.onOutput?.(chunk, name);
      });
      return stream && finished(stream, { writable: false });
    }),
  );
  const ending = await supervise(child, options);
  const giveUp = setTimeout(() => {
    stdout?.destroy();
    stderr?.destroy();
  }, DRAIN_MS);
  await drained;
  clearTimeout(giveUp);
  return { ...ending, output: output.text() };
}

/** The process names itself to the watcher before it becomes the program, so that it never runs unwatched. */
function start(argv: string[], { cwd, env, input }: ProcessOptions, watcher: Writable) {
  const pipes = realPipes();
  const [stdout, stderr] = pipes?.map(({ writeFd }) => writeFd) ?? (["pipe", "pipe"] as const);
  const shell = bashOrSh();
  // With -p, bash reads no start-up file that the environment names. It takes a socket for its input to mean SSH,
  // and would then read ~/.bashrc.
  const flags = shell.endsWith("bash") ? ["--norc", "-pc"] : ["-c"];
  try {
    const child = spawn(shell, [...flags, 'echo $$ >&3 && exec "$@" 3>&-', "exec", ...argv], {
      cwd,
      env,
      detached: true,
      stdio: [input === undefined ? "ignore" : "pipe", stdout, stderr, watcher],
    });
    // A program is free to exit without reading its input.
    child.stdin?.on("error", () => {}).end(input);
    return { child, stdout: pipes?.[0].reader ?? child.stdout, stderr: pipes?.[1].reader ?? child.stderr };
  } finally {
    // A reader sees the end of its pipe only once our own copy of the other end is closed.
    for (const { writeFd } of pipes ?? []) closeSync(writeFd);
  }
}

async function supervise(child: ChildProcess, options: ProcessOptions): Promise<Omit<ProcessResult, "output">> {
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  let stopped: "timeout" | "aborted" | undefined;
  const stop = (reason: "timeout" | "aborted") => {
    stopped ??= reason;
    endTree(pid);
  };
  const callOffTimeout = deadline(options.timeoutMs, () => stop("timeout"));
  const callOffAbort = onAbort(options.signal, () => stop("aborted"));
  try {
    await once(child, "exit");
  } finally {
    callOffTimeout();
    callOffAbort();
    endTree(pid);
  }
  if (stopped) return { ended: stopped, exitCode: null };
  return { ended: "exited", exitCode: child.signalCode ? 128 + constants.signals[child.signalCode] : child.exitCode };
}
