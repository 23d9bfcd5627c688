/** What a cell can hold, and how a spreadsheet turns one kind of value into another. */

/** Such as `#DIV/0!`. It is thrown while a formula is calculated, and is then its value. */
export class CellError {
  readonly code: string;

  constructor(code: string) {
    this.code = code;
  }
}

/** A spreadsheet could calculate this, and we cannot. The message names what stands in the way. */
export class Uncalculable extends Error {}

/** `null` is an empty cell. */
export type Value = number | string | boolean | null | CellError;
export type Grid = Value[][];
export type Result = Value | Grid;

export const gridOf = (result: Result = null): Grid => (Array.isArray(result) ? result : [[result]]);

export function fault(code: string): never {
  throw new CellError(code);
}

/** The result of `calculate`, or the error value that it runs into. */
export function caught<T>(calculate: () => T): T | CellError {
  try {
    return calculate();
  } catch (error) {
    if (error instanceof CellError) return error;
    throw error;
  }
}

export function single(result: Result = null): Exclude<Value, CellError> {
  const grid = gridOf(result);
  if (grid.length > 1 || (grid[0]?.length ?? 0) > 1) throw new Uncalculable("a range where one value is expected");
  const value = grid[0]?.[0] ?? null;
  if (value instanceof CellError) throw value;
  return value;
}

const DAY_MS = 86_400_000;
const EPOCH = Date.UTC(1899, 11, 30);

/** A date is the number of days since the end of 1899. */
export const serialOf = (utcMs: number) => (utcMs - EPOCH) / DAY_MS;
export const dateOf = (serial: number) => new Date(EPOCH + Math.floor(serial) * DAY_MS);

/** The number that a spreadsheet sees in a text, such as "12", "5%", "$1,200" or "2025-03-05". */
export function numberIn(text: string): number | undefined {
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return serialOf(Date.parse(text)) || undefined;
  const [, sign, digits, percent] =
    /^\s*([-+]?)\p{Sc}?((?:\d[\d,]*\.?\d*|\.\d+)(?:e[-+]?\d+)?)(%?)\s*$/iu.exec(text) ?? [];
  return digits === undefined ? undefined : Number(sign + digits.replaceAll(",", "")) / (percent ? 100 : 1);
}

export function asNumber(result?: Result): number {
  const value = single(result);
  return typeof value === "string" ? (numberIn(value) ?? fault("#VALUE!")) : Number(value);
}

/** Without the noise of binary fractions: spreadsheets keep 15 digits. */
export const tidy = (value: number) => Number(value.toPrecision(15));

export function asText(result?: Result): string {
  const value = single(result);
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return String(typeof value === "number" ? tidy(value) : (value ?? ""));
}

export function asTruth(result?: Result): boolean {
  const value = single(result);
  if (typeof value !== "string") return Boolean(value);
  return /^(true|false)$/i.test(value) ? /^t/i.test(value) : fault("#VALUE!");
}

const KINDS = ["number", "string", "boolean"];

/** Numbers come before texts, and case makes no difference. An empty cell is 0 or "", as the other side needs. */
export function compare(a: Value, b: Value): number {
  const blankLike = (other: Value) => (typeof other === "string" ? "" : typeof other === "boolean" ? false : 0);
  const [x, y] = [single(a) ?? blankLike(b), single(b) ?? blankLike(a)];
  if (typeof x !== typeof y) return KINDS.indexOf(typeof x) - KINDS.indexOf(typeof y);
  if (typeof x !== "string") return x === y ? 0 : tidy(Number(x)) - tidy(Number(y));
  const [left, right] = [x.toLowerCase(), String(y).toLowerCase()];
  return left === right ? 0 : left.localeCompare(right, "en");
}

export const COMPARISONS: Record<string, (order: number) => boolean> = {
  "=": (order) => order === 0,
  "<>": (order) => order !== 0,
  "<": (order) => order < 0,
  ">": (order) => order > 0,
  "<=": (order) => order <= 0,
  ">=": (order) => order >= 0,
};

/** Applies `calculate` to single values, or cell by cell if any argument is a range. */
export function cellByCell(args: Result[], calculate: (...values: Value[]) => Value): Result {
  const grids = args.map((arg) => gridOf(arg));
  const height = Math.max(1, ...grids.map((grid) => grid.length));
  const width = Math.max(1, ...grids.map((grid) => grid[0]?.length ?? 0));
  // Spreadsheets differ here: Excel pads the shorter range with #N/A, and LibreOffice cuts the longer.
  const isShort = (size: number, full: number) => size > 1 && size < full;
  if (grids.some((grid) => isShort(grid.length, height) || isShort(grid[0]?.length ?? 0, width)))
    throw new Uncalculable("ranges of different sizes");
  const pick = <T>(list: T[], at: number) => list[list.length === 1 ? 0 : at];
  const at = (row: number, column: number) =>
    caught(() => calculate(...grids.map((grid) => pick(pick(grid, row) ?? [], column) ?? null)));
  if (height === 1 && width === 1) return at(0, 0);
  return Array.from({ length: height }, (_, row) => Array.from({ length: width }, (_, column) => at(row, column)));
}
