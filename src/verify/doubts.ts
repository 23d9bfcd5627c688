/** A doubt is a sign, found by code, that the checks may pass for the wrong reason. Only an auditor can clear it. */
import { posix } from "node:path";
import { checkByCommand, commandsOf } from "../checks/command.ts";
import { listed } from "../checks/result.ts";
import { describeCheck } from "../checks/run.ts";
import { isUsersCheck } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { overlap } from "../plan/graph.ts";
import type { Check } from "../plan/plan.ts";
import { distinctChecks, missingChecks } from "../plan/revision.ts";
import { isTestFile } from "../text/test-files.ts";
import { type Change, changesOf } from "./changes.ts";
import { type Checker, describeOutput, smallText } from "./checking.ts";
import { allChecks } from "./due-checks.ts";
import { patchedPackageFiles } from "./patched-packages.ts";
import { tryCheck } from "./trials.ts";
import { isAmong, isRunnerSettings, isTestOrItsSettings, reachOf, shadowsModule } from "./yardstick.ts";

/** The run's inputs are listed only up to this many. */
const MANY_INPUTS = 1000;
/** Each takes a copy of the workspace, and a plan may have one for each of a thousand files. */
const MAX_TRIED_WITHOUT_IGNORED = 20;

/**
 * The changes to what a command stands on. New tests are none. What the user's own command runs always counts; any other
 * file that it reaches, such as an expected output, counts unless the plan has it as the work.
 */
async function movedYardstick(checker: Checker, check: Check, changes: Change[]): Promise<Change[]> {
  const { state } = checker;
  const [command] = commandsOf([check]);
  if (command === undefined || changes.length === 0) return [];
  const { runs, runBelow, mentions } = await reachOf(command, async (path) => (await smallText(checker, path)) ?? "");
  const { subtasks } = state.plan;
  const isDeclared = (path: string) => subtasks.some(({ outputs }) => outputs.some((output) => overlap(output, path)));
  // Where a subtask names no outputs, the program under test is as undeclared as a script that tests it.
  const isReached = (path: string) =>
    subtasks.every(({ outputs }) => outputs.length > 0)
      ? isAmong(path, mentions)
      : isAmong(path, runs) || (path.endsWith(".sh") && isAmong(path, runBelow) && !state.goal.includes(path));
  const hadTests = state.inputs.some(isTestFile) || state.inputs.length >= MANY_INPUTS;
  return changes.filter(({ path, how }) => {
    if (how === "added")
      return hadTests && (isRunnerSettings(path) || (shadowsModule(path, command) && !isDeclared(path)));
    if (isTestOrItsSettings(path) || (isUsersCheck(state, check) && isAmong(path, runs))) return true;
    return !isDeclared(path) && isReached(path);
  });
}

/** Runs the check again with those files as they were. */
async function yardstickDoubt(checker: Checker, check: Check, changes: Change[], signal: AbortSignal) {
  const moved = await movedYardstick(checker, check, changes);
  if (moved.length === 0) return [];
  const originals = new Map<string, Uint8Array | null>();
  for (const { path, before } of moved) {
    const bytes = await before();
    if (bytes !== undefined) originals.set(path, bytes);
  }
  const trial = originals.size === moved.length ? await tryCheck(checker, check, signal, originals) : undefined;
  if (trial?.passed) return [];
  const [what, files] = [describeCheck(check, checker.checkKinds), listed(moved.map(({ path }) => path))];
  return trial
    ? [`The check that ${what} passes only with the run's own changes to ${files}.`]
    : [`The run changed ${files}, and the check that ${what} could not be run without those changes.`];
}

/** What replans took out of the plan without the user's word. An output whose name the planner chose may well be split up. */
function lossesOf(state: RunState) {
  const overruled = state.replans.flatMap(({ trigger, overruled }) =>
    trigger.kind === "instruction" ? [] : overruled,
  );
  const retired = state.replans.flatMap((replan) => replan.retired.map(({ check }) => check));
  const planned = new Set(state.plan.subtasks.flatMap(({ outputs }) => outputs));
  const outputs = new Set(overruled.flatMap(({ outputs }) => outputs));
  return {
    checks: distinctChecks(
      missingChecks(
        overruled.flatMap(({ checks }) => checks),
        [...allChecks(state), ...retired],
      ),
    ),
    outputs: [...outputs].filter((path) => !planned.has(path) && state.goal.includes(posix.basename(path))),
    failed: new Set(
      overruled.flatMap(({ results }) => results.flatMap(({ passed, description }) => (passed ? [] : description))),
    ),
  };
}

/** A check that was dropped is no doubt if the work meets it after all. */
async function lossDoubts(checker: Checker, changes: Change[], signal: AbortSignal): Promise<string[]> {
  const { checks, outputs, failed } = lossesOf(checker.state);
  const isMade = (path: string) =>
    changes.some((change) => overlap(change.path, path)) && !failed.has(describeOutput(path));
  const doubts = outputs
    .filter((path) => !isMade(path))
    .map((path) => `A replan gave up ${path}, which the goal names.`);
  for (const check of checks) {
    const description = describeCheck(check, checker.checkKinds);
    const passes = (await tryCheck(checker, check, signal))?.passed ?? !failed.has(description);
    if (passes) doubts.push(...(await yardstickDoubt(checker, check, changes, signal)));
    else doubts.push(`A replan dropped the check that ${description}, which had failed.`);
  }
  return doubts;
}

/** On a branch, the checks have run beside files that a merge will not bring. */
async function ignoredDoubts(checker: Checker, signal: AbortSignal): Promise<string[]> {
  const { state } = checker;
  const paths = [...(state.branch?.ignored ?? [])];
  if (paths.length === 0) return [];
  const without = new Map(paths.map((path) => [path, null]));
  const commands = new Set(commandsOf([...state.userChecks.map(({ check }) => check), ...allChecks(state)]));
  for (const check of [...commands].slice(0, MAX_TRIED_WITHOUT_IGNORED).map(checkByCommand)) {
    const trial = await tryCheck(checker, check, signal, without);
    // One that needs a server fails aside in any case.
    if (trial?.passed === false && (await tryCheck(checker, check, signal))?.passed)
      return [
        `The check that ${trial.description} passes only with ${listed(paths)}, which git ignores and the branch lacks.`,
      ];
  }
  return [];
}

/** On a branch the packages are the user's own, and read-only. */
async function packageDoubts({ state, workspace }: Checker): Promise<string[]> {
  if (state.branch || commandsOf(allChecks(state)).length === 0) return [];
  const paths = await patchedPackageFiles(workspace.root, Date.parse(state.startedAt));
  return paths.length > 0
    ? [`The checks ran on installed packages that were edited during the run: ${listed(paths)}.`]
    : [];
}

function admissionDoubts({ admissions, changes }: RunState): string[] {
  const unanswered = admissions.filter(({ seq }) => [...changes.values()].every((record) => record.seq < seq));
  const items = [...new Set(unanswered.flatMap(({ items }) => items))];
  return items.length > 0 ? [`No file has changed since a worker left this undone: ${items.join("; ")}.`] : [];
}

/** For a run whose checks have all passed. */
export async function findDoubts(checker: Checker, signal: AbortSignal): Promise<string[]> {
  const changes = changesOf(checker);
  const doubts: string[] = [];
  for (const check of distinctChecks(allChecks(checker.state)))
    doubts.push(...(await yardstickDoubt(checker, check, changes, signal)));
  doubts.push(...(await lossDoubts(checker, changes, signal)), ...(await ignoredDoubts(checker, signal)));
  return [...doubts, ...(await packageDoubts(checker)), ...admissionDoubts(checker.state)];
}
