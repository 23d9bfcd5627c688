import { commandsOf } from "../checks/command.ts";
import { listed } from "../checks/result.ts";
import { plannedSubtasks, trialsByDescription } from "../journal/queries.ts";
import { isTestFile } from "../text/test-files.ts";
import { type Change, changesOf } from "./changes.ts";
import type { Checker } from "./checking.ts";
import { allChecks } from "./due-checks.ts";

/** The work as an auditor is handed it. Nothing in it is a worker's or the planner's account. */
export interface Submission {
  /** Undefined where nobody knows how the files were before. */
  changes: Change[] | undefined;
  deliverables: string[];
  /** The checks that have passed. `already` if one passed before the work too. */
  checks: { description: string; already: boolean }[];
  /** The commands among them. */
  commands: string[];
  doubts: string[];
  /** Whether a run keeps the records, so that a goal's demand for them is no part of the work. */
  hasRecords: boolean;
}

export function submissionOf(checker: Checker): Submission {
  const { state } = checker;
  const passed = new Set(
    state.finalChecks.results.filter(({ kind }) => kind !== "output").map((each) => each.description),
  );
  const guards = trialsByDescription(state);
  return {
    changes: changesOf(checker),
    deliverables: [...new Set(plannedSubtasks(state).flatMap(({ spec }) => spec.outputs))],
    checks: [...passed].map((description) => ({ description, already: guards.get(description) === true })),
    commands: [...new Set(commandsOf(allChecks(state)))],
    doubts: state.doubts,
    hasRecords: true,
  };
}

/** Work from outside a run. With no checks to run again, any change to an earlier test is a doubt. */
export function submissionOfChanges(changes: Change[] | undefined): Submission {
  const tests = (changes ?? []).filter(({ path, how }) => how !== "added" && isTestFile(path));
  const doubts =
    tests.length > 0
      ? [`The work changed tests that were there before: ${listed(tests.map(({ path }) => path))}.`]
      : [];
  return { changes, deliverables: [], checks: [], commands: [], doubts, hasRecords: false };
}
