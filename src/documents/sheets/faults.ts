/** What would make a person distrust a workbook at first sight, or worse, would not. */
import { brief } from "../../text/clip.ts";
import { type Area, cellName, sheetPrefix } from "../cells.ts";
import type { Cell } from "../formulas/calculate.ts";
import { BadFormula, type Formula, parseFormula, partsOf } from "../formulas/parse.ts";
import { CellError, Uncalculable } from "../formulas/values.ts";
import type { Sheet, Workbook } from "../workbook.ts";

/** Which arguments of each function are added up, given their place. */
const SUMMED: Record<string, (at: number, count: number) => boolean> = {
  SUM: () => true,
  AVERAGE: () => true,
  SUMPRODUCT: () => true,
  SUBTOTAL: (at) => at > 0,
  SUMIF: (at, count) => at === (count > 2 ? 2 : 0),
  AVERAGEIF: (at, count) => at === (count > 2 ? 2 : 0),
  SUMIFS: (at) => at === 0,
  AVERAGEIFS: (at) => at === 0,
};

const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));
const LOOKS_LIKE_A_NUMBER =
  /^\s*[-+−(]?\s*(\p{Sc}|[A-Z]{3}\s)?\s*-?\.?\p{Nd}[\p{Nd}.,'’\s]*([%\p{Sc}]|[A-Z]{3})?\)?\s*$/u;

/** "EUR 1,200" is an amount, and "INV 1200" is not. */
const looksLikeNumber = (text: string) =>
  LOOKS_LIKE_A_NUMBER.test(text) && (text.match(/[A-Z]{3}/g) ?? []).every((code) => CURRENCIES.has(code));

class Inspector {
  readonly faults = new Set<string>();
  readonly uncalculated: string[] = [];
  readonly #sheets: Map<string, Sheet>;
  readonly #names: Workbook["names"];
  readonly #textNumbers = new Map<Sheet, { row: number; column: number; text: string }[]>();

  constructor({ sheets, names }: Workbook) {
    this.#sheets = new Map(sheets.map((sheet) => [sheet.name.toLowerCase(), sheet]));
    this.#names = names;
  }

  inspect(cell: Cell, place: string, sheet: Sheet): void {
    const parts = this.#partsOf(cell.formula);
    const shown = cell.formula === undefined ? place : `${place} (=${brief(cell.formula, 80)})`;
    const dead = parts.map((part) => this.#deadReference(part)).find(Boolean);
    if (dead) this.faults.add(`${shown} ${dead}`);
    else if (cell.value instanceof CellError)
      this.faults.add(`${shown} gives ${cell.value.code}${cell.trouble ? `: ${cell.trouble}` : ""}`);
    else if (cell.value === undefined) this.uncalculated.push(`${place} (${cell.trouble})`);
    for (const part of parts) {
      if (part.kind !== "call" || !Object.hasOwn(SUMMED, part.name)) continue;
      for (const [at, written] of part.args.entries()) {
        const [arg = written] =
          written.kind === "name" ? this.#partsOf(this.#names.get(written.name.toLowerCase())) : [];
        if (arg.kind === "reference" && SUMMED[part.name]?.(at, part.args.length)) {
          this.#inspectSummed(this.#sheets.get((arg.sheet ?? sheet.name).toLowerCase()), arg.area, place);
        }
      }
    }
  }

  #partsOf(formula: string | undefined): Formula[] {
    try {
      return formula === undefined ? [] : partsOf(parseFormula(formula));
    } catch (error) {
      if (!(error instanceof BadFormula || error instanceof Uncalculable)) throw error;
      return formula?.replace(/"[^"]*"/g, "").includes("#REF!")
        ? [{ kind: "value", value: new CellError("#REF!") }]
        : [];
    }
  }

  /** A dead reference is a fault even where IFERROR hides it, or a value was saved before it died. */
  #deadReference(part: Formula): string | undefined {
    if (part.kind === "reference" && part.sheet && !this.#sheets.has(part.sheet.toLowerCase())) {
      return `refers to the sheet "${part.sheet}", which does not exist`;
    }
    const isDead =
      part.kind === "name"
        ? this.#names.get(part.name.toLowerCase())?.includes("#REF!")
        : part.kind === "value" && part.value instanceof CellError && part.value.code === "#REF!";
    return isDead ? "has a dead reference (#REF!)" : undefined;
  }

  #inspectSummed(sheet: Sheet | undefined, { top, left, bottom, right }: Area, sum: string): void {
    if (!sheet) return;
    const known = this.#textNumbers.get(sheet) ?? textNumbersOf(sheet);
    // The heading of a whole column may well be a year.
    const first = bottom - top > 100_000 ? (sheet.rows[0]?.number ?? 0) + 1 : top;
    const isInside = ({ row, column }: (typeof known)[number]) =>
      row >= first && row <= bottom && column >= left && column <= right;
    this.#textNumbers.set(
      sheet,
      known.filter((each) => !isInside(each)),
    );
    for (const { row, column, text } of known.filter(isInside)) {
      this.faults.add(
        `${sheetPrefix(sheet.name)}${cellName(row, column)} holds "${text}" as text, so ${sum} leaves it out`,
      );
    }
  }
}

function textNumbersOf({ cells = new Map() }: Sheet) {
  return [...cells].flatMap(([row, all]) =>
    [...all].flatMap(([column, { value }]) =>
      typeof value === "string" && looksLikeNumber(value) ? { row, column, text: value } : [],
    ),
  );
}

/** Each fault names its cell. `uncalculated` are the formulas with no value, which are not known to be right or wrong. */
export function workbookFaults(workbook: Workbook): { faults: string[]; uncalculated: string[] } {
  const inspector = new Inspector(workbook);
  for (const sheet of workbook.sheets) {
    for (const [row, cells] of sheet.cells ?? []) {
      for (const [column, cell] of cells) {
        if (cell.formula !== undefined || cell.value instanceof CellError)
          inspector.inspect(cell, sheetPrefix(sheet.name) + cellName(row, column), sheet);
      }
    }
  }
  return { faults: [...inspector.faults], uncalculated: inspector.uncalculated };
}
