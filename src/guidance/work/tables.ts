/** Reads tables as people save them, so that a model's program gets clean rows and has only the sum to get right. */
import { type DecimalMark, decimalMarkOf, parseAmount } from "../../checks/amount.ts";
import { readDelimited } from "../../checks/delimited.ts";
import { readTables } from "../../checks/markdown.ts";
import { labelKind } from "../../checks/totals/labels.ts";
import { messageOf } from "../../errors.ts";
import { MERGED_CELL } from "../../text/merged-cells.ts";
import type { Source } from "../files.ts";
import { GiveUp } from "../procedure.ts";

export interface Table {
  /** The file, and the sheet if it has one. */
  name: string;
  header: string[];
  rows: (string | number)[][];
}

/** A date, or a code with a leading zero, is written in digits but is no quantity. */
const NO_QUANTITY = /^(\d{4}-\d\d|\d\d?[./-]\d\d?[./-]\d{2,4}|0\d)/;

function amountIn(cell: string, mark: DecimalMark) {
  const amount = NO_QUANTITY.test(cell) || /\p{L}{4}/u.test(cell) ? undefined : parseAmount(cell, mark);
  return amount?.high === undefined ? amount : undefined;
}

/** A column holds numbers if all its filled cells do. Its empty cells stay empty. */
function columnOf(name: string, cells: string[], usualMark: DecimalMark): (string | number)[] {
  const mark = cells.map(decimalMarkOf).find(Boolean) ?? usualMark;
  const amounts = cells.map((cell) => amountIn(cell, mark));
  if (cells.some((cell, at) => cell !== "" && !amounts[at])) return cells;
  const currencies = [...new Set(amounts.flatMap((amount) => amount?.currency ?? []))];
  if (currencies.length > 1)
    throw new GiveUp(`The column "${name}" mixes ${currencies.join(" and ")}. Convert it to one currency.`);
  return amounts.map((amount) => amount?.value ?? "");
}

/** Titles above the header, notes below the rows, repeats of the header and the file's own totals are not data. */
function tableOf(name: string, grid: string[][]): Table[] {
  const filled = (row: string[]) => row.filter(Boolean).length;
  const width = grid.slice(0, 50).reduce((most, row) => Math.max(most, filled(row)), 0);
  const start = grid.findIndex(
    (row) => filled(row) > width * 0.6 || (width > 1 && row[0] === "" && filled(row) === width - 1),
  );
  const header = grid[start] ?? [];
  const isTotal = (row: string[]) => ["total", "subtotal"].includes(labelKind(row.find(Boolean) ?? ""));
  const lastFull = grid.findLastIndex((row) => filled(row) >= Math.min(2, width));
  const end = grid.findIndex((row, at) => at > lastFull && (filled(row) === 0 || row.length < header.length));
  const isRow = (row: string[]) => filled(row) >= (row.length < header.length ? 2 : 1);
  const data = grid
    .slice(start + 1, end < 0 ? undefined : end)
    .filter((row) => isRow(row) && !isTotal(row) && row.join() !== header.join());
  if (data.some((row) => row.slice(header.length).some(Boolean)))
    throw new GiveUp(
      `A row of ${name} has more cells than its header. Put quotes around cells that hold the delimiter.`,
    );
  const mark =
    data
      .slice(0, 200)
      .flat()
      .filter((cell) => amountIn(cell, "."))
      .map(decimalMarkOf)
      .find(Boolean) ?? ".";
  const columns = header.map((title, at) =>
    columnOf(
      title,
      data.map((row) => row[at] ?? ""),
      mark,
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
  return [...grids].flatMap(([name, grid]) => tableOf(name, grid));
}

export async function tablesIn(source: Source): Promise<Table[]> {
  if (/\.(xls[xm]?|ods)$/i.test(source.path)) return sheetsOf(source);
  const rows = await readDelimited(source.text).catch((error: unknown) =>
    Promise.reject(new GiveUp(`${source.path}: ${messageOf(error)}`)),
  );
  return tableOf(
    source.path,
    rows.map(({ cells }) => cells),
  );
}
