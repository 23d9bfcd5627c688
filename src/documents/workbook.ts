/** A workbook of any format, and how it is shown. */

import { mergedWith } from "../text/merged-cells.ts";
import { type Area, cellName, columnName } from "./cells.ts";
import type { Cell, CellSheet } from "./formulas/calculate.ts";

export interface Sheet {
  name: string;
  hidden?: boolean;
  /** The rows that hold something. Numbers count from 1, columns from 0, and cells are as a reader is shown them. */
  rows: { number: number; cells: Map<number, string>; hidden?: boolean }[];
  hiddenColumns?: { from: number; to: number }[];
  /** What people noted on cells. `cell` is such as `B4`. */
  comments?: { cell: string; text: string }[];
  /** What lies over the cells or around them: charts, text boxes, pictures, check boxes, a page's header. */
  extras?: string[];
  /** The values and formulas behind `rows`. */
  cells?: CellSheet["cells"];
}

export interface Workbook {
  sheets: Sheet[];
  /** The formula behind each defined name, which is in lower case. */
  names: Map<string, string>;
}

const MOST_MERGED_CELLS = 100_000;

/** Names the value in each cell that a merged one covers. A title across an empty row needs no such help. */
export function withMerges(rows: Sheet["rows"], merges: Area[]): Sheet["rows"] {
  const byNumber = new Map(rows.map((row) => [row.number, row]));
  let room = MOST_MERGED_CELLS;
  for (const { top, left, bottom, right } of merges) {
    const text = byNumber.get(top)?.cells.get(left);
    const last = byNumber.get(top)?.cells.size === 1 ? left : right;
    for (
      let number = top;
      text !== undefined && number <= Math.min(bottom, rows.at(-1)?.number ?? 0) && room-- > 0;
      number++
    ) {
      const cells = byNumber.get(number)?.cells;
      for (let column = left; cells && column <= last && room-- > 0; column++) {
        if (number > top || column > left) cells.set(column, mergedWith(cellName(top, left), text));
      }
    }
  }
  return rows;
}

function withFormula(text: string | undefined, cell: Cell | undefined): string | undefined {
  return cell?.formula === undefined || cell.value === undefined ? text : `=${cell.formula} → ${text ?? '""'}`;
}

/** A Markdown table with the sheet's row numbers and column letters, so that a cell can be cited. */
export function sheetText(sheet: Sheet, formulas = false): { heading: string; body: string } {
  const { name, hidden, rows, hiddenColumns = [], comments = [], extras = [] } = sheet;
  const title = `## Sheet: ${name}${hidden ? " (hidden)" : ""}`;
  const notes = [
    ...comments.map(({ cell, text }) => `(Comment on ${cell}: ${text})`),
    ...extras.map((text) => `\n${text}`),
  ];
  if (rows.length === 0) return { heading: title, body: notes.join("\n").trim() || "(empty)" };
  const used = new Set<number>();
  for (const { cells } of rows) for (const column of cells.keys()) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const shown = (cell = "") => cell.replaceAll("|", "\\|").replace(/[\r\n]+/g, " ");
  const label = (text: string | number, isHidden?: boolean) => `${text}${isHidden ? " (hidden)" : ""}`;
  const letters = columns.map((at) =>
    label(
      columnName(at),
      hiddenColumns.some(({ from, to }) => at >= from && at <= to),
    ),
  );
  const lines = rows.map(({ number, cells, hidden }) => {
    const behind = formulas ? sheet.cells?.get(number) : undefined;
    return line([label(number, hidden), ...columns.map((at) => shown(withFormula(cells.get(at), behind?.get(at))))]);
  });
  return {
    heading: [title, line(["row", ...letters]), `|${"---|".repeat(columns.length + 1)}`].join("\n"),
    body: [...lines, ...notes].join("\n"),
  };
}
