/** Subtasks side by side in one folder, where a check may fail on a sibling's half-written files. */

import { describeCheck } from "../checks/run.ts";
import type { CheckReport } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import type { SubtaskState } from "../journal/state.ts";
import { overlap } from "../plan/graph.ts";
import type { Subtask } from "../plan/plan.ts";
import { untilAborted } from "../system/abort.ts";
import { type Checker, checkSubtask } from "../verify/checking.ts";
import { checksOf } from "../verify/due-checks.ts";
import type { Stopper } from "./stopper.ts";
import type { HandIn, Workplace, Workplaces } from "./workplace.ts";

/** A subtask whose checks have failed, and that changes nothing until they have been run again. */
interface Waiter {
  failed: string[];
  /** `isShared`: a sibling fails the same check, so the fault may be either's. */
  wake(isShared: boolean): void;
}

/** The failed checks, unless one concerns the subtask's own outputs, which no sibling can write. */
function doubtfulFailures({ state, checkKinds }: Checker, spec: Subtask, results: CheckReport[]): string[] {
  const own = checksOf(state, spec)
    .filter(({ path }) => typeof path === "string" && spec.outputs.some((output) => overlap(output, path)))
    .map((check) => describeCheck(check, checkKinds));
  const failed = results.filter(({ passed }) => !passed);
  const isOwn = failed.some(({ kind, description }) => kind === "output" || own.includes(description));
  return isOwn ? [] : failed.map(({ description }) => description);
}

export function sharedFolder(journal: Journal, stopper: Stopper, folder: Omit<Workplace, "examine">): Workplaces {
  const working = new Set<string>();
  const waiters = new Map<string, Waiter>();
  const atWork = () => [...working].filter((id) => !waiters.has(id));

  function wakeIfQuiet(): void {
    if (atWork().length === 0) for (const { wake } of waiters.values()) wake(false);
  }

  async function examine(
    { spec }: SubtaskState,
    { checker, signal, excused }: HandIn,
  ): ReturnType<Workplace["examine"]> {
    const { id } = spec;
    for (;;) {
      const earlier = atWork();
      const checked = await checkSubtask(checker, spec, signal);
      const failed = doubtfulFailures(checker, spec, checked.results);
      const siblings = [...new Set([...earlier, ...atWork()])].filter((other) => other !== id);
      if (failed.length === 0 || siblings.length === 0) {
        for (const waiter of waiters.values())
          if (waiter.failed.some((each) => failed.includes(each))) waiter.wake(true);
        return checked;
      }
      journal.append({ type: "checks_deferred", subtask: id, siblings, results: checked.results });
      const woken = new Promise<boolean>((wake) => waiters.set(id, { failed, wake }));
      wakeIfQuiet();
      const isShared = await excused(untilAborted(signal, () => woken));
      // A sibling that was stopped has left its work half done.
      stopper.throwIfStopping();
      if (isShared) return { ...checked, free: true };
    }
  }

  return {
    isHeldUp: () => waiters.size > 0,
    async within(subtask, work) {
      const { id } = subtask.spec;
      working.add(id);
      try {
        await work({ ...folder, examine: (handIn) => examine(subtask, handIn).finally(() => waiters.delete(id)) });
      } finally {
        working.delete(id);
        wakeIfQuiet();
      }
    },
  };
}
