import { z } from "zod";
import { readText } from "../documents/text.ts";
import { Refusal } from "../errors.ts";
import { counted } from "../text/amounts.ts";
import { parseAmount } from "./amount.ts";
import type { CheckKind } from "./check.ts";
import { type DelimitedRow, filledCells, readDelimited, usualWidth } from "./delimited.ts";
import { count, nonBlank, textOrNumber } from "./fields.ts";
import { readIn } from "./files.ts";
import { fail, listed, pass, quoted } from "./result.ts";
import { labelKind } from "./totals/labels.ts";
import { nameKey } from "./words.ts";

const fields = z.strictObject({
  path: nonBlank,
  columns: z.array(textOrNumber).optional(),
  min_rows: count.optional(),
});

/** How far down the header may be, below titles and notes. */
const HEADER_ROWS = 30;

/** "Unit Price", "unit_price" and "unitPrice" are one name; "change" and "change %" are two. */
const columnKey = (name: string) => nameKey(name.replaceAll("%", " percent")).replaceAll(" ", "");

function missingFrom({ cells }: DelimitedRow, columns: string[]): string[] {
  const present = new Set(cells.map(columnKey));
  return columns.filter((column) => !present.has(columnKey(column)));
}

/** The row with most of the wanted columns; failing that, the first that is not a title. */
function findHeader(rows: DelimitedRow[], columns: string[]): DelimitedRow | undefined {
  const top = rows.filter((row) => filledCells(row).length > 0).slice(0, HEADER_ROWS);
  const { width } = usualWidth(top);
  const [named] = top
    .map((row) => ({ row, missing: missingFrom(row, columns).length, odd: Number(row.cells.length !== width) }))
    .sort((a, b) => a.missing - b.missing || a.odd - b.odd);
  const hasFigures = named?.row.cells.some(
    (cell) => parseAmount(cell) && !/^\d{4}$/.test(cell) && !columns.includes(cell),
  );
  if (named && named.missing < columns.length && !hasFigures) return named.row;
  const fullest = Math.max(...top.map((row) => filledCells(row).length));
  const wide = top.find((row) => row.cells.length === width && filledCells(row).length * 2 > fullest);
  // A row with numbers is data, so an earlier row of several names is its header, however badly they match.
  const isData = wide?.cells.some((cell) => parseAmount(cell));
  return (isData ? top.find((row) => filledCells(row).length > 1) : wide) ?? top[0];
}

/** Such as ",$,kg" or "[m],[s]" right below the header. */
function holdsUnits(row: DelimitedRow): boolean {
  const filled = filledCells(row);
  const isMarked = (cell: string) => /^(\p{Sc}|%|°[CF]|[[(]\D{1,8}[\])])$/u.test(cell);
  return (
    filled.some(isMarked) &&
    (row.cells[0] === "" || filled.every(isMarked)) &&
    filled.every((cell) => /^\D{1,10}$/.test(cell))
  );
}

/** The rows below the header, without blank rows, units, notes, totals and repeats of the header. */
function dataRows(rows: DelimitedRow[], header: DelimitedRow): DelimitedRow[] {
  const below = rows.slice(rows.indexOf(header) + 1);
  const isTable = filledCells(header).length > 1;
  const lastFull = below.findLastIndex((row) => filledCells(row).length > 1);
  const footer = below.findIndex((row, at) => isTable && at > lastFull && filledCells(row).length === 0);
  return below.slice(0, footer < 0 ? undefined : footer).filter((row, at) => {
    if (at === 0 && isTable && holdsUnits(row)) return false;
    const [first, ...rest] = filledCells(row);
    if (first === undefined || row.cells.join() === header.cells.join()) return false;
    if (first.startsWith("#") && isTable && row.cells.length !== header.cells.length) return false;
    return !(["total", "subtotal"].includes(labelKind(first)) && rest.every((cell) => parseAmount(cell)));
  });
}

function isRagged({ cells }: DelimitedRow, header: DelimitedRow): boolean {
  const named = header.cells.findLastIndex((cell) => cell !== "") + 1;
  return cells.length < named || cells.slice(header.cells.length).some((cell) => cell !== "");
}

async function readRows(absolute: string, columns: string[]): Promise<DelimitedRow[]> {
  const { text } = await readText(absolute);
  if (/^\s*```/.test(text)) throw new Refusal("It is wrapped in a code fence. Wanted plain CSV.");
  if (/^\|[ :]*-{3,}[ :]*\|/m.test(text.slice(0, 2000))) throw new Refusal("It is a Markdown table. Wanted plain CSV.");
  return readDelimited(text, (row) => columns.length - missingFrom(row, columns).length);
}

export const csvCheck: CheckKind<z.infer<typeof fields>> = {
  kind: "csv",
  fields,
  usage: "csv {path, columns?: [..], min_rows?}: parses, with these columns and enough data rows",
  reads: () => "plain",
  describe: ({ path, columns = [], min_rows }) =>
    [
      `${path} is CSV`,
      columns.length > 0 && `with the columns ${columns.join(", ")}`,
      min_rows && `and has at least ${counted(min_rows, "data row")}`,
    ]
      .filter(Boolean)
      .join(" "),
  async run({ path, columns = [], min_rows = 0 }, context) {
    const rows = await readIn(context, path, (absolute) => readRows(absolute, columns));
    const header = findHeader(rows, columns);
    if (!header) return fail(`${path} is empty.`);
    const names = (some: string[]) =>
      listed(
        some.map((name) => quoted(name, 40)),
        20,
      );
    const missing = missingFrom(header, columns);
    if (missing.length > 0) {
      return fail(
        `${path} has no column ${names(missing)}. Its header, on line ${header.line}, has ${names(header.cells)}.`,
      );
    }
    const data = dataRows(rows, header);
    const ragged = data.find((row) => isRagged(row, header));
    if (ragged) {
      const cure =
        ragged.cells.length > header.cells.length ? " Put a value that holds the delimiter in double quotes." : "";
      return fail(
        `Line ${ragged.line} of ${path} has ${counted(ragged.cells.length, "field")}, but the header on line ${header.line} has ${header.cells.length}.${cure}`,
      );
    }
    const found = counted(data.length, "data row");
    return data.length >= min_rows ? pass(found) : fail(`${path} has ${found}; wanted at least ${min_rows}.`);
  },
};
