/** What a reader with one minute needs of a run, in plain text: for the report's first screen, the terminal and the page. */

import { isDocumentName } from "../documents/extensions.ts";
import { describeUnmet, standingAudit, statusOfAudit, unmetIn } from "../journal/audits.ts";
import { howChanged } from "../journal/changes.ts";
import { isChecked, isUndone, openQuestions, plannedSubtasks, subtaskOf } from "../journal/queries.ts";
import type { RunState, SubtaskState } from "../journal/state.ts";
import { firstFew } from "../text/amounts.ts";
import { brief } from "../text/clip.ts";
import { distinctLabels } from "../text/labels.ts";
import { withItemsFolded } from "./folding.ts";
import { noteNow, type Standing, statusNow } from "./standing.ts";
import { unexplainedInWords } from "./summary.ts";
import { ENGLISH, type Translate, translated } from "./words/words.ts";

const MAX_NAMED = 3;
const MAX_RESULTS = 6;

export interface Gist {
  /** The subtasks whose work stands. */
  done: SubtaskState[];
  notDone: string[];
  /** What was assumed, decided or doubted while the user was away, the gravest first. */
  toCheck: string[];
  /** Paths in the workspace, documents first. */
  deliverables: string[];
}

function setbackOf(subtask: SubtaskState, t: Translate): string {
  return subtask.notDone.length > 0 ? subtask.notDone.join("; ") : translated(noteNow(subtask), t);
}

/** Its note names what it waits for by id, and a reader knows the titles. */
function whyBlocked(state: RunState, { blockedBy, note }: SubtaskState, t: Translate): string {
  const titles = blockedBy?.map((id) => `"${brief(subtaskOf(state, id).spec.title, 60)}"`);
  return titles ? t("Needs {0}, which did not finish.", titles.join(", ")) : translated(note, t);
}

/** Work that was to be done over, and then failed, does not stand. */
function standingWork(state: RunState): SubtaskState[] {
  const all = plannedSubtasks(state);
  const failed = all.filter(({ status }) => status === "failed").map(({ spec }) => spec);
  const isRedone = ({ spec }: SubtaskState) =>
    failed.some(({ title, outputs }) => title === spec.title && outputs.some((path) => spec.outputs.includes(path)));
  return all.filter((subtask) => isChecked(subtask) && !isRedone(subtask));
}

function notDoneIn(state: RunState, standing: Standing, t: Translate): string[] {
  const open = plannedSubtasks(state).filter((subtask) => !isChecked(subtask));
  const failed = open.filter(({ status }) => status === "failed" || status === "done");
  const grouped = (["running", "blocked", "pending", "cancelled"] as const).flatMap((status) => {
    const group = open.filter((each) => statusNow(each, standing) === status);
    const labels = distinctLabels(
      group.map(({ spec }) => spec),
      60,
    );
    const titles = group.map(({ spec }) => labels.get(spec.id) ?? "");
    const named = t(
      "{0} ({1})",
      firstFew(titles, MAX_NAMED, (count) => t("and {0} more", count)),
      t(status),
    );
    // A question is shown by itself.
    const isAsking = openQuestions(state).some(({ subtask }) => subtask === group[0]?.spec.id);
    const lone = group.length === 1 && status === "blocked" && !isAsking ? group[0] : undefined;
    return group.length === 0 ? [] : lone?.note ? t("{0}: {1}", named, whyBlocked(state, lone, t)) : named;
  });
  const checks = state.finalChecks.results.filter(({ passed, subtask }) => !passed && subtask === undefined);
  const audit = standingAudit(state);
  return [
    ...failed.map((each) => t("{0}: {1}", t("{0} ({1})", each.spec.title, t("failed")), setbackOf(each, t))),
    ...checks.map(({ description, found = "" }) =>
      t("A check failed: {0}", t("{0}: {1}", translated(description, t), found)),
    ),
    ...unmetIn(audit).map((finding) => t("The audit found missing: {0}", describeUnmet(finding))),
    ...grouped,
    ...(audit?.unverified ?? []).map((requirement) => t("The audit could not verify: {0}", requirement)),
  ];
}

function toCheckIn(state: RunState, t: Translate): string[] {
  const isCleared = statusOfAudit(standingAudit(state)) === "passed";
  const unexplained = unexplainedInWords(state, t);
  const assumptions = new Set(plannedSubtasks(state).flatMap(({ assumptions }) => assumptions));
  const doubts = state.doubts.map((doubt) =>
    t(isCleared ? "A doubt that the audit cleared: {0}" : "Doubt: {0}", doubt),
  );
  const revised = state.replans.filter(({ added, replaced, dropped, reworded, retired }) =>
    [added, replaced, dropped, reworded, retired].some(({ length }) => length > 0),
  );
  return [
    ...(unexplained ? [unexplained] : []),
    ...(isCleared ? [] : doubts),
    ...state.warnings.map((warning) => t("Warning: {0}", warning)),
    ...[...assumptions].map((assumption) => t("Assumed: {0}", assumption)),
    ...new Set(revised.map(({ reason }) => t("The plan was changed: {0}", reason))),
    ...(isCleared ? doubts : []),
  ];
}

/** Besides the outputs, what else the work made for the user or changed of theirs: not its helper scripts. */
function deliverablesOf(state: RunState, { spec }: SubtaskState): string[] {
  const others = [...(state.changesBySubtask.get(spec.id)?.keys() ?? [])].filter((path) => {
    const record = state.changes.get(path);
    const how = record && !record.ignored ? howChanged(record) : undefined;
    return how === "changed" || (how === "created" && (spec.outputs.length === 0 || isDocumentName(path)));
  });
  return [...spec.outputs, ...others.sort()];
}

export function gistOf(state: RunState, standing: Standing, t: Translate = ENGLISH): Gist {
  if (isUndone(state)) return { done: [], notDone: [], toCheck: [], deliverables: [] };
  const done = standingWork(state);
  const paths = [...new Set(closingFirst(state, done).flatMap((subtask) => deliverablesOf(state, subtask)))];
  return {
    done: withItemsFolded(state, done, t),
    notDone: notDoneIn(state, standing, t),
    toCheck: toCheckIn(state, t),
    deliverables: [...paths.filter(isDocumentName), ...paths.filter((path) => !isDocumentName(path))],
  };
}

/** In a large plan, those that build on the most work come first: they say what it all came to. */
function closingFirst({ plan }: RunState, subtasks: SubtaskState[]): SubtaskState[] {
  if (subtasks.length <= MAX_RESULTS) return subtasks;
  const needed = new Set(plan.subtasks.flatMap(({ depends_on }) => depends_on));
  const weight = ({ spec }: SubtaskState) => (needed.has(spec.id) ? 0 : 1 + spec.depends_on.length);
  return subtasks.toSorted((a, b) => weight(b) - weight(a));
}

/** The few of {@link Gist.done} whose summaries there is room for. */
export function leadingResults(state: RunState, { done }: Gist): SubtaskState[] {
  return closingFirst(state, done).slice(0, MAX_RESULTS);
}
