import { columnIndex, columnName } from "../../documents/cells.ts";
import { Refusal } from "../../errors.ts";
import { counted } from "../../text/amounts.ts";
import { literalPattern } from "../../text/escapes.ts";
import { listed, quoted } from "../result.ts";
import { type Locator, readLocator, within } from "./locator.ts";
import { rowsText, type Source, wholeSheet } from "./sources.ts";

/** The part of a source that a citation points at. */
export interface Place {
  source: Source;
  /** Such as "quote.pdf, page 2". */
  name: string;
  text: string;
  /** For cited cells: their rows and their columns' headings, where a sentence's other figures may stand. */
  around?: string;
}

const rangesText = (ranges: Locator["pages"]) =>
  ranges.map(({ from, to }) => (from === to ? from : `${from}–${to}`)).join(", ");

const HEADING_ROWS = 3;

function inSheets(source: Source & { kind: "sheets" }, written: string): Place {
  const mention = (name: string) => new RegExp(`(?<![\\p{L}\\d])${literalPattern(name)}(?![\\p{L}\\d])`, "iu");
  const named = source.sheets
    .filter(({ name }) => name !== "" && mention(name).test(written))
    .sort((a, b) => b.name.length - a.name.length)[0];
  if (!named && !source.delimited && /!|\bsheet\b/i.test(written)) {
    throw new Refusal(
      `${source.name} has no such sheet as in ${quoted(written)}; it has ${listed(source.sheets.map(({ name }) => quoted(name)))}.`,
    );
  }
  // A sheet may well be called "Q1", which is also a cell.
  const { cells, lines } = readLocator(named ? written.replace(mention(named.name), "") : written);
  const sheets = named ? [named] : source.sheets;
  const rows = sheets.flatMap((sheet) => sheet.rows);
  const name = [source.name, named && `sheet ${named.name}`].filter(Boolean).join(", ");
  if (cells.length === 0) {
    if (lines.length === 0) return { source, name, text: named ? wholeSheet(named) : source.text };
    // Of a CSV file's rows, people count either the lines or the records below the header.
    const slack = source.delimited && /row/i.test(written) ? 1 : 0;
    const cited = rows.filter(({ number }) => within(lines, number) || within(lines, number - slack));
    return { source, name: `${name}, row ${rangesText(lines)}`, text: rowsText(cited) };
  }
  const citedRows = rows.filter(({ number }) => cells.some((cell) => within([cell.rows], number)));
  const isCited = (row: number, column: number) =>
    cells.some((cell) => within([cell.rows], row) && within([cell.columns], column));
  const held = citedRows.flatMap(({ number, cells: all }) => [...all].filter(([column]) => isCited(number, column)));
  const comments = sheets
    .flatMap((sheet) => sheet.comments ?? [])
    .filter(({ cell }) => isCited(Number(cell.replace(/\D/g, "")), columnIndex(cell.replace(/\d/g, ""))));
  const headings = sheets
    .flatMap((sheet) => sheet.rows.slice(0, HEADING_ROWS))
    .flatMap((row) => [...row.cells.values()].filter((cell) => /\p{L}/u.test(cell)));
  const corners = cells.map(({ rows, columns }) =>
    [...new Set([columnName(columns.from) + rows.from, columnName(columns.to) + rows.to])].join(":"),
  );
  return {
    source,
    name: `${name}, cell ${corners.join(", ")}`,
    text: [...held.map(([, text]) => text), ...comments.map(({ text }) => text)].join("\t"),
    around: [rowsText(citedRows), ...headings].join("\n"),
  };
}

/** Throws a `Refusal` if the source has no such place. Only a PDF or a deck has pages: elsewhere, the whole text counts. */
export function placeIn(source: Source, written: string): Place {
  if (source.kind === "sheets") return inSheets(source, written);
  const { pages, lines } = readLocator(written);
  if (source.kind === "pages" && pages.length > 0) {
    const { unit = "page" } = source;
    if (pages.some(({ from, to }) => from < 1 || to > source.pages.length)) {
      throw new Refusal(
        `${source.name} has no ${unit} ${rangesText(pages)}: it has ${counted(source.pages.length, unit)}.`,
      );
    }
    const text = source.pages.flatMap((page, at) => (within(pages, at + 1) ? page.text : [])).join("\n");
    return { source, name: `${source.name}, ${unit} ${rangesText(pages)}`, text };
  }
  if (source.kind !== "lines" || lines.length === 0) return { source, name: source.name, text: source.text };
  const text = source.text
    .split(/\r\n?|\n/)
    .filter((_, at) => within(lines, at + 1))
    .join("\n");
  return { source, name: `${source.name}, line ${rangesText(lines)}`, text };
}
