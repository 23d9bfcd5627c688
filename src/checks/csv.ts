import { z } from "zod";
import { textPieces } from "../documents/text-pieces.ts";
import { Refusal } from "../errors.ts";
import { counted } from "../text/amounts.ts";
import { parseAmount } from "./amount.ts";
import type { CheckKind } from "./check.ts";
import { type DelimitedRow, filledCells, streamDelimited, usualWidth } from "./delimited.ts";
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
  const hasNumbers = wide?.cells.some((cell) => parseAmount(cell));
  return (hasNumbers ? top.find((row) => filledCells(row).length > 1) : wide) ?? top[0];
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

/** False for blank rows, units, notes, totals and repeats of the header. */
function isData(row: DelimitedRow, header: DelimitedRow, isTable: boolean, isFirst: boolean): boolean {
  if (isFirst && isTable && holdsUnits(row)) return false;
  const [first, ...rest] = filledCells(row);
  const { cells } = header;
  if (first === undefined || (row.cells[0] === cells[0] && row.cells.join() === cells.join())) return false;
  if (first.startsWith("#") && isTable && row.cells.length !== cells.length) return false;
  const isTotal = /\p{L}|∑/u.test(first) && ["total", "subtotal"].includes(labelKind(first));
  return !(isTotal && rest.every((cell) => parseAmount(cell)));
}

function isRagged({ cells }: DelimitedRow, header: DelimitedRow): boolean {
  const named = header.cells.findLastIndex((cell) => cell !== "") + 1;
  return cells.length < named || cells.slice(header.cells.length).some((cell) => cell !== "");
}

interface Count {
  rows: number;
  ragged?: DelimitedRow;
}

/** Takes a file's rows one by one, and holds only those among which the header may be. */
class Tally {
  header: DelimitedRow | undefined;
  readonly data: Count = { rows: 0 };
  readonly #columns: string[];
  #top: DelimitedRow[] | undefined = [];
  #isTable = false;
  #isFirst = true;
  /** Single cells below a blank row. They are a footer, unless the table goes on after them. */
  #footer: Count | undefined;

  constructor(columns: string[]) {
    this.#columns = columns;
  }

  add(row: DelimitedRow): void {
    const top = this.#top;
    if (!top) return void this.#addBelow(row);
    const isBlank = (each: DelimitedRow | undefined) => !each || filledCells(each).length === 0;
    if (!isBlank(row) || !isBlank(top.at(-1))) top.push(row);
    if (top.length >= 2 * HEADER_ROWS) this.settleHeader();
  }

  settleHeader(): void {
    const top = this.#top;
    if (!top) return;
    this.#top = undefined;
    this.header = findHeader(top, this.#columns);
    if (!this.header) return;
    this.#isTable = filledCells(this.header).length > 1;
    for (const row of top.slice(top.indexOf(this.header) + 1)) this.#addBelow(row);
  }

  #addBelow(row: DelimitedRow): void {
    const { header, data } = this;
    const filled = filledCells(row).length;
    if (filled === 0 && this.#isTable) this.#footer ??= { rows: 0 };
    if (filled > 1 && this.#footer) {
      data.rows += this.#footer.rows;
      data.ragged ??= this.#footer.ragged;
      this.#footer = undefined;
    }
    if (header && isData(row, header, this.#isTable, this.#isFirst)) {
      const count = this.#footer ?? data;
      count.rows += 1;
      if (isRagged(row, header)) count.ragged ??= row;
    }
    this.#isFirst = false;
  }
}

function refuseMarkdown(start: string): void {
  if (/^\s*```/.test(start)) throw new Refusal("It is wrapped in a code fence. Wanted plain CSV.");
  if (/^\|[ :]*-{3,}[ :]*\|/m.test(start.slice(0, 2000)))
    throw new Refusal("It is a Markdown table. Wanted plain CSV.");
}

async function tallyOf(absolute: string, columns: string[], signal: AbortSignal): Promise<Tally> {
  const tally = new Tally(columns);
  async function* pieces() {
    for await (const piece of textPieces(absolute)) {
      signal.throwIfAborted();
      yield piece;
    }
  }
  await streamDelimited(pieces(), {
    namesFound: (row) => columns.length - missingFrom(row, columns).length,
    onStart: refuseMarkdown,
    onRow: (row) => tally.add(row),
  });
  tally.settleHeader();
  return tally;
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
    const { header, data } = await readIn(context, path, (absolute) => tallyOf(absolute, columns, context.signal));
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
    const { rows, ragged } = data;
    if (ragged) {
      const cure =
        ragged.cells.length > header.cells.length ? " Put a value that holds the delimiter in double quotes." : "";
      return fail(
        `Line ${ragged.line} of ${path} has ${counted(ragged.cells.length, "field")}, but the header on line ${header.line} has ${header.cells.length}.${cure}`,
      );
    }
    const found = counted(rows, "data row");
    return rows >= min_rows ? pass(found) : fail(`${path} has ${found}; wanted at least ${min_rows}.`);
  },
};
