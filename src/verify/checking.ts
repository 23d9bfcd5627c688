import { statSync } from "node:fs";
import type { CheckContext, CheckResult, CheckSite } from "../checks/check.ts";
import { isModelJudged } from "../checks/kinds.ts";
import { checkOutput } from "../checks/output.ts";
import { describeCheck, runCheck } from "../checks/run.ts";
import { readText } from "../documents/text.ts";
import type { CheckedFiles, CheckReport, Verdict } from "../journal/events.ts";
import { commandLimits, ownWords, saidEarlier } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { overlapIndex } from "../plan/graph.ts";
import type { Check, Plan, ReportSection, Subtask } from "../plan/plan.ts";
import { reportSections } from "../plan/revision.ts";
import { checkedPaths } from "../plan/rules.ts";
import type { Versions } from "../workspace/versions.ts";
import { isOutputWritten, madeByThisRun } from "./authorship.ts";
import { checksOf } from "./due-checks.ts";

/** A larger file is named in the report, not copied into it. */
const MAX_SECTION_BYTES = 1024 * 1024;

export interface ReviewRequest {
  subtask: string | undefined;
  path: string;
  text: string;
  criteria: string;
}

/** What running a run's checks in one place takes. */
export interface Checker extends CheckSite {
  state: RunState;
  versions: Versions;
  review(request: ReviewRequest, signal: AbortSignal): Promise<Verdict>;
}

export interface Checked {
  results: CheckReport[];
  files: CheckedFiles;
}

export function contextFor(checker: Checker, subtask: string | undefined, signal: AbortSignal): CheckContext {
  const { state, workspace, shell, versions } = checker;
  return {
    workspace,
    signal,
    runCommand: (command) => shell.run(command, { ...commandLimits(state, subtask), signal, isCheck: true }),
    review: (path, text, criteria) => checker.review({ subtask, path, text, criteria }, signal),
    hashesAtStart: (pattern) => state.baseline.patterns.get(pattern) ?? {},
    fetchedText(url) {
      const hash = state.sources.get(url);
      return hash === undefined ? undefined : versions.load(hash).toString();
    },
    madeByThisRun: (path) => madeByThisRun(state, workspace, path),
  };
}

export async function runChecks(checker: Checker, checks: Check[], subtask: string | undefined, signal: AbortSignal) {
  const context = contextFor(checker, subtask, signal);
  const results: CheckReport[] = [];
  for (const check of checks) {
    const result = await runCheck(check, checker.checkKinds, context);
    signal.throwIfAborted();
    results.push({ subtask, kind: check.kind, description: describeCheck(check, checker.checkKinds), ...result });
  }
  return results;
}

const STALE: CheckResult = {
  passed: false,
  found: "It is the file that was there before this run. Write it; if a command gives the same bytes, delete it first.",
};

export const describeOutput = (path: string) => `${path} is written`;

/** With `fresh`, the outputs must have been written by this run. */
export async function resultsFor(checker: Checker, subtask: Subtask, fresh: boolean, signal: AbortSignal) {
  const { state, workspace } = checker;
  const { id, outputs } = subtask;
  const results: CheckReport[] = [];
  for (const path of outputs) {
    const result = await checkOutput(
      path,
      contextFor(checker, id, signal),
      [...saidEarlier(state), ownWords(state)].join("\n"),
    );
    const stale = result.passed && fresh && !(await isOutputWritten(state, workspace, path));
    results.push({ subtask: id, kind: "output", description: describeOutput(path), ...(stale ? STALE : result) });
  }
  const checks = checksOf(state, subtask);
  const byCode = checks.filter((check) => !isModelJudged(check));
  results.push(...(await runChecks(checker, byCode, id, signal)));
  // A model's judgement costs a request, so it waits until everything else passes.
  if (allPassed(results)) results.push(...(await runChecks(checker, checks.filter(isModelJudged), id, signal)));
  return results;
}

const sectionIndexes = new WeakMap<Plan, (path: string) => ReportSection[]>();

/** It is asked once for each subtask, so it must not go through the whole plan each time. */
function sectionsCheckedBy(plan: Plan, subtasks: Subtask[]): Set<ReportSection> {
  const sectionsAt = sectionIndexes.get(plan) ?? overlapIndex(reportSections(plan), ({ from }) => [from]);
  sectionIndexes.set(plan, sectionsAt);
  return new Set(subtasks.flatMap(checkedPaths).flatMap(sectionsAt));
}

/** Saves the text that passed, so that the report shows exactly that. */
export async function saveSections(checker: Checker, subtasks: Subtask[]): Promise<CheckedFiles> {
  const files: CheckedFiles = {};
  for (const { from } of sectionsCheckedBy(checker.state.plan, subtasks)) {
    const text = await smallText(checker, from);
    if (text !== undefined) files[from] = checker.versions.save(Buffer.from(text));
  }
  return files;
}

/** Undefined unless the file is text, and of a size to read whole. */
export async function smallText({ workspace }: Checker, path: string): Promise<string | undefined> {
  try {
    const { absolute } = workspace.resolve(path, "read");
    return statSync(absolute).size > MAX_SECTION_BYTES ? undefined : (await readText(absolute)).text;
  } catch {
    return undefined;
  }
}

export function allPassed(results: CheckReport[]): boolean {
  return results.every(({ passed }) => passed);
}

export async function checkSubtask(checker: Checker, subtask: Subtask, signal: AbortSignal): Promise<Checked> {
  const results = await resultsFor(checker, subtask, true, signal);
  return { results, files: allPassed(results) ? await saveSections(checker, [subtask]) : {} };
}
