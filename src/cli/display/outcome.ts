import { relative } from "node:path";
import type { Outcome } from "../../journal/events.ts";
import { isUndone, openQuestions, plannedSubtasks, type RunState } from "../../journal/state.ts";
import { auditInWords, caveatsOf, isEndedByAudit } from "../../records/audit-record.ts";
import { OUTCOME_WORDS, unexplainedInWords } from "../../records/summary.ts";
import type { Finished } from "../../runs/index.ts";
import { brief } from "../../text/clip.ts";
import { oneLine, quotedForShell } from "../../text/plain.ts";
import { print, say } from "../print.ts";
import { planRows, totals } from "./board.ts";

const MAX_ROWS = 40;
const MAX_REMARKS = 10;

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

/** What the workers said, which no check has seen. Of a long list the report has the rest. */
export function remarks(state: RunState): string[] {
  const { notDone, assumptions } = caveatsOf(state);
  const done = plannedSubtasks(state).filter(({ status }) => status === "done");
  const some = (lead: string, texts: string[]) => [
    ...texts.slice(0, MAX_REMARKS).map((text) => `${lead}${brief(text, 400)}`),
    ...(texts.length > MAX_REMARKS ? [`${lead}… and ${texts.length - MAX_REMARKS} more in the report`] : []),
  ];
  const summaries = done.map(({ spec, note }) => `${spec.id}: ${note}`);
  return [...some("From ", summaries), ...some("Assumed: ", assumptions), ...some("Not done: ", notDone)];
}

export function closingLine(word: string, state: RunState): string {
  return oneLine(`${word}: ${totals(state)}. ${auditInWords(state)}`);
}

export function showOutcome({ outcome, reason, state, report }: Finished, flags: string, json: boolean): void {
  const isShown = !json && outcome !== "misconfigured";
  if (isShown) {
    const rows = planRows(state, state.workedMs, undefined, MAX_ROWS).map(({ text }) => text);
    print(
      [...rows, ...remarks(state), closingLine(OUTCOME_WORDS[outcome], state), `Report: ${shortPath(report)}`].join(
        "\n",
      ),
    );
  } else if (outcome === "done") say(oneLine(auditInWords(state)));
  if (outcome !== "done" && !(isShown && isEndedByAudit(state))) say(`milepost: ${oneLine(reason)}`);
  const unexplained = unexplainedInWords(state);
  if (unexplained) say(`milepost: ${oneLine(unexplained)}`);
  const next = nextStep(outcome, state, flags);
  if (next) say(next);
}
