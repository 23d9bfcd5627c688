/** One sheet's XML: a header that stays in view, columns as wide as their content, and totals set apart. */
import { format } from "numfmt";
import { labelKind } from "../../checks/totals/labels.ts";
import { cellName } from "../../documents/cells.ts";
import { VALUE_FUNCTIONS } from "../../documents/formulas/functions.ts";
import { type Formula, parseFormula, partsOf, withFunctions } from "../../documents/formulas/parse.ts";
import { asText, CellError } from "../../documents/formulas/values.ts";
import type { StyledCell } from "../../documents/sheets/cell-text.ts";
import { textWidth } from "../../documents/text-width.ts";
import { isRightToLeft } from "../../text/direction.ts";
import { escaped, NAMESPACES, tag } from "../office/xml.ts";
import { type CellStyles, SPREADSHEET } from "./styles.ts";
import type { Row } from "./typing.ts";

/** In digits. */
const WIDEST_COLUMN = 60;
/** A list this long is worth filtering. */
const FILTERED_FROM = 12;

/** Excel knows the functions that came after 2007 only with a prefix. */
const NEWER =
  /^(IFS|IFNA|SWITCH|XLOOKUP|XMATCH|XOR|CONCAT|TEXTJOIN|TEXTBEFORE|TEXTAFTER|M(AX|IN)IFS|DAYS|ISOWEEKNUM|UNIQUE|LET|\w+\.\w+)$/;
const stored = (name: string) =>
  (NEWER.test(name.toUpperCase()) && !name.startsWith("_") ? "_xlfn." : "") + name.toUpperCase();

function shown({ value, format: code }: StyledCell): string {
  if (value instanceof CellError) return value.code;
  return typeof value === "number" && code ? format(code, value, { throws: false }) : asText(value);
}

/** Whether a formula works through a range cell by cell, which a spreadsheet does only in an array formula. */
function needsArray(formula: Formula): boolean {
  if (
    !("args" in formula) ||
    (formula.kind === "call" && formula.name === "SUMPRODUCT" && !partsOf(formula).some(isChoice))
  )
    return false;
  const isRange = (arg: Formula) =>
    arg.kind === "reference" && (arg.area.top < arg.area.bottom || arg.area.left < arg.area.right);
  const takesValues = formula.kind === "operation" || Object.hasOwn(VALUE_FUNCTIONS, formula.name);
  return (takesValues && formula.args.some(isRange)) || formula.args.some(needsArray);
}

const isChoice = (formula: Formula) => formula.kind === "call" && formula.name.startsWith("IF");

function cellXml({ value, formula }: StyledCell, place: string, style: number): string {
  const kind = formula && value !== undefined && needsArray(parseFormula(formula)) ? { t: "array", ref: place } : {};
  const source = formula === undefined ? "" : tag("f", kind, escaped(withFunctions(formula, stored)));
  const cell = (type: string | undefined, content: string) =>
    tag("c", { r: place, s: style, t: type }, source + content);
  if (value === undefined || value === null) return cell(undefined, "");
  if (value instanceof CellError) return cell("e", `<v>${escaped(value.code)}</v>`);
  if (typeof value !== "string") return cell(typeof value === "boolean" ? "b" : undefined, `<v>${Number(value)}</v>`);
  const text = escaped(value.replace(/_(?=x[\dA-F]{4}_)/gi, "_x005F_"));
  return source
    ? cell("str", `<v>${text}</v>`)
    : cell("inlineStr", `<is><t${/^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : ""}>${text}</t></is>`);
}

const isText = (cell: StyledCell | undefined) => typeof cell?.value === "string";

/** `drawing` is the id of the sheet's charts. */
export function worksheetXml(rows: Row[], styles: CellStyles, drawing?: string): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 1);
  const isHeader = (row: Row) =>
    row.some(isText) && row.filter(Boolean).length * 2 > width && !row.some((cell) => cell?.formula);
  // Titles may stand above the header.
  const header =
    rows.length > 1
      ? rows
          .slice(0, 6)
          .findIndex((row, at) => isHeader(row) && (at === 0 || row.every((cell) => !cell || isText(cell))))
      : -1;
  const isTotal = (row: Row) =>
    row.slice(0, 2).some((cell) => isText(cell) && ["total", "subtotal"].includes(labelKind(String(cell?.value))));
  const filters = header >= 0 && rows.length - header > FILTERED_FROM && !rows.slice(-3).some(isTotal);
  const columns = Array.from({ length: width }, (_, column) => {
    const cells = rows.slice(header + 1, 2000).flatMap((row) => row[column] ?? []);
    const heading = Math.min(28, textWidth(shown(rows[header]?.[column] ?? {}), 1.95) + (filters ? 2.5 : 0));
    const needed = cells.reduce((most, cell) => Math.max(most, textWidth(shown(cell), 1.95)), Math.max(9, heading)) + 3;
    return {
      size: Math.min(WIDEST_COLUMN, Math.ceil(needed)),
      wraps: needed > WIDEST_COLUMN,
      right: cells.filter(({ value }) => typeof value === "number").length * 2 > cells.length,
    };
  });
  const lines = rows.map((row, at) => {
    const role = at === header ? "header" : at < header || isTotal(row) ? "total" : "plain";
    const cells = columns.map(({ wraps, right }, column) => {
      const cell = row[column];
      if (!cell && (role === "plain" || at < header)) return "";
      const breaks = role === "header" || wraps || (isText(cell) && String(cell?.value).includes("\n"));
      return cellXml(
        cell ?? {},
        cellName(at + 1, column),
        styles.indexOf({
          role,
          format: cell?.format,
          setIn: !right && isText(cell) && columns[column - 1]?.right,
          right: role === "header" && right,
          wraps: breaks && at >= header,
        }),
      );
    });
    return tag("row", { r: at + 1 }, cells.join(""));
  });
  const pane =
    header >= 0
      ? tag("pane", { ySplit: header + 1, topLeftCell: `A${header + 2}`, activePane: "bottomLeft", state: "frozen" })
      : "";
  const rightToLeft = isRightToLeft((rows[header] ?? []).map((cell) => shown(cell ?? {})).join("")) ? 1 : undefined;
  const isWide = drawing !== undefined || columns.reduce((sum, { size }) => sum + size, 0) > 90;
  return [
    `<worksheet ${SPREADSHEET} ${NAMESPACES.r}><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>`,
    tag("dimension", { ref: `A1:${cellName(Math.max(1, rows.length), width - 1)}` }),
    `<sheetViews>${tag("sheetView", { rightToLeft, workbookViewId: 0 }, pane)}</sheetViews>`,
    `<cols>${columns.map(({ size }, at) => tag("col", { min: at + 1, max: at + 1, width: size, customWidth: 1 })).join("")}</cols>`,
    `<sheetData>${lines.join("")}</sheetData>`,
    filters ? tag("autoFilter", { ref: `A${header + 1}:${cellName(rows.length, width - 1)}` }) : "",
    tag("pageSetup", { paperSize: 9, orientation: isWide ? "landscape" : "portrait", fitToHeight: 0 }),
    drawing ? `<drawing r:id="${drawing}"/>` : "",
    "</worksheet>",
  ].join("");
}
