import { parseAmount } from "../amount.ts";
import type { Table } from "../markdown.ts";

const isSheet = ({ header: [corner, ...letters] }: Table) =>
  corner === "row" && letters.every((letter) => /^[A-Z]{1,3}( \(hidden\))?$/.test(letter));

const isHeading = (cell: string) => !parseAmount(cell) || /^(19|20)\d\d$/.test(cell);

/**
 * A workbook's sheet as the table that a person sees in it. Its row numbers would otherwise read as the numbers of
 * items, and its column letters as headings. Any other table is left as it is.
 */
export function withoutSheetFrame(table: Table): Table {
  if (!isSheet(table)) return table;
  const rows = table.rows.map((row) => row.slice(1));
  // Titles and lines such as "Client | Acme" may stand above the header, which is the widest row before the amounts.
  const first = rows.findIndex((row) => !row.every(isHeading));
  const widths = rows.slice(0, Math.max(0, first)).map((row) => row.filter(Boolean).length);
  const at = widths.indexOf(widths.reduce((a, b) => Math.max(a, b), 2));
  const header = rows[at];
  const years = header?.filter((cell) => parseAmount(cell)) ?? [];
  // Beside a label, one number that is no recent year is more likely an amount.
  return header && (years.length !== 1 || /^20[1-3]\d$/.test(years[0] ?? ""))
    ? { ...table, header, rows: rows.slice(at + 1) }
    : { ...table, header: table.header.slice(1), rows };
}
