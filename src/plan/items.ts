/** `for_each`: one entry of a plan stands for a subtask for each file that a glob matches. */
import { posix } from "node:path";
import { literalPattern } from "../text/escapes.ts";
import { quotedForShell } from "../text/plain.ts";
import type { Check, Plan, ReportSection, Subtask } from "./plan.ts";

/** `${item}` is a shell's own. */
const PLACEHOLDER = /(?<!\$)\{(item|stem)\}/g;
const MAX_ID_PART = 36;

export function hasPlaceholder(value: unknown): boolean {
  return JSON.stringify(value).search(PLACEHOLDER) >= 0;
}

/** `spell` gets the value, and the text before its place. */
function fill(text: string, item: string, spell: (value: string, before: string) => string = (value) => value): string {
  return text.replace(PLACEHOLDER, (_, name, at) =>
    spell(name === "item" ? item : posix.parse(item).name, text.slice(0, at)),
  );
}

/** A title that stands for all of an entry's items. */
export function titleOfAll({ title }: Subtask): string {
  return title.replace(PLACEHOLDER, "…");
}

/** The quotation mark that is open at the end of a command's text, if any. Within `$(…)` quoting begins anew. */
function openQuote(command: string): string | undefined {
  const open: string[] = [];
  for (let at = 0; at < command.length; at++) {
    const [mark = "", inside] = [command[at], open.at(-1)];
    if (mark === inside) open.pop();
    else if (inside === "'") continue;
    else if (mark === "\\") at++;
    else if (mark === "(" && (inside !== '"' || command[at - 1] === "$")) open.push(")");
    else if (mark === '"' || (mark === "'" && inside !== '"')) open.push(mark);
  }
  return open.at(-1);
}

/** A file's name stays one word, and never becomes a command, whichever quotes the plan has put around it. */
function forShell(value: string, before: string): string {
  const quote = openQuote(before);
  if (quote === "'") return value.replaceAll("'", "'\\''");
  if (quote === '"') return value.replace(/["$`\\]/g, "\\$&");
  return /^-/.test(value) && /\S$/.test(before) ? `'${forShell(value, "'")}'` : quotedForShell(value);
}

const SPELLINGS: Record<string, Parameters<typeof fill>[2]> = {
  run: forShell,
  pattern: literalPattern,
};

export function checkFor(check: Check, item: string): Check {
  const filled = (value: unknown, field: string): unknown => {
    if (typeof value === "string") return fill(value, item, SPELLINGS[field]);
    if (Array.isArray(value)) return value.map((each) => filled(each, field));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, filled(each, name)]));
  };
  return filled(check, "") as Check;
}

/** A subtask for each item, with an id that is not `taken`. */
export function subtasksFor({ for_each: _, ...entry }: Subtask, items: string[], taken: Iterable<string>): Subtask[] {
  const used = new Set(taken);
  return items.map((item) => {
    const name = posix
      .parse(item)
      .name.normalize("NFD")
      .replace(/[^\w-]+/g, "");
    const stem = `${entry.id.slice(0, MAX_ID_PART)}-${name.slice(0, MAX_ID_PART) || "item"}`;
    let id = stem;
    for (let count = 2; used.has(id); count++) id = `${stem}-${count}`;
    used.add(id);
    return {
      ...entry,
      id,
      title: hasPlaceholder(entry.title) ? fill(entry.title, item) : `${entry.title}: ${item}`,
      objective: hasPlaceholder([entry.objective, entry.steps])
        ? fill(entry.objective, item)
        : `${entry.objective}\nYours is ${item}.`,
      steps: entry.steps.map((step) => fill(step, item)),
      outputs: entry.outputs.map((path) => fill(path, item)),
      checks: entry.checks.map((check) => checkFor(check, item)),
    };
  });
}

/** Why two items would write one file, if they would. An output without a placeholder is shared on purpose. */
export function clashAmong({ outputs }: Subtask, items: string[]): string | undefined {
  for (const output of outputs.filter(hasPlaceholder)) {
    const writers = new Map<string, string>();
    for (const item of items) {
      const path = fill(output, item);
      if (writers.has(path))
        return `${writers.get(path)} and ${item} would both write ${path}. Use {item} in that output.`;
      writers.set(path, item);
    }
  }
  return undefined;
}

/** The plan with the items' subtasks in the entry's place. What waited for it waits for them all. */
export function expanded(plan: Plan, entry: Subtask, items: string[], subtasks: Subtask[]): Plan {
  const ids = subtasks.map(({ id }) => id);
  const waiting = (subtask: Subtask): Subtask =>
    subtask.depends_on.includes(entry.id)
      ? { ...subtask, depends_on: subtask.depends_on.flatMap((id) => (id === entry.id ? ids : id)) }
      : subtask;
  const sectionsFor = ({ title, from }: ReportSection): ReportSection[] =>
    hasPlaceholder(from) && entry.outputs.includes(from)
      ? items.map((item) => ({ title: fill(title, item), from: fill(from, item) }))
      : [{ title, from }];
  return {
    ...plan,
    subtasks: plan.subtasks.flatMap((subtask) => (subtask.id === entry.id ? subtasks : waiting(subtask))),
    report: plan.report.flatMap(sectionsFor),
  };
}
