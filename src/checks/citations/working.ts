/** Evaluates the arithmetic that a citation gives for a figure, as in `[calculated: (450 - 400) / 400]`. */
import type { Cell, CellSheet } from "../../documents/formulas/calculate.ts";
import type { Formula } from "../../documents/formulas/parse.ts";
import { decimalMarkOf, parseAmount } from "../amount.ts";
import { type Figure, figuresIn } from "./figures.ts";
import type { Place } from "./places.ts";

export type Working =
  | { problem: string }
  | {
      value: number;
      /** The figures that it is worked out from, apart from cells. */
      operands: Figure[];
      readsCells: boolean;
    };

/** Counts and the factors between units need no source. */
const CONSTANTS = new Set([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 24, 52, 60, 100, 365, 1e3, 1e6, 1e9]);

export const isConstant = ({ readings: [amount] }: Figure) =>
  amount !== undefined && !amount.currency && (amount.percent ? amount.value === 100 : CONSTANTS.has(amount.value));

const TEXT_OR_CELL = /("[^"]*"|'[^']+'!|\p{L}[\p{L}\d_]*!|(?<![\w$])\$?[A-Z]{1,3}\$?\d+(?![\d,.]*\d))/u;

/** People's figures and signs as a formula has them: "$1,200 × 3" is "1200 * 3". */
function asFormula(written: string): { source: string; operands: Figure[] } {
  const operands: Figure[] = [];
  const pieces = written
    .replace(/[“”]/g, '"')
    .split(TEXT_OR_CELL)
    .map((piece, at) => {
      if (at % 2 === 1) return piece;
      let rest = piece
        .normalize("NFKC")
        .replace(/[×·]|(?<=[\d )%])x(?=[\d (\p{Sc}])/gu, " * ")
        .replace(/÷/g, "/")
        .replace(/[−–]/g, "-");
      let done = "";
      for (const figure of figuresIn(rest)) {
        const [{ value, percent } = { value: Number.NaN, percent: false }] = figure.readings.toSorted(
          (a, b) => b.step - a.step,
        );
        const start = rest.indexOf(figure.written);
        done += `${rest.slice(0, start)}${value}${percent ? "%" : ""}`;
        rest = rest.slice(start + figure.written.length);
        operands.push({ ...figure, readings: figure.readings.filter((reading) => reading.value === value) });
      }
      return done + rest;
    });
  return { source: pieces.join(""), operands };
}

function cellSheets({ source }: Place): CellSheet[] {
  if (source.kind !== "sheets") return [];
  return source.sheets.map(({ name, rows, cells: own }) => {
    if (own) return { name, cells: own };
    const texts = rows.slice(0, 200).flatMap(({ cells }) => [...cells.values()]);
    const mark =
      (source.delimited &&
        texts
          .filter((text) => parseAmount(text))
          .map(decimalMarkOf)
          .find(Boolean)) ||
      ".";
    const cellOf = (text: string): Cell => {
      const amount = parseAmount(text, mark);
      return { value: amount && amount.high === undefined ? amount.value / (amount.percent ? 100 : 1) : text || null };
    };
    const cells = rows.map(
      ({ number, cells }) => [number, new Map([...cells].map(([at, text]) => [at, cellOf(text)]))] as const,
    );
    return { name, cells: new Map(cells) };
  });
}

/** Cells are those of the first of `places` that has any. */
export async function evaluateWorking(written: string, places: Place[]): Promise<Working> {
  const [{ Calculator }, { BadFormula, parseFormula, partsOf }, { CellError, Uncalculable }] = await Promise.all([
    import("../../documents/formulas/calculate.ts"),
    import("../../documents/formulas/parse.ts"),
    import("../../documents/formulas/values.ts"),
  ]);
  const { source, operands } = asFormula(written);
  const table = places.find((place) => place.source.kind === "sheets");
  const sheets = table ? cellSheets(table) : [];
  try {
    const parts: Formula[] = partsOf(parseFormula(source));
    const word = parts.find((part) => part.kind === "name");
    if (word) return { problem: `has the word "${word.name}"; give only figures, cells and + - * /` };
    const readsCells = parts.some(({ kind }) => kind === "reference");
    if (readsCells && !table) return { problem: "names cells, but cites no workbook or CSV file" };
    const sheet = sheets.find(({ name }) => table?.name.includes(`sheet ${name}`)) ?? sheets[0];
    const value = new Calculator(sheets).valueOf(source, sheet?.name ?? "");
    if (typeof value === "number") return { value, operands, readsCells };
    return { problem: `gives ${value instanceof CellError ? value.code : "no number"}` };
  } catch (error) {
    if (error instanceof BadFormula) return { problem: `cannot be read: ${error.message}` };
    if (error instanceof Uncalculable) return { problem: `cannot be evaluated, because of ${error.message}` };
    throw error;
  }
}

/** Whether a figure is `value`, rounded to the digits that it shows. A fall may be written without its sign. */
export function isResult({ readings }: Figure, value: number): boolean {
  return readings.some((claim) => {
    const zeros = claim.approximate ? (/0*$/.exec(String(Math.round(claim.value / claim.step)))?.[0].length ?? 0) : 0;
    const fits = (exact: number) => {
      const allowed = Math.min((claim.step * 10 ** zeros) / 2, Math.max(exact * 0.05, claim.percent ? 0.5 : 0));
      return Math.abs(claim.value - exact) <= allowed + exact * 1e-12;
    };
    return fits(Math.abs(value)) || (claim.percent && fits(Math.abs(value) * 100));
  });
}
