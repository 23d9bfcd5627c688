import type { Entry } from "../../journal/events.ts";
import type { RunState } from "../../journal/state.ts";
import type { OpenProgress, Work } from "../../model/model.ts";
import type { Activity, OpenRun } from "../../runs/index.ts";
import { formatCount, formatDuration, plural } from "../../text/amounts.ts";
import { brief } from "../../text/clip.ts";
import { say } from "../print.ts";
import { banner, describeCall, lineFor, startedCall } from "./lines.ts";

const OPENING = "opening the model";
/** Half a minute, so that a late timer still leaves no whole minute silent. */
const QUIET_MS = 30_000;
/** In a plan of more subtasks, the final checks get no line for each command. */
const MAX_CHECKS_NAMED = 40;

/** Shows a run on standard error. */
export interface Display {
  onProgress(progress: OpenProgress): void;
  onOpen(run: OpenRun): void;
  onEntry(entry: Entry): void;
  onActivity(activity: Activity): void;
  /** Gives the terminal to a question, once the user has finished their line or `signal` calls the question off. */
  aside<T>(action: () => Promise<T>, signal?: AbortSignal): Promise<T>;
  close(): void;
}

export function retryLine({ reason, waitMs }: { reason: string; waitMs: number }): string {
  return `Trying again in ${formatDuration(waitMs)}: ${brief(reason)}`;
}

export function megabytes({ doneBytes, totalBytes }: { doneBytes: number; totalBytes: number }): string {
  return `${Math.round(doneBytes / 1e6)} of ${Math.round(totalBytes / 1e6)} MB`;
}

export function isDone({ doneBytes, totalBytes }: { doneBytes: number; totalBytes: number }): boolean {
  return doneBytes >= totalBytes;
}

export function describeWork(work: Work): string {
  if (work.type === "writing") return `writing: ${plural(work.doneTokens, "token")}`;
  return `reading: ${formatCount(work.doneTokens)} of ${plural(work.totalTokens, "token")}`;
}

type FinalChecks = Extract<Activity, { type: "final_checks" }>;

export function describeFinalChecks({ done, total, command }: FinalChecks): string {
  return `${formatCount(done)} of ${plural(total, "subtask")}${command ? `, running ${brief(command, 120)}` : ""}`;
}

const timeOfDay = (at = new Date().toISOString()) => at.slice(11, 19);

/** A line for each step, for logs and pipes, and one to show life when a step is long. */
export function plainDisplay(): Display {
  let state: RunState | undefined;
  let lastStep = "";
  let doing = OPENING;
  let asides = 0;
  const showLife = () => asides === 0 && say(`${timeOfDay()} Still ${doing}`);
  const life = setInterval(showLife, QUIET_MS).unref();
  function show(text: string): void {
    life.refresh();
    say(text);
  }
  function showFinalChecks(progress: FinalChecks): void {
    doing = `at the final checks: ${describeFinalChecks(progress)}`;
    if (progress.command && progress.total <= MAX_CHECKS_NAMED)
      show(`${timeOfDay()} Final checks: ${brief(progress.command, 120)}`);
  }
  return {
    onProgress(progress) {
      if (progress.type === "notice") return show(progress.text);
      const step = `${progress.label}: ${Math.floor((10 * progress.doneBytes) / Math.max(1, progress.totalBytes)) * 10}%`;
      if (step !== lastStep) show(`${step} (${megabytes(progress)})`);
      lastStep = step;
      doing = isDone(progress) ? OPENING : `getting the model: ${megabytes(progress)}`;
    },
    onOpen(run) {
      state = run.state;
      doing = "working";
      show(banner(run).join("\n"));
    },
    onEntry(entry) {
      if (!state) return;
      const started = startedCall(state, entry);
      doing = started ? `running ${describeCall(started.call)}` : "working";
      const line = lineFor(entry, state);
      if (line) show(`${timeOfDay(entry.at)} ${line.text}`);
    },
    onActivity(activity) {
      if (activity.type === "retry") show(retryLine(activity));
      else if (activity.type === "final_checks") showFinalChecks(activity);
      else if (activity.type !== "text") doing = describeWork(activity);
      else if (!doing.startsWith("writing")) doing = "writing";
    },
    async aside(action) {
      asides++;
      return action().finally(() => asides--);
    },
    close: () => clearInterval(life),
  };
}
