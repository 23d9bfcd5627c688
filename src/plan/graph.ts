import type { Plan, Status, Subtask } from "./plan.ts";

/** Whether two paths are the same file, or one is a folder that holds the other. Some file systems ignore case. */
export function overlap(a: string, b: string): boolean {
  const [x, y] = [`${a.toLowerCase()}/`, `${b.toLowerCase()}/`];
  return x.startsWith(y) || y.startsWith(x);
}

/** For many questions of one list: gives the items with a path that {@link overlap}s the one asked for. */
export function overlapIndex<Item>(items: Item[], pathsOf: (item: Item) => string[]): (path: string) => Item[] {
  const [exactly, within] = [new Map<string, Item[]>(), new Map<string, Item[]>()];
  const add = (index: Map<string, Item[]>, key: string, item: Item) =>
    index.get(key)?.push(item) ?? index.set(key, [item]);
  const prefixesOf = (path: string) => {
    const key = `${path.toLowerCase()}/`;
    return [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index + 1));
  };
  for (const item of items) {
    for (const path of pathsOf(item)) {
      add(exactly, `${path.toLowerCase()}/`, item);
      for (const prefix of prefixesOf(path)) add(within, prefix, item);
    }
  }
  return (path) => [
    ...new Set([
      ...(within.get(`${path.toLowerCase()}/`) ?? []),
      ...prefixesOf(path).flatMap((key) => exactly.get(key) ?? []),
    ]),
  ];
}

function canShare(a: Subtask, b: Subtask): boolean {
  if (a.outputs.length === 0 || b.outputs.length === 0) return false;
  return !a.outputs.some((mine) => b.outputs.some((theirs) => overlap(mine, theirs)));
}

/**
 * Subtasks that may start now beside `running`, in plan order. One that has to wait for a neighbour holds back those
 * after it, so nothing starts ahead of an earlier subtask that is ready.
 */
export function startable(plan: Plan, statusOf: (id: string) => Status, running: Subtask[], limit: number): Subtask[] {
  const active = [...running];
  for (const subtask of plan.subtasks) {
    if (active.length >= limit) break;
    if (statusOf(subtask.id) !== "pending" || subtask.depends_on.some((id) => statusOf(id) !== "done")) continue;
    if (active.some((other) => other.id === subtask.id || !canShare(subtask, other))) break;
    active.push(subtask);
  }
  return active.slice(running.length);
}

function reachable(from: string[], next: (id: string) => string[]): string[] {
  const seen = new Set(from.flatMap(next));
  for (const id of seen) for (const neighbour of next(id)) seen.add(neighbour);
  return [...seen];
}

/** Everything that `id` waits for, nearest first. */
export function ancestors(plan: Plan, id: string): string[] {
  const dependencies = new Map(plan.subtasks.map((subtask) => [subtask.id, subtask.depends_on]));
  return reachable([id], (each) => dependencies.get(each) ?? []);
}

/** Everything that waits for any of `ids`. */
export function descendants(plan: Plan, ids: string[]): string[] {
  const dependents = new Map(plan.subtasks.map((subtask): [string, string[]] => [subtask.id, []]));
  for (const subtask of plan.subtasks) for (const id of subtask.depends_on) dependents.get(id)?.push(subtask.id);
  return reachable(ids, (each) => dependents.get(each) ?? []);
}

/** The ids along a cycle, with the first repeated at the end. */
export function findCycle(subtasks: Subtask[]): string[] | undefined {
  const dependencies = new Map(subtasks.map((subtask) => [subtask.id, subtask.depends_on]));
  const cleared = new Set<string>();
  const path: string[] = [];
  const visit = (id: string): boolean => {
    if (cleared.has(id)) return false;
    const closes = path.includes(id);
    path.push(id);
    if (closes || dependencies.get(id)?.some(visit)) return true;
    path.pop();
    cleared.add(id);
    return false;
  };
  return subtasks.some(({ id }) => visit(id)) ? path.slice(path.indexOf(path.at(-1) ?? "")) : undefined;
}
