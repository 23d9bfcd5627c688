/** A check that passes before the work guards against damage, and proves nothing new. So each is tried beforehand. */

import { kindOf } from "../checks/kinds.ts";
import { describeCheck, runCheck } from "../checks/run.ts";
import { Refusal } from "../errors.ts";
import type { Trial } from "../journal/events.ts";
import type { RunState } from "../journal/state.ts";
import { hasPlaceholder } from "../plan/items.ts";
import type { Check, Subtask } from "../plan/plan.ts";
import { checkKey, distinctChecks } from "../plan/revision.ts";
import type { ScratchOptions } from "../workspace/scratch.ts";
import { type Checker, contextFor } from "./checking.ts";

/** What a shell exits with when a program is not there. */
const NOT_FOUND = 127;

/**
 * Runs a check and leaves no trace. Undefined if it cannot be run so: a review costs a request, and what a program's
 * own kind does cannot be thrown away.
 */
export async function tryCheck(
  checker: Checker,
  check: Check,
  signal: AbortSignal,
  replace?: ScratchOptions["replace"],
): Promise<Trial | undefined> {
  const kind = kindOf(check);
  if (!kind || kind.needs === "reviewer") return undefined;
  const limits = { timeoutMs: checker.state.settings.commandTimeout, signal, replace };
  const seen = { refused: false, notFound: false };
  async function runCommand(command: string) {
    const result = await checker.shell.runAside(command, limits).catch((error) => {
      seen.refused = error instanceof Refusal;
      throw error;
    });
    seen.notFound = result.exitCode === NOT_FOUND;
    return result;
  }
  const { passed } = await runCheck(check, checker.checkKinds, {
    ...contextFor(checker, undefined, signal),
    runCommand,
  });
  signal.throwIfAborted();
  const description = describeCheck(check, checker.checkKinds);
  return seen.refused ? undefined : { check, description, passed, ...(seen.notFound && { notFound: true }) };
}

/** Tries each distinct check that has not been tried yet. One that compares with the start holds at the start. */
export async function tryChecks(checker: Checker, checks: Check[], signal: AbortSignal): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const check of distinctChecks(checks)) {
    if (checker.state.trials.has(checkKey(check)) || hasPlaceholder(check)) continue;
    const trial = kindOf(check)?.baseline
      ? { check, description: describeCheck(check, checker.checkKinds), passed: true }
      : await tryCheck(checker, check, signal);
    if (trial) trials.push(trial);
  }
  return trials;
}

/** For the planner: the subtasks that would be done if nobody lifted a finger. */
export function unprovable({ trials }: RunState, subtasks: Subtask[]): string[] {
  const passesAlready = (check: Check) => trials.get(checkKey(check))?.passed;
  return subtasks
    .filter(({ outputs, checks }) => outputs.length === 0 && checks.length > 0 && checks.every(passesAlready))
    .map(
      ({ id }) =>
        `Subtask "${id}" has no output, and its checks already pass before any work, so they would prove nothing. Name the files that it changes in outputs, or give it a check that fails now.`,
    );
}

/** For a first plan: the checks that its own outputs would break. A revision may have a file written to put it back. */
export function unpassable(subtasks: Subtask[]): string[] {
  const outputs = subtasks.flatMap((subtask) => subtask.outputs);
  return distinctChecks(subtasks.flatMap(({ checks }) => checks)).flatMap((check) => {
    const forbids = kindOf(check)?.forbidsWriting;
    const output = forbids && outputs.find((path) => forbids(check, path));
    return output
      ? `The output ${output} must be written, so the ${check.kind} check on ${check.path} could never pass. Leave out the check, or the output if that file is to stay as it is.`
      : [];
  });
}
