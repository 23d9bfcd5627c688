/** Adds up one column and holds each of its totals against the items. */
import type { Amount } from "../amount.ts";
import { listed, quoted } from "../result.ts";
import { nameKey } from "../words.ts";
import { addsUp, type Entry, shown } from "./arithmetic.ts";
import { withGroups } from "./groups.ts";
import type { Row } from "./rows.ts";

/** `total` is the last total of the column. */
export type Verdict = { adds: true; total: Amount } | { adds: false; problem: string };

export interface Leeway {
  /** The document says that its figures are rounded. */
  rounded: boolean;
  /** The totals of earlier tables, which a grand total may include. */
  earlier: Amount[];
}

function mismatch({ row, amount }: Entry, items: Amount[], doubtful: Row | undefined): Verdict {
  const each = items.map((item) => shown([item]));
  const terms = items.length > 1 ? ` (${listed(each, 12, " + ")})` : "";
  const doubt = doubtful
    ? ` ${quoted(doubtful.label)} was read as a subtotal; if it is an item, ${doubtful.kind === "named" ? "rename it" : "number the items 1., 2., 3"}.`
    : "";
  const label = row.label === "" ? "the last row" : quoted(row.label);
  return {
    adds: false,
    problem: `${label} says ${shown([amount])}, but the items add up to ${shown(items)}${terms}.${doubt}`,
  };
}

const isBreakdown = ({ row }: Entry) => /^\W*(of which|thereof|davon|dont|其中)/i.test(row.label);

/** Whether a last total may cover only the rows since the one before it, as "Total costs" after "Total income" does. */
function standsBeside(row: Row, previous: Row | undefined): boolean {
  if (!previous || row.below) return false;
  if (row.kind === "subtotal" || nameKey(row.label) === nameKey(previous.label)) return true;
  if (/income|revenue|assets/i.test(previous.label)) return nameKey(row.label).includes(" ");
  const coversAll = /\b(grand|overall|budget|project|all|incl|including|with|after|ttc)\b/i.test(row.label);
  return row.kind === "named" && previous.kind === "named" && !coversAll;
}

/** To equal the one item above it is too little to make "Total rewards survey" a subtotal. */
function looksLikeSubtotal({ label, bold }: Row): boolean {
  return bold || !/^total \S+ \S/i.test(label) || /(budget|costs?|expenses)$/i.test(label);
}

/** A total on another footing than the one just before it, which the table gives no means to check. */
function restates({ label, below }: Row): boolean {
  const otherUnit = /\b(per|each|average|annual|annuali[sz]ed|yearly|monthly)\b|\//i.test(label);
  return otherUnit || (below === true && /\b(incl|including|excl|excluding|with|after|before)\b/i.test(label));
}

/** What may stand below a total without being part of it. */
const MEMO =
  /\b(remain\w*|left|cap|limit|budget|available|balance|varian\w+|difference|under|over|surplus|deficit|net|profit|margin|savings?|per|average|used|paid|due|deposit|optional|excluded|not included|target|rest\w*|saldo)\b|剩余|余额|人均/i;

/** Puts a total that heads its items after them, and leaves out the memos below the last total. */
function itemsThenTotal(entries: Entry[]): Entry[] {
  const last = entries.findLastIndex(({ row }) => row.kind !== "item");
  const [first, ...rest] = entries;
  if (first?.row.kind === "total" && !rest.some(({ row }) => row.kind === "total")) return [...rest, first];
  return entries.filter(({ row, amount }, at) => at <= last || !(MEMO.test(row.label) || amount.percent));
}

/** `undefined` if the column has no total. */
export function checkColumn(written: Entry[], { rounded, earlier }: Leeway): Verdict | undefined {
  const entries = withGroups(itemsThenTotal(written.filter((entry) => !isBreakdown(entry))), rounded);
  if (typeof entries === "string") return { adds: false, problem: entries };
  const last = entries.length - 1;
  const stray = entries[last]?.row;
  if (stray?.kind === "item") {
    const problem = `${quoted(stray.label)} stands below the last total, so it is unclear whether it counts. End with the total of all items.`;
    return entries.some(({ row }) => row.kind === "total" || row.kind === "subtotal")
      ? { adds: false, problem }
      : undefined;
  }

  const items: Amount[] = [];
  /** Where in `items` each group starts. */
  const starts = [0];
  let previous: Entry | undefined;
  let doubtful: Row | undefined;
  for (const [at, entry] of entries.entries()) {
    const { row, amount } = entry;
    const group = items.slice(row.kind === "item" ? items.length : starts.at(-1));
    const mustBeSum = row.kind !== "item" && (row.kind !== "named" || at === last);
    const mayBeSum = mustBeSum || (row.kind === "named" && (group.length > 1 || looksLikeSubtotal(row)));
    const whole = at === last && !standsBeside(row, previous?.row);
    const spans = mayBeSum ? (whole ? [0] : starts).map((start) => items.slice(start)) : [];
    if (row.below) spans.push([...earlier, ...items]);

    if (row.kind !== "item" && spans.some((span) => addsUp(span, amount, rounded))) {
      if ((row.kind === "named" || entry.inferred) && !row.bold) doubtful = row;
      starts.push(items.length);
      previous = entry;
    } else if (!mustBeSum) items.push(amount);
    else if (!(previous && previous.row.kind !== "subtotal" && group.length === 0 && restates(row))) {
      return items.length === 0 ? undefined : mismatch(entry, whole || group.length === 0 ? items : group, doubtful);
    }
  }
  return previous && { adds: true, total: previous.amount };
}
