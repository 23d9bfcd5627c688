/** The last part of the report: how the run went, in full. */

import { plannedSubtasks, trialsByDescription } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { shownPath } from "../system/raw-names.ts";
import { formatCount, formatDuration } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import { bullets, paragraphs } from "../text/markdown.ts";
import { isTestFile } from "../text/test-files.ts";
import { auditPart } from "./audit-record.ts";
import { changedFiles, ignoredFiles, unreadInputs } from "./file-lists.ts";
import { isCutShort, resultLine } from "./first-screen.ts";
import { withItemsFolded } from "./folding.ts";
import type { Gist } from "./gist.ts";
import { inline, quote, section, table } from "./markdown.ts";
import { instructionsPart, replansPart, timelineHeader, timelineRow } from "./progress-record.ts";
import { countsOf, fileLink, linesInWords, type ReportSource } from "./report-source.ts";
import { type Standing, statusNow } from "./standing.ts";
import { checkRow } from "./subtask-record.ts";
import { usageInWords } from "./summary.ts";
import type { Phrase, Translate } from "./words/words.ts";

const MAX_UNREAD_SHOWN = 50;
const MAX_CHANGED_SHOWN = 2000;
const MAX_ITEM_CHARS = 2000;

function checksPart(state: RunState, t: Translate): string {
  const results = [
    ...withItemsFolded(state, plannedSubtasks(state), t).flatMap(({ results, earlierResults }) =>
      results.length > 0 ? results : earlierResults,
    ),
    ...state.finalChecks.results.filter(({ subtask }) => subtask === undefined),
  ];
  const tried = trialsByDescription(state);
  const before = (description: string) =>
    tried.has(description) ? t(tried.get(description) ? "passed" : "failed") : "";
  const rows = results.map((result) => [
    result.subtask ?? t("the whole run"),
    ...checkRow(result, t),
    before(result.description),
  ]);
  return paragraphs(
    table([t("Subtask"), t("Check"), t("Result"), t("Found"), t("Before the work")], rows),
    results.some(({ description }) => tried.get(description)) &&
      t("A check that already passed before the work guards against damage, and proves nothing new."),
  );
}

function requirementsPart(state: RunState, standing: Standing, t: Translate): string {
  const subtasks = withItemsFolded(state, plannedSubtasks(state), t);
  const rows = state.plan.requirements.map(({ id, text }) => {
    const covering = subtasks.filter(({ spec }) => spec.covers.includes(id));
    return [inline(text), covering.map((each) => `${each.spec.id} (${t(statusNow(each, standing))})`).join(", ")];
  });
  return table([t("Requirement"), t("Covered by")], rows);
}

function atMost(max: number, lines: string[], t: Translate): string {
  const rest = lines.length - max;
  return bullets([...lines.slice(0, max), ...(rest > 0 ? [t("and {0} more", formatCount(rest))] : [])]);
}

function changedPart(source: ReportSource, tests: boolean, t: Translate): string {
  const diffs = new Map(countsOf(source).map((diff) => [diff.path, [diff]]));
  const files = changedFiles(source.state).filter(({ path }) => isTestFile(path) === tests);
  const lines = files.map(({ path, change, unsure }) => {
    const name = change === "removed" ? inline(shownPath(path)) : fileLink(source, path);
    const facts = [t(change), unsure && t("perhaps by you"), linesInWords(diffs.get(path) ?? [])];
    return t("{0} ({1})", name, facts.filter(Boolean).join(", "));
  });
  return atMost(MAX_CHANGED_SHOWN, lines, t);
}

function costPart({ settings, usage, requests, workedMs }: RunState, t: Translate): string {
  const roles = Object.entries(settings.models).map(([role, model]) => `, ${role} ${model}`);
  const tokens = [usage.input, usage.cacheRead, usage.cacheWrite, usage.output].map(formatCount);
  const asked = t(requests === 1 ? "{0} request" : "{0} requests", formatCount(requests));
  return bullets([
    t("{0}: {1}", t("Model"), inline(`${settings.model}${roles.join("")}`)),
    `${formatDuration(workedMs)}, ${asked}, ${usageInWords(usage, t)}`,
    t("Tokens: {0} in, {1} read from a cache, {2} written to one, {3} out", ...tokens),
  ]);
}

export function runRecord(source: ReportSource, standing: Standing, gist: Gist, t: Translate): string {
  const { state, describe } = source;
  const part = (heading: Phrase, ...body: string[]) => section(`### ${t(heading)}`, ...body);
  const inFull = (items: string[]) =>
    isCutShort(items) ? bullets(items.map((item) => inline(clip(item, MAX_ITEM_CHARS)))) : "";
  const timeline = withItemsFolded(state, [...state.subtasks.values()], t).map((subtask) =>
    timelineRow(subtask, standing, t),
  );
  const ignored = ignoredFiles(state);
  const unread = state.ended && state.plan.subtasks.length > 0 ? unreadInputs(state) : [];
  return section(
    `## ${t("Run record")}`,
    part("Goal", quote(clip(state.goal, 4000))),
    part("From the user", instructionsPart(state, t)),
    part("Not done", inFull(gist.notDone)),
    part("For you to check", inFull(gist.toCheck)),
    part("Timeline", table(timelineHeader(t), timeline)),
    part("What the workers said", bullets(gist.done.map((subtask) => resultLine(source, subtask, Infinity, t)))),
    part("Audit", auditPart(state, t)),
    part("Requirements", requirementsPart(state, standing, t)),
    part("Checks", checksPart(state, t)),
    part("Replans", replansPart(state, describe, t)),
    part(
      "Changed files",
      changedPart(source, false, t),
      ignored > 0 ? t("Also added, and ignored by git: {0}.", formatCount(ignored)) : "",
    ),
    part("Changed tests", changedPart(source, true, t)),
    part("Taken back by undo", bullets(state.restored.map((path) => inline(shownPath(path))))),
    part(
      "Input files that nobody read",
      atMost(MAX_UNREAD_SHOWN, unread.map(inline), t),
      unread.length > 0 ? t("No tool opened these and no command named them. A script may still have read them.") : "",
    ),
    part("Cost", costPart(state, t)),
  );
}
