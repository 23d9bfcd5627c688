/**
 * Reads an XLSX file. The small libraries for this drop error values, percent formats and formulas that were never
 * calculated, so a reader would be shown an empty cell or 0.15 where Excel shows "#DIV/0!" or "15%".
 */
import { areaOf, columnIndex } from "../cells.ts";
import { moved } from "../formulas/parse.ts";
import { CellError, type Value } from "../formulas/values.ts";
import { BUILTIN_FORMATS } from "../number-format.ts";
import type { Package } from "../package.ts";
import { joined, marked } from "../prose.ts";
import { type Sheet, type Workbook, withMerges } from "../workbook.ts";
import { child, childrenOf, type Element, findAll, isTrue, parseXml, switchOf, textIn } from "../xml.ts";
import { type StyledCell, shownRows } from "./cell-text.ts";
import { commentsOf, extrasOf } from "./overlays.ts";

type Text = Pick<StyledCell, "value" | "shown">;

interface Shared {
  strings: Text[];
  styles: Pick<StyledCell, "format" | "struck">[];
  /** Programs that write formulas without calculating them save a 0 for each, and ask for a calculation. */
  distrustsZeros: boolean;
}

/** Control characters are stored as `_x000D_`. */
const unescaped = (text: string) =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number(`0x${code}`)));

function richText(element: Element | undefined): Text {
  const runs = childrenOf(element, "r");
  const plain = (run: Element | undefined) => unescaped(textIn(child(run, "t")));
  const value = plain(element) + runs.map(plain).join("");
  const marks = (run: Element) => ({
    struck: switchOf(child(run, "rPr"), "strike"),
    raised: child(run, "rPr", "vertAlign")?.attributes.val === "superscript",
  });
  const shown = runs.map((run) => marked(plain(run), marks(run))).join("");
  return runs.length === 0 || shown === value ? { value } : { value, shown: joined(shown) };
}

function stylesOf(root: Element | undefined): Shared["styles"] {
  const own = childrenOf(child(root, "numFmts"), "numFmt").map(
    ({ attributes }) => [Number(attributes.numFmtId), attributes.formatCode ?? ""] as const,
  );
  const formats = new Map([...BUILTIN_FORMATS, ...own]);
  const fonts = childrenOf(child(root, "fonts"), "font");
  return childrenOf(child(root, "cellXfs"), "xf").map(({ attributes }) => ({
    format: formats.get(Number(attributes.numFmtId)),
    struck: switchOf(fonts[Number(attributes.fontId)], "strike"),
  }));
}

function savedValue(element: Element, shared: Shared): Text {
  const { t: type = "n" } = element.attributes;
  const written = textIn(child(element, "v"));
  if (child(element, "is")) return richText(child(element, "is"));
  if (written === "") return { value: type === "str" && child(element, "v") ? "" : undefined };
  if (type === "s") return shared.strings[Number(written)] ?? { value: "" };
  const typed: Record<string, Value> = { b: written === "1", e: new CellError(written) };
  return {
    value: type === "n" && !Number.isNaN(Number(written)) ? Number(written) : (typed[type] ?? unescaped(written)),
  };
}

/** Reads each row as it ends, so that no tree of the whole sheet is held. */
function readCells(xml: string, shared: Shared) {
  const cells = new Map<number, Map<number, StyledCell>>();
  const hiddenRows = new Set<number>();
  const copied = new Map<string | undefined, { source: string; row: number; column: number }>();
  let row = 0;
  const formulaOf = (element: Element, column: number) => {
    const { t: type, si: id } = element.attributes;
    const source = textIn(element);
    if (type === "shared" && source) copied.set(id, { source, row, column });
    const original = type === "shared" && !source ? copied.get(id) : undefined;
    return {
      formula: original ? moved(original.source, row - original.row, column - original.column) : source || undefined,
      array: type === "array",
    };
  };
  const root = parseXml(xml, (element) => {
    if (element.name !== "row" || (element.children.length > 0 && !child(element, "c") && textIn(element).trim()))
      return false;
    // A cell or a row that states no position follows the one before.
    row = Number(element.attributes.r) || row + 1;
    if (isTrue(element.attributes.hidden)) hiddenRows.add(row);
    let column = -1;
    for (const each of childrenOf(element, "c")) {
      const letters = /^[A-Z]{1,3}/.exec(each.attributes.r ?? "")?.[0];
      column = letters ? columnIndex(letters) : column + 1;
      const formula = child(each, "f");
      const cell: StyledCell = {
        ...savedValue(each, shared),
        ...shared.styles[Number(each.attributes.s ?? 0)],
        ...(formula && formulaOf(formula, column)),
      };
      if (cell.formula && shared.distrustsZeros && (cell.value === 0 || cell.value === "")) cell.value = undefined;
      if (cell.value !== undefined || cell.formula) cells.set(row, (cells.get(row) ?? new Map()).set(column, cell));
    }
    return true;
  });
  return { root, cells, hiddenRows };
}

function readSheet(file: Package, part: string | undefined, shared: Shared) {
  const xml = file.text(part);
  if (!part || xml === undefined) throw new Error(`${part ?? "its list of sheets"} is missing`);
  const { root, cells, hiddenRows } = readCells(xml, shared);
  for (const { attributes } of findAll(root, "hyperlink")) {
    const { top, left } = areaOf(attributes.ref ?? "A1");
    const cell = cells.get(top)?.get(left);
    if (cell) cell.link = file.target(part, attributes["ref:id"]);
  }
  const hiddenColumns = findAll(child(root, "cols"), "col")
    .filter(({ attributes }) => isTrue(attributes.hidden))
    .map(({ attributes }) => ({ from: Number(attributes.min) - 1, to: Number(attributes.max) - 1 }));
  const merges = findAll(root, "mergeCell").map(({ attributes }) => areaOf(attributes.ref ?? "A1"));
  return {
    cells,
    hiddenRows,
    merges,
    hiddenColumns,
    comments: commentsOf(file, part),
    extras: extrasOf(file, part, root),
  };
}

export async function readWorkbook(file: Package, main: string): Promise<Workbook> {
  const book = file.required(main);
  const strings: Text[] = [];
  parseXml(
    file.text(file.target(main, "sharedStrings")) || "<sst/>",
    (each) => each.name === "si" && strings.push(richText(each)) > 0,
  );
  const distrustsZeros = isTrue(child(book, "calcPr")?.attributes.fullCalcOnLoad);
  const shared = { strings, styles: stylesOf(file.xml(file.target(main, "styles"))), distrustsZeros };
  const names = new Map(
    findAll(book, "definedName").map((each) => [each.attributes.name?.toLowerCase() ?? "", textIn(each)]),
  );
  const sheets = findAll(book, "sheet").map(({ attributes }) => ({
    name: attributes.name ?? "",
    hidden: (attributes.state ?? "visible") !== "visible",
    ...readSheet(file, file.target(main, attributes["ref:id"]), shared),
  }));
  const lacksValues = sheets.some(({ cells }) =>
    [...cells.values()].some((row) => [...row.values()].some(({ value }) => value === undefined)),
  );
  if (lacksValues) new (await import("../formulas/calculate.ts")).Calculator(sheets, names).fill();
  const from1904 = isTrue(child(book, "workbookPr")?.attributes.date1904);
  return {
    names,
    sheets: sheets.map(
      ({ hiddenRows, merges, ...sheet }): Sheet => ({
        ...sheet,
        rows: withMerges(shownRows(sheet.cells, hiddenRows, from1904), merges),
      }),
    ),
  };
}
