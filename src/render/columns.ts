import { textWidth, wordsIn } from "../documents/text-width.ts";
import { sum } from "../text/amounts.ts";
import { plainText, type Table } from "./content.ts";

/**
 * Shares `room` among a table's columns. Short columns get all that they need, so no figure wraps, and long ones share
 * the rest. `tight` says that even single words do not fit.
 */
function columnWidths({ rows, align }: Table, room: number, size: number, padding: number) {
  const widest = (pieces: (text: string) => string[]) =>
    align.map((_, column) => {
      const widths = rows
        .flatMap((row) => pieces(plainText(row[column] ?? [])))
        .map((text) => textWidth(text.trim(), size * 1.08));
      return widths.reduce((a, b) => Math.max(a, b), size) + 2 * padding + 2;
    });
  const full = widest((text) => text.split("\n"));
  const least = widest((text) => (/^\P{L}{1,24}$/u.test(text) ? [text] : wordsIn(text))).map((width) =>
    Math.min(width, room / 2.5),
  );
  if (sum(least) >= room) return { widths: least.map((width) => (width * room) / sum(least)), tight: true };
  if (sum(full) <= room) return { widths: full.map((width) => (width * room) / sum(full)), tight: false };
  const widths = [...least];
  // The columns that want least are served first, each up to an even share of what is left.
  const byWant = [...full.keys()].sort((a, b) => (full[a] ?? 0) - (least[a] ?? 0) - (full[b] ?? 0) + (least[b] ?? 0));
  for (const [served, column] of byWant.entries()) {
    widths[column] = Math.min(
      full[column] ?? 0,
      (least[column] ?? 0) + (room - sum(widths)) / (byWant.length - served),
    );
  }
  return { widths, tight: false };
}

/** The largest of `sizes` at which no word has to be broken, or else the last. */
export function tableLayout(table: Table, room: number, sizes: number[]) {
  const tried = sizes.map((size) => ({ size, padding: size * 0.6, ...columnWidths(table, room, size, size * 0.6) }));
  return tried.find(({ tight }) => !tight) ?? (tried.at(-1) as (typeof tried)[number]);
}

export const TOO_WIDE =
  "A table is too wide for the page, so words in it are broken. Drop or shorten columns, or set orientation: landscape.";
