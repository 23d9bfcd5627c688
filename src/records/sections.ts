/** The files that the report shows whole: those that were written for its reader. The others are linked. */
import { extname, posix } from "node:path";
import type { FileDiff } from "../changes/diffs.ts";
import { isDocumentName } from "../documents/extensions.ts";
import { isChecked, plannedSubtasks } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { overlapIndex } from "../plan/graph.ts";
import type { ReportSection } from "../plan/plan.ts";
import { isProse, reportSections } from "../plan/revision.ts";
import { checkedPaths } from "../plan/rules.ts";
import { embed, embedCode } from "./deliverable.ts";
import { withLinksMoved, withOwnLabels } from "./links.ts";
import { inline, section } from "./markdown.ts";
import { countsOf, type ReportSource } from "./report-source.ts";
import type { Translate } from "./words/words.ts";

const MAX_SECTIONS = 25;
/** A table of data reads like prose, as long as it is short. */
const DATA = /\.([ct]sv|json)$/i;
const MAX_DATA_LINES = 60;
/** By convention these are for whoever opens a project, or for its tools. */
const PROJECT_TEXT =
  /(^|\/)(README|CHANGELOG|CONTRIBUTING|LICENSE|AGENTS|CLAUDE|CMakeLists|requirements(?=\.txt))\.\w+$/;

const stemOf = (path: string) => posix.parse(path).name;

/** Where the plan names no sections, each prose output is one, but for a project's own texts and a document's source. */
function candidates({ plan }: RunState): ReportSection[] {
  const outputs = plan.subtasks.flatMap((subtask) => subtask.outputs);
  const rendered = new Set(outputs.filter(isDocumentName).map(stemOf));
  const isForReader = ({ from }: ReportSection) => !PROJECT_TEXT.test(from) && !rendered.has(stemOf(from));
  const all = plan.report.length > 0 ? plan.report : reportSections(plan).filter(isForReader);
  if (all.length <= MAX_SECTIONS) return all;
  const needed = new Set(plan.subtasks.flatMap(({ depends_on }) => depends_on));
  const final = new Set(plan.subtasks.flatMap(({ id, outputs }) => (needed.has(id) ? [] : outputs)));
  const closing = all.filter(({ from }) => final.has(from));
  return closing.length <= MAX_SECTIONS ? closing : [];
}

/** An edit leaves most of a file as it was: the diff says more of it than the whole text. */
function isWorthShowing(path: string, text: string, diff: FileDiff | undefined): boolean {
  const lines = text.trimEnd().split("\n").length;
  const isEdit = diff?.change === "changed" && 2 * (diff.added + diff.removed) < lines;
  return !isEdit && (isProse(path) || lines <= MAX_DATA_LINES);
}

export function wholeSections(source: ReportSource, t: Translate): string[] {
  const { state, locate } = source;
  const authorsOf = overlapIndex(plannedSubtasks(state), ({ spec }) => checkedPaths(spec));
  const diffs = new Map(countsOf(source).map((diff) => [diff.path, diff]));
  const exists = (path: string) => diffs.has(path) || state.inputs.includes(path);
  const sections = candidates(state).filter(({ from }) => isProse(from) || DATA.test(from));
  return sections.map(({ title, from }, index) => {
    const heading = `## ${inline(title)}`;
    const authors = authorsOf(from);
    if (!authors.some(isChecked) || authors.some(({ status }) => status === "failed"))
      return section(heading, `*${t("Not shown: {0} has not passed its checks.", inline(from))}*`);
    const hash = state.checkedFiles[from];
    const text = hash === undefined ? undefined : source.mask(source.load(hash).toString());
    if (text === undefined || !isWorthShowing(from, text, diffs.get(from))) return "";
    if (!isProse(from)) return section(heading, embedCode(text, extname(from).slice(1)));
    const moved = withLinksMoved(text, from, locate, exists);
    return section(heading, embed(sections.length > 1 ? withOwnLabels(moved, index + 1) : moved, title));
  });
}
