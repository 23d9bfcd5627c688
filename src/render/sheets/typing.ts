/** Gives text cells their types, as a careful person would on importing them: amounts and dates, but not codes. */
import { type DecimalMark, decimalMarkOf, parseAmount } from "../../checks/amount.ts";
import { readDelimited } from "../../checks/delimited.ts";
import { columnName } from "../../documents/cells.ts";
import { serialOf, tidy } from "../../documents/formulas/values.ts";
import type { StyledCell } from "../../documents/sheets/cell-text.ts";
import type { Supplies } from "../content.ts";

export type Row = (StyledCell | undefined)[];

const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3}\s|\s[A-Z]{3})`;
const AMOUNT = new RegExp(
  String.raw`^[-−(]?(?<before>${CURRENCY})?\s?[-−(]?(?<digits>\d[\d.,'’\s]*)(?<after>%|${CURRENCY})?\)?$`,
  "u",
);
/** A leading zero, or more digits than a spreadsheet keeps, makes a code. So do the groups of a telephone number. */
const CODE = /^0\d|^\d{16,}$|^\d+( \d+)*( \d{1,2}| \d{4,})( \d+)*$/;
const IP_ADDRESS = /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/;

const isCode = (text: string) => CODE.test(text) || IP_ADDRESS.test(text);

/** The decimal mark that the first telling amount shows. A date, a version or an address has dots too, and tells nothing. */
function markOf(texts: string[]): DecimalMark | undefined {
  const tells = (text: string) =>
    AMOUNT.test(text) && decimalMarkOf(text) && !isCode(text) && !dateIn(text, true) && parseAmount(text);
  return decimalMarkOf(texts.find(tells) ?? "");
}

function dateIn(text: string, dayFirst: boolean | undefined): StyledCell | undefined {
  const [, a = "", mark, b = "", c = "", time] =
    /^(\d{1,4})([-./])(\d\d?)\2(\d{1,4})(?:[T ](\d\d:\d\d(?::\d\d)?))?$/.exec(text) ?? [];
  const order =
    a.length === 4
      ? [a, b, c]
      : (dayFirst ?? (mark === "." || undefined)) === undefined
        ? []
        : dayFirst === false
          ? [c, a, b]
          : [c, b, a];
  const day = order.map((part) => part.padStart(2, "0")).join("-");
  const moment = /^\d{4}-/.test(day) ? Date.parse(`${day}T${time ?? "00:00"}Z`) : Number.NaN;
  if (Number.isNaN(moment) || serialOf(moment) < 61 || !new Date(moment).toISOString().startsWith(day))
    return undefined;
  return { value: serialOf(moment), format: time ? "yyyy-mm-dd hh:mm" : "yyyy-mm-dd" };
}

/** A date, an amount, or else the text as it is. `dayFirst` settles "01/02/2025", which otherwise stays text. */
export function typed(written: string, mark: DecimalMark = ".", dayFirst?: boolean): StyledCell {
  const text = written.replace(/[！-～￥]/g, (wide) => wide.normalize("NFKC"));
  const date = dateIn(text, dayFirst);
  if (date) return date;
  if (/^-?\d(\.\d+)?e[-+]\d\d?$/i.test(text)) return { value: Number(text) };
  const { before, digits = "", after } = AMOUNT.exec(text)?.groups ?? {};
  const amount = digits && !isCode(digits.trim()) ? parseAmount(text, mark) : undefined;
  if (!amount) return { value: written };
  const places = Math.min(6, Math.round(-Math.log10(amount.step)));
  const decimals = places > 0 ? `.${"0".repeat(places)}` : "";
  if (amount.percent) return { value: tidy(amount.value / 100), format: `0${decimals}%` };
  const isPlain = !before && !after && /^\d+$/.test(digits);
  const format = `${before ? `"${before}"` : ""}#,##0${decimals}${after ? `" ${after.trim()}"` : ""}`;
  return { value: amount.value, format: isPlain ? undefined : format };
}

/** Which of a column's dates, such as 25/03/2025, shows the order of all. */
function dayComesFirst(texts: string[]): boolean | undefined {
  const pairs = texts.flatMap(
    (text) =>
      /^(\d\d?)[-./](\d\d?)[-./]\d{4}/
        .exec(text)
        ?.slice(1)
        .map(Number)
        .map((part, at) => (part > 12 ? at : -1)) ?? [],
  );
  return pairs.includes(0) === pairs.includes(1) ? undefined : pairs.includes(0);
}

function typedColumn(texts: string[], usualMark: DecimalMark, remark: (text: string) => void): Row {
  const amounts = texts.filter((text) => AMOUNT.test(text) && !dateIn(text, true));
  const [mark, dayFirst] = [markOf(amounts) ?? usualMark, dayComesFirst(texts)];
  // One postcode with a leading zero makes codes of them all.
  const holdsCodes = amounts.some(isCode);
  const codes = new Set(holdsCodes ? amounts : []);
  const cells = texts.map((text) =>
    text === "" ? undefined : codes.has(text) ? { value: text } : typed(text, mark, dayFirst),
  );
  const unsure = cells.find((cell) => typeof cell?.value === "string" && dateIn(cell.value, true));
  if (unsure)
    remark(`has dates such as ${unsure.value}, which could start with the day or the month, so they stay text`);
  const numbers = cells.filter((cell) => typeof cell?.value === "number" && !cell.format?.startsWith("y"));
  const longest = numbers.map((cell) => cell?.format ?? "").reduce((a, b) => (b.length > a.length ? b : a), "");
  const isUniform = new Set(numbers.map((cell) => cell?.format?.replace(/[#,0.]/g, "") ?? "")).size === 1;
  // Years and numbers that name things all have the same length, and take no comma.
  const isQuantity =
    new Set(numbers.map((cell) => String(cell?.value).length)).size > 1 &&
    numbers.some((cell) => Number(cell?.value) >= 10_000);
  if (isUniform) for (const cell of numbers) if (cell) cell.format = longest || (isQuantity ? "#,##0" : undefined);
  return cells;
}

/** The first row is a header, and stays text. With `formulas`, a cell that starts with "=" is one. */
export function typedRows(
  grid: string[][],
  formulas: boolean,
  supplies: Supplies,
  usualMark: DecimalMark = ".",
): Row[] {
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const mark = markOf(grid.slice(0, 200).flat()) ?? usualMark;
  const hasHeader = grid[0]?.some((text) => /\p{L}/u.test(text) && !text.startsWith("="));
  const columns = Array.from({ length: width }, (_, at) =>
    typedColumn(
      grid.map((row, line) => (hasHeader && line === 0 ? "" : (row[at] ?? ""))),
      mark,
      (text) => supplies.remark(`Column ${columnName(at)} ${text}.`),
    ),
  );
  return grid.map((row, line) =>
    row.map((text, at) =>
      formulas && /^=./.test(text)
        ? { formula: text.slice(1) }
        : (columns[at]?.[line] ?? (text ? { value: text } : undefined)),
    ),
  );
}

export async function csvRows(text: string, formulas: boolean, supplies: Supplies): Promise<Row[]> {
  const grid = (await readDelimited(text)).map(({ cells }) => cells);
  const rows = grid.slice(0, 1 + grid.findLastIndex((row) => row.some(Boolean)));
  const withEquals = rows.flat().find((cell) => /^=./.test(cell));
  if (withEquals && !formulas)
    supplies.remark("Cells that start with = are kept as text. If they are your own formulas, give formulas: true.");
  // Where semicolons part the cells, it is because the comma is the decimal mark.
  return typedRows(rows, formulas, supplies, /^[^,\n]*;/.test(text) ? "," : ".");
}
