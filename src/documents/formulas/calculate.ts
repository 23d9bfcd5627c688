/** Calculates formulas over the cells of a workbook. */
import type { Area } from "../cells.ts";
import { FUNCTIONS } from "./functions.ts";
import { BadFormula, type Formula, parseFormula } from "./parse.ts";
import {
  asNumber,
  asText,
  CellError,
  COMPARISONS,
  caught,
  cellByCell,
  compare,
  fault,
  type Grid,
  gridOf,
  type Result,
  single,
  tidy,
  Uncalculable,
  type Value,
} from "./values.ts";

export interface Cell {
  /** Undefined for a formula that has not been calculated. */
  value?: Value;
  /** Without its "=". */
  formula?: string;
  /** It is an array formula, of which this cell shows the first result. */
  array?: boolean;
  /** Why the formula has no value, or what is wrong with it. */
  trouble?: string;
}

export interface CellSheet {
  name: string;
  /** By row, from 1, and then by column, from 0. */
  cells: Map<number, Map<number, Cell>>;
}

/** The cells that one calculation may look at: some seconds' worth. */
const MOST_CELLS = 50e6;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => (tidy(a) === -tidy(b) ? 0 : a + b),
  "-": (a, b) => (tidy(a) === tidy(b) ? 0 : a - b),
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0 ? fault("#DIV/0!") : a / b),
  "^": (a, b) => a ** b,
  "%": (a) => a / 100,
};

function operate(operator: string, a: Value, b: Value): Value {
  if (operator === "&") return asText(a) + asText(b);
  return ARITHMETIC[operator]?.(asNumber(a), asNumber(b)) ?? COMPARISONS[operator]?.(compare(a, b)) ?? null;
}

const highest = (numbers: Iterable<number>) => [...numbers].reduce((a, b) => Math.max(a, b), 0);

export class Calculator {
  readonly #sheets: Map<string, CellSheet & { bottom: number; right: number }>;
  readonly #names: Map<string, string>;
  readonly #underWay = new Set<Cell>();
  #cellsSeen = 0;

  /** `names` gives the formula behind each defined name, in lower case. */
  constructor(sheets: CellSheet[], names = new Map<string, string>()) {
    const measured = sheets.map((sheet) => ({
      ...sheet,
      bottom: highest(sheet.cells.keys()),
      right: highest([...sheet.cells.values()].map((row) => highest(row.keys()))),
    }));
    this.#sheets = new Map(measured.map((sheet) => [sheet.name.toLowerCase(), sheet]));
    this.#names = names;
  }

  /** Gives each formula that has no value one, or else the reason. */
  fill(): void {
    for (const { name, cells } of this.#sheets.values()) {
      for (const row of cells.values()) for (const cell of row.values()) this.#settle(cell, name);
    }
  }

  /** The value of a formula that stands in no cell. Throws an `Uncalculable` or a `BadFormula`. */
  valueOf(source: string, sheet: string, array = false): Exclude<Value, null> {
    const value = caught(() => {
      const result = this.#evaluate(parseFormula(source), sheet);
      return single(array ? gridOf(result)[0]?.[0] : result) ?? 0;
    });
    if (typeof value !== "number") return value;
    return Number.isFinite(value) ? value + 0 : new CellError("#NUM!");
  }

  #settle(cell: Cell, sheet: string): void {
    if (cell.value !== undefined || cell.formula === undefined || cell.trouble) return;
    this.#underWay.add(cell);
    try {
      cell.value = this.valueOf(cell.formula, sheet, cell.array);
    } catch (error) {
      if (error instanceof BadFormula) Object.assign(cell, { value: new CellError("#NAME?"), trouble: error.message });
      else if (error instanceof Uncalculable) cell.trouble = error.message;
      else if (error instanceof RangeError) cell.trouble = "a chain of formulas this long";
      else throw error;
    } finally {
      this.#underWay.delete(cell);
    }
  }

  #read(cell: Cell | undefined, sheet: string): Value {
    if (!cell) return null;
    if (this.#underWay.has(cell)) {
      cell.trouble = "it depends on its own result";
      return new CellError("#REF!");
    }
    this.#settle(cell, sheet);
    if (cell.value === undefined) throw new Uncalculable(cell.trouble);
    return cell.value;
  }

  #range(name: string, { top, left, bottom, right }: Area): Grid {
    const sheet = this.#sheets.get(name.toLowerCase()) ?? fault("#REF!");
    // A whole column or row ends where the sheet does.
    const height = (bottom - top > 100_000 ? Math.max(top, Math.min(bottom, sheet.bottom)) : bottom) - top + 1;
    const width = (right - left > 1000 ? Math.max(left, Math.min(right, sheet.right)) : right) - left + 1;
    this.#cellsSeen += height * width;
    if (this.#cellsSeen > MOST_CELLS) throw new Uncalculable("a workbook with this much to calculate");
    const grid: Grid = [];
    for (let row = top; row < top + height; row++) {
      const [cells, values]: [Map<number, Cell> | undefined, Value[]] = [sheet.cells.get(row), []];
      for (let column = left; column < left + width; column++) values.push(this.#read(cells?.get(column), name));
      grid.push(values);
    }
    return grid;
  }

  #evaluate(formula: Formula, sheet: string): Result {
    if (formula.kind === "value") return formula.value;
    if (formula.kind === "reference") return this.#range(formula.sheet ?? sheet, formula.area);
    if (formula.kind === "name") {
      return this.#evaluate(parseFormula(this.#names.get(formula.name.toLowerCase()) ?? fault("#NAME?")), sheet);
    }
    const args = () => formula.args.map((arg) => caught(() => this.#evaluate(arg, sheet)));
    if (formula.kind === "operation") return cellByCell(args(), (a, b) => operate(formula.operator, a, b));
    const calculate = Object.hasOwn(FUNCTIONS, formula.name) ? FUNCTIONS[formula.name] : undefined;
    if (!calculate) throw new Uncalculable(`the function ${formula.name}`);
    return calculate(...args());
  }
}
