/** All checks once more, on the files as they are now. A command that several subtasks check is run once. */
import { listed } from "../checks/result.ts";
import type { CheckReport } from "../journal/events.ts";
import { plannedSubtasks, serversOf, subtaskOf } from "../journal/queries.ts";
import type { Subtask } from "../plan/plan.ts";
import { protectedBy } from "../workspace/protect.ts";
import { changesOf } from "./changes.ts";
import { allPassed, type Checked, type Checker, resultsFor, runChecks, saveSections } from "./checking.ts";
import { runWideChecks } from "./due-checks.ts";
import { besideServers, commandMemory } from "./final-commands.ts";

/** `done` of `total` subtasks have been checked, and `command` is running, if one is. */
export type PassProgress = { done: number; total: number; command?: string };

/** A sandbox can guard only the files that exist, and there may be no sandbox. */
function brokenProtection(checker: Checker): CheckReport[] {
  const isProtected = protectedBy(checker.workspace, checker.state.settings.protect);
  const changed = changesOf(checker).filter(({ path }) => isProtected(path));
  if (changed.length === 0) return [];
  const found = `${listed(changed.map(({ path, how }) => `${path} was ${how}`))}. Take that back.`;
  return [{ kind: "protect", description: "the files under --protect are as they were", passed: false, found }];
}

/** The checks of `subtasks` and of the whole run. */
export async function checkAgain(
  checker: Checker,
  subtasks: Subtask[],
  signal: AbortSignal,
  onProgress: (progress: PassProgress) => void = () => {},
): Promise<CheckReport[]> {
  const { state } = checker;
  const progress = { done: 0, total: subtasks.length };
  const ran = commandMemory((command) => onProgress({ ...progress, command }));
  const serversFor = ({ id }: Subtask) => [...new Set(serversOf(subtaskOf(state, id)))];

  // Those with no server come first, since what passes without one need not be run again with one.
  const bySubtask = new Map<Subtask, CheckReport[]>();
  for (const subtask of subtasks.toSorted((a, b) => serversFor(a).length - serversFor(b).length)) {
    onProgress({ ...progress });
    const { run, close } = besideServers(checker.shell, serversFor(subtask), ran);
    const fresh = subtaskOf(state, subtask.id).status !== "done";
    const own = { ...checker, shell: { ...checker.shell, run } };
    bySubtask.set(subtask, await resultsFor(own, subtask, fresh, signal).finally(close));
    progress.done++;
  }
  const results = subtasks.flatMap((subtask) => bySubtask.get(subtask) ?? []);

  onProgress({ ...progress });
  const { runAloneFirst, close } = besideServers(checker.shell, [...new Set(subtasks.flatMap(serversFor))], ran);
  const whole = { ...checker, shell: { ...checker.shell, run: runAloneFirst } };
  const runWide = await runChecks(whole, runWideChecks(state), undefined, signal).finally(close);
  return [...results, ...runWide, ...brokenProtection(checker)];
}

/** A later subtask can break an earlier one, so everything that is done is checked once more. */
export async function checkFinally(
  checker: Checker,
  signal: AbortSignal,
  onProgress: (progress: PassProgress) => void,
): Promise<Checked> {
  const done = plannedSubtasks(checker.state).flatMap(({ status, spec }) => (status === "done" ? [spec] : []));
  const results = await checkAgain(checker, done, signal, onProgress);
  const sound = done.filter(({ id }) => allPassed(results.filter(({ subtask }) => subtask === id)));
  return { results, files: await saveSections(checker, sound) };
}
