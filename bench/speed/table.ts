import { verdict } from "../verdict.ts";
import { CONTENDERS, type Contender, MILEPOST } from "./contenders.ts";
import type { Row, Target } from "./rows.ts";

/** A contender that has no entry, or NaN, was not measured. */
export type Figures = Map<Contender, number>;

const HEADER = ["Row", "Figure", ...CONTENDERS.map(({ name }) => name), "Target", "Result"];

function wanted({ limit, below, of }: Target): string {
  const bound = !of ? limit : limit === 1 ? of.name : `${limit} × ${of.name}`;
  return `${below ? "<" : "≤"} ${bound}`;
}

function result({ limit, below, of }: Target, figures: Figures): string {
  const base = !of ? 1 : "value" in of ? of.value : figures.get(of);
  const value = (figures.get(MILEPOST) ?? Number.NaN) / (base ?? Number.NaN);
  if (Number.isNaN(value)) return "not measured";
  const said = verdict(value < limit || (value === limit && !below));
  return of ? `${said} (${value.toFixed(2)})` : said;
}

export function cellsOf({ name, title, contenders, decimals = 0, targets }: Row, figures: Figures): string[] {
  const shown = CONTENDERS.map((contender) => {
    if (!contenders.includes(contender)) return "";
    const value = figures.get(contender) ?? Number.NaN;
    if (Number.isNaN(value)) return "not measured";
    return value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  });
  const results = targets.map((target) => result(target, figures));
  return [name, title, ...shown, targets.map(wanted).join(", "), results.join(", ")];
}

/** Markdown that also reads well in a terminal. */
export function renderTable(rows: string[][]): string {
  const widths = HEADER.map((_, column) => Math.max(...[HEADER, ...rows].map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`;
  return [HEADER, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
