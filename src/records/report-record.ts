import { extname } from "node:path";
import { plannedSubtasks, type RunState, type SubtaskState, trialsByDescription } from "../journal/state.ts";
import { overlapIndex } from "../plan/graph.ts";
import type { ReportSection } from "../plan/plan.ts";
import { isProse, reportSections } from "../plan/revision.ts";
import { checkedPaths } from "../plan/rules.ts";
import { shownPath } from "../system/raw-names.ts";
import { formatCount, formatDuration, plural } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import { bullets, paragraphs } from "../text/markdown.ts";
import { isTestFile } from "../text/test-files.ts";
import { auditPart, caveatsPart } from "./audit-record.ts";
import { embed, embedCode } from "./deliverable.ts";
import { changedFiles, ignoredFiles, unreadInputs } from "./file-lists.ts";
import { inline, quote, record, section, table } from "./markdown.ts";
import { headline, instructionsPart, nameOf, replansPart, TIMELINE_HEADER, timelineRow } from "./progress-record.ts";
import { checkRow } from "./subtask-record.ts";
import { type DescribeCheck, unexplainedInWords, usageInWords } from "./summary.ts";

/** The text of a saved version, by the hash that the journal holds. */
type LoadText = (hash: string) => string;

const MAX_UNREAD_SHOWN = 50;
const MAX_CHANGED_SHOWN = 2000;

function answerSection(
  state: RunState,
  { title, from }: ReportSection,
  authors: SubtaskState[],
  loadText: LoadText,
): string {
  const heading = `## ${inline(title)}`;
  const hash = state.checkedFiles[from];
  if (!authors.some(({ status }) => status === "done") || authors.some(({ status }) => status === "failed")) {
    return section(heading, `*Missing: ${inline(from)} has not passed its checks.*`);
  }
  if (hash === undefined) return section(heading, `See ${inline(from)}.`);
  const text = loadText(hash);
  return section(heading, isProse(from) ? embed(text, title) : embedCode(text, extname(from).replace(/\W/g, "")));
}

function unfinishedPart(state: RunState): string {
  const subtasks = plannedSubtasks(state).filter(({ status }) => status !== "done");
  const checks = state.finalChecks.results.filter(({ passed, subtask }) => !passed && subtask === undefined);
  return bullets([
    ...subtasks.map((subtask) =>
      `${nameOf(subtask)} is **${subtask.status}**. ${inline(clip(subtask.note, 600))}`.trim(),
    ),
    ...checks.map(({ description, found }) => `**Failed**: ${inline(description)}. ${inline(clip(found ?? "", 600))}`),
  ]);
}

/** With no document to show, what the workers said of their checked work is the answer. */
function summariesPart(state: RunState, heading: string): string {
  const done = plannedSubtasks(state).filter(({ status }) => status === "done");
  return section(heading, bullets(done.map((subtask) => `**${nameOf(subtask)}**: ${inline(subtask.note)}`)));
}

function checksPart(state: RunState): string {
  const results = [
    ...plannedSubtasks(state).flatMap((subtask) => subtask.results),
    ...state.finalChecks.results.filter(({ subtask }) => subtask === undefined),
  ];
  const tried = trialsByDescription(state);
  const before = (description: string) =>
    tried.has(description) ? (tried.get(description) ? "passed" : "failed") : "";
  const rows = results.map((result) => [
    result.subtask ?? "the whole run",
    ...checkRow(result),
    before(result.description),
  ]);
  return paragraphs(
    table(["Subtask", "Check", "Result", "Found", "Before the work"], rows),
    results.some(({ description }) => tried.get(description)) &&
      "A check that already passed before the work guards against damage, and proves nothing new.",
  );
}

function requirementsPart(state: RunState): string {
  const subtasks = plannedSubtasks(state);
  const rows = state.plan.requirements.map(({ id, text }) => {
    const covering = subtasks.filter(({ spec }) => spec.covers.includes(id));
    return [inline(text), covering.map(({ spec, status }) => `${spec.id} (${status})`).join(", ")];
  });
  return table(["Requirement", "Covered by"], rows);
}

function filesPart(state: RunState): string {
  const changed = changedFiles(state);
  const list = (tests: boolean) => {
    const lines = changed
      .filter(({ path }) => isTestFile(path) === tests)
      .map(({ path, change, unsure }) => `${inline(shownPath(path))} (${change}${unsure ? ", perhaps by you" : ""})`);
    const rest = lines.length - MAX_CHANGED_SHOWN;
    return bullets([...lines.slice(0, MAX_CHANGED_SHOWN), ...(rest > 0 ? [`and ${formatCount(rest)} more`] : [])]);
  };
  const ignored = ignoredFiles(state);
  const unread = state.ended ? unreadInputs(state) : [];
  const more = unread.length > MAX_UNREAD_SHOWN ? [`and ${formatCount(unread.length - MAX_UNREAD_SHOWN)} more`] : [];
  return paragraphs(
    section(
      "### Changed files",
      list(false),
      ignored > 0 ? `Also added: ${plural(ignored, "file")} that git ignores.` : "",
    ),
    section("### Changed tests", list(true)),
    section("### Restored by undo", bullets(state.restored.map((path) => inline(shownPath(path))))),
    section(
      "### Input files that nobody read",
      bullets([...unread.slice(0, MAX_UNREAD_SHOWN).map(inline), ...more]),
      unread.length > 0 ? "No tool opened these and no command named them. A script may still have read them." : "",
    ),
  );
}

function costPart({ settings, usage, requests, workedMs }: RunState): string {
  const roles = Object.entries(settings.models).map(([role, model]) => `, ${role} ${model}`);
  const [input, output] = [usage.input, usage.output].map(formatCount);
  const [cacheRead, cacheWrite] = [usage.cacheRead, usage.cacheWrite].map(formatCount);
  return bullets([
    `Model: ${inline(`${settings.model}${roles.join("")}`)}`,
    `${formatDuration(workedMs)}, ${plural(requests, "request")}, ${usageInWords(usage)}`,
    `Tokens: ${input} in, ${cacheRead} read from a cache, ${cacheWrite} written to one, ${output} out`,
  ]);
}

/** The answer to the goal, then the run's record. Whatever is unfinished stands at the top. */
export function renderReport(state: RunState, loadText: LoadText, describe: DescribeCheck): string {
  const sections = reportSections(state.plan);
  const authorsOf = overlapIndex(plannedSubtasks(state), ({ spec }) => checkedPaths(spec));
  return record(
    "# Final report",
    headline(state),
    inline(unexplainedInWords(state) ?? ""),
    ...caveatsPart(state),
    section("## Unfinished", unfinishedPart(state)),
    ...(sections.length > 0
      ? sections.map((each) => answerSection(state, each, authorsOf(each.from), loadText))
      : [summariesPart(state, "## What was done")]),
    "---",
    section(
      "## Run record",
      section("### Goal", quote(clip(state.goal, 4000))),
      section("### Warnings", bullets(state.warnings.map(inline))),
      section("### From the user", instructionsPart(state)),
      section("### Timeline", table(TIMELINE_HEADER, [...state.subtasks.values()].map(timelineRow))),
      sections.length > 0 ? summariesPart(state, "### What the workers said") : "",
      auditPart(state),
      section("### Requirements", requirementsPart(state)),
      section("### Checks", checksPart(state)),
      section("### Replans", replansPart(state, describe)),
      filesPart(state),
      section("### Cost", costPart(state)),
    ),
  );
}
