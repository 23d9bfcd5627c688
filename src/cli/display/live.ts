import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import cliTruncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import { messageOf } from "../../errors.ts";
import type { RunState } from "../../journal/state.ts";
import type { OpenProgress } from "../../model/model.ts";
import type { Status } from "../../plan/plan.ts";
import { workClock } from "../../system/work-clock.ts";
import { formatDuration } from "../../text/amounts.ts";
import { oneLine, plain } from "../../text/plain.ts";
import { say } from "../print.ts";
import { LOOKS, planRows, totals } from "./board.ts";
import { type Display, describeFinalChecks, describeWork, isDone, megabytes, retryLine } from "./display.ts";
import { Keyboard } from "./keyboard.ts";
import { banner, describeCall, lineFor, startedCall } from "./lines.ts";

const FRAME_MS = 200;
/** A start that takes longer is shown, with its time. */
const QUICK_START_MS = 1500;
const TYPING_POLL_MS = 50;
const BAR_WIDTH = 24;
const TAIL_CHARS = 48;

/** Standard error, with the usual size where the terminal reports none, as a serial line or a new container does. */
const screen = {
  isTTY: true,
  write: (text: string) => process.stderr.write(text),
  get rows() {
    return process.stderr.rows || 24;
  },
  get columns() {
    return process.stderr.columns || 80;
  },
} as NodeJS.WriteStream;

function paint(status: Status | undefined, text: string): string {
  const fitted = cliTruncate(text, Math.max(10, screen.columns - 1));
  if (!status || !process.stderr.hasColors()) return fitted;
  return styleText(LOOKS[status].colour, fitted, { validateStream: false });
}

function bar(progress: Extract<OpenProgress, { type: "progress" }>): string {
  const filled = Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * progress.doneBytes) / Math.max(1, progress.totalBytes)));
  return `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${megabytes(progress)}  ${oneLine(progress.label)}`;
}

function inputLine([before, after]: [string, string]): string {
  if (before + after === "") return paint("pending", "› Type to steer the run, and press Enter");
  const width = Math.max(10, screen.columns - 3);
  const [under = " ", ...rest] = after;
  const caret = styleText("inverse", under, { validateStream: false });
  return `› ${cliTruncate(cliTruncate(plain(before), width - 2, { position: "start" }) + caret + plain(rest.join("")), width)}`;
}

/** `mayAnswer` is false while a question waits that the user has not been shown. */
export type OnTyped = (text: string, mayAnswer: boolean) => void;

/** The plan, redrawn in place, with what each worker is doing now. With `onTyped`, a line under it takes instructions. */
export function liveDisplay(onTyped?: OnTyped): Display {
  const draw = createLogUpdate(screen, { showCursor: true });
  /** By subtask, or else by conversation. */
  const doing = new Map<string, string>();
  const streamed = new Map<string, string>();
  let state: RunState | undefined;
  let loading = "";
  let finalChecks = "";
  let openingSince = workClock();
  let lastEntryAt = workClock();
  let height = 0;
  let asides = 0;
  let unshownQuestions = 0;
  /** Lines that would have broken into an answer as it is typed. */
  const held: string[] = [];
  const keyboard = onTyped && new Keyboard({ onKey: redraw, onText: send });

  function send(text: string, wasWaiting: boolean): void {
    try {
      if (wasWaiting) above(`Not sent, since it was typed ahead: ${oneLine(text)}`);
      else onTyped?.(text, unshownQuestions === 0);
    } catch (error) {
      above(`Not sent (${messageOf(error)}): ${oneLine(text)}`);
    }
  }

  function frame(): string {
    const now = workClock();
    if (!state) return paint(undefined, loading || `Opening the model  ${formatDuration(now - openingSince)}`);
    const workedMs = state.workedMs + now - lastEntryAt;
    const rows = planRows(state, workedMs, { doing, maxRows: Math.max(3, screen.rows - 6), columns: screen.columns });
    const planning = state.subtasks.size === 0 ? "Planning" : state.triggers.length > 0 ? "Replanning" : undefined;
    const head = planning ? [paint("running", `▶ ${planning}  ${doing.get("") ?? ""}`)] : [];
    if (finalChecks) head.push(paint("running", `▶ Final checks  ${finalChecks}`));
    const foot = paint("pending", totals(state, workedMs));
    const input = keyboard?.draft ? [inputLine(keyboard.draft)] : [];
    if (unshownQuestions > 0) input.unshift(paint("blocked", "A question is waiting: send or clear this line"));
    return ["", ...rows.map(({ status, text }) => paint(status, text)), ...head, foot, ...input].join("\n");
  }
  /** log-update skips the lines that two frames end with, even if they have to move. */
  function redraw(): void {
    const text = frame();
    const { length } = text.split("\n");
    if (length !== height) draw.clear();
    height = length;
    draw(text);
  }
  function above(text: string): void {
    draw.clear();
    if (asides > 0) held.push(text);
    else say(text);
  }
  function showHeld(): void {
    for (const text of held.splice(0)) say(text);
  }
  /** Otherwise the rest of a half-typed instruction would be taken for the answer. */
  async function finishTyping(signal?: AbortSignal): Promise<void> {
    unshownQuestions++;
    while (keyboard?.isTyping && !signal?.aborted) await sleep(TYPING_POLL_MS);
    unshownQuestions--;
  }
  const isWorthShowing = () => state || loading || workClock() - openingSince > QUICK_START_MS;
  const timer = setInterval(() => asides === 0 && isWorthShowing() && redraw(), FRAME_MS).unref();

  return {
    onProgress(progress) {
      if (progress.type === "notice") return above(progress.text);
      loading = isDone(progress) ? "" : bar(progress);
      openingSince = workClock();
    },
    onOpen(run) {
      state = run.state;
      above(banner(run).join("\n"));
      keyboard?.listen();
    },
    onEntry(entry) {
      lastEntryAt = workClock();
      if (!state) return;
      if (entry.type === "run_checked") finalChecks = "";
      if (entry.type === "checks_deferred") doing.set(entry.subtask, `waiting for ${entry.siblings.join(", ")}`);
      if (entry.type === "run_ended") keyboard?.release();
      if ("conversation" in entry) {
        const who = state.conversations.get(entry.conversation)?.subtask ?? "";
        const started = startedCall(state, entry);
        streamed.delete(who);
        if (started) doing.set(who, started.call.name === "finish" ? "checking" : describeCall(started.call));
        else if (entry.type !== "file_written") doing.set(who, "thinking");
      }
      const line = lineFor(entry, state);
      if (line && !line.routine) above(line.text);
    },
    onActivity(activity) {
      if (activity.type === "final_checks") {
        finalChecks = describeFinalChecks(activity);
        return;
      }
      const who = activity.subtask ?? "";
      if (activity.type === "retry") return above(retryLine(activity));
      if (activity.type !== "text") {
        // A call is written without text to show.
        if (activity.type === "reading") streamed.delete(who);
        if (!streamed.has(who)) doing.set(who, describeWork(activity));
        return;
      }
      const tail = [...`${streamed.get(who) ?? ""}${activity.piece}`].slice(-TAIL_CHARS).join("");
      streamed.set(who, tail);
      doing.set(who, `writing …${oneLine(tail)}`);
    },
    async aside(action, signal) {
      await finishTyping(signal);
      asides++;
      draw.clear();
      keyboard?.release();
      return action().finally(() => {
        if (--asides > 0) return;
        showHeld();
        if (state && !state.ended) keyboard?.listen();
      });
    },
    close() {
      clearInterval(timer);
      keyboard?.release();
      draw.clear();
      showHeld();
      if (keyboard?.unsent) say(`Not sent, since the run stopped first: ${oneLine(keyboard.unsent)}`);
    },
  };
}
