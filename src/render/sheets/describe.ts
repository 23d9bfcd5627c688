/** The sheets that a source describes: a YAML or JSON file, a CSV file, or the tables of a Markdown file. */
import { z } from "zod";
import { areaOf } from "../../documents/cells.ts";
import { moved } from "../../documents/formulas/parse.ts";
import type { StyledCell } from "../../documents/sheets/cell-text.ts";
import { Refusal } from "../../errors.ts";
import { decodeLines } from "../../text/encoding.ts";
import { chartFields } from "../charts/read.ts";
import { type Content, plainText, type Supplies } from "../content.ts";
import { described, words } from "../data.ts";
import { WORKBOOK_GUIDE } from "../guide.ts";
import { csvRows, type Row, typed, typedRows } from "./typing.ts";

const range = z
  .string()
  .regex(/^([A-Z]{1,3}\d*|\d+)(:([A-Z]{1,3}\d*|\d+))?$/i, 'must be a column or a range, such as B or "C2:C9"');
const chart = z.strictObject({ ...chartFields, range: z.string() });

const sheet = z.strictObject({
  name: words.pipe(
    z.string().regex(/^(?!')[^\\/?*[\]:]{1,31}(?<!')$/, "must have 1 to 31 characters, and none of \\ / ? * [ ] :"),
  ),
  csv: z.string().optional(),
  add_columns: z.record(z.string(), z.string().startsWith("=")).default({}),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()]))).default([]),
  formats: z.record(range, words).default({}),
  charts: z.array(chart).default([]),
});

export interface SheetPlan {
  name: string;
  rows: Row[];
  charts?: z.infer<typeof chart>[];
}

/** As in a spreadsheet, a leading apostrophe keeps a cell text. So do quotes around bare digits. */
function cellOf(written: string | number | boolean | null, isHeader: boolean): StyledCell | undefined {
  if (written === null || written === "") return undefined;
  if (typeof written !== "string") return { value: written };
  if (/^=./.test(written)) return { formula: written.slice(1) };
  return isHeader || /^('=|\d+$)/.test(written) ? { value: written.replace(/^'(?==)/, "") } : typed(written);
}

async function planOf(written: z.infer<typeof sheet>, formulas: boolean, supplies: Supplies): Promise<SheetPlan> {
  const imported = written.csv
    ? await csvRows(await decodeLines(await supplies.read(written.csv)), formulas, supplies)
    : [];
  const rows = [
    ...imported,
    ...written.rows.map((row, at) => row.map((each) => cellOf(each, at + imported.length === 0))),
  ];
  for (const [heading, formula] of Object.entries(written.add_columns)) {
    const column = rows[0]?.length ?? 0;
    for (const [at, row] of (written.csv ? imported : rows).entries()) {
      if (row.some(Boolean))
        row[column] = at === 0 ? { value: heading } : { formula: moved(formula.slice(1), at - 1, 0) };
    }
  }
  for (const [place, format] of Object.entries(written.formats)) {
    const { top, left, bottom, right } = areaOf(place);
    for (const row of rows.slice(/\d/.test(place) ? top - 1 : 1, bottom))
      for (const cell of row.slice(left, right + 1)) if (cell) cell.format = format;
  }
  return { name: written.name, rows, charts: written.charts };
}

export async function describedSheets(text: string, formulas: boolean, supplies: Supplies): Promise<SheetPlan[]> {
  const { sheets } = described(
    text,
    z.strictObject({ sheets: z.array(sheet).min(1) }),
    "The workbook's description",
    WORKBOOK_GUIDE,
  );
  const names = sheets.map(({ name }) => name.toLowerCase());
  const twice = sheets.find((_, at) => names.indexOf(names[at] ?? "") < at);
  if (twice) throw new Refusal(`Two sheets are called "${twice.name}". Give each its own name.`);
  return Promise.all(sheets.map((each) => planOf(each, formulas, supplies)));
}

/** A text as a sheet's name. */
export const sheetName = (text: string): string =>
  text
    .replace(/[\\/?*[\]:']/g, " ")
    .trim()
    .slice(0, 28)
    .trim() || "Sheet";

/** A sheet for each table, named after the heading above it. */
export function sheetsOfTables({ blocks }: Content, formulas: boolean, supplies: Supplies): SheetPlan[] {
  const sheets: SheetPlan[] = [];
  let heading = "";
  for (const block of blocks) {
    if (block.kind === "heading" || block.kind === "caption") heading = plainText(block.runs);
    if (block.kind !== "table") continue;
    const isTaken = sheets.some(({ name }) => name.toLowerCase() === sheetName(heading).toLowerCase());
    const name = sheetName(heading) + (isTaken ? ` ${sheets.length + 1}` : "");
    sheets.push({
      name,
      rows: typedRows(
        block.rows.map((row) => row.map(plainText)),
        formulas,
        supplies,
      ),
    });
  }
  if (sheets.length === 0) throw new Refusal(`The Markdown has no table to make a sheet of.\n\n${WORKBOOK_GUIDE}`);
  return sheets;
}
