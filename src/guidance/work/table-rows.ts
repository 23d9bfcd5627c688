/** Which rows of a table are data. Words can only suggest that a row is not: its figures have to bear that out. */
import { type Amount, type DecimalMark, parseAmount } from "../../checks/amount.ts";
import { labelKind } from "../../checks/totals/labels.ts";
import { GiveUp } from "../procedure.ts";

const DATE = /^(\d{4}-\d\d|\d\d?[./-]\d\d?[./-]\d{2,4})/;

/** A date, or a code with a leading zero, is written in digits but is no quantity. */
export function amountIn(cell: string, mark: DecimalMark): Amount | undefined {
  const amount = DATE.test(cell) || /^0\d|\p{L}{4}/u.test(cell) ? undefined : parseAmount(cell, mark);
  return amount?.high === undefined ? amount : undefined;
}

const YEAR = /^(19|20)\d\d$/;

/** What a cell is: a date, an amount with these signs and letters around its digits, or else undefined. */
function formOf(cell: string): string | undefined {
  if (DATE.test(cell)) return "date";
  return amountIn(cell, ".") && cell.replace(/[\d\s.,'’+-]/g, "");
}

/** Whether the first row has figures and dates just as the others do, and they are not years or sizes that name columns. */
export function lacksHeader(name: string, [first = [], ...rows]: string[][]): boolean {
  const typed = first.flatMap((cell, at) => {
    const forms = new Set(rows.flatMap((row) => (row[at] ? [formOf(row[at])] : [])));
    return forms.size === 0 || forms.has(undefined) ? [] : [{ cell, fits: forms.has(formOf(cell)) }];
  });
  if (typed.length === 0 || first[0] === "" || !typed.every(({ fits }) => fits)) return false;
  if (typed.some(({ cell }) => DATE.test(cell))) return true;
  const values = typed.map(({ cell }) => amountIn(cell, ".")?.value ?? 0);
  const steps = values.slice(1).map((value, at) => value - (values[at] ?? 0));
  const areYears = typed.every(({ cell }) => YEAR.test(cell));
  const rises = steps.length > 0 && steps.every((step) => step > 0);
  if (!areYears && !rises) return true;
  if (areYears ? new Set(values).size > 1 : steps.length > 1 && new Set(steps).size === 1) return false;
  throw new GiveUp(`The first row of ${name} may be a header or data. Give its columns names in words.`);
}

/** Some rows of a table: how many, and each column's sum. */
type Tally = { count: number; sums: number[] };

/** For each figure of a row, whether it is the sum or the mean of its column, give or take rounding. */
function matches(amounts: (Amount | undefined)[], { count, sums }: Tally): boolean[] {
  return amounts.flatMap((amount, at) => {
    if (!amount) return [];
    const sum = sums[at] ?? 0;
    const slack = (amount.step < 1 ? amount.step * count : amount.step) / 2 + 1e-6;
    return Math.abs(amount.value - sum) <= slack || (amount.percent && Math.abs(amount.value - sum / count) <= slack);
  });
}

/** The rows without the table's own totals. `marks` has each column's decimal mark. */
export function withoutTotals(name: string, rows: string[][], marks: DecimalMark[]): string[][] {
  const amountsOf = (row: string[]) => marks.map((mark, at) => amountIn(row[at] ?? "", mark));
  const items: string[][] = [];
  let sums = marks.map(() => 0);
  // A total covers the items since the start, or since an earlier total.
  const starts: Tally[] = [{ count: 0, sums }];
  const spans = () =>
    starts
      .map((start) => ({ count: items.length - start.count, sums: sums.map((sum, at) => sum - (start.sums[at] ?? 0)) }))
      .filter(({ count }) => count > 0);
  const addsUp = (row: string[]) => spans().some((span) => matches(amountsOf(row), span).includes(true));
  const addsUpWholly = (row: string[]) =>
    spans().some((span) => span.count > 1 && !matches(amountsOf(row), span).includes(false));
  const labelOf = (row: string[]) => row.find(Boolean) ?? "";
  const doubt = (row: string[]) =>
    new GiveUp(
      `In ${name}, the row "${row.filter(Boolean).join(", ")}" may be a total or an entry. Correct or remove it if it is a total, or else rename it.`,
    );

  const unproven: string[][] = [];
  for (const row of rows) {
    const kind = labelKind(labelOf(row));
    // A product or a firm may be called Total. Then there are more words, or a date as in the other rows.
    const isPlain = kind === "subtotal" || (kind === "total" && !row.some((cell) => DATE.test(cell)));
    if (kind === "subtotal" || (kind !== "item" && addsUp(row))) {
      if (!isPlain && !addsUpWholly(row)) throw doubt(row);
      starts.push({ count: items.length, sums });
    } else if (isPlain) unproven.push(row);
    else if (kind === "total" && row === rows.at(-1) && !items.some((item) => labelOf(item) === labelOf(row)))
      throw doubt(row);
    else {
      items.push(row);
      sums = amountsOf(row).map((amount, at) => (sums[at] ?? 0) + (amount?.value ?? 0));
    }
  }
  // A total may also stand above its items, or be left blank.
  const doubtful = unproven.find((row) => amountsOf(row).some(Boolean) && !addsUp(row));
  if (doubtful) throw doubt(doubtful);
  return items;
}
