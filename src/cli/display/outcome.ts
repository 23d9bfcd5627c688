import { BUILTIN_CHECKS } from "../../checks/kinds.ts";
import { describeCheck } from "../../checks/run.ts";
import type { RunState } from "../../journal/state.ts";
import { auditInWords } from "../../records/audit-record.ts";
import { gistOf, leadingResults } from "../../records/gist.ts";
import { stepInWords, type Whereabouts } from "../../records/next-steps.ts";
import { outlineOf } from "../../records/outline.ts";
import { branchInWords, type Standing, standingOf } from "../../records/standing.ts";
import { questionInWords, unexplainedInWords, usageInWords } from "../../records/summary.ts";
import type { Finished } from "../../runs/index.ts";
import { shownPath } from "../../system/raw-names.ts";
import { firstFew, formatDuration } from "../../text/amounts.ts";
import { brief } from "../../text/clip.ts";
import { oneLine } from "../../text/plain.ts";
import { print, say } from "../print.ts";
import { shortPath } from "../whereabouts.ts";
import { planRows } from "./board.ts";

const MAX_ROWS = 12;
const MAX_REMARKS = 5;

/** The report's first screen, in brief. */
export function closingLines(state: RunState, standing: Standing): string[] {
  const gist = gistOf(state, standing);
  const some = (texts: string[], total = texts.length) => [
    ...texts.map((text) => brief(text, 400)),
    ...(total > texts.length ? [`… and ${total - texts.length} more in the report`] : []),
  ];
  const results = leadingResults(state, gist).map(({ spec, note }) => `From ${spec.id}: ${note}`);
  const notDone = gist.notDone.slice(0, MAX_REMARKS).map((text) => `Not done: ${text}`);
  const spent = `${formatDuration(state.workedMs)}, ${usageInWords(state.usage)}`;
  return [
    ...some(results, gist.done.length),
    ...some(notDone, gist.notDone.length),
    ...some(gist.toCheck.slice(0, MAX_REMARKS), gist.toCheck.length),
    ...(gist.deliverables.length > 0
      ? [oneLine(`Deliverables: ${firstFew(gist.deliverables.map(shownPath), 6)}`)]
      : []),
    oneLine(`${standing.headline}, ${spent}. ${auditInWords(state)}`),
    ...[branchInWords(state)].flatMap((text) => (text ? oneLine(text) : [])),
  ];
}

/** The plan with each subtask's status, or in full while it waits for approval. */
export function planLines(
  state: RunState,
  { phase, questions }: Standing,
  workedMs: number,
  maxRows?: number,
): string[] {
  if (phase === "undone") return [];
  if (questions.some(({ isApproval }) => isApproval))
    return [outlineOf(state.plan, (check) => describeCheck(check, BUILTIN_CHECKS))];
  return planRows(state, workedMs, { maxRows, columns: process.stdout.columns }).map(({ text }) => text);
}

/** What the run is waiting to be told, and what it has yet to take in. */
export function openLines(state: RunState, { questions, undelivered }: Standing): string[] {
  return [
    ...questions.map((question) => brief(questionInWords(state, question), 1000)),
    ...undelivered.map((text) => `Not delivered yet: ${brief(text)}`),
  ];
}

export function nextLines({ next }: Standing): string[] {
  return next.map((step) => stepInWords(step));
}

export function showOutcome(finished: Finished, whereabouts: Whereabouts, json: boolean): void {
  const { outcome, reason, report, waiting } = finished;
  // On a full disk the journal may lack the ending.
  const state = { ...finished.state, ended: { at: finished.state.updatedAt, outcome, reason } };
  const standing = standingOf(state, { live: false, waiting, whereabouts });
  if (outcome === "answered") {
    if (json) say(standing.reason);
    else print(`${state.answer?.trim()}\n\n${standing.reason}`);
    return;
  }
  if (!json && outcome !== "misconfigured") {
    const rows = planLines(state, standing, state.workedMs, MAX_ROWS);
    print([...rows, ...closingLines(state, standing), `Report: ${shortPath(report)}`].join("\n"));
  } else if (auditInWords(state)) say(oneLine(auditInWords(state)));
  const lines = [
    ...[standing.reason, unexplainedInWords(state)].flatMap((text) => (text ? `milepost: ${oneLine(text)}` : [])),
    ...openLines(state, standing),
    ...nextLines(standing),
  ];
  say(lines.join("\n"));
}
