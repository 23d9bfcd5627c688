/** Makes an XLSX file. Each formula is saved with its value, since previews and most programs calculate nothing. */
import { cellName, LAST_COLUMN, LAST_ROW, sheetPrefix } from "../../documents/cells.ts";
import { Calculator } from "../../documents/formulas/calculate.ts";
import { type Formula, parseFormula, reachesOutside } from "../../documents/formulas/parse.ts";
import type { StyledCell } from "../../documents/sheets/cell-text.ts";
import { Refusal } from "../../errors.ts";
import { type Chart, chartDescription } from "../charts/chart.ts";
import { addChart, ownSources } from "../charts/office.ts";
import { chartOf, gridIn, rangeOf } from "../charts/read.ts";
import { Parts } from "../office/parts.ts";
import { THEME } from "../office/theme.ts";
import { emu, NAMESPACES, SCHEMAS, tag } from "../office/xml.ts";
import type { SheetPlan } from "./describe.ts";
import { CellStyles, SPREADSHEET } from "./styles.ts";
import { worksheetXml } from "./worksheet.ts";

const MAIN = "xl/workbook.xml";
const CHART = { width: 480, height: 280, rows: 20 };

type Sheet = SheetPlan & { cells: Map<number, Map<number, StyledCell>> };

const findSheet = (sheets: Sheet[], name: string) =>
  sheets.find((each) => each.name.toLowerCase() === name.toLowerCase());

/** The argument whose format a function's result has. */
const FORMAT_FROM: Record<string, number> = {
  SUM: 0,
  AVERAGE: 0,
  MIN: 0,
  MAX: 0,
  MEDIAN: 0,
  ROUND: 0,
  ABS: 0,
  IFERROR: 0,
  SUMIFS: 0,
  SUMIF: -1,
  AVERAGEIF: -1,
};

/** As a spreadsheet does, a sum or a difference takes the format of what it is made of. */
function inheritedFormat(formula: Formula | undefined, sheet: Sheet, sheets: Sheet[]): string | undefined {
  const of = (part: Formula | undefined) => inheritedFormat(part, sheet, sheets);
  if (formula?.kind === "call") {
    if (/^(DATE|EDATE|EOMONTH|TODAY)$/.test(formula.name)) return "yyyy-mm-dd";
    return formula.name in FORMAT_FROM ? of(formula.args.at(FORMAT_FROM[formula.name] ?? 0)) : undefined;
  }
  if (formula?.kind === "operation") {
    const formats = formula.args.map(of).filter((each) => each !== undefined);
    if (formula.operator === "*")
      return formats.filter((each) => !/[%y]/.test(each)).sort((a, b) => b.length - a.length)[0];
    return "+-".includes(formula.operator) && formats.filter((each) => each.includes("y")).length < 2
      ? formats[0]
      : undefined;
  }
  if (formula?.kind !== "reference") return undefined;
  const { top, left, bottom } = formula.area;
  const rows = findSheet(sheets, formula.sheet ?? sheet.name)?.rows.slice(top - 1, Math.min(bottom, top + 2));
  return rows?.map((row) => row[left]?.format).find(Boolean);
}

function formatResults(sheets: Sheet[]): void {
  const results = sheets.flatMap((sheet) =>
    sheet.rows
      .flat()
      .flatMap((cell) => (cell?.formula && !cell.format && typeof cell.value === "number" ? { sheet, cell } : [])),
  );
  // A summary often stands before the sheet whose results it adds up.
  for (const { sheet, cell } of [...results, ...results])
    cell.format ??= inheritedFormat(parseFormula(cell.formula ?? ""), sheet, sheets);
  for (const { cell } of results)
    if (!Number.isInteger(cell.value)) cell.format ??= Math.abs(Number(cell.value)) < 1 ? "0.000" : "#,##0.00";
}

function drawingOf(parts: Parts, sheet: Sheet, sheets: Sheet[]): string {
  const part = parts.freeName("xl/drawings/drawing#.xml");
  const anchors = (sheet.charts ?? []).map(({ range, ...fields }, at) => {
    const { sheet: name = sheet.name, area } = rangeOf(range);
    const source = findSheet(sheets, name);
    if (!source)
      throw new Refusal(`A chart's range "${range}" is neither cells, such as A1:C5, nor in a sheet of this workbook.`);
    const { rows, columns, grid } = gridIn(source.cells, area);
    const { chart, picked } = chartOf(fields, grid);
    const fixed = (row = 0, column = 0) =>
      cellName(rows[row] ?? 1, columns[column] ?? 0).replace(/^([A-Z]+)/, "$$$1$$");
    const cells = (column = 0) =>
      `${sheetPrefix(source.name)}${fixed(1, column)}:${fixed(chart.labels.length, column)}`;
    const series = picked
      .slice(1)
      .map((column) => ({ name: sheetPrefix(source.name) + fixed(0, column), values: cells(column) }));
    const graphic = addChart(parts, chart, { owner: part, sources: { labels: cells(picked[0]), series }, size: 10 });
    // Below a short table, and beside a long one.
    const [row, column] =
      sheet.rows.length <= 20
        ? [sheet.rows.length + 1, 0]
        : [1, sheet.rows.reduce((most, { length }) => Math.max(most, length), 0) + 1];
    const from = `<xdr:from><xdr:col>${column}</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>${row + at * CHART.rows}</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:from>`;
    const about = `<xdr:nvGraphicFramePr>${tag("xdr:cNvPr", { id: at + 2, name: `Chart ${at + 1}`, descr: chartDescription(chart) })}<xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr>`;
    const frame = `<xdr:graphicFrame macro="">${about}<xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm>${graphic}</xdr:graphicFrame>`;
    return `<xdr:oneCellAnchor>${from}<xdr:ext cx="${emu(CHART.width)}" cy="${emu(CHART.height)}"/>${frame}<xdr:clientData/></xdr:oneCellAnchor>`;
  });
  return parts.add(
    part,
    `<xdr:wsDr xmlns:xdr="${SCHEMAS}/drawingml/2006/spreadsheetDrawing" ${NAMESPACES.a} ${NAMESPACES.r}>${anchors.join("")}</xdr:wsDr>`,
    "drawing+xml",
  );
}

function withCells(plan: SheetPlan): Sheet {
  const { name, rows } = plan;
  if (
    rows.length > LAST_ROW ||
    rows.some((row) => row.length > LAST_COLUMN + 1 || row.some((cell) => String(cell?.value).length > 32_767))
  ) {
    throw new Refusal(
      `"${name}" is more than a sheet can hold: ${LAST_ROW} rows, ${LAST_COLUMN + 1} columns, and 32767 characters in a cell.`,
    );
  }
  const cells = rows.map(
    (row, at) => [at + 1, new Map(row.flatMap((cell, column) => (cell ? [[column, cell] as const] : [])))] as const,
  );
  return { ...plan, cells: new Map(cells.filter(([, row]) => row.size > 0)) };
}

/** Excel offers to repair a file that holds a formula which it cannot parse, so none is written. */
function refuseBadFormulas(sheets: Sheet[]): void {
  for (const { name, cells } of sheets) {
    for (const [row, all] of cells) {
      const [column = 0, bad] = [...all].find(([, cell]) => cell.trouble && cell.value !== undefined) ?? [];
      if (bad)
        throw new Refusal(
          `${sheetPrefix(name)}${cellName(row, column)} (=${bad.formula}) is not a valid formula: ${bad.trouble}. In YAML, a formula needs quotes.`,
        );
    }
  }
}

/** Whoever opens the workbook would run such a formula, outside any sandbox. */
function refuseOutsideFormulas(sheets: Sheet[]): void {
  for (const { name, cells } of sheets) {
    for (const [row, all] of cells) {
      const [column = 0, cell] = [...all].find(([, { formula }]) => formula && reachesOutside(formula)) ?? [];
      if (cell)
        throw new Refusal(
          `${sheetPrefix(name)}${cellName(row, column)} (=${cell.formula}) would fetch an address or start a program when the workbook is opened. Write the value instead.`,
        );
    }
  }
}

export function writeWorkbook(plans: SheetPlan[]): Uint8Array {
  const sheets = plans.map(withCells);
  refuseOutsideFormulas(sheets);
  new Calculator(sheets).fill();
  refuseBadFormulas(sheets);
  formatResults(sheets);
  const [parts, styles] = [new Parts(), new CellStyles()];
  const listed = sheets.map((sheet, at) => {
    const part = `xl/worksheets/sheet${at + 1}.xml`;
    const drawing = sheet.charts?.length ? parts.relate(part, "drawing", drawingOf(parts, sheet, sheets)) : undefined;
    parts.add(part, worksheetXml(sheet.rows, styles, drawing), "spreadsheetml.worksheet+xml");
    return tag("sheet", { name: sheet.name, sheetId: at + 1, "r:id": parts.relate(MAIN, "worksheet", part) });
  });
  parts.relate(MAIN, "styles", parts.add("xl/styles.xml", styles.xml(), "spreadsheetml.styles+xml"));
  parts.relate(MAIN, "theme", parts.add("xl/theme/theme1.xml", THEME, "theme+xml"));
  const book = `<bookViews><workbookView/></bookViews><sheets>${listed.join("")}</sheets><calcPr fullCalcOnLoad="1"/>`;
  parts.add(MAIN, `<workbook ${SPREADSHEET} ${NAMESPACES.r}>${book}</workbook>`, "spreadsheetml.sheet.main+xml");
  return parts.save(MAIN);
}

/** Adds a chart to a document or a deck, with its data in a workbook of its own. Returns the element that shows it. */
export function addChartWithData(parts: Parts, chart: Chart, owner: string, size: number): string {
  const rows = [
    [{ value: chart.xTitle }, ...chart.series.map(({ name }) => ({ value: name }))],
    ...chart.labels.map((label, at) => [
      { value: chart.type === "scatter" ? Number(label) : label },
      ...chart.series.map(({ values }) => ({ value: values[at] ?? null, format: chart.format })),
    ]),
  ];
  return addChart(parts, chart, {
    owner,
    size,
    sources: ownSources(chart),
    workbook: writeWorkbook([{ name: "Data", rows }]),
  });
}
