import { endOf, startOf } from "../journal/queries.ts";
import type { RunState, SubtaskState } from "../journal/state.ts";
import { clip } from "../text/clip.ts";
import { bullets, paragraphs } from "../text/markdown.ts";
import { headline } from "./headline.ts";
import { inline, quote, record, section, table, time } from "./markdown.ts";
import type { ReportSource } from "./report-source.ts";
import { noteNow, type Standing, standingOf, statusNow } from "./standing.ts";
import { changesOf, type DescribeCheck, saidInWords } from "./summary.ts";
import { type Translate, translated, wordsIn } from "./words/words.ts";

export function timelineHeader(t: Translate): string[] {
  return ["#", t("Subtask"), t("Status"), t("Start"), t("End")];
}

export function timelineRow(subtask: SubtaskState, standing: Standing, t: Translate): string[] {
  const { number, spec } = subtask;
  const times = [startOf(subtask), endOf(subtask)].map(time);
  return [String(number), `${inline(spec.title)} (${spec.id})`, t(statusNow(subtask, standing)), ...times];
}

export function replansPart(state: RunState, describe: DescribeCheck, t: Translate): string {
  return paragraphs(
    ...state.replans.map((replan, index) =>
      paragraphs(
        t("**Replan {0}**, {1}. Reason: {2}", index + 1, time(replan.at), inline(translated(replan.reason, t))),
        quote(clip(replan.trigger.detail, 1000)),
        bullets(changesOf(replan, describe, t).map(inline)),
      ),
    ),
  );
}

export function instructionsPart({ instructions }: RunState, t: Translate): string {
  return bullets(
    instructions.map((each) => `${time(each.at)}: ${inline(each.reply ? saidInWords(each, t) : each.text)}`),
  );
}

export function renderProgress({ state, seen, describe }: ReportSource): string {
  const t = wordsIn(state.language);
  const standing = standingOf(state, seen, t);
  const rows = [...state.subtasks.values()]
    .filter(({ items }) => !items)
    .map((subtask) => [
      ...timelineRow(subtask, standing, t),
      subtask.history.map(({ status }) => t(status)).join(" → "),
      inline(clip(translated(noteNow(subtask), t), 300)),
    ]);
  const [start, end] = [state.startedAt, state.ended?.at].map(time);
  return record(
    `# ${t("Progress")}`,
    headline(state, standing, t),
    t(end ? "The run started at {0} and stopped at {1}." : "The run started at {0}.", start ?? "", end ?? ""),
    section(`## ${t("Subtasks")}`, table([...timelineHeader(t), t("History"), t("Note")], rows)),
    section(`## ${t("Replans")}`, replansPart(state, describe, t)),
    section(`## ${t("From the user")}`, instructionsPart(state, t)),
  );
}
