import { endOf, type RunState, type SubtaskState, startOf } from "../journal/state.ts";
import { clip } from "../text/clip.ts";
import { bullets, paragraphs } from "../text/markdown.ts";
import { auditInWords, isEndedByAudit } from "./audit-record.ts";
import { inline, quote, record, section, table, time } from "./markdown.ts";
import { changesOf, type DescribeCheck, outcomeWord, tally } from "./summary.ts";

export function headline(state: RunState): string {
  const reason = state.ended && state.ended.outcome !== "done" && !isEndedByAudit(state) ? state.ended.reason : "";
  return `**${outcomeWord(state)}: ${tally(state)}.** ${inline(`${reason} ${auditInWords(state)}`)}`.trimEnd();
}

export function nameOf({ spec }: SubtaskState): string {
  return `${inline(spec.title)} (${spec.id})`;
}

export const TIMELINE_HEADER = ["#", "Subtask", "Status", "Start", "End"];

export function timelineRow(subtask: SubtaskState): string[] {
  return [String(subtask.number), nameOf(subtask), subtask.status, time(startOf(subtask)), time(endOf(subtask))];
}

export function replansPart(state: RunState, describe: DescribeCheck): string {
  return paragraphs(
    ...state.replans.map((replan, index) =>
      paragraphs(
        `**Replan ${index + 1}**, ${time(replan.at)}. Reason: ${inline(replan.reason)}`,
        quote(clip(replan.trigger.detail, 1000)),
        bullets(changesOf(replan, describe).map(inline)),
      ),
    ),
  );
}

export function instructionsPart(state: RunState): string {
  return bullets(state.instructions.map(({ at, text }) => `${time(at)}: ${inline(text)}`));
}

export function renderProgress(state: RunState, describe: DescribeCheck): string {
  const rows = [...state.subtasks.values()].map((subtask) => [
    ...timelineRow(subtask),
    subtask.history.map(({ status }) => status).join(" → "),
    inline(clip(subtask.note, 300)),
  ]);
  return record(
    "# Progress",
    headline(state),
    `The run started at ${time(state.startedAt)}${state.ended ? ` and stopped at ${time(state.ended.at)}` : ""}.`,
    section("## Subtasks", table([...TIMELINE_HEADER, "History", "Note"], rows)),
    section("## Replans", replansPart(state, describe)),
    section("## From the user", instructionsPart(state)),
  );
}
