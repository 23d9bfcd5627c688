/** Finds the words of a page that lie under a link, a highlight or a line. */
import { textWidth } from "../text-width.ts";
import type { PrintedItem } from "./layout.ts";

/** Left, bottom, right and top. */
export type Rectangle = ArrayLike<number>;

/** The characters of an item that lie mostly within a rectangle, at `height` of the font's size above the baseline. */
function spanWithin(
  { str, transform, width }: PrintedItem,
  box: Rectangle,
  height = 0.3,
): [number, number] | undefined {
  const [a = 1, b = 0, , , x = 0, y = 0] = transform;
  const [left = 0, bottom = 0, right = 0, top = 0] = Array.from(box);
  const level = y + a * height;
  if (b !== 0 || level < bottom || level > top || x > right || x + width < left) return undefined;
  // A PDF gives no character's place, so it is estimated, and then whole words are taken.
  const scale = width / (textWidth(str, 1) || 1);
  const words = [...str.matchAll(/\S+/g)].filter(({ 0: word, index }) => {
    const middle = x + scale * (textWidth(str.slice(0, index), 1) + textWidth(word, 1) / 2);
    return middle >= left && middle <= right;
  });
  const [first, last] = [words[0], words.at(-1)];
  return first && last && [first.index, last.index + last[0].length];
}

export function textWithin(items: PrintedItem[], boxes: Rectangle[]): string {
  const pieces = boxes.flatMap((box) => items.map((item) => item.str.slice(...(spanWithin(item, box) ?? [0, 0]))));
  return pieces.filter(Boolean).join(" ");
}

/** Marks the words that a line runs through. A line that runs on past the text is a table's or a chart's. */
export function withStrikes(items: PrintedItem[], lines: Rectangle[]): PrintedItem[] {
  const spans = new Map<PrintedItem, [number, number]>();
  for (const line of lines) {
    const [left = 0, y = 0, right = 0] = Array.from(line);
    const crossed = items.flatMap((item) => {
      const size = item.transform[0] ?? 0;
      const span = spanWithin(item, [left, y - size * 0.14, right, y + size * 0.14], 0.32);
      return span ? { item, span, size, x: item.transform[4] ?? 0 } : [];
    });
    const starts = crossed.some(({ x, size }) => x <= left + size / 2);
    if (!starts || !crossed.some(({ item, x, size }) => x + item.width >= right - size / 2)) continue;
    for (const { item, span } of crossed) {
      const [from, to] = spans.get(item) ?? span;
      spans.set(item, [Math.min(from, span[0]), Math.max(to, span[1])]);
    }
  }
  return items.map((item) => {
    const [from, to] = spans.get(item) ?? [];
    return from === undefined
      ? item
      : { ...item, str: `${item.str.slice(0, from)}~~${item.str.slice(from, to)}~~${item.str.slice(to)}` };
  });
}
