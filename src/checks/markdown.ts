import type { MarkdownIt, Token } from "markdown-it";
import { load } from "../system/load.ts";

/** Lines count from 0, and `end` is the line after a block's last. */
type Block = { start: number; end: number } & (
  | { kind: "heading"; level: number; text: string }
  | { kind: "paragraph"; text: string; quoted: boolean }
  | { kind: "table" | "code" }
);

export interface Table {
  /** Cells keep their inline Markdown; see {@link withoutMarkup}. A row has as many cells as were written. */
  header: string[];
  rows: string[][];
  start: number;
  end: number;
}

let parser: MarkdownIt | undefined;
/** The checks of one file ask for its blocks many times running. */
let latest: { markdown: string; blocks: readonly Block[] } | undefined;

/** The lines of a document, with front matter and comments blanked: a reader sees neither. */
export function linesOf(markdown: string): string[] {
  const blank = (text: string) => text.replace(/[^\n]/g, "");
  return markdown
    .replace(/\r\n?/g, "\n")
    .replace(/^---\n(?:[\w-]+:.*\n(?:[ \t-].+\n)*)+---$/my, blank)
    .replace(/^[ \t]*<!--[\s\S]{0,5000}?-->/gm, blank)
    .split("\n");
}

function blockAt(tokens: Token[], at: number, quoted: boolean): Block | undefined {
  const { type, map, tag } = tokens[at] ?? {};
  if (!map) return undefined;
  const place = { start: map[0], end: map[1] };
  const text = tokens[at + 1]?.content ?? "";
  if (type === "heading_open") return { ...place, kind: "heading", level: Number(tag?.slice(1)), text };
  if (type === "paragraph_open") return { ...place, kind: "paragraph", text, quoted };
  if (type === "table_open") return { ...place, kind: "table" };
  return type === "fence" || type === "code_block" ? { ...place, kind: "code" } : undefined;
}

/** The leaf blocks of a document in order. A list's items are paragraphs, without their markers. */
export function readBlocks(markdown: string): readonly Block[] {
  if (latest?.markdown === markdown) return latest.blocks;
  parser ??= load<typeof import("markdown-it").default>("markdown-it")().disable(["inline", "reference"]);
  const tokens = parser.parse(linesOf(markdown).join("\n"), {});
  let quotes = 0;
  const blocks = tokens.flatMap(({ type, nesting }, at) => {
    if (type.startsWith("blockquote_")) quotes += nesting;
    return blockAt(tokens, at, quotes > 0) ?? [];
  });
  latest = { markdown, blocks };
  return blocks;
}

/** {@link linesOf}, with code blocks blanked too. */
export function proseLines(markdown: string): string[] {
  const lines = linesOf(markdown);
  for (const { kind, start, end } of readBlocks(markdown)) if (kind === "code") lines.fill("", start, end);
  return lines;
}

/** Inline Markdown as it reads: no emphasis, tags, escapes or link targets. */
export function withoutMarkup(inline: string): string {
  return inline
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/<br\s*\/?>|&(nb|en|em)sp;/gi, " ")
    .replace(/<\/?[a-z]+( [^<>]*)?>/gi, "")
    .replace(/\\([^\w\s])/g, "$1")
    .replace(/(?<! )\*+|\*+(?! )|`|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}])/gu, "")
    .replaceAll("&amp;", "&")
    .trim();
}

export function isBold(inline: string): boolean {
  return /^(\*\*|__|<b>|<strong>).+(\*\*|__|<\/b>|<\/strong>):?$/.test(inline.trim());
}

function cellsOf(line: string): string[] {
  const inner = line.replace(/^[\s>]*\|?/, "").trimEnd();
  return inner
    .replace(/(?<!\\)\|$/, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replace(/^[ \t]+/, "").trimEnd());
}

function isRule(line = ""): boolean {
  return line.includes("|") && line.includes("-") && cellsOf(line).every((cell) => /^:?-*:?$/.test(cell));
}

/**
 * The tables outside code blocks. More lenient than a renderer, which drops a row's surplus cells and gives up on a
 * table whose rule has a cell too few: a check has to see all that was written.
 */
export function readTables(markdown: string): Table[] {
  const lines = proseLines(markdown);
  const tables: Table[] = [];
  for (let start = 0; start < lines.length; start++) {
    if (!lines[start]?.includes("|") || !isRule(lines[start + 1])) continue;
    let end = start + 2;
    while (lines[end]?.includes("|")) end++;
    const [header = [], ...rows] = lines
      .slice(start, end)
      .filter((line) => !isRule(line))
      .map(cellsOf);
    tables.push({ header, rows, start, end });
    start = end - 1;
  }
  return tables;
}
