/** The top of the report: all that a reader with one minute sees. Each list is short, and the run's record has it whole. */
import { isDocumentName } from "../documents/extensions.ts";
import type { RunState, SubtaskState } from "../journal/state.ts";
import { isProse } from "../plan/revision.ts";
import { formatCount } from "../text/amounts.ts";
import { brief } from "../text/clip.ts";
import { bullets, paragraphs } from "../text/markdown.ts";
import { changedFiles } from "./file-lists.ts";
import { type Gist, leadingResults } from "./gist.ts";
import { headline } from "./headline.ts";
import { inline, quote, section } from "./markdown.ts";
import { outlineOf } from "./outline.ts";
import { countsOf, fileLink, linesInWords, type ReportSource, sizeInWords } from "./report-source.ts";
import type { Standing } from "./standing.ts";
import { saidInWords, titleOf } from "./summary.ts";
import type { Translate } from "./words/words.ts";

const MAX_ITEMS = 5;
const MAX_SAID = 2;
const MAX_DELIVERABLES = 6;
const MAX_ITEM_CHARS = 300;
/** The summaries share this room. */
const CHARS_FOR_RESULTS = 1200;

function firstOf(lines: string[], total: number, t: Translate): string {
  const rest = total - lines.length;
  return bullets([...lines, ...(rest > 0 ? [t("and {0} more, in the run record below", formatCount(rest))] : [])]);
}

/** Whether the first screen has less than all of such a list. */
export function isCutShort(items: string[]): boolean {
  return items.length > MAX_ITEMS || items.some(({ length }) => length > MAX_ITEM_CHARS);
}

function shortList(items: string[], t: Translate): string {
  const lines = items.slice(0, MAX_ITEMS).map((item) => inline(brief(item, MAX_ITEM_CHARS)));
  return firstOf(lines, items.length, t);
}

/** A subtask's summary and, unless all that it made is new writing, the size of its diff. */
export function resultLine(
  source: ReportSource,
  { spec, note, items }: SubtaskState,
  maxChars: number,
  t: Translate,
): string {
  const diffs = (items ?? [spec.id]).flatMap((id) => countsOf(source, id));
  const isWriting = diffs.every(({ path, change }) => change === "added" && isProse(path));
  const title = `**${inline(brief(spec.title, 100))}**`;
  const hasSize = !isWriting && !spec.outputs.some(isDocumentName);
  return t("{0}: {1}", hasSize ? t("{0} ({1})", title, sizeInWords(diffs, t)) : title, inline(brief(note, maxChars)));
}

function resultsPart(source: ReportSource, gist: Gist, t: Translate): string {
  const shown = leadingResults(source.state, gist);
  const lines = shown.map((subtask) => resultLine(source, subtask, CHARS_FOR_RESULTS / shown.length, t));
  return firstOf(lines, gist.done.length, t);
}

function deliverablesPart(source: ReportSource, { deliverables }: Gist, t: Translate): string {
  const edits = new Map(countsOf(source).flatMap((diff) => (diff.change === "changed" ? [[diff.path, diff]] : [])));
  const lines = deliverables.slice(0, MAX_DELIVERABLES).map((path) => {
    const [link, edit] = [fileLink(source, path), edits.get(path)];
    return edit ? t("{0} ({1})", link, [t("changed"), linesInWords([edit])].filter(Boolean).join(", ")) : link;
  });
  return firstOf(lines, deliverables.length, t);
}

/** A follow-up such as "make it shorter" says little without the goal that it follows. */
function requestPart({ goal, rounds, instructions }: RunState, t: Translate): string {
  const earlier = rounds.findLast((round) => round.goal !== goal);
  const lines = [
    ...(earlier ? [t("{0}: {1}", t("Earlier goal"), titleOf(earlier.goal))] : []),
    t("{0}: {1}", t("Goal"), titleOf(goal)),
    ...instructions.slice(-MAX_SAID).map((instruction) => brief(saidInWords(instruction, t), MAX_ITEM_CHARS)),
  ];
  return quote(lines.join("\n"));
}

export function firstScreen(source: ReportSource, standing: Standing, gist: Gist, t: Translate): string {
  const { state } = source;
  const top = paragraphs(headline(state, standing, t), requestPart(state, t));
  if (standing.phase === "undone" || standing.phase === "answered") return top;
  if (standing.questions.some(({ isApproval }) => isApproval))
    return paragraphs(top, section(`## ${t("Plan")}`, outlineOf(state.plan, source.describe, t, true)));
  const nothingLeft = state.plan.subtasks.length === 0 ? t("No work has begun.") : t("Nothing that is known.");
  const hasNothingLeft = standing.phase === "done" || state.plan.subtasks.length === 0;
  const isUntouched = standing.phase === "unfinished" && changedFiles(state).length === 0;
  return paragraphs(
    top,
    section(
      `## ${t("What was done")}`,
      resultsPart(source, gist, t) || (isUntouched ? t("Nothing. No file was changed.") : ""),
    ),
    section(`## ${t("Not done")}`, shortList(gist.notDone, t) || (hasNothingLeft ? nothingLeft : "")),
    section(`## ${t("For you to check")}`, shortList(gist.toCheck, t)),
    section(`## ${t("Deliverables")}`, deliverablesPart(source, gist, t)),
  );
}
