import { type Amount, type DecimalMark, decimalMarkOf, parseAmount } from "../amount.ts";
import { proseLines, readTables, withoutMarkup } from "../markdown.ts";
import { unitOf, withPlainDigits } from "../numerals.ts";
import { quoted } from "../result.ts";
import { rowProblem } from "./across.ts";
import type { Entry } from "./arithmetic.ts";
import { type Column, columnsOf, mainColumns } from "./columns.ts";
import { type Row, rowsOf } from "./rows.ts";
import { withoutSheetFrame } from "./sheet.ts";
import { checkColumn, type Leeway, type Verdict } from "./sum.ts";

/** `line` counts from 1. */
type TableVerdict = Verdict & { line: number };

interface Cell {
  row: Row;
  text: string;
}

const UNKNOWN = /\p{Nd}|\?|\b(tb[acd]|unknown|varies|pending|to be)\b/iu;

/** The amounts of a column, or why it cannot be added up. Words such as "free" or "included" count as nothing. */
function entriesOf(cells: Cell[], mark: DecimalMark, column: Column, columns: Column[]): Entry[] | string {
  const percent = column.role === "share";
  const others = columns.filter((other) => other !== column && other.role !== "index");
  const entries: Entry[] = [];
  const lastTotal = cells.findLastIndex(({ row }) => row.kind !== "item");
  for (const [at, { row, text }] of cells.entries()) {
    const amount = parseAmount(text, mark);
    if (amount) {
      const value = /^(less|minus)\b/i.test(row.label) ? -Math.abs(amount.value) : amount.value;
      const beside = others.map(({ index }) => parseAmount(row.cells[index] ?? "", mark));
      entries.push({ row, beside, amount: { ...amount, value, percent: percent || amount.percent } });
    } else if (UNKNOWN.test(text) && at <= lastTotal) {
      return `${quoted(text)} in the row ${quoted(row.label)} is not one amount, so the items cannot be added up.`;
    }
  }
  const counted = entries.slice(0, 1 + entries.findLastIndex(({ row }) => row.kind !== "item"));
  const units = new Set(counted.flatMap(({ amount }) => (amount.percent ? "%" : (amount.currency ?? []))));
  return units.size > 1
    ? `the amounts mix ${[...units].join(" and ")}. Give them all in one unit.`
    : inOneUnit(entries, counted);
}

/** Turns "500 g" beside "2 kg" into the unit of the total. */
function inOneUnit(entries: Entry[], counted: Entry[]): Entry[] | string {
  const words = [...new Set(counted.flatMap(({ amount }) => (amount.currency ? [] : (amount.unit ?? []))))];
  const known = words.length > 1 ? words.filter(unitOf) : [];
  if (known.length < 2) return entries;
  const [first, target] = [unitOf(known[0] ?? ""), unitOf(counted.at(-1)?.amount.unit ?? "")];
  if (known.every((word) => String(Object.values(unitOf(word) ?? {})) === String(Object.values(first ?? {}))))
    return entries;
  if (!target || known.some((word) => unitOf(word)?.measure !== target.measure)) {
    return `the amounts mix ${known.join(" and ")}. Give them all in one unit.`;
  }
  return entries.map(({ amount, ...entry }) => {
    const factor = (unitOf(amount.unit ?? "") ?? target).size / target.size;
    const high = amount.high && amount.high * factor;
    return { ...entry, amount: { ...amount, value: amount.value * factor, high, step: amount.step * factor } };
  });
}

/** "1,200" and "1.200" are twelve hundred, unless other amounts show that mark to be the decimal one. */
function marksOf(texts: string[]): DecimalMark[] {
  const shown = new Set(texts.flatMap((text) => decimalMarkOf(text) ?? []));
  if (shown.size > 0) return [...shown];
  return texts.some((text) => /\d,\d/.test(text)) || !texts.some((text) => /\d\.\d/.test(text)) ? ["."] : [","];
}

/** The first reading that adds up, or else the first that has a total. */
function bestOf(verdicts: (Verdict | undefined)[]): Verdict | undefined {
  return verdicts.find((verdict) => verdict?.adds) ?? verdicts.find((verdict) => verdict);
}

function timesQuantity({ row, amount, beside }: Entry, quantity: Column): Entry {
  const count = row.kind === "item" ? (parseAmount(row.cells[quantity.index] ?? "")?.value ?? 1) : 1;
  return { row, beside, amount: { ...amount, value: amount.value * count, high: amount.high && amount.high * count } };
}

function checkCells(cells: Cell[], column: Column, columns: Column[], leeway: Leeway): Verdict | undefined {
  // With a quantity and a price but no column for their product, the total is the sum of the products.
  const priced = columns.filter(({ role }) => role === "money" || role === "rate" || role === "number");
  const quantity = priced.length === 1 && priced[0] === column && columns.find(({ role }) => role === "quantity");
  const readings = marksOf(cells.map(({ text }) => withPlainDigits(text))).flatMap((mark): (Verdict | undefined)[] => {
    const entries = entriesOf(cells, mark, column, columns);
    if (typeof entries === "string") return [{ adds: false, problem: entries }];
    if (!quantity || column.name.includes("%")) return [checkColumn(entries, leeway)];
    const products = entries.map((entry) => timesQuantity(entry, quantity));
    const isUnitPrice = column.role === "rate" && !entries.some(({ amount }) => amount.percent);
    return (isUnitPrice ? [products] : [entries, products]).map((each) => checkColumn(each, leeway));
  });
  const verdict = bestOf(readings);
  if (!verdict || verdict.adds || columns.length === 1) return verdict;
  return { adds: false, problem: `under ${quoted(column.name)}, ${verdict.problem}` };
}

/** A total's only amount is loose if no item has one in its column, or if it is money in a column of quantities. */
function loosened(row: Row, columns: Column[]): Row {
  const [only, ...others] = row.cells.filter((cell) => parseAmount(cell));
  if (row.kind === "item" || only === undefined || others.length > 0) return row;
  const role = columns.find(({ index }) => row.cells[index] === only)?.role;
  const misplaced = role === undefined || (role === "quantity" && parseAmount(only)?.currency !== undefined);
  return misplaced ? { ...row, cells: [], loose: only } : row;
}

function checkTable(written: Row[], columns: Column[], leeway: Leeway): Verdict | undefined {
  const rows = written.map((row) => loosened(row, columns));
  const check = (column: Column, withLoose: boolean) => {
    const cells = rows.map((row) => ({
      row,
      text: (withLoose ? row.loose : undefined) ?? row.cells[column.index] ?? "",
    }));
    const hasTotal = cells.some(
      ({ row, text }) => row.kind !== "item" && text !== row.label && /\d/.test(withPlainDigits(text)),
    );
    return hasTotal ? checkCells(cells, column, columns, leeway) : undefined;
  };
  const loose = rows.findLast((row) => row.loose !== undefined)?.loose;
  const candidates = loose === undefined ? [] : mainColumns(columns, parseAmount(loose));
  const looseColumn = candidates.find((column) => check(column, true)?.adds) ?? candidates[0];
  const checkAll = (roles: Column["role"][]) =>
    columns.flatMap((column) => (roles.includes(column.role) ? (check(column, column === looseColumn) ?? []) : []));

  const main = checkAll(["number", "money"]);
  const verdicts = [...checkAll(["quantity", "share"]), ...(main.length > 0 ? main : checkAll(["rate", "note"]))];
  const amounts = columns
    .filter(({ role }) => role !== "index")
    .flatMap(({ index }) => rows.map(({ cells }) => cells[index] ?? ""));
  const problem =
    verdicts.length > 0 && rowProblem(rows, columns, marksOf(amounts.filter((text) => !text.includes("%"))));
  return problem ? { adds: false, problem } : (verdicts.find(({ adds }) => !adds) ?? verdicts.at(-1));
}

/** With no word or type to mark a total, a last row that equals the sum of several others is one. */
function withUnmarkedTotal(rows: Row[], header: string[], leeway: Leeway): Verdict | undefined {
  const last = rows.at(-1);
  if (last?.kind !== "item" || rows.length < 3 || (last.number && rows[0]?.number)) return undefined;
  const marked = rows.with(-1, { ...last, kind: "total" });
  const verdict = checkTable(marked, columnsOf(header, marked), leeway);
  return verdict?.adds ? verdict : undefined;
}

/** A verdict for each table of a document that has a total. */
export function checkTotals(markdown: string): TableVerdict[] {
  const lines = proseLines(markdown);
  const tables = readTables(markdown).map(withoutSheetFrame);
  const rounded =
    /\b(due to|because of|owing to|after) rounding|\b(are|is|been) rounded|gerundet|arrondi|四舍五入/i.test(markdown);
  const earlier: Amount[] = [];
  const unmarked: { verdict: Verdict | undefined; line: number }[] = [];
  const found = tables.flatMap((table, at) => {
    const rows = rowsOf(table, lines.slice(table.end, tables[at + 1]?.start));
    const header = table.header.map(withoutMarkup);
    const columns = columnsOf(header, rows);
    const verdict = checkTable(rows, columns, { rounded, earlier });
    if (!verdict)
      unmarked.push({ verdict: withUnmarkedTotal(rows, header, { rounded, earlier }), line: table.start + 1 });
    const subtotal = verdict ? undefined : unstatedTotal(rows, columns);
    if (verdict?.adds) earlier.push(verdict.total);
    else if (subtotal) earlier.push(subtotal);
    // In a table of measures, "Total sign-ups" is one more measure.
    const certain =
      columns.some(({ role }) => role === "money") ||
      rows.some(
        ({ kind, bold, label }) => kind === "total" || kind === "subtotal" || (bold && kind === "named" && label),
      );
    return verdict ? [{ verdict: { ...verdict, line: table.start + 1 }, certain }] : [];
  });
  if (found.length === 0) return unmarked.flatMap(({ verdict, line }) => (verdict ? { ...verdict, line } : []));
  const anyAdds = found.some(({ verdict }) => verdict.adds);
  return found.filter(({ verdict, certain }) => verdict.adds || certain || !anyAdds).map(({ verdict }) => verdict);
}

/** What a table of costs without a total comes to, for a grand total further down. */
function unstatedTotal(rows: Row[], columns: Column[]): Amount | undefined {
  const [column] = mainColumns(columns, undefined);
  if (column?.role !== "money") return undefined;
  const amounts = rows.flatMap(({ cells }) => parseAmount(cells[column.index] ?? "") ?? []);
  return amounts[0] && { ...amounts[0], value: amounts.reduce((sum, { value }) => sum + value, 0) };
}
