/** Finds what a table claims: which of its rows are items, and which are totals. */
import { MERGED_CELL } from "../../text/merged-cells.ts";
import { parseAmount } from "../amount.ts";
import { isBold, type Table, withoutMarkup } from "../markdown.ts";
import { type LabelKind, labelKind } from "./labels.ts";

export interface Row {
  label: string;
  kind: LabelKind;
  /** Some cell is bold, or every filled one is. */
  bold: boolean;
  allBold?: boolean;
  /** Its place in an outline, such as "1.2". */
  number?: string;
  /** How far its label is set in. */
  indent: number;
  first?: boolean;
  /** It follows a bold heading that has no amount. */
  opensGroup?: boolean;
  /** Without markup, one for each column. */
  cells: string[];
  /** An amount that stands in no column: on a line below the table, or in a row with too few cells. */
  loose?: string;
  below?: boolean;
}

const LINES_BELOW = 6;

/** Splits "Total: $500", "Total $500" and "The total is $500." into the label and the amount. */
function labelled(text: string): { label: string; amount: string } | undefined {
  for (const { 0: gap, index } of text.slice(0, 80).matchAll(/ ?[:：=] ?| [-–—] | (?:is|to|of) /g)) {
    const amount = text.slice(index + gap.length).replace(/[.,;] \D.*|[.。]$/, "");
    if (parseAmount(amount)) return { label: text.slice(0, index), amount };
  }
  const [, label = "", amount = ""] = /^(\D{1,40}?) ?([(~-]?\p{Sc}? ?\d.*)$/u.exec(text) ?? [];
  return labelKind(label) === "total" && parseAmount(amount) ? { label, amount } : undefined;
}

const INDENT = /^(?:&(?:nbsp|ensp|emsp|#160|#xa0);|[\s\u00a0*_]|[-–—•·◦›>↳└├─│→](?!\d))+/i;
const OUTLINE_NUMBER =
  /^\(?((?:\d{1,3}|[A-Z]|[IVX]+)(?:[.-]\d{1,2})*)(?:\.?([a-z]))?(?:[.)]?$|[.)、] ?(?=\D)|(?<=\d) (?=\p{L}))|^\(?([a-z])[.)](?: |$)/u;

/** "1.0" and "1." are "1", and "2a" is "2.a". */
function outlineNumber(cell = ""): string | undefined {
  const [, main, letter, alone] = OUTLINE_NUMBER.exec(cell) ?? [];
  // A lone capital is as likely the item's whole name.
  if (/^[A-Z]$/.test(cell)) return undefined;
  return alone ?? (main && [main.replaceAll("-", ".").replace(/(\.0+)+$/, ""), letter].filter(Boolean).join("."));
}

function layoutOf(written: string[], cells: string[], label: string) {
  const at = cells.indexOf(label);
  const lead = INDENT.exec(written[at] ?? "")?.[0] ?? "";
  const ownColumn = at > 0 && /^[A-Z]$/.test(cells[0] ?? "") ? cells[0] : undefined;
  return {
    bold: written.some(isBold),
    allBold: written.every((cell) => cell === "" || isBold(cell)),
    number: ownColumn ?? outlineNumber(cells[0]) ?? outlineNumber(label),
    // An empty cell before the label sets it in too.
    indent:
      lead.replace(/&[^;]+;/g, " ").replace(/[*_]/g, "").length +
      (cells.slice(0, Math.max(0, at)).every((cell) => cell === "") ? at : 0),
  };
}

function tableRow(written: string[], width: number): Row {
  const cells = written.map(withoutMarkup).map((cell) => (MERGED_CELL.test(cell) ? "" : cell));
  const amounts = cells.filter((cell) => parseAmount(cell));
  const texts = cells.filter((cell) => /\p{L}|∑/u.test(cell) && !parseAmount(cell));
  // The first text names the row, though a category may stand before a subtotal. Later cells are notes.
  const firstAmount = cells.findLastIndex((cell) => parseAmount(cell));
  const second = texts[1] !== undefined && cells.indexOf(texts[1]) < firstAmount ? texts[1] : "";
  const label = ["total", "subtotal"].includes(labelKind(second)) ? second : (texts[0] ?? "");
  const layout = layoutOf(written, cells, label);
  const inLabel = amounts.length === 0 ? labelled(label) : undefined;
  if (inLabel && labelKind(inLabel.label) !== "item") {
    return { label: inLabel.label, kind: labelKind(inLabel.label), ...layout, cells: [], loose: inLabel.amount };
  }
  const kind = labelKind(label);
  const displaced = kind !== "item" && cells.length !== width && amounts.length === 1;
  return displaced ? { label, kind, ...layout, cells: [], loose: amounts[0] } : { label, kind, ...layout, cells };
}

/** Lines such as "VAT: $20" and "Total: $120" that carry a table on, up to the last that is a total. */
function rowsBelow(lines: string[], hasOwnTotal: boolean): Row[] {
  const rows: Row[] = [];
  const written = lines.filter((each) => each.trim() !== "").slice(0, LINES_BELOW);
  for (const [at, own] of written.entries()) {
    // A heading such as "Total" may have its amount on the next line.
    const next = written[at + 1] ?? "";
    const line = own.startsWith("#") && !/\d/.test(own) && parseAmount(next) ? `${own}: ${next}` : own;
    const text = withoutMarkup(line.replace(/^\s*(#+|[-+*>]) /, ""));
    const found = labelled(text);
    if (line.startsWith("#") && labelKind(found?.label ?? text) === "item") break;
    if (!found) continue;
    const bold = /\*\*|__/.test(line);
    rows.push({
      label: found.label,
      kind: labelKind(found.label),
      bold,
      indent: 0,
      cells: [],
      loose: found.amount,
      below: true,
    });
  }
  // "Total attendees: 40" below a finished table is about something else.
  const last = rows.findLastIndex(({ kind }) => kind === "total");
  return rows.slice(0, 1 + (last >= 0 || hasOwnTotal ? last : rows.findIndex(({ kind }) => kind === "named")));
}

/** The rows of a table, and of `linesBelow` it as far as they belong to it. */
export function rowsOf(table: Table, linesBelow: string[]): Row[] {
  const rows = table.rows.map((cells) => tableRow(cells, table.header.length));
  for (const [at, row] of rows.entries()) {
    row.first = at === 0;
    // A group's number may follow those of its parts: 1.1, 1.2, 1.
    if (
      row.kind === "item" &&
      row.number &&
      rows[at - 1]?.number?.startsWith(`${row.number}.`) &&
      rows[0]?.number === "1.1"
    )
      row.kind = "subtotal";
    row.opensGroup = rows[at - 1]?.cells.slice(1).every((cell) => !/\d/.test(cell)) && rows[at - 1]?.bold;
  }
  const last = rows.at(-1);
  const own = rows.some(({ kind }) => kind === "total") || last?.kind === "named";
  const below = rowsBelow(linesBelow, own);
  // A last row that is bold, or lacks the name or the number that the others have, is a total in some other words.
  const unnumbered = rows[0]?.number !== undefined && rows[1]?.number !== undefined && last?.number === undefined;
  const standsOut = last && (last.label === "" || unnumbered || (last.bold && !rows[0]?.bold));
  if (standsOut && !own && below.length === 0 && rows.length > 2 && rows[0]?.label !== "") last.kind = "named";
  return [...rows, ...below];
}
