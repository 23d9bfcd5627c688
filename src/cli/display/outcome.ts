import { relative } from "node:path";
import type { Outcome } from "../../journal/events.ts";
import { isUndone, openQuestions, type RunState } from "../../journal/state.ts";
import { OUTCOME_WORDS, unexplainedInWords } from "../../records/summary.ts";
import type { Finished } from "../../runs/index.ts";
import { oneLine, quotedForShell } from "../../text/plain.ts";
import { print, say } from "../print.ts";
import { planRows, totals } from "./board.ts";

const MAX_ROWS = 40;

export function shortPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith("..") ? path : near || ".";
}

export function placeFlags({ workspace, stateDir }: { workspace: string; stateDir?: string }): string {
  const here = shortPath(workspace) === ".";
  return `${here ? "" : ` -w ${quotedForShell(shortPath(workspace))}`}${stateDir ? ` --state-dir ${quotedForShell(shortPath(stateDir))}` : ""}`;
}

export function nextStep(outcome: Outcome, state: RunState, flags: string): string | undefined {
  if (outcome === "done" || outcome === "cancelled" || isUndone(state)) return undefined;
  const resume = `milepost resume${flags}`;
  if (openQuestions(state).length > 0) return `To answer: milepost steer${flags} "…", then ${resume}`;
  return outcome === "unfinished"
    ? `To try again with advice: milepost steer${flags} "…", then ${resume}`
    : `To go on: ${resume}`;
}

export function showOutcome({ outcome, reason, state, report }: Finished, flags: string, json: boolean): void {
  if (!json && outcome !== "misconfigured") {
    for (const { text } of planRows(state, Date.now(), undefined, MAX_ROWS)) print(text);
    print(`${OUTCOME_WORDS[outcome]}: ${totals(state)}.\nReport: ${shortPath(report)}`);
  }
  if (outcome !== "done") say(`milepost: ${oneLine(reason)}`);
  const unexplained = unexplainedInWords(state);
  if (unexplained) say(`milepost: ${oneLine(unexplained)}`);
  const next = nextStep(outcome, state, flags);
  if (next) say(next);
}
