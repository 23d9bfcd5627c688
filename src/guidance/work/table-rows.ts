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

const shapeOf = (cell = "") => (DATE.test(cell) ? "date" : amountIn(cell, ".") ? "amount" : "text");

/** Whether the first row has figures and dates just where the others do, and they are not years or sizes that name columns. */
export function lacksHeader(name: string, [first = [], ...rows]: string[][]): boolean {
  const typed = first.flatMap((cell, at) => {
    const shapes = new Set(rows.flatMap((row) => (row[at] ? shapeOf(row[at]) : [])));
    return shapes.size === 1 && !shapes.has("text") ? [{ cell, fits: shapes.has(shapeOf(cell)) }] : [];
  });
  if (typed.length === 0 || first[0] === "" || !typed.every(({ fits }) => fits)) return false;
  const steps = typed.slice(1).map(({ cell }, at) => Number(cell) - Number(typed[at]?.cell));
  const [step = 0] = steps;
  if (steps.every((each) => each === step) && (Math.abs(step) === 1 || (step > 0 && steps.length > 1))) return false;
  if (!typed.every(({ cell }) => /^(19|20)\d\d$/.test(cell))) return true;
  throw new GiveUp(`The first row of ${name} may be a header with years, or data. Give its columns names in words.`);
}

/** The rows without the table's own totals. `marks` has each column's decimal mark. */
export function withoutTotals(name: string, rows: string[][], marks: DecimalMark[]): string[][] {
  const items: string[][] = [];
  let sums = marks.map(() => 0);
  // A total covers the items since the start, or since an earlier total.
  const starts = [{ count: 0, sums }];
  const amountsOf = (row: string[]) => marks.map((mark, at) => amountIn(row[at] ?? "", mark));
  const isNear = (amount: Amount | undefined, sum: number) =>
    amount !== undefined && sum !== 0 && Math.abs(amount.value - sum) <= amount.step / 2 + 1e-6;
  const addsUp = (row: string[], leastItems: number) =>
    starts.some(
      (start) =>
        items.length - start.count >= leastItems &&
        amountsOf(row).some((amount, at) => isNear(amount, (sums[at] ?? 0) - (start.sums[at] ?? 0))),
    );
  const unproven: string[][] = [];
  for (const row of rows) {
    const kind = labelKind(row.find(Boolean) ?? "");
    // A firm or a product may be called Total. Then its row is dated like the others.
    const mayBeItem = kind === "named" || row.some((cell) => DATE.test(cell));
    if (kind !== "item" && addsUp(row, mayBeItem ? 2 : 1)) starts.push({ count: items.length, sums });
    else if (kind !== "item" && !mayBeItem) unproven.push(row);
    else {
      items.push(row);
      sums = amountsOf(row).map((amount, at) => (sums[at] ?? 0) + (amount?.value ?? 0));
    }
  }
  // A total may also stand above its items, or be left blank.
  const doubtful = unproven.find((row) => amountsOf(row).some(Boolean) && !addsUp(row, 1));
  if (!doubtful) return items;
  throw new GiveUp(
    `In ${name}, the row "${doubtful.filter(Boolean).join(", ")}" reads like a total, and the others do not add up to it. Correct or remove it, or rename it if it is an entry.`,
  );
}
