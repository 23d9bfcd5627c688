/** Reads tables as people save them, so that a model's program gets clean rows and has only the sum to get right. */
import { type DecimalMark, decimalMarkOf } from "../../checks/amount.ts";
import { delimiterOf, readDelimited } from "../../checks/delimited.ts";
import { readTables } from "../../checks/markdown.ts";
import { messageOf } from "../../errors.ts";
import { MERGED_CELL } from "../../text/merged-cells.ts";
import type { Source } from "../files.ts";
import { GiveUp } from "../procedure.ts";
import { amountIn, lacksHeader, withoutTotals } from "./table-rows.ts";

export interface Table {
  /** The file, and the sheet if it has one. */
  name: string;
  header: string[];
  rows: (string | number)[][];
}

/** A column holds numbers if all its filled cells do. Its empty cells stay empty. */
function columnOf(name: string, cells: string[], mark: DecimalMark): (string | number)[] {
  const amounts = cells.map((cell) => amountIn(cell, mark));
  if (cells.some((cell, at) => cell !== "" && !amounts[at])) return cells;
  const currencies = [...new Set(amounts.flatMap((amount) => amount?.currency ?? []))];
  if (currencies.length > 1)
    throw new GiveUp(`The column "${name}" mixes ${currencies.join(" and ")}. Convert it to one currency.`);
  return amounts.map((amount) => amount?.value ?? "");
}

/** The decimal mark that a column shows, or else its table, or else the `usual` one of such a file. */
function marksOf(name: string, header: string[], rows: string[][], usual: DecimalMark): DecimalMark[] {
  const shownBy = (cells: string[]) =>
    cells
      .filter((cell) => amountIn(cell, "."))
      .map(decimalMarkOf)
      .find(Boolean);
  const shared = shownBy(rows.slice(0, 200).flat());
  // Money seldom has three decimals.
  const isUnclear = (cell: string) => cell.split(usual)[1]?.match(/^\d{3}/) && amountIn(cell, usual)?.currency;
  return header.map((_, at) => {
    const cells = rows.map((row) => row[at] ?? "");
    const mark = shownBy(cells) ?? shared;
    const unclear = mark ? undefined : cells.find(isUnclear);
    if (unclear)
      throw new GiveUp(`In ${name}, "${unclear}" may have thousands or decimals. Write one amount with its cents.`);
    return mark ?? usual;
  });
}

/** Titles above the header, notes below the rows, repeats of the header and the file's own totals are not data. */
function tableOf(name: string, grid: string[][], usualMark: DecimalMark): Table[] {
  const filled = (row: string[]) => row.filter(Boolean).length;
  const width = grid.slice(0, 50).reduce((most, row) => Math.max(most, filled(row)), 0);
  const start = grid.findIndex(
    (row) => filled(row) > width * 0.6 || (width > 1 && row[0] === "" && filled(row) === width - 1),
  );
  const first = grid[start] ?? [];
  const lastFull = grid.findLastIndex((row) => filled(row) >= Math.min(2, width));
  const end = grid.findIndex((row, at) => at > lastFull && (filled(row) === 0 || row.length < first.length));
  const all = grid
    .slice(start, end < 0 ? undefined : end)
    .filter((row) => filled(row) >= (row.length < first.length ? 2 : 1));
  const header = lacksHeader(name, all) ? first.map((_, at) => `column ${at + 1}`) : first;
  const rows = all.filter((row) => row.join() !== header.join());
  if (rows.some((row) => row.slice(header.length).some(Boolean)))
    throw new GiveUp(
      `A row of ${name} has more cells than its header. Put quotes around cells that hold the delimiter.`,
    );
  const marks = marksOf(name, header, rows, usualMark);
  const data = withoutTotals(name, rows, marks);
  const columns = header.map((title, at) =>
    columnOf(
      title,
      data.map((row) => row[at] ?? ""),
      marks[at] ?? ".",
    ),
  );
  return data.length > 0 ? [{ name, header, rows: data.map((_, at) => columns.map((cells) => cells[at] ?? "")) }] : [];
}

/** A name that is merged over several rows holds for each. An amount counts once. */
function unmerged(cell: string): string {
  const [merged, , text = ""] = MERGED_CELL.exec(cell) ?? [];
  return merged ? (amountIn(text, ".") ? "" : text) : cell;
}

/** A sheet that goes on over several pages has its heading on each. */
function sheetsOf({ path, text }: Source): Table[] {
  const grids = new Map<string, string[][]>();
  for (const part of text.split(/^## Sheet: /m).slice(1)) {
    const name = `${path}, sheet ${part.slice(0, part.indexOf("\n"))}`;
    const rows = readTables(part).flatMap((table) =>
      table.rows.map((row) => row.slice(1).map((cell) => unmerged(cell.replaceAll("\\|", "|")))),
    );
    grids.set(name, [...(grids.get(name) ?? []), ...rows]);
  }
  return [...grids].flatMap(([name, grid]) => tableOf(name, grid, "."));
}

export async function tablesIn(source: Source): Promise<Table[]> {
  if (/\.(xls[xm]?|ods)$/i.test(source.path)) return sheetsOf(source);
  const rows = await readDelimited(source.text).catch((error: unknown) =>
    Promise.reject(new GiveUp(`${source.path}: ${messageOf(error)}`)),
  );
  return tableOf(
    source.path,
    rows.map(({ cells }) => cells),
    // Spreadsheets write semicolons where the comma is the decimal mark.
    (await delimiterOf(source.text)) === ";" ? "," : ".",
  );
}
