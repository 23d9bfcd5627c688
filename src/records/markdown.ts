import { paragraphs, pipeTable } from "../text/markdown.ts";
import { oneLine, plain } from "../text/plain.ts";

/** Ends every record, so that a later run can tell Milepost's files from the user's. */
export const RECORD_MARK = "<!-- Written by Milepost from its journal. Changes made here are overwritten. -->";

/** Reads the same when rendered, but no search for a status line finds it. */
export function withoutStatus(text: string): string {
  return text.replace(/(status[\s*_]*):/gi, "$1\\:");
}

const MARKUP = /\\(?=[^\w\s]|$)|[|<`]|\](?=[([:])|^[#>+=-]|^~(?=~~)/g;
/** At the start of a word, or within text that has no spaces, such as Chinese. An address would swallow the backtick. */
const CODE_MAY_OPEN = /(?=`)(?<=(?:^| )[("']?|[^ -~])(?<!(?::\/\/|www\.)[^ ]*)/;
const CODE_SPAN = /(``?)(?!`).+?(?<!`)\1(?!`)/;
const CODE_SPAN_OR_MARKUP = new RegExp(`${CODE_MAY_OPEN.source}${CODE_SPAN.source}|${MARKUP.source}`, "gi");

/** An address that becomes a link swallows a backslash, and would free what it escapes. It cannot free an entity. */
function escapeMark(mark: string, line: string, at: number): string {
  const word = line.slice(line.lastIndexOf(" ", at) + 1, at);
  return mark !== "|" && /:\/\/|www\./i.test(word) ? `&#${mark.charCodeAt(0)};` : `\\${mark}`;
}

/**
 * Outside text on one line, where it can open no heading, link, image or HTML. A code span stays as it is, since an
 * escape would show there; every other backtick is escaped, so that none can pair with one in the text next to it.
 */
export function inline(text: string): string {
  const line = oneLine(text);
  const escaped = line.replace(CODE_SPAN_OR_MARKUP, (match, ticks, at: number) => {
    if (ticks === undefined) return escapeMark(match, line, at);
    // No span can hold "\|" in a table.
    return match.includes("\\|")
      ? match.replace(MARKUP, (mark, inner: number) => escapeMark(mark, line, at + inner))
      : match;
  });
  return withoutStatus(escaped);
}

/** Outside text of several lines, set off as a quotation. */
export function quote(text: string): string {
  const lines = plain(text).trim().split("\n");
  return lines.map((line) => `> ${inline(line)}`.trimEnd()).join("  \n");
}

/** Empty without rows. Cells must be Milepost's own text or {@link inline}, which leaves a code span's pipes bare. */
export function table(header: string[], rows: string[][]): string {
  const escaped = (cells: string[]) => cells.map((cell) => cell.replace(/(?<!\\)\|/g, "\\|"));
  return rows.length > 0 ? pipeTable(escaped(header), rows.map(escaped)) : "";
}

/** A heading with its body, or nothing if the body is empty. */
export function section(heading: string, ...body: string[]): string {
  const text = paragraphs(...body);
  return text === "" ? "" : `${heading}\n\n${text}`;
}

export function record(...parts: string[]): string {
  return `${paragraphs(...parts, RECORD_MARK)}\n`;
}

/** To the second, in UTC. */
export function time(at: string | undefined): string {
  return at === undefined ? "" : `${at.slice(0, 19)}Z`;
}
