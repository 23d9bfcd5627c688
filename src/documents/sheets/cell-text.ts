import type { Cell } from "../formulas/calculate.ts";
import { asText, CellError } from "../formulas/values.ts";
import { numberText } from "../number-format.ts";
import { joined, linked, marked } from "../prose.ts";
import type { Sheet } from "../workbook.ts";

export interface StyledCell extends Cell {
  format?: string;
  struck?: boolean;
  /** Its text with the marks of its pieces, where that differs from its value. */
  shown?: string;
  link?: string;
}

/** A cell as a reader is shown it. */
export function cellText(cell: StyledCell, from1904 = false): string {
  const { value, formula, trouble, format = "" } = cell;
  if (value === undefined)
    return `=${formula} (not calculated${trouble ? `: Milepost cannot calculate ${trouble}` : ""})`;
  if (value instanceof CellError) return value.code;
  const text = cell.shown ?? (typeof value === "number" ? numberText(value, format, from1904) : asText(value));
  const link = cell.link ?? /^HYPERLINK\("([^"]+)"/i.exec(formula ?? "")?.[1];
  if (!cell.struck && !link) return text.trim();
  return linked(joined(marked(text, { struck: cell.struck && !text.includes("~~") })), link);
}

export function shownRows(
  cells: Map<number, Map<number, StyledCell>>,
  hidden: Set<number>,
  from1904 = false,
): Sheet["rows"] {
  return [...cells].flatMap(([number, row]) => {
    const texts = [...row]
      .map(([column, cell]) => [column, cellText(cell, from1904)] as const)
      .filter(([, text]) => text);
    return texts.length > 0 ? { number, cells: new Map(texts), hidden: hidden.has(number) } : [];
  });
}
