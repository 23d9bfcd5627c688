import { type Amount, formatNumber } from "../amount.ts";
import type { Row } from "./rows.ts";

/** A row's amount in the column that is being added up. */
export interface Entry {
  row: Row;
  amount: Amount;
  /** What the row has in the table's other columns of amounts. */
  beside: (Amount | undefined)[];
  /** It stands for a group, whose parts are left out. */
  heads?: boolean;
  /** Nothing in its label says that it is a subtotal, but it is taken for one. */
  inferred?: boolean;
}

export const sumOf = (amounts: Amount[], end: "value" | "high") =>
  amounts.reduce((sum, amount) => sum + (amount[end] ?? amount.value), 0);

/** No tolerance by default: a total that is off by one is wrong. Only rounding that shows is allowed for. */
export function addsUp(items: Amount[], total: Amount, rounded: boolean): boolean {
  const itemsRounding = items.reduce((sum, { step }) => sum + step / 2, 0);
  const splitWhole = Number.isInteger(total.value) && items.every(({ step }) => step <= 0.01);
  const allowed = Math.max(
    // The exact sum, written with fewer digits: 1,234.56 as 1,235, or 12,340 as 12.3k.
    items.some(({ step }) => step < total.step) ? Math.min(total.step / 2, Math.abs(total.value) * 0.005) : 0,
    rounded || total.percent || splitWhole ? Math.min(itemsRounding * 0.99, Math.abs(total.value) * 0.02) : 0,
    total.approximate ? Math.abs(total.value) * 0.01 : 0,
  );
  const fits = (end: "value" | "high") =>
    Math.abs(sumOf(items, end) - sumOf([total], end)) <= allowed + 1e-9 + Math.abs(total.value) * 1e-13;
  return items.length > 0 && fits("value") && fits("high");
}

export function shown(amounts: Amount[]): string {
  const [low, high] = [sumOf(amounts, "value"), sumOf(amounts, "high")];
  return low === high ? formatNumber(low) : `${formatNumber(low)} to ${formatNumber(high)}`;
}
