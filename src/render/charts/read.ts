/** A chart's description, and the data that it names. */
import { z } from "zod";
import { labelKind } from "../../checks/totals/labels.ts";
import { type Area, areaOf } from "../../documents/cells.ts";
import { tidy } from "../../documents/formulas/values.ts";
import { documentFrom } from "../../documents/open.ts";
import type { StyledCell } from "../../documents/sheets/cell-text.ts";
import { cellText } from "../../documents/sheets/cell-text.ts";
import { Refusal } from "../../errors.ts";
import type { Supplies } from "../content.ts";
import { described, words } from "../data.ts";
import { CHART_GUIDE } from "../guide.ts";
import { csvRows } from "../sheets/typing.ts";
import { CHART_TYPES, type Chart } from "./chart.ts";

const MOST_POINTS = 1000;

export const chartFields = {
  type: z.enum(CHART_TYPES).default("column"),
  stacked: z.boolean().default(false),
  title: words.default(""),
  x_title: words.default(""),
  y_title: words.default(""),
  format: z.string().optional(),
  columns: z.array(words).optional(),
};

const values = z.array(z.number().nullable());

const description = z.strictObject({
  ...chartFields,
  data: z.string().optional(),
  range: z.string().optional(),
  labels: z.array(words).optional(),
  series: z.union([z.record(z.string(), values), z.array(z.object({ name: words, values }))]).optional(),
});

type Fields = z.infer<z.ZodObject<typeof chartFields>>;
type Cells = Map<number, Map<number, StyledCell>>;

/** A sheet's name, if it is given, and the cells. */
export function rangeOf(written: string): { sheet: string | undefined; area: Area } {
  const [, sheet, cells] = /^(?:'?(.+?)'?!)?(\$?[A-Z]+\$?\d*:\$?[A-Z]+\$?\d*)$/i.exec(written.trim()) ?? [];
  return cells
    ? { sheet: sheet?.replaceAll("''", "'"), area: areaOf(cells) }
    : { sheet: written, area: areaOf("A:XFD") };
}

/** The rows and columns of an area that hold something. */
export function gridIn(cells: Cells, { top, left, bottom, right }: Area) {
  const rows = [...cells.keys()].filter((row) => row >= top && row <= bottom);
  const used = new Set(rows.flatMap((row) => [...(cells.get(row)?.keys() ?? [])]));
  const columns = [...used].filter((column) => column >= left && column <= right).sort((a, b) => a - b);
  return { rows, columns, grid: rows.map((row) => columns.map((column) => cells.get(row)?.get(column))) };
}

const textOf = (cell: StyledCell | undefined) => (cell ? cellText(cell) : "");

/** `picked` are the places, among the grid's columns, of the labels and of each series. */
export function chartOf(
  fields: Fields,
  [header = [], ...all]: (StyledCell | undefined)[][],
): { chart: Chart; picked: number[] } {
  const names = header.map(textOf);
  const missing = fields.columns?.find((name) => !names.includes(name));
  if (missing) throw new Refusal(`The chart's data has no column "${missing}". It has ${names.join(", ")}.`);
  // A total would dwarf the rows that it adds up.
  const rows = all.length > 2 && labelKind(textOf(all.at(-1)?.[0])) === "total" ? all.slice(0, -1) : all;
  const hasNumbers = (column: number) => rows.some((row) => typeof row[column]?.value === "number");
  const named = fields.columns?.map((name) => names.indexOf(name));
  const label = named?.[0] !== undefined && (!hasNumbers(named[0]) || fields.type === "scatter") ? named[0] : 0;
  const columns = (named ?? [...names.keys()].filter(hasNumbers)).filter((column) => column !== label);
  const numberAt = (row: (StyledCell | undefined)[], column: number) => {
    const cell = row[column];
    if (typeof cell?.value === "number") return tidy(cell.value);
    if (textOf(cell) === "") return null;
    throw new Refusal(
      `The chart cannot plot "${textOf(cell)}", in the row "${textOf(row[label])}" under "${names[column]}": it is not a number.`,
    );
  };
  const series = columns.map((column) => ({
    name: names[column] ?? "",
    values: rows.map((row) => numberAt(row, column)),
  }));
  const labels = rows.map((row) => (fields.type === "scatter" ? String(numberAt(row, label)) : textOf(row[label])));
  const formats = columns.map((column) => rows.find((row) => row[column]?.format)?.[column]?.format);
  if (new Set(formats.map((format) => !!format?.includes("%"))).size > 1) {
    throw new Refusal(`The chart would mix percentages with amounts. Choose among ${names.join(", ")} with columns.`);
  }
  return { chart: checked(fields, labels, series, formats[0]), picked: [label, ...columns] };
}

function checked(fields: Fields, labels: string[], series: Chart["series"], ownFormat?: string): Chart {
  const numbers = series.flatMap((each) => each.values.filter((value) => value !== null));
  const uneven = series.find((each) => each.values.length !== labels.length);
  const faults = [
    numbers.length === 0 && "has no numbers to plot",
    uneven && `has ${labels.length} labels, but ${uneven.values.length} values for "${uneven.name}"`,
    labels.length > MOST_POINTS && `has more than ${MOST_POINTS} points. Sum them up first`,
    fields.type === "pie" &&
      (series.length > 1 || numbers.some((value) => value < 0)) &&
      "is a pie, which takes one series with no value below 0",
    fields.type === "scatter" &&
      labels.some((label) => !Number.isFinite(Number(label))) &&
      "is a scatter chart, whose labels must be numbers",
  ];
  const fault = faults.find(Boolean);
  if (fault) throw new Refusal(`The chart${fields.title && ` "${fields.title}"`} ${fault}.\n\n${CHART_GUIDE}`);
  const largest = Math.max(...numbers.map(Math.abs));
  const decimals = largest >= 1000 || numbers.every(Number.isInteger) ? "" : largest >= 10 ? ".0" : ".00";
  const format =
    fields.format ?? (largest >= 1000 ? ownFormat?.replace(/\.0+(?!0*%)/g, "") : ownFormat) ?? `#,##0${decimals}`;
  const { type, stacked, title, x_title: xTitle, y_title: yTitle } = fields;
  return { type, stacked, title, xTitle, yTitle, format, labels, series };
}

async function dataOf(path: string, range: string | undefined, supplies: Supplies) {
  const document = await documentFrom(await supplies.read(path), path);
  const { sheet: name, area } = rangeOf(range ?? "A:XFD");
  if (document.kind === "text") {
    const rows = await csvRows(document.text, false, supplies);
    return gridIn(
      new Map(rows.map((row, at) => [at + 1, new Map(row.flatMap((cell, column) => (cell ? [[column, cell]] : [])))])),
      area,
    ).grid;
  }
  if (document.kind !== "workbook")
    throw new Refusal(`A chart's data must be a CSV file or a workbook, and ${path} is neither.`);
  const sheet = document.sheets.find((each) => name === undefined || each.name.toLowerCase() === name.toLowerCase());
  if (!sheet?.cells)
    throw new Refusal(`${path} has no sheet "${name}". It has ${document.sheets.map((each) => each.name).join(", ")}.`);
  return gridIn(sheet.cells, area).grid;
}

/** From the text of a `chart` code block. */
export async function chartFrom(text: string, supplies: Supplies): Promise<Chart> {
  const {
    data,
    range,
    labels = [],
    series = [],
    ...fields
  } = described(text, description, "A chart block", CHART_GUIDE);
  if (data !== undefined) return chartOf(fields, await dataOf(data, range, supplies)).chart;
  return checked(
    fields,
    labels,
    Array.isArray(series) ? series : Object.entries(series).map(([name, values]) => ({ name, values })),
  );
}
