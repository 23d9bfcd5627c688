/** The place within a source that a citation names. */
import { columnIndex } from "../../documents/cells.ts";

export interface Range {
  from: number;
  to: number;
}

export interface Locator {
  pages: Range[];
  /** Lines of a text, or rows of a table. */
  lines: Range[];
  /** Columns count from 0. */
  cells: { rows: Range; columns: Range }[];
}

const NUMBERS = "\\d+(?: ?[-–] ?L?\\d+)?(?:(?:, ?| and | & )\\d+(?:[-–]\\d+)?(?![\\d%]|[.,]\\d| \\p{L}{4}))*";
const PAGES = `(?<!\\p{L})(?:[Pp]ages?|[Ss]lides?|PAGE|p[pg]?|P[pg]?(?=\\.)|S\\.|Seiten?|[Pp]ágina|pág)[.:=]? ?(?<pages>${NUMBERS})|第? ?(?<cjkPages>\\d+) ?(?:页|頁|ページ)`;
const LINES = `(?:(?<!\\p{L})(?:[Ll]ines?|[Rr]ows?|Zeile)[:=]? ?|#L|^:)(?<lines>${NUMBERS})`;
const CELL = "\\$?([A-Z]{1,3})\\$?(\\d{1,7})";
const CELLS = `${CELL}(?: ?[:–-] ?${CELL})?(?![\\w!])`;
const SHEET = `(?:'[^']+'|[\\p{L}\\d_]+)!|[Ss]heet:? (?:["“'][^"”']+["”']|[\\p{L}\\d_]+)(?:,? (?:cells? )?)?|cells? `;

const PLACE = `${PAGES}|${LINES}`;
const ANY = `(?:${PLACE}|(?:${SHEET})(?:${CELLS})?|${CELLS})`.replace(/\?<\w+>/g, "?:");
const LEADING = new RegExp(`^(?::\\d+(?:-\\d+)?|,? ?[([]${ANY}[)\\]]|(?:,? (?:on |at )?|#)?${ANY})`, "u");

/** The place that a text starts with, as in ", p. 3" or " (Sales!B4)"; empty if it starts with none. */
export function leadingLocator(text: string): string {
  return LEADING.exec(text)?.[0] ?? "";
}

export function withoutPlaces(text: string): string {
  return text.replace(new RegExp(PLACE, "gu"), " ");
}

const range = (a: number, b: number): Range => ({ from: Math.min(a, b), to: Math.max(a, b) });

function rangesIn(numbers = ""): Range[] {
  return [...numbers.matchAll(/(\d+)(?: ?[-–] ?L?(\d+))?/g)].map(([, from, to]) =>
    range(Number(from), Number(to ?? from)),
  );
}

export function readLocator(written: string): Locator {
  const places = [...written.matchAll(new RegExp(PLACE, "gu"))].map(({ groups }) => groups ?? {});
  return {
    pages: places.flatMap(({ pages, cjkPages }) => rangesIn(pages ?? cjkPages)),
    lines: places.flatMap(({ lines }) => rangesIn(lines)),
    cells: [...written.matchAll(new RegExp(`(?<![\\w$])${CELLS}`, "g"))].map(
      ([, left = "", top, right = left, bottom = top]) => ({
        rows: range(Number(top), Number(bottom)),
        columns: range(columnIndex(left), columnIndex(right)),
      }),
    ),
  };
}

export const within = (ranges: Range[], number: number) =>
  ranges.some(({ from, to }) => number >= from && number <= to);
