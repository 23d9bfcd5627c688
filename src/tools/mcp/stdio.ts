import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { deserializeMessage, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { lineSplitter } from "../../text/line-splitter.ts";
import { endTree, endWithUs } from "../../workspace/process/end-tree.ts";
import type { Environment } from "../../workspace/process/run.ts";

const GRACE_MS = 1000;
const KEPT_ERROR_CHARS = 600;

interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: Environment;
}

/** Many servers also print banners and logs to standard output. */
function messageIn(line: string): JSONRPCMessage[] {
  try {
    return [deserializeMessage(line)];
  } catch {
    return [];
  }
}

/**
 * Speaks to a server on its standard streams. The SDK's own transport ends only the process that it started, which
 * leaves the real server behind when that is `npx` or `uvx`, and ends nothing if Milepost is killed.
 */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of what the server wrote to standard error. */
  errors = "";
  readonly #launch: Launch;
  #child: ChildProcessWithoutNullStreams | undefined;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.#launch;
    const child = spawn(command, args, { cwd, env, detached: true });
    const { pid } = child;
    if (pid === undefined) throw (await once(child, "error"))[0];
    this.#child = child;
    const callOffWatcher = endWithUs(pid);
    child.on("exit", () => {
      endTree(pid);
      callOffWatcher();
    });
    child.on("close", () => this.onclose?.());
    // A write to a server that has died is reported by `close`.
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.errors = (this.errors + text).slice(-KEPT_ERROR_CHARS);
    });
    const split = lineSplitter();
    child.stdout.setEncoding("utf8").on("data", (piece: string) => {
      for (const message of split(piece).flatMap(messageIn)) this.onmessage?.(message);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** The end of its input asks a server to exit. */
  async close(): Promise<void> {
    const child = this.#child;
    if (!child?.pid || child.exitCode !== null || child.signalCode !== null) return;
    const timer = setTimeout(endTree, GRACE_MS, child.pid);
    child.stdin.end();
    await once(child, "exit");
    clearTimeout(timer);
  }
}
