import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import type { Duplex } from "node:stream";
import { z } from "zod";
import { codeOf } from "../../errors.ts";
import { onAbort } from "../../system/abort.ts";
import { lineSplitter } from "../../text/line-splitter.ts";
import { endTree } from "../../workspace/process/end-tree.ts";
import { packagePath } from "../package.ts";

export type Language = "python" | "typescript";

export interface HostOptions {
  env: NodeJS.ProcessEnv;
  /** Takes what the modules print. Without it that goes to our standard error. */
  log?: string;
}

/** `missing`: the machine lacks Python or an imported module, which says nothing of the task or the agent. */
export type HostReply = { ok: true; value: unknown } | { ok: false; reason: string; missing: boolean };

const replySchema = z.union([
  z.object({ error: z.string(), missing: z.boolean() }).transform(({ error, missing }) => failure(error, missing)),
  z.object({ value: z.unknown() }).transform(({ value }): HostReply => ({ ok: true, value })),
]);

/** How long an interrupted call has to give way before its process is killed. */
const INTERRUPT_GRACE_MS = 3000;

/**
 * A process that runs a task's modules, one call at a time. They may keep threads and servers there, print, hang or
 * crash, and the evaluator is none the worse. It leads a session, so what the modules started ends with it.
 */
export class Host {
  readonly #child: ChildProcess;
  readonly #channel: Duplex | undefined;
  readonly #ended: Promise<HostReply>;
  #onReply: ((reply: HostReply) => void) | undefined;
  alive = true;

  constructor(language: Language, { env, log }: HostOptions) {
    const [program, ...args] = commandFor(language, env);
    const output = log === undefined ? process.stderr.fd : openSync(log, "a");
    this.#child = spawn(program, args, { env, detached: true, stdio: ["ignore", output, output, "pipe"] });
    if (log !== undefined) closeSync(output);
    this.#ended = once(this.#child, "exit")
      .then(
        ([code, signal]) => failure(`its process ended (${signal ?? `exit code ${code}`})`),
        (error) => failure(`${program} cannot be started (${codeOf(error)}). ${PYTHON_CURE}`, true),
      )
      .finally(() => {
        this.alive = false;
      });
    this.#channel = this.#child.stdio[3] as Duplex | undefined;
    if (this.#channel === undefined) return;
    const split = lineSplitter();
    this.#channel.setEncoding("utf8").on("data", (piece: string) => {
      for (const line of split(piece)) this.#onReply?.(parseReply(line));
    });
    this.#channel.on("error", () => this.#kill());
  }

  /** A call that is too slow, or whose signal fires, is interrupted; the process stays if it can, for the clean-up. */
  async call(request: { call: string }, timeoutMs: number, signal?: AbortSignal): Promise<HostReply> {
    let cutShort: string | undefined;
    let timer = setTimeout(() => interrupt(`it did not return within ${timeoutMs / 1000} s`), timeoutMs);
    const interrupt = (why: string) => {
      cutShort ??= why;
      clearTimeout(timer);
      timer = setTimeout(() => this.#kill(), INTERRUPT_GRACE_MS);
      this.#child.kill("SIGINT");
    };
    const callOff = onAbort(signal, () => interrupt("it was interrupted"));
    const replied = new Promise<HostReply>((resolve) => {
      this.#onReply = resolve;
    });
    this.#channel?.write(`${JSON.stringify(request)}\n`);
    const reply = await Promise.race([replied, this.#ended]);
    clearTimeout(timer);
    callOff();
    return cutShort === undefined ? reply : failure(cutShort);
  }

  async close(): Promise<void> {
    this.#kill();
    await this.#ended;
    this.#channel?.destroy();
  }

  #kill(): void {
    if (this.#child.pid !== undefined) endTree(this.#child.pid);
  }
}

const PYTHON_CURE = "Install Python 3, or name it in MILEPOST_PYTHON.";

function commandFor(language: Language, env: NodeJS.ProcessEnv): [string, ...string[]] {
  const hosts = packagePath("src", "eval", "task", "hosts");
  if (language === "typescript") return [process.execPath, `${hosts}/host.mjs`];
  // Unbuffered, so that the log survives a kill; and no bytecode is left in the task's folder.
  return [env.MILEPOST_PYTHON || "python3", "-u", "-B", "-X", "utf8", `${hosts}/host.py`];
}

function parseReply(line: string): HostReply {
  try {
    return replySchema.parse(JSON.parse(line));
  } catch {
    return failure("it wrote to file descriptor 3, which carries its results");
  }
}

function failure(reason: string, missing = false): HostReply {
  return { ok: false, reason, missing };
}
