/** A PDF holds Arabic and Hebrew in pieces, in the order in which they stand on the page and not that of reading. */
import { isRightToLeft, mirrored, RIGHT_TO_LEFT, reordered } from "../../text/direction.ts";
import type { PrintedItem } from "./layout.ts";

const WORD = new RegExp(`(?:${RIGHT_TO_LEFT.source}\\p{M}*)+`, "gu");
const backwards = (text: string) => [...text].reverse().join("");

/** One glyph may stand for two letters, which are in reading order already and must not be turned with the rest. */
function ligatureMender(glyphs: string[]): (printed: string) => string {
  const letters = glyphs.map((glyph) => glyph.normalize("NFKC").trim());
  const [asStored, mended] = [
    letters.join(""),
    letters.map((each) => (RIGHT_TO_LEFT.test(each) ? backwards(each) : each)).join(""),
  ];
  let from = 0;
  return (printed) =>
    printed.replace(WORD, (word) => {
      const at = [asStored.indexOf(word, from), asStored.indexOf(word)].find((each) => each >= 0);
      if (at === undefined) return word;
      from = at + word.length;
      return mended.slice(at, from);
    });
}

const xOf = ({ transform }: PrintedItem) => transform[4] ?? 0;
const sizeOf = ({ transform }: PrintedItem) => Math.abs(transform[0] ?? 1);

/** Joins the pieces of a line from left to right, up to each wide gap. */
function cellsOf(line: PrintedItem[]): PrintedItem[] {
  const cells: PrintedItem[] = [];
  const pieces = line.toSorted((a, b) => xOf(a) - xOf(b));
  for (const [at, item] of pieces.entries()) {
    const last = cells.at(-1);
    const gap = last ? xOf(item) - xOf(last) - last.width : Infinity;
    // A footnote's small 1 must not join the figure beside it.
    const isApart = gap > sizeOf(item) * 0.15 || Math.abs(sizeOf(pieces[at - 1] ?? item) - sizeOf(item)) > 1;
    if (!last || gap > sizeOf(item)) cells.push({ ...item });
    else
      Object.assign(last, {
        str: last.str + (isApart ? " " : "") + item.str,
        width: Math.max(last.width, xOf(item) + item.width - xOf(last)),
      });
  }
  return cells;
}

/** Some programs store a bracket as it looks, which in this direction is the other one. */
const withBracketsMended = (text: string) => (/^[^(]*\)[^()]*\(/.test(text) ? text.replace(/[()]/g, mirrored) : text);

/** Lines with right-to-left text become one item for each cell, in reading order. Others stay as they are. */
export function inReadingOrder(items: PrintedItem[], glyphs: string[]): PrintedItem[] {
  const mend = ligatureMender(glyphs);
  const isMostly = isRightToLeft(items.map(({ str }) => str).join(""));
  const lines: PrintedItem[][] = [];
  for (const item of items) {
    const line = lines.at(-1);
    const isLevel =
      line?.[0] &&
      Math.abs((line[0].transform[5] ?? 0) - (item.transform[5] ?? 0)) < Math.max(sizeOf(item), sizeOf(line[0])) * 0.7;
    if (line && (isLevel || item.str.trim() === "")) line.push(item);
    else if (item.str.trim()) lines.push([item]);
  }
  return lines.flatMap((line) => {
    if (!isMostly && !line.some(({ str }) => RIGHT_TO_LEFT.test(str))) return line;
    // pdf.js has turned each piece by itself, which is undone first.
    const printed = line
      .filter(({ str }) => str.trim())
      .map((item) =>
        RIGHT_TO_LEFT.test(item.str) ? { ...item, str: mend(reordered(item.str, item.dir === "rtl")) } : item,
      );
    const cells = cellsOf(printed).map((cell) => {
      const turns = RIGHT_TO_LEFT.test(cell.str)
        ? isMostly || isRightToLeft(cell.str)
        : isMostly && /^\.\d+$/.test(cell.str);
      return { ...cell, str: withBracketsMended(reordered(cell.str, turns)) };
    });
    // Seen in a mirror, the page's first column is on the left, where the layout expects it.
    return isMostly
      ? cells.map((cell) => ({ ...cell, transform: cell.transform.with(4, -xOf(cell) - cell.width) })).reverse()
      : cells;
  });
}
