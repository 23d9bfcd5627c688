/** Decides which columns of a table have to add up. */
import { type Amount, parseAmount } from "../amount.ts";
import type { Row } from "./rows.ts";

export interface Column {
  index: number;
  name: string;
  /** A `rate` (a unit price, an average, a percentage) need not add up to what stands below it. */
  role: "money" | "number" | "quantity" | "rate" | "share" | "note" | "index";
}

const INDEX = /^(#|no\.?|nr\.?|n°|id|pos\.?|year|week|day|rank|priority|序号)$/i;
const NOTE = /\b(notes?|comments?|remarks?|descriptions?|details?|duration|timeline|timing|dates?|basis)\b|备注|说明/i;
const QUANTITY = /\b(qty|quantity|units|count|hours|days|nights|people|menge|anzahl|cantidad|quantité|qté)|数量/i;
const UNIT_PRICE =
  /\b(unit|each|rate|average|avg|mean|per (item|person|head|hour|day|night|seat|piece))\b|unitai?r|einzelpreis|stückpreis|单价|単価/i;
const MONEY =
  /total|amount|cost|price|budget|spend|fee|betrag|kosten|preis|summe|montant|coût|importe|金[额額]|\p{Sc}/iu;
const LINE_TOTAL = /total|amount|gesamt|summe|betrag|montant|importe|金[额額]|小[计計]|合[计計]/i;

function roleOf(name: string, amounts: Amount[], totals: Amount[]): Column["role"] {
  if (INDEX.test(name)) return "index";
  if (name.includes("%") || amounts.every(({ percent }) => percent)) {
    return /share|% of|of total|alloc|weight/i.test(name) || totals.at(-1)?.value === 100 ? "share" : "rate";
  }
  if (UNIT_PRICE.test(name) && !/total/i.test(name)) return "rate";
  const priced = amounts.filter(({ currency }) => currency).length * 2 > amounts.length;
  if (NOTE.test(name) && !MONEY.test(name)) return "note";
  if (!priced && QUANTITY.test(name)) return "quantity";
  return priced || MONEY.test(name) ? "money" : "number";
}

/** Whether the first column counts 1, 2, 3 or 1, 1.1, 1.2, whatever its heading. */
function numbersItsRows(rows: Row[]): boolean {
  const [first = "", second = ""] = rows.flatMap(({ number }) => number ?? []);
  return (
    ["1 2", "1 1.1", "1.1 1.2"].includes(`${first} ${second}`) &&
    rows.every(({ cells, number, kind }) => number || kind === "item" || !/\d/.test(cells[0] ?? ""))
  );
}

/** The columns in which items have amounts. */
export function columnsOf(header: string[], rows: Row[]): Column[] {
  const columns = header.flatMap((name, index) => {
    const amountsIn = (some: Row[]) =>
      some.flatMap(({ cells, label }) => (cells[index] === label ? [] : (parseAmount(cells[index] ?? "") ?? [])));
    const amounts = amountsIn(
      rows.filter((row) => row.kind === "item" || (row.kind === "named" && row !== rows.at(-1))),
    );
    const totals = amountsIn(rows.filter(({ kind }) => kind !== "item"));
    const role = index === 0 && numbersItsRows(rows) ? "index" : roleOf(name, amounts, totals);
    return amounts.length === 0 ? [] : [{ index, name, role }];
  });
  // Between a quantity and a line's total, a plain "Price" is that of one unit.
  const multiplied =
    columns.some(({ role }) => role === "quantity") && columns.some(({ name }) => LINE_TOTAL.test(name));
  return columns.map((column) =>
    multiplied && /^(price|cost|preis|prix|precio)\b/i.test(column.name) && !LINE_TOTAL.test(column.name)
      ? { ...column, role: "rate" }
      : column,
  );
}

/** The columns that a total standing in none of them may be the total of. */
export function mainColumns(columns: Column[], total: Amount | undefined): Column[] {
  const order = total?.percent ? ["share", "rate"] : ["money", "number", "rate", "quantity", "share", "note"];
  const role = order.find((each) => columns.some((column) => column.role === each));
  const candidates = columns.filter((column) => column.role === role);
  const lineTotal = candidates.findLast(({ name }) => LINE_TOTAL.test(name));
  if (lineTotal) return [lineTotal];
  // Beside a quantity, the earlier of two prices is that of one unit.
  return columns.some((column) => column.role === "quantity") ? candidates.slice(-1) : candidates.toReversed();
}
