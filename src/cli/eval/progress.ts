import { createLogUpdate } from "log-update";
import type { MatrixEvent } from "../../eval/matrix/jobs.ts";
import { notesOf, reasonOf, statusOf, type Trial } from "../../eval/matrix/result.ts";
import type { TrialLabel } from "../../eval/matrix/spec.ts";
import { brief } from "../../text/clip.ts";
import { oneLine } from "../../text/plain.ts";
import { say } from "../print.ts";

const MAX_LIVE_TRIALS = 8;
const REDRAW_MS = 500;

/** One line for each trial that ends. A terminal also shows the trials under way, below those lines. */
export function showProgress() {
  const stream = process.stderr;
  const live = stream.isTTY && process.env.TERM !== "dumb" ? createLogUpdate(stream, { showCursor: true }) : undefined;
  const running = new Map<TrialLabel, number>();
  let [done, total] = [0, 0];
  let fetching: string[] = [];

  // A worker has no total.
  const ofTotal = (count: number, of: string) => (total > 0 ? `${count}${of}${total}` : count);
  const draw = () => {
    const rows = [...running].map(
      ([label, start]) => `  ${nameOf(label)}  ${Math.round((Date.now() - start) / 1000)} s`,
    );
    const count = running.size > 0 ? [`${ofTotal(done, " of ")} done, ${running.size} running`] : [];
    live?.([...fetching, ...count, ...rows.slice(0, MAX_LIVE_TRIALS)].join("\n"));
  };
  const print = (line: string) => {
    live?.clear();
    say(line);
  };
  const timer = live && setInterval(draw, REDRAW_MS).unref();

  function show(event: MatrixEvent): void {
    if (event.type === "progress") {
      const percent = Math.floor((100 * event.doneBytes) / Math.max(1, event.totalBytes));
      fetching = percent < 100 ? [`${oneLine(event.label)} ${percent}%`] : [];
    } else if (event.type === "notice") {
      print(oneLine(event.text));
    } else if (event.type === "planned") {
      total = event.toRun + event.toGrade;
      print(`Trials: ${event.toRun} to run, ${event.toGrade} to grade again, ${event.kept} kept.`);
    } else if (event.type === "stopped") {
      print(`${event.reason} Trials left: ${event.left}. Run the same command with a higher limit to go on.`);
    } else if (event.type === "started") {
      running.set(event.label, Date.now());
    } else if (event.type === "returned") {
      running.delete(event.label);
    } else {
      running.delete(event.label);
      const { worker } = event.trial.run;
      const place = worker === undefined ? "" : ` on ${oneLine(worker)}`;
      print(`[${ofTotal(++done, "/")}] ${nameOf(event.label)}${place}: ${summaryOf(event.trial)}`);
      for (const warning of [...event.trial.run.warnings, ...notesOf(event.trial)]) print(`  ${brief(warning, 600)}`);
    }
  }

  function end(): void {
    clearInterval(timer);
    live?.clear();
    live?.done();
  }

  return { show, end };
}

function nameOf({ task, harness, model, repeat }: TrialLabel): string {
  return oneLine(`${task} · ${harness} · ${model} · #${repeat}`);
}

function summaryOf(trial: Trial): string {
  const { run, grade } = trial;
  const reason = brief(reasonOf(trial) ?? "", 600);
  if (statusOf(trial) === "error") return `error. ${reason}`;
  const last = run.rounds.at(-1);
  const facts = [
    `outcome ${grade?.outcome ?? "unknown"}`,
    ...(statusOf(trial) === "scored" ? [`combined ${grade?.combined}`] : []),
    ...(last?.ok === false ? [last.ended === "timeout" ? "timed out" : `exit code ${last.exitCode}`] : []),
  ].join(", ");
  const wasNotAsked = grade?.judge === null && grade.outcome !== null;
  return reason === "" || wasNotAsked ? facts : `${facts}; unscored. ${reason}`;
}
