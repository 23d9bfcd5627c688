/** The functions that work on ranges. They are not formula.js's, which add text to sums and misread criteria. */

import { sum } from "../../text/amounts.ts";
import {
  asNumber,
  asText,
  asTruth,
  CellError,
  COMPARISONS,
  cellByCell,
  compare,
  fault,
  gridOf,
  numberIn,
  type Result,
  single,
  Uncalculable,
  type Value,
} from "./values.ts";

export type SheetFunction = (...args: Result[]) => Result;

const cellsOf = (result?: Result) => gridOf(result).flat();

/** In a range, only numbers count. A value that is given directly is turned into one. */
export function numbersOf(args: Result[]): number[] {
  return args.flatMap((arg) =>
    Array.isArray(arg)
      ? arg.flat().flatMap((cell) => (typeof single(cell) === "number" ? Number(cell) : []))
      : asNumber(arg),
  );
}

const mean = (numbers: number[]) => (numbers.length > 0 ? sum(numbers) / numbers.length : fault("#DIV/0!"));
const most = (numbers: number[]) => numbers.reduce((a, b) => Math.max(a, b), numbers[0] ?? 0);
const least = (numbers: number[]) => numbers.reduce((a, b) => Math.min(a, b), numbers[0] ?? 0);

/** In a text, `*` and `?` stand for any characters. */
function equalTo(wanted: Value): (cell: Value) => boolean {
  if (typeof wanted !== "string" || !/[*?~]/.test(wanted)) {
    return (cell) => typeof cell === typeof wanted && cell !== null && compare(cell, wanted) === 0;
  }
  const source = wanted.replace(/~([*?~])|\*+|[^\p{L}\p{N}]/gu, (sign, escaped = sign) =>
    sign.startsWith("*") ? ".*" : sign === "?" ? "." : `\\u{${escaped.codePointAt(0).toString(16)}}`,
  );
  const pattern = new RegExp(`^${source}$`, "isu");
  return (cell) => typeof cell === "string" && pattern.test(cell);
}

/** Such as `">5"`, `"<>North"` or `"A*"`. */
function criterion(written: Value): (cell: Value) => boolean {
  const [, operator = "=", text = ""] = /^(<>|<=|>=|[<>=])?(.*)$/s.exec(asText(written ?? 0)) ?? [];
  const wanted = typeof written === "boolean" ? written : (numberIn(text) ?? text);
  if (operator !== "=" && operator !== "<>") {
    return (cell) => typeof cell === typeof wanted && (COMPARISONS[operator]?.(compare(cell, wanted)) ?? false);
  }
  const equals = equalTo(wanted);
  const asWanted = (cell: Value) =>
    typeof wanted === "number" && typeof cell === "string" ? (numberIn(cell) ?? cell) : cell;
  return (cell) => (text === "" ? (cell ?? "") === "" : equals(asWanted(cell))) === (operator === "=");
}

/** Reduces the cells of `values` whose neighbours meet each pair of a range and a criterion. */
function where(values: Result, pairs: Result[], reduce: (cells: Value[]) => number): Result {
  const cells = cellsOf(values);
  const ranges = pairs.filter((_, at) => at % 2 === 0).map(cellsOf);
  if (pairs.length % 2 === 1 || ranges.some(({ length }) => length !== cells.length)) fault("#VALUE!");
  const criteria = pairs.filter((_, at) => at % 2 === 1);
  return cellByCell(criteria, (...written) => {
    const tests = written.map(criterion);
    return reduce(cells.filter((_, at) => tests.every((test, which) => test(ranges[which]?.[at] ?? null))));
  });
}

const ofAll =
  (reduce: (numbers: number[]) => number): SheetFunction =>
  (...args) =>
    reduce(numbersOf(args));
const ofSome =
  (reduce: (numbers: number[]) => number): SheetFunction =>
  (values, ...pairs) =>
    where(values, pairs, (cells) => reduce(numbersOf([[cells]])));

function ofMatching(reduce: (numbers: number[]) => number): SheetFunction {
  return (range, test, values = range) => {
    if (cellsOf(values).length !== cellsOf(range).length) throw new Uncalculable("ranges of different sizes");
    return ofSome(reduce)(values, range, test);
  };
}

/** Where `wanted` is: exactly (order 0), or the last place not past it in a list that rises (1) or falls (-1). */
function position(wanted: Value, cells: Value[], order: number): number {
  const fits = (cell: Value) => cell !== null && typeof cell === typeof wanted && compare(cell, wanted) * order <= 0;
  const at = order === 0 ? cells.findIndex(equalTo(single(wanted))) : cells.findLastIndex(fits);
  return at < 0 ? fault("#N/A") : at;
}

function lookUp(wanted: Result, rows: Value[][], place: Result, sorted: Result): Result {
  const column = Math.trunc(asNumber(place)) - 1;
  if (column < 0 || column >= (rows[0]?.length ?? 0)) fault(column < 0 ? "#VALUE!" : "#REF!");
  const keys = rows.map((row) => row[0] ?? null);
  return cellByCell([wanted], (each) => rows[position(each, keys, Number(asTruth(sorted)))]?.[column] ?? null);
}

const turned = (grid: Value[][]) => (grid[0] ?? []).map((_, column) => grid.map((row) => row[column] ?? null));

function index(range: Result, first: Result, second?: Result): Result {
  const grid = gridOf(range);
  const across = second === undefined && grid.length === 1;
  const [row, column] = (across ? [1, first] : [first, second]).map((each) => Math.trunc(asNumber(each)));
  const pick = <T>(list: T[], at = 0) =>
    at === 0 ? list : at < 0 || at > list.length ? fault("#REF!") : list.slice(at - 1, at);
  return pick(grid, row).map((cells) => pick(cells, column));
}

function xlookup(wanted: Result, keys: Result, values: Result, otherwise?: Result, ...modes: Result[]): Result {
  if (modes.some((mode, at) => asNumber(mode) !== at)) throw new Uncalculable("XLOOKUP with a match or search mode");
  const at = cellsOf(keys).findIndex(
    (key) => key !== null && !(key instanceof CellError) && compare(key, single(wanted)) === 0,
  );
  if (at < 0) return otherwise ?? fault("#N/A");
  return gridOf(keys).length > 1 ? index(values, at + 1, 0) : index(values, 0, at + 1);
}

function sumProduct(...args: Result[]): number {
  const [first = [], ...others] = args.map((arg) =>
    cellsOf(arg).map((cell) => (typeof single(cell) === "number" ? Number(cell) : 0)),
  );
  if (others.some(({ length }) => length !== first.length)) fault("#VALUE!");
  return sum(first.map((value, at) => others.reduce((product, list) => product * (list[at] ?? 0), value)));
}

const count =
  (test: (cell: Value) => boolean): SheetFunction =>
  (...args) =>
    args.flatMap(cellsOf).filter(test).length;
const truths = (args: Result[]) =>
  args.flatMap(cellsOf).flatMap((cell) => (cell === null || typeof cell === "string" ? [] : asTruth(cell)));

function rank(value: Result, range: Result, rising?: Result): number {
  const [own, all] = [asNumber(value), numbersOf([range])];
  return all.includes(own)
    ? 1 + all.filter((each) => (asTruth(rising) ? each < own : each > own)).length
    : fault("#N/A");
}

export const RANGE_FUNCTIONS: Record<string, SheetFunction> = {
  SUM: ofAll(sum),
  AVERAGE: ofAll(mean),
  MAX: ofAll(most),
  MIN: ofAll(least),
  PRODUCT: ofAll((numbers) => numbers.reduce((a, b) => a * b, numbers.length > 0 ? 1 : 0)),
  SUMIF: ofMatching(sum),
  AVERAGEIF: ofMatching(mean),
  SUMIFS: ofSome(sum),
  AVERAGEIFS: ofSome(mean),
  MAXIFS: ofSome(most),
  MINIFS: ofSome(least),
  COUNTIF: (range, test) => where(range, [range, test], ({ length }) => length),
  COUNTIFS: (range, ...rest) => where(range, [range, ...rest], ({ length }) => length),
  COUNT: count((cell) => typeof cell === "number"),
  COUNTA: count((cell) => cell !== null),
  COUNTBLANK: count((cell) => (cell ?? "") === ""),
  SUMPRODUCT: sumProduct,
  RANK: rank,
  "RANK.EQ": rank,
  AND: (...args) => truths(args).every(Boolean),
  OR: (...args) => truths(args).some(Boolean),
  VLOOKUP: (wanted, table, column, sorted = true) => lookUp(wanted, gridOf(table), column, sorted),
  HLOOKUP: (wanted, table, row, sorted = true) => lookUp(wanted, turned(gridOf(table)), row, sorted),
  XLOOKUP: xlookup,
  MATCH: (wanted, range, order = 1) =>
    cellByCell([wanted], (each) => 1 + position(each, cellsOf(range), Math.sign(asNumber(order)))),
  INDEX: index,
  CONCAT: (...args) => args.flatMap(cellsOf).map(asText).join(""),
  TEXTJOIN: (joint, skipsEmpty, ...args) =>
    args
      .flatMap(cellsOf)
      .map(asText)
      .filter((text) => text !== "" || !asTruth(skipsEmpty))
      .join(asText(joint)),
};
