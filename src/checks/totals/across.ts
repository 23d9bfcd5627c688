/** Checks each row's own total: a quantity times a price, or the sum of the columns beside it. */
import { type Amount, type DecimalMark, formatNumber, parseAmount } from "../amount.ts";
import { quoted } from "../result.ts";
import { addsUp, sumOf } from "./arithmetic.ts";
import type { Column } from "./columns.ts";
import { labelKind } from "./labels.ts";
import type { Row } from "./rows.ts";

/** How one column may follow from others. `named` says that the headings suggest it too. */
interface Rule {
  sign: "×" | "+";
  from: Column[];
  to: Column;
  named: boolean;
}

function rulesFor(to: Column, columns: Column[]): Rule[] {
  const before = columns.filter(({ index }) => index < to.index);
  const products = before.flatMap((a, at) =>
    before.slice(at + 1).map((b): Rule => {
      const roles = [a.role, b.role];
      return { sign: "×", from: [a, b], to, named: roles.includes("quantity") && roles.includes("rate") };
    }),
  );
  const named = labelKind(to.name) !== "item";
  const after = named ? [columns.filter(({ index }) => index > to.index)] : [];
  const runs = [...before.map((_, at) => before.slice(at)), ...after].filter(({ length }) => length > 1);
  return [...products, ...runs.map((from): Rule => ({ sign: "+", from, to, named }))];
}

const productOf = (factors: Amount[]) =>
  factors.reduce((product, { value, percent }) => product * (percent ? value / 100 : value), 1);

function isProduct(factors: Amount[], result: Amount): boolean {
  const product = productOf(factors);
  // A price with decimals may itself be rounded.
  const slack = Math.max(
    ...factors.map(({ step, value }) => (step < 1 && value % 1 !== 0 ? Math.abs((product * step) / 2 / value) : 0)),
  );
  return (
    Math.abs(Math.abs(product) - Math.abs(result.value)) <=
    result.step / 2 + Math.min(slack, Math.abs(product) * 0.005) + 1e-9
  );
}

type Read = (row: Row, column: Column) => Amount | undefined;

function tryOn(row: Row, { sign, from, to }: Rule, read: Read) {
  const [result, terms] = [read(row, to), from.flatMap((column) => read(row, column) ?? [])];
  if (!result || terms.length < (sign === "×" ? 2 : 1) || (sign === "×" && row.kind !== "item")) return [];
  if ([result, ...terms].some(({ high }) => high !== undefined)) return [];
  if (sign === "+" && terms.some(({ percent }) => percent !== result.percent)) return [];
  const holds = sign === "×" ? isProduct(terms, result) : addsUp(terms, result, false);
  const telling = terms.filter(({ value }) => value !== 0 && (sign === "+" || value !== 1)).length > 1;
  return [{ row, result, terms, holds, telling }];
}

function problemUnder(to: Column, rows: Row[], columns: Column[], read: Read): string | undefined {
  const tried = rulesFor(to, columns).map((rule) => {
    const results = rows.flatMap((row) => tryOn(row, rule, read));
    return { rule, right: results.filter(({ holds }) => holds), wrong: results.filter(({ holds }) => !holds) };
  });
  const [best] = tried.toSorted(
    (a, b) => b.right.length - a.right.length || Number(b.rule.named) - Number(a.rule.named),
  );
  if (!best) return undefined;
  const { rule, right, wrong } = best;
  const others = columns.filter((column) => column.index < to.index && !rule.from.includes(column));
  const evidence = right.filter(({ telling }) => telling).length;
  const onlyReading =
    rule.named &&
    others.length === 0 &&
    (rule.sign === "×"
      ? to.role === "money"
      : rule.from.length > 2 && !rule.from.some(({ role }) => role === "quantity" || role === "rate"));
  if (
    !onlyReading &&
    (evidence < (rule.named ? 1 : 2) ||
      right.length < wrong.filter(({ row }) => row.kind === "item").length * (rule.named ? 1 : 2))
  )
    return undefined;
  // A further figure in the row, such as a discount or a number of days, may account for the difference.
  const isUsual = (row: Row, column: Column) => {
    const [own, ...usual] = [row, ...right.map((each) => each.row)].map((each) => read(each, column)?.value ?? 0);
    return usual.includes(own ?? 0) || new Set(usual).size > 1;
  };
  const fault = wrong.find(({ row }) => others.every((column) => isUsual(row, column)));
  if (!fault) return undefined;
  const working = fault.terms
    .map(({ value, percent }) => formatNumber(value) + (percent ? "%" : ""))
    .join(` ${rule.sign} `);
  const wanted = rule.sign === "×" ? productOf(fault.terms) : sumOf(fault.terms, "value");
  return `the row ${quoted(fault.row.label)} says ${formatNumber(fault.result.value)} under ${quoted(to.name)}, but ${working} is ${formatNumber(wanted)}. Correct it, or give what else it includes a column of its own.`;
}

/** What is wrong with the first row that breaks a rule which the headings or the other rows bear out. */
export function rowProblem(rows: Row[], all: Column[], marks: DecimalMark[]): string | undefined {
  const columns = all.filter(({ role }) => role !== "index" && role !== "note" && role !== "share").slice(-16);
  if (columns.length < 3) return undefined;
  const problems = marks.map((mark) => {
    const amounts = new Map(rows.map((row) => [row, row.cells.map((cell) => parseAmount(cell, mark))]));
    const read: Read = (row, { index }) => amounts.get(row)?.[index];
    return columns.map((to) => problemUnder(to, rows, columns, read)).find(Boolean);
  });
  return problems[0];
}
