import type { ChangeTracker } from "../changes/tracker.ts";
import type { Journal } from "../journal/journal.ts";
import { entryAt } from "../system/files.ts";
import type { Versions } from "../workspace/versions.ts";
import type { Held } from "./place.ts";

const POLL_MS = 50;

interface Guarded {
  journal: Journal;
  versions: Versions;
  tracker: ChangeTracker | undefined;
  /** Called once the rest is back. */
  onMended(): void;
}

/**
 * Puts a live run's state back if it is deleted or replaced, as by `git clean -fdx` or an editor. Returns the function
 * that does so a last time, and stops.
 */
export function guardState(held: Held, { journal, versions, tracker, onMended }: Guarded): () => void {
  const { root } = held;
  const { ino } = entryAt(root) ?? {};
  // A workspace that has been moved or deleted is not made again in its old place.
  const isLost = () =>
    !(journal.file?.isIntact() && held.isIntact() && versions.isIntact()) && entryAt(root)?.ino === ino;
  function mend(): void {
    try {
      held.mend();
      versions.mend();
      tracker?.mend();
      if (!journal.file?.isIntact()) journal.file?.rewrite();
      onMended();
    } catch {
      // The deletion is still going on, or the disk is full. The next poll tries again.
    }
  }

  versions.mend();
  // Whoever is deleting gets a moment to finish, or their command would fail on the folder that is back.
  let lostPolls = 0;
  const poll = setInterval(() => {
    lostPolls = isLost() ? lostPolls + 1 : 0;
    if (lostPolls > 2) mend();
  }, POLL_MS).unref();
  return () => {
    clearInterval(poll);
    if (isLost()) mend();
  };
}
