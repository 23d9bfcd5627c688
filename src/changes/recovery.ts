/** What changed while a call was under way whose end no look saw: Milepost was killed, or the disk was full. */
import { changeBetween, isSameVersion, nameOf, type Version } from "../journal/changes.ts";
import type { FoundChange } from "../journal/events.ts";
import { recordsFor } from "../journal/fold-changes.ts";
import type { RunState } from "../journal/state.ts";
import { type Difference, foldersAbove, type Inventory, timeGrainMs } from "./inventory.ts";
import type { OpenWatch } from "./inventory-log.ts";

const isSame = (a: Version | undefined, b: Version) => a !== undefined && isSameVersion(a, b);

/** The journal may be ahead of the inventory, by a look or by a tool's write. */
function beyondJournal(state: RunState, open: OpenWatch, difference: Difference): Difference | undefined {
  const { path, after } = difference;
  const record = recordsFor(state, path).get(path);
  const span = record && record.seq > open.seq ? record.spans.at(-1) : undefined;
  const before = span?.after ?? difference.before;
  return isSame(before, after) || isSame(span?.unwritten, after) ? undefined : { path, before, after };
}

/** A file's `ctime` cannot be set, and a deletion shows in that of the folder. */
function changedWithin({ tree }: Inventory, path: string, fromMs: number, toMs: number): boolean {
  const name = nameOf(path);
  const stamp = [name, ...foldersAbove(name)].map((each) => tree.stamps.get(each)).find(Boolean);
  if (!stamp) return false;
  return stamp.ctimeMs >= fromMs - timeGrainMs(stamp) && stamp.ctimeMs < toMs - timeGrainMs(stamp);
}

/** A change counts as the call's if it was made while Milepost is known to have lived, until `aliveMs`. */
export function changesLeftOpen(
  state: RunState,
  inventory: Inventory,
  open: OpenWatch,
  aliveMs: number,
): FoundChange[] {
  return inventory
    .look(true)
    .flatMap((difference) => beyondJournal(state, open, difference) ?? [])
    .map(({ path, before, after }) => ({
      ...changeBetween(path, before, after),
      subtasks: open.subtasks,
      ...(!changedWithin(inventory, path, open.sinceMs, aliveMs) && { unsure: true as const }),
    }));
}
