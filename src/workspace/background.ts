/** Commands that go on running beside later ones, which reach them on loopback. */
import { messageOf } from "../errors.ts";
import { rest } from "../system/timers.ts";
import { workClock } from "../system/work-clock.ts";
import { capture } from "./process/capture.ts";
import type { CommandOptions } from "./sandbox/confined.ts";
import type { CommandResult, Shell } from "./shell.ts";

const MAX_UNREAD_BYTES = 1024 * 1024;
/** A process that has written something, and then nothing for this long, has said what it had to say. */
const QUIET_MS = 400;
const POLL_MS = 25;

/** What a process has written since it was last read, and how it ended if it has. */
export interface Reading {
  output: string;
  result?: CommandResult | undefined;
}

export interface BackgroundProcess {
  /** Waits up to `waitMs` for output or for the end. */
  read(waitMs: number, signal?: AbortSignal): Promise<Reading>;
  stop(): Promise<void>;
  ended: Promise<unknown>;
}

function launch(shell: Shell, command: string, options: CommandOptions): BackgroundProcess {
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(options.signal ? [options.signal] : [])]);
  let unread = capture(MAX_UNREAD_BYTES);
  let spokeAt: number | undefined;
  let result: CommandResult | undefined;
  function onOutput(chunk: Buffer): void {
    unread.add(chunk);
    spokeAt = workClock();
  }
  // The trap keeps a command alive that has put its own work behind an `&`.
  const ended = shell.run(`trap wait EXIT; ${command}`, { ...options, signal, onOutput }).then(
    (outcome) => (result = outcome),
    (error) => {
      onOutput(Buffer.from(messageOf(error)));
      result = { ended: "aborted", exitCode: null, output: "" };
    },
  );
  return {
    ended,
    async read(waitMs, interruption) {
      const until = workClock() + waitMs;
      const isDue = () => workClock() >= Math.min(until, (spokeAt ?? Infinity) + QUIET_MS);
      while (!result && !isDue() && !interruption?.aborted) await rest(POLL_MS, interruption);
      const output = unread.text();
      [unread, spokeAt] = [capture(MAX_UNREAD_BYTES), undefined];
      return { output, result };
    },
    async stop() {
      stopping.abort();
      await ended;
    },
  };
}

interface Background {
  /** Its commands reach what has been started. */
  shell: Shell;
  start(command: string, options: CommandOptions): Promise<BackgroundProcess>;
  /** Ends all that was started. */
  close(): Promise<void>;
}

export function openBackground(base: Shell): Background {
  const closing = new AbortController();
  const started: BackgroundProcess[] = [];
  let opening: Promise<number | undefined> | undefined;
  let loopback: number | undefined;
  const shell: Shell = { ...base, run: (command, options) => base.run(command, { ...options, loopback }) };
  return {
    shell,
    async start(command, options) {
      opening ??= base.openLoopback(closing.signal);
      loopback = await opening;
      const process = launch(shell, command, options);
      started.push(process);
      return process;
    },
    async close() {
      await Promise.all(started.map((process) => process.stop()));
      closing.abort();
    },
  };
}

/** A subtask's background processes, by number. Each method throws a `Refusal` for a number that names none. */
export interface Processes {
  start(command: string, timeoutMs: number): Promise<number>;
  read(id: number, waitMs: number): Promise<Reading>;
  stop(id: number): Promise<void>;
}
