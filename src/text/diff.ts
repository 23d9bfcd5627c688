import type * as Diff from "diff";
import { load } from "../system/load.ts";

/** Comparing two long texts that have little in common takes minutes. */
const MAX_EDITED_LINES = 5000;
const CONTEXT_LINES = 3;
const NO_LINE_END = "\\ No newline at end of file";

type Hunk = Diff.StructuredPatchHunk;

/** The part of a unified diff below its header, and how many lines it adds and removes. */
interface Hunks {
  text: string;
  added: number;
  removed: number;
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function marked(mark: string, lines: string[]): string[] {
  return lines.flatMap((line) => (line.endsWith("\n") ? [mark + line.slice(0, -1)] : [mark + line, NO_LINE_END]));
}

/** One hunk that replaces all between the first difference and the last. It is right, if longer than it need be. */
function replacement(before: string, after: string): Hunk {
  const [old, now] = [linesOf(before), linesOf(after)];
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [start, unshown] = [Math.max(0, head - CONTEXT_LINES), Math.max(0, tail - CONTEXT_LINES)];
  return {
    oldStart: start + 1,
    oldLines: old.length - start - unshown,
    newStart: start + 1,
    newLines: now.length - start - unshown,
    lines: [
      marked(" ", old.slice(start, head)),
      marked("-", old.slice(head, old.length - tail)),
      marked("+", now.slice(head, now.length - tail)),
      marked(" ", old.slice(old.length - tail, old.length - unshown)),
    ].flat(),
  };
}

/** Undefined if too many lines differ. */
function shortestHunks(before: string, after: string): Hunk[] | undefined {
  if (before === after) return [];
  if (before === "" || after === "") return [replacement(before, after)];
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITED_LINES };
  return load<typeof Diff>("diff").structuredPatch("", "", before, after, undefined, undefined, options)?.hunks;
}

function formatted({ oldStart, oldLines, newStart, newLines, lines }: Hunk): string {
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join("\n")}\n`;
}

/** They always turn `before` into `after`, however much differs. */
export function hunksBetween(before: string, after: string): Hunks {
  const hunks = shortestHunks(before, after) ?? [replacement(before, after)];
  const count = (mark: string) => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === mark).length;
  return { text: hunks.map(formatted).join(""), added: count("+"), removed: count("-") };
}

/** A unified diff of one file for a model, or nothing if its lines are the same. `undefined` stands for no file. */
export function unifiedDiff(path: string, before: string | undefined, after: string | undefined): string {
  const from = before === undefined ? "/dev/null" : `a/${path}`;
  const to = after === undefined ? "/dev/null" : `b/${path}`;
  const body =
    shortestHunks(before ?? "", after ?? "")
      ?.map(formatted)
      .join("") ?? `(More than ${MAX_EDITED_LINES} lines differ.)\n`;
  return body && `--- ${from}\n+++ ${to}\n${body}`;
}
