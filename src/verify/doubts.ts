/** A doubt is a sign, found by code, that the checks may pass for the wrong reason. Only an auditor can clear it. */
import { posix } from "node:path";
import { commandsOf } from "../checks/command.ts";
import { listed } from "../checks/result.ts";
import { describeCheck } from "../checks/run.ts";
import { readText } from "../documents/text.ts";
import { overlap } from "../plan/graph.ts";
import type { Check } from "../plan/plan.ts";
import { missingChecks } from "../plan/revision.ts";
import { isTestFile } from "../text/test-files.ts";
import { type Change, changesOf } from "./changes.ts";
import { type Checker, describeOutput } from "./checking.ts";
import { allChecks } from "./due-checks.ts";
import { tryCheck } from "./trials.ts";
import { isAmong, isRunnerSettings, isTestOrItsSettings, scriptsRunBy, wordsOf } from "./yardstick.ts";

const distinct = (checks: Check[]) => [...new Map(checks.map((check) => [JSON.stringify(check), check])).values()];

async function textIn({ workspace }: Checker, path: string): Promise<string> {
  try {
    return (await readText(workspace.resolve(path, "read").absolute)).text;
  } catch {
    return "";
  }
}

/**
 * The changes to what a command stands on. New tests are none. A file that the command or its scripts merely mention,
 * such as an expected output, counts if the plan says which files are the work and this is not one of them.
 */
async function movedYardstick(checker: Checker, check: Check, changes: Change[]): Promise<Change[]> {
  const { plan, userChecks, inputs } = checker.state;
  const [command = ""] = commandsOf([check]);
  const isUsers =
    missingChecks(
      [check],
      userChecks.map((each) => each.check),
    ).length === 0;
  const scripts = scriptsRunBy(command);
  const mentioned = wordsOf([command, ...(await Promise.all(scripts.map((path) => textIn(checker, path))))].join("\n"));
  const isDeclared = (path: string) =>
    plan.subtasks.some(({ outputs }) => outputs.length === 0 || outputs.some((output) => overlap(output, path)));
  const hadTests = inputs.some(isTestFile);
  return changes.filter(({ path, how }) => {
    if (how === "added") return hadTests && isRunnerSettings(path);
    if (isTestOrItsSettings(path) || (isUsers && isAmong(path, scripts))) return true;
    return !isDeclared(path) && isAmong(path, mentioned);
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

/** What a replan took from failing work, unless the user's word called for it, or the work now meets it after all. */
async function droppedCheckDoubts(checker: Checker, signal: AbortSignal): Promise<string[]> {
  const { state, checkKinds } = checker;
  const overruled = state.replans.flatMap(({ trigger, overruled }) =>
    trigger.kind === "instruction" ? [] : overruled,
  );
  const retired = state.replans.flatMap((replan) => replan.retired.map(({ check }) => check));
  const failed = overruled.flatMap(({ results }) => results.filter(({ passed }) => !passed));
  const dropped: string[] = [];
  for (const check of distinct(
    missingChecks(
      overruled.flatMap(({ checks }) => checks),
      [...allChecks(state), ...retired],
    ),
  )) {
    const description = describeCheck(check, checkKinds);
    const trial = await tryCheck(checker, check, signal);
    if (trial ? !trial.passed : failed.some((each) => each.description === description)) dropped.push(description);
  }
  // An output whose name the planner chose may well be split up or renamed.
  const outputs = new Set(state.plan.subtasks.flatMap((subtask) => subtask.outputs));
  const lost = overruled
    .flatMap((each) => each.outputs)
    .filter((path) => !outputs.has(path) && state.goal.includes(posix.basename(path)));
  dropped.push(...lost.map(describeOutput).filter((what) => failed.some(({ description }) => description === what)));
  return [...new Set(dropped)].map((what) => `A replan dropped the check that ${what}, which had failed.`);
}

/** For a run whose checks have all passed. */
export async function findDoubts(checker: Checker, signal: AbortSignal): Promise<string[]> {
  const changes = changesOf(checker);
  const doubts: string[] = [];
  for (const check of distinct(allChecks(checker.state)).filter((each) => commandsOf([each]).length > 0))
    doubts.push(...(await yardstickDoubt(checker, check, changes, signal)));
  return [...doubts, ...(await droppedCheckDoubts(checker, signal))];
}
