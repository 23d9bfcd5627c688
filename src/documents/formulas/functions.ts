/** Every function that can be calculated. A test holds each against LibreOffice. */
import * as formulajs from "@formulajs/formulajs";
import { format } from "numfmt";
import { numbersOf, RANGE_FUNCTIONS, type SheetFunction } from "./ranges.ts";
import {
  asNumber,
  asText,
  asTruth,
  CellError,
  cellByCell,
  compare,
  dateOf,
  fault,
  numberIn,
  serialOf,
  single,
  tidy,
  type Value,
} from "./values.ts";

type ValueFunction = (...values: Value[]) => Value;

const library = formulajs as unknown as Record<string, unknown>;

function fromLibrary(name: string, args: unknown[]): Value {
  const found = name.split(".").reduce((owner, key) => owner[key] as typeof library, library);
  const result = (found as unknown as (...args: unknown[]) => unknown)(...args);
  if (result instanceof Error) fault(result.message.startsWith("#") ? result.message : "#VALUE!");
  return result as Value;
}

const each = <T>(names: string, make: (name: string) => T) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, make(name)]));

function rounding(round: (value: number) => number): ValueFunction {
  return (value, digits) => {
    const [number, scale] = [asNumber(value), 10 ** Math.trunc(asNumber(digits))];
    return tidy((Math.sign(number) * round(tidy(Math.abs(number) * scale))) / scale);
  };
}

const day = (year: number, month: number, date: number) => serialOf(Date.UTC(year, month, date));

function monthsLater(start: Value, months: Value, date = dateOf(asNumber(start)).getUTCDate()): number {
  const from = dateOf(asNumber(start));
  const [year, month] = [from.getUTCFullYear(), from.getUTCMonth() + Math.trunc(asNumber(months))];
  return Math.min(day(year, month, date), day(year, month + 1, 0));
}

const isError = (value: Value, code?: string) => value instanceof CellError && (!code || value.code === code);

/** The value after the first of each pair that `holds`, or else the one left over. */
function firstThat(holds: (value: Value) => boolean, pairs: Value[]): Value {
  const at = pairs.findIndex((value, at) => at % 2 === 0 && at + 1 < pairs.length && holds(value));
  if (at >= 0) return pairs[at + 1] ?? null;
  return pairs.length % 2 === 1 ? (pairs.at(-1) ?? null) : fault("#N/A");
}

/** Those that take single values. Given a range, they work through it cell by cell. */
export const VALUE_FUNCTIONS: Record<string, ValueFunction> = {
  ...each(
    "ABS SIGN SQRT EXP LN LOG LOG10 POWER MOD PI SIN COS TAN CEILING FLOOR MROUND PMT IPMT PPMT PV FV NPER RATE SLN",
    (name): ValueFunction =>
      (...values) =>
        fromLibrary(name, values.map(asNumber)),
  ),
  ...each(
    "LEFT RIGHT MID LEN UPPER LOWER TRIM REPT FIND",
    (name): ValueFunction =>
      (text, ...rest) =>
        fromLibrary(name, [asText(text), ...rest.map(single)]),
  ),
  SUBSTITUTE: (text, old, fresh, ...which) =>
    fromLibrary("SUBSTITUTE", [asText(text), asText(old), asText(fresh), ...which.map(asNumber)]),
  CONCATENATE: (...values) => values.map(asText).join(""),
  TEXT: (value, code) => format(asText(code), single(value) ?? 0, { nbsp: false, throws: false }),
  VALUE: (text) => numberIn(asText(text)) ?? fault("#VALUE!"),
  ROUND: rounding(Math.round),
  ROUNDUP: rounding(Math.ceil),
  ROUNDDOWN: rounding(Math.floor),
  TRUNC: rounding(Math.floor),
  INT: (value) => Math.floor(tidy(asNumber(value))),
  TRUE: () => true,
  FALSE: () => false,
  NOT: (value) => !asTruth(value),
  NA: () => fault("#N/A"),
  IF: (test, then, otherwise = false) => (asTruth(test) ? then : otherwise),
  IFS: (...pairs) => firstThat(asTruth, pairs),
  SWITCH: (value, ...pairs) => firstThat((other) => compare(value, other) === 0, pairs),
  CHOOSE: (which, ...values) => values[Math.trunc(asNumber(which)) - 1] ?? fault("#VALUE!"),
  IFERROR: (value, otherwise) => (isError(value) ? otherwise : value),
  IFNA: (value, otherwise) => (isError(value, "#N/A") ? otherwise : value),
  ISERROR: (value) => isError(value),
  ISNA: (value) => isError(value, "#N/A"),
  ISBLANK: (value) => value === null,
  ISNUMBER: (value) => typeof value === "number",
  ISTEXT: (value) => typeof value === "string",
  DATE: (year, month, date) => day(asNumber(year), asNumber(month) - 1, asNumber(date)),
  YEAR: (date) => dateOf(asNumber(date)).getUTCFullYear(),
  MONTH: (date) => dateOf(asNumber(date)).getUTCMonth() + 1,
  DAY: (date) => dateOf(asNumber(date)).getUTCDate(),
  DAYS: (end, start) => Math.floor(asNumber(end)) - Math.floor(asNumber(start)),
  EDATE: (start, months) => monthsLater(start, months),
  EOMONTH: (start, months) => monthsLater(start, months, 31),
  TODAY: () => Math.floor(serialOf(Date.now() - new Date().getTimezoneOffset() * 60_000)),
};

export const FUNCTIONS: Record<string, SheetFunction> = {
  ...RANGE_FUNCTIONS,
  ...each(
    Object.keys(VALUE_FUNCTIONS).join(" "),
    (name): SheetFunction =>
      (...args) =>
        cellByCell(args, (...values) => VALUE_FUNCTIONS[name]?.(...values) ?? null),
  ),
  ...each(
    "MEDIAN STDEV.S STDEV.P VAR.S VAR.P",
    (name): SheetFunction =>
      (...args) =>
        fromLibrary(name, [numbersOf(args)]),
  ),
  ...each(
    "LARGE SMALL PERCENTILE.INC QUARTILE.INC IRR",
    (name): SheetFunction =>
      (range, ...rest) =>
        fromLibrary(name, [numbersOf([range]), ...rest.map(asNumber)]),
  ),
  STDEV: (...args) => fromLibrary("STDEV.S", [numbersOf(args)]),
  NPV: (rate, ...args) => fromLibrary("NPV", [asNumber(rate), numbersOf(args)]),
};
