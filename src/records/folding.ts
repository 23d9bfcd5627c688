/** A list of subtasks stays readable at a thousand items: one row stands for an entry with `for_each`. */
import type { CheckReport } from "../journal/events.ts";
import { endOf, isChecked, itemsMadeFrom, startOf } from "../journal/queries.ts";
import type { RunState, SubtaskState } from "../journal/state.ts";
import { titleOfAll } from "../plan/items.ts";
import type { Status } from "../plan/plan.ts";
import { tallyOf } from "./summary.ts";
import { ENGLISH, type Translate } from "./words/words.ts";

/** Up to this many items are all shown. Of more, this many that need a look. */
const MAX_ITEMS_SHOWN = 10;
/** The first of these that any item has is the entry's. */
const PRECEDENCE: Status[] = ["running", "pending", "blocked", "failed", "cancelled", "done"];

function historyOf(items: SubtaskState[], status: Status): SubtaskState["history"] {
  const start = items.flatMap((item) => startOf(item) ?? []).sort()[0];
  const end = items
    .flatMap((item) => endOf(item) ?? [])
    .sort()
    .at(-1);
  return [...(start ? [{ status: "running" as const, at: start }] : []), ...(end ? [{ status, at: end }] : [])];
}

function rowFor(entry: SubtaskState, items: SubtaskState[], t: Translate): SubtaskState {
  const status = PRECEDENCE.find((each) => items.some((item) => item.status === each)) ?? "done";
  const note = tallyOf(items, t);
  const times = items.flatMap(({ worked }) => worked ?? []);
  const from = Math.min(...times.map((each) => each.from));
  const worked = times.length > 0 ? { from, to: Math.max(...times.map(({ to = from }) => to)) } : undefined;
  const result: CheckReport = {
    subtask: entry.spec.id,
    kind: "items",
    description: note,
    passed: items.every(isChecked),
  };
  const results = ["done", "failed"].includes(status) ? [result] : [];
  const spec = { ...entry.spec, title: titleOfAll(entry.spec) };
  return { ...entry, spec, status, note, worked, results, history: historyOf(items, status), superseded: false };
}

const needsLook = (item: SubtaskState) => !isChecked(item) && !["pending", "cancelled"].includes(item.status);

/** `subtasks`, with many items of one entry as one row that has `items`, and after it the few that need a look. */
export function withItemsFolded(state: RunState, subtasks: SubtaskState[], t: Translate = ENGLISH): SubtaskState[] {
  const listed = new Set(subtasks);
  const rows = new Map<SubtaskState, SubtaskState[]>();
  for (const entry of [...state.subtasks.values()].filter(({ items }) => items)) {
    const items = itemsMadeFrom(state, entry);
    const own = items.filter((item) => listed.has(item));
    rows.set(entry, []);
    if (items.length <= MAX_ITEMS_SHOWN || !own[0]) continue;
    const running = own.filter(({ status }) => status === "running");
    const others = own.filter((item) => needsLook(item) && item.status !== "running").slice(0, MAX_ITEMS_SHOWN);
    for (const item of own) rows.set(item, []);
    rows.set(own[0], [rowFor(entry, items, t), ...running, ...others]);
  }
  return subtasks.flatMap((subtask) => rows.get(subtask) ?? subtask);
}

/** Ids of subtasks, with that of an entry in place of all its items. */
export function withIdsFolded(state: RunState, ids: string[]): string[] {
  if (ids.length <= MAX_ITEMS_SHOWN) return ids;
  const given = new Set(ids);
  const entries = new Map<string, string>();
  for (const entry of [...state.subtasks.values()].filter(({ items }) => items)) {
    const items = itemsMadeFrom(state, entry).map(({ spec }) => spec.id);
    if (items.length > MAX_ITEMS_SHOWN && items.every((id) => given.has(id)))
      for (const id of items) entries.set(id, entry.spec.id);
  }
  return [...new Set(ids.map((id) => entries.get(id) ?? id))];
}
