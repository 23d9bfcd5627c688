/** The Markdown-like text that every reader of formatted documents writes. */

import { fenced, pipeTable } from "../text/markdown.ts";
import { mergedWith } from "../text/merged-cells.ts";

export interface Block {
  text: string;
  /** For an item of a list: how deep it is, from 0. */
  depth?: number;
  code?: boolean;
}

export interface Marks {
  struck?: boolean;
  hidden?: boolean;
  raised?: boolean;
  code?: boolean;
}

/** Unmarked, a price that was crossed out would read as one that holds, and 10³ as 103. */
export function marked(text: string, { struck, hidden, raised, code }: Marks): string {
  if (text.trim() === "") return text;
  const shown = raised ? `^${text}` : code ? `\`${text}\`` : text;
  if (hidden) return `(hidden text: ${shown}\0)`;
  return struck ? `~~${shown}~~` : shown;
}

/** A paragraph's text, with the marks of neighbouring pieces joined. */
export const joined = (pieces: string) =>
  pieces
    .replace(/~~(\s*)~~|\0\)(\s*)\(hidden text: /g, "$1$2")
    .replaceAll("\0", "")
    .trim();

export const linked = (label: string, address: string | undefined) =>
  !address || address.startsWith("#") || label.trim() === "" || address.replace(/^mailto:/, "") === label.trim()
    ? label
    : `${label} <${address}>`;

export const picture = (description?: string) =>
  `[image: ${description?.replace(/\s+/g, " ").trim() || "no description"}]`;

export const checkBox = (checked: boolean) => (checked ? "☒" : "☐");

export const inOneLine = (blocks: Block[]) =>
  blocks
    .map(({ text }) => text)
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();

export function blocksText(blocks: Block[]): string {
  const merged: Block[] = [];
  for (const block of blocks) {
    const last = merged.at(-1);
    if (block.code && last?.code) last.text += `\n${block.text}`;
    else if (block.text !== "") merged.push({ ...block });
  }
  let depth = -1;
  return merged
    .map((block, at) => {
      const inList = depth >= 0 && block.depth !== undefined;
      // An item that is set in further than the one above allows would read as code.
      depth = block.depth === undefined ? -1 : Math.min(block.depth, depth + 1);
      const gap = at === 0 ? "" : inList ? "\n" : "\n\n";
      return gap + "   ".repeat(Math.max(0, depth)) + (block.code ? fenced(block.text) : block.text);
    })
    .join("");
}

/** A cell's text, or where the merged cell that covers it begins. */
export type TableCell = string | { merged: "above" | "left" };

export function tableText(rows: TableCell[][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const above: string[] = [];
  const [header, ...body] = rows.map((row) => {
    const isBanner = row.slice(1).every((cell) => typeof cell !== "string" && cell.merged === "left");
    return Array.from({ length: width }, (_, at) => {
      const cell = row[at] ?? "";
      if (typeof cell === "string") above[at] = cell.replace(/\s+/g, " ").replaceAll("|", "\\|").trim();
      else if (cell.merged === "above") return above[at] ? mergedWith("above", above[at]) : "";
      else above[at] = "";
      return typeof cell === "string" || isBanner || row[at - 1] === "" ? (above[at] ?? "") : mergedWith("left");
    });
  });
  return header && width > 0 ? pipeTable(header, body) : "";
}

/** Characters of Wingdings and Symbol that carry meaning in forms and text, by their code in those fonts. */
const SYMBOLS: Record<string, Record<number, string>> = {
  wingdings: {
    111: "☐",
    112: "☐",
    113: "☐",
    114: "☐",
    168: "☐",
    120: "☒",
    253: "☒",
    254: "☑",
    251: "✗",
    252: "✓",
    74: "☺",
    76: "☹",
    108: "●",
    161: "○",
    164: "◉",
    223: "←",
    224: "→",
    225: "↑",
    226: "↓",
    232: "→",
  },
  "wingdings 2": { 163: "☐", 42: "☐", 79: "✗", 80: "✓", 81: "☒", 82: "☑", 83: "☒", 84: "☒" },
  symbol: {
    163: "≤",
    179: "≥",
    177: "±",
    180: "×",
    184: "÷",
    185: "≠",
    187: "≈",
    176: "°",
    165: "∞",
    174: "→",
    172: "←",
    183: "•",
    214: "√",
    229: "∑",
    45: "−",
  },
};
const GREEK = "αβχδεφγηιϕκλμνοπθρστυϖωξψζ";

/** Text in a font of symbols, as the characters that it shows. Text in any other font is left as it is. */
export function inUnicode(text: string, font = ""): string {
  const name = font.toLowerCase();
  const table = Object.hasOwn(SYMBOLS, name) ? SYMBOLS[name] : undefined;
  if (!table) return text;
  return text.replace(/[!-\xff\uf021-\uf0ff]/g, (character) => {
    const code = character.charCodeAt(0) & 0xff;
    if (name !== "symbol") return table[code] ?? "[symbol]";
    const greek = GREEK[code - 97] ?? GREEK[code - 65]?.toUpperCase();
    return table[code] ?? greek ?? (code < 127 ? String.fromCharCode(code) : "[symbol]");
  });
}
