/** All checks once more, on the files as they are now. A command that several subtasks check is run once. */
import { listed } from "../checks/result.ts";
import type { CheckReport } from "../journal/events.ts";
import { plannedSubtasks, serversOf, subtaskOf } from "../journal/state.ts";
import type { Subtask } from "../plan/plan.ts";
import { rest } from "../system/timers.ts";
import { workClock } from "../system/work-clock.ts";
import { openBackground } from "../workspace/background.ts";
import { protectedBy } from "../workspace/protect.ts";
import type { CommandResult, Shell } from "../workspace/shell.ts";
import { changesOf } from "./changes.ts";
import { allPassed, type Checked, type Checker, resultsFor, runChecks, saveSections } from "./checking.ts";
import { runWideChecks } from "./due-checks.ts";

/** How long a command is tried again while servers start. */
const STARTING_MS = 30_000;
const FIRST_RETRY_MS = 250;

/** `done` of `total` subtasks have been checked, and `command` is running, if one is. */
export type PassProgress = { done: number; total: number; command?: string };

type Once = (key: string[], run: () => Promise<CommandResult>) => Promise<CommandResult>;

/** If a command fails, starts the `servers` that ran when the work was handed in, and tries it with them. */
function shellWithServers(base: Shell, servers: string[], once: Once) {
  const background = openBackground(base);
  let isUp = false;
  const startAndRun: Shell["run"] = async (command, limits) => {
    isUp = true;
    const options = { ...limits, timeoutMs: Infinity, isCheck: false };
    const processes = await Promise.all(servers.map((server) => background.start(server, options)));
    let areOver = false;
    Promise.all(processes.map(({ ended }) => ended)).then(() => (areOver = true));
    const until = workClock() + Math.min(STARTING_MS, limits.timeoutMs);
    for (let pause = FIRST_RETRY_MS; ; pause *= 2) {
      await rest(pause, limits.signal);
      const result = await background.shell.run(command, limits);
      if (!result.exitCode || areOver || workClock() + pause > until) return result;
    }
  };
  const run: Shell["run"] = async (command, limits) => {
    if (isUp) return once([command, ...servers], () => background.shell.run(command, limits));
    const alone = await once([command], () => base.run(command, limits));
    if (alone.exitCode === 0 || servers.length === 0) return alone;
    return once([command, ...servers], () => startAndRun(command, limits));
  };
  return { shell: { ...base, run }, close: background.close };
}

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
  const ran = new Map<string, CommandResult>();
  const once: Once = async (words, run) => {
    const key = JSON.stringify(words);
    if (!ran.has(key)) onProgress({ ...progress, command: words[0] });
    const result = ran.get(key) ?? (await run());
    ran.set(key, result);
    return result;
  };
  async function withServers(owners: Subtask[], check: (checker: Checker) => Promise<CheckReport[]>) {
    const servers = new Set(owners.flatMap(({ id }) => serversOf(subtaskOf(state, id))));
    const { shell, close } = shellWithServers(checker.shell, [...servers], once);
    onProgress({ ...progress });
    return check({ ...checker, shell }).finally(close);
  }

  const results: CheckReport[] = [];
  for (const subtask of subtasks) {
    const passedBefore = subtaskOf(state, subtask.id).status === "done";
    results.push(...(await withServers([subtask], (each) => resultsFor(each, subtask, !passedBefore, signal))));
    progress.done++;
  }
  const runWide = await withServers(subtasks, (each) => runChecks(each, runWideChecks(state), undefined, signal));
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
