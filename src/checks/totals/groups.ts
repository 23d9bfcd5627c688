/** Finds the rows that repeat other rows' amounts under a name of their own, from the layout and the arithmetic. */
import { quoted } from "../result.ts";
import { addsUp, type Entry, shown, sumOf } from "./arithmetic.ts";
import type { Row } from "./rows.ts";

/** The entries to go on with, or why the table cannot be added up. */
type Outcome = Entry[] | string;

const amountsOf = (entries: Entry[]) => entries.map(({ amount }) => amount);
const isSumOf = (parts: Entry[], { amount }: Entry) => addsUp(amountsOf(parts), amount, false);
const isItem = ({ row }: Entry) => row.kind === "item";

const MAKE_PLAIN =
  'If it is a subtotal, call it "Subtotal" or put the row in bold. If it is an item, number the items 1., 2., 3.';

/** The items straight after the one at `at` for which `belongs` holds. */
function runAfter(entries: Entry[], at: number, belongs: (row: Row) => boolean): Entry[] {
  const end = entries.findIndex((entry, index) => index > at && !(isItem(entry) && belongs(entry.row)));
  return entries.slice(at + 1, end < 0 ? undefined : end);
}

/** Whether bold rows head the plain ones below them. One bold item may equal the next by chance. */
function boldRowsLead(entries: Entry[]): boolean {
  const items = entries.filter(isItem);
  const partsOf = (entry: Entry) => runAfter(entries, entries.indexOf(entry), ({ bold }) => !bold);
  const heads = items.filter((entry) => entry.row.bold && partsOf(entry).length > 0);
  if (heads.some((head) => partsOf(head).length > 1 && isSumOf(partsOf(head), head))) return true;
  return heads[0] === items[0] && heads.filter(({ row }) => row.allBold).length > 1;
}

/** The rows that are numbered, indented or set in plain type as parts of the one at `at`. */
function partsByLayout(entries: Entry[], at: number, boldLeads: boolean): Entry[] {
  const head = entries[at]?.row;
  if (!head) return [];
  const { number = "" } = head;
  const isLettered = (row: Row) => /^[a-z]$/.test(row.number ?? "");
  const numbered = runAfter(
    entries,
    at,
    (row) => row.number?.startsWith(`${number}.`) || (isLettered(row) && !isLettered(head)),
  );
  // A first column of 1 and 1.5 holds quantities.
  if (number && /(^|\.)(0?1|a)(\.|$)/.test(numbered[0]?.row.number?.replace(`${number}.`, "") ?? "")) return numbered;
  const indented = runAfter(entries, at, ({ indent }) => indent > head.indent);
  if (indented.length > 0) return indented;
  return boldLeads && head.bold ? runAfter(entries, at, ({ bold }) => !bold) : [];
}

/** Keeps the row that heads each group, if its parts add up to it, and leaves the parts out. */
function withoutParts(entries: Entry[], boldLeads: boolean, rounded: boolean): Outcome {
  const kept: Entry[] = [];
  for (let at = 0; at < entries.length; at++) {
    const head = entries[at] as Entry;
    const below = isItem(head) ? partsByLayout(entries, at, boldLeads) : [];
    const parts = withoutParts(below, false, rounded);
    if (typeof parts === "string") return parts;
    // Indented items may as well be followed by their subtotal, as in a set of accounts.
    const next = entries[at + below.length + 1];
    const adds = addsUp(amountsOf(parts), head.amount, rounded);
    if (parts.length > 0 && !adds && !(next && isSumOf(parts, next))) {
      return (
        `${quoted(head.row.label)} says ${shown([head.amount])}, but the rows set out as its parts add up to ` +
        `${shown(amountsOf(parts))}. Correct it; or start each with "of which" if they are only some of its parts; ` +
        "or set them out like the other items if they come on top."
      );
    }
    kept.push(adds ? { ...head, heads: true } : head);
    if (adds) at += below.length;
  }
  return kept;
}

/** Round figures often add up by chance. Those with three digits that count, in more than one part, hardly do. */
function beyondChance(parts: Entry[]): boolean {
  const digits = ({ amount }: Entry) =>
    String(Math.abs(amount.value))
      .replace(".", "")
      .replace(/^0+|0+$/g, "").length;
  return (
    parts.filter((part) => digits(part) >= 3 && (digits(part) > 3 || !/5$|50+$/.test(String(part.amount.value))))
      .length > 1
  );
}

/** A percentage in a column where the row above has one too is a share of the whole, not a rate. */
const statedIn = (row: Row, above: Row) => row.cells.filter((_, at) => !above.cells[at]?.includes("%")).join(" ");

/** Whether a row is a tax or a discount on `base`: at the rate that it states, or at one too odd to be chance. */
function isRateOf(base: Entry, next: Entry | undefined): boolean {
  if (!next || !isItem(next)) return false;
  const [whole, part] = [Math.abs(base.amount.value), Math.abs(next.amount.value)];
  const gives = (rate: number, within: number) => Math.abs((whole * rate) / 100 - part) <= within;
  const stated = /(\d+(?:[.,]\d+)?) ?[%％]|%(\d+)/.exec(statedIn(next.row, base.row));
  if (stated) return gives(Number((stated[1] ?? stated[2] ?? "").replace(",", ".")), next.amount.step);
  const rate = Math.round((part / whole) * 100);
  return rate < 28 && rate % 5 !== 0 && gives(rate, 0.005);
}

/** What the other columns say of a row that equals the sum of some others: they add up too, or they do not. */
function otherColumnsAgree(parts: Entry[], sum: Entry): boolean | undefined {
  const verdicts = sum.beside.flatMap((amount, column) => {
    const others = parts.flatMap(({ beside }) => beside[column] ?? []);
    return amount && !amount.percent && others.length === parts.length ? addsUp(others, amount, false) : [];
  });
  return verdicts.length === 0 ? undefined : verdicts.every(Boolean);
}

/** Whether the layout sets a row apart from those above it (true), or shows it to be one more of them (false). */
function standsApart(parts: Entry[], { row }: Entry): boolean | undefined {
  const rows = parts.map((part) => part.row);
  if (row.bold && rows.every(({ bold }) => !bold)) return true;
  if (rows.every(({ indent }) => indent > row.indent)) return true;
  if (rows.every(({ number }) => number)) return !row.number;
  return row.cells.some((cell, at) => cell === "" && rows.every(({ cells }) => cells[at])) || undefined;
}

interface Candidate {
  entry: Entry;
  parts: Entry[];
  /** Undefined if nothing but the sum itself speaks for it. */
  isSum: boolean | undefined;
}

/** The items that equal the sum of the items above them, back to the start of a group. */
function sumsOfRowsAbove(entries: Entry[]): Candidate[] {
  const found: Candidate[] = [];
  const items: Entry[] = [];
  const starts = [0];
  for (const [at, entry] of entries.entries()) {
    if (entry.row.kind === "named" && !starts.some((start) => isSumOf(items.slice(start), entry))) items.push(entry);
    else if (!isItem(entry)) starts.push(items.length);
    if (!isItem(entry)) continue;
    if (entry.row.opensGroup) starts.push(items.length);
    const parts = starts.map((start) => items.slice(start)).findLast((span) => isSumOf(span, entry));
    const isSum =
      parts && !entry.heads && entry.amount.value !== 0 ? judge(parts, entry, entries[at + 1], found) : false;
    if (parts && isSum !== false) {
      found.push({ entry, parts, isSum });
      starts.push(items.length);
    } else items.push(entry);
  }
  return found;
}

function judge(parts: Entry[], entry: Entry, next: Entry | undefined, earlier: Candidate[]): boolean | undefined {
  const apart = standsApart(parts, entry);
  if (parts.filter(({ amount }) => amount.value !== 0).length < 2) {
    // One item is often followed by another of the same amount.
    const isTaxed = isRateOf(entry, next);
    if (apart && (earlier.length > 0 || entry.row.allBold || isTaxed)) return true;
    if (!isTaxed || apart === false || !parts[0]?.row.first) return false;
    return /[%％]/.test(next?.row.label ?? "") || undefined;
  }
  if (apart || isRateOf(entry, next) || beyondChance(parts)) return true;
  return otherColumnsAgree(parts, entry) ?? apart;
}

/** Plain rows that each equal the sum of the next few, from the top of the table down. */
function unmarkedHeads(entries: Entry[]): Candidate[] {
  const found: Candidate[] = [];
  for (let at = 0; at < entries.length; at++) {
    const entry = entries[at] as Entry;
    const run = isItem(entry) && !entry.heads ? runAfter(entries, at, () => true).slice(0, 50) : [];
    const parts = run.slice(0, 1 + run.findIndex((_, last) => last > 0 && isSumOf(run.slice(0, last + 1), entry)));
    if (parts.filter(({ amount }) => amount.value !== 0).length < 2) break;
    const apart = standsApart(parts, entry);
    found.push({ entry, parts, isSum: apart || beyondChance(parts) || (otherColumnsAgree(parts, entry) ?? apart) });
    at += parts.length;
  }
  return found;
}

/** One sum may be chance, and two are a pattern. */
function confirmed(candidates: Candidate[]): Candidate[] {
  const possible = candidates.filter(({ isSum }) => isSum !== false);
  return possible.length > 1 ? possible.map((each) => ({ ...each, isSum: true })) : possible;
}

function unclear({ entry, parts }: Candidate, where: string): string {
  const sum = parts.length > 1 ? `the sum of the ${parts.length} rows` : "the row";
  return `it is unclear whether ${quoted(entry.row.label)} counts: its ${shown([entry.amount])} equals ${sum} ${where} it. ${MAKE_PLAIN}`;
}

/** A plain row that heads its parts is far rarer than chance, so only a total that leaves it out raises the doubt. */
function withoutUnmarkedParts(entries: Entry[]): Outcome {
  const heads = confirmed(unmarkedHeads(entries));
  const parts = new Set(heads.flatMap((head) => head.parts));
  const kept = entries.filter((entry) => !parts.has(entry));
  const [doubtful] = heads.filter(({ isSum }) => !isSum);
  if (!doubtful)
    return kept.map((entry) => (heads.some((head) => head.entry === entry) ? { ...entry, heads: true } : entry));
  const total = entries.findLast((entry) => !isItem(entry));
  return total && isSumOf(kept.filter(isItem), total) ? unclear(doubtful, "below") : entries;
}

/** A row in bold amid plain items looks like a subtotal to every reader, so it cannot quietly count as an item. */
function falseSubtotal(entries: Entry[]): string | undefined {
  const at = entries.findIndex((entry, index) => isItem(entry) && entry.row.allBold && !entry.heads && index > 1);
  const above = entries.slice(0, Math.max(0, at));
  const group = above.slice(above.findLastIndex((entry) => !isItem(entry)) + 1);
  const { row, amount } = entries[at] ?? {};
  if (!row || !amount || group.length < 2 || group.some((entry) => entry.row.bold)) return undefined;
  return `${quoted(row.label)} is in bold like a subtotal and says ${shown([amount])}, but the items above it add up to ${shown(amountsOf(group))}. Correct it, or take the bold off if it is an item.`;
}

/** The same for a plain row that is nearly the sum of those above it, and on which the last row is a tax. */
function falseNet(entries: Entry[]): string | undefined {
  const [net, tax] = entries.slice(-2);
  const above = entries.slice(0, -2);
  if (!net || above.length < 2 || !entries.every(isItem) || net.row.number || !isRateOf(net, tax)) return undefined;
  if (Math.abs(sumOf(amountsOf(above), "value") / net.amount.value - 1) > 0.1) return undefined;
  return `it is unclear whether ${quoted(net.row.label)} counts: the next row is a percentage of its ${shown([net.amount])}, but the items above it add up to ${shown(amountsOf(above))}. ${MAKE_PLAIN}`;
}

/** The entries with the parts of groups left out, and with each sum of the rows above it marked as one. */
export function withGroups(written: Entry[], rounded: boolean): Outcome {
  const laidOut = withoutParts(written, boldRowsLead(written), rounded);
  const entries = typeof laidOut === "string" ? laidOut : withoutUnmarkedParts(laidOut);
  if (typeof entries === "string") return entries;
  const lastTotal = entries.findLastIndex((entry) => !isItem(entry));
  const sums = confirmed(sumsOfRowsAbove(lastTotal > 0 ? entries.slice(0, lastTotal) : entries));
  const doubtful = sums.find(({ isSum }) => !isSum);
  if (doubtful) {
    const total = entries[lastTotal]?.amount;
    const items = amountsOf(entries.slice(0, lastTotal).filter(isItem));
    const readings = [items, items.filter((amount) => amount !== doubtful.entry.amount)];
    if (!total || readings.some((each) => addsUp(each, total, rounded))) return unclear(doubtful, "above");
    const [counted, left] = readings.map((each) => shown([{ ...total, value: sumOf(each, "value") }]));
    return `the total says ${shown([total])}, but the items add up to ${counted}, or ${left} without ${quoted(doubtful.entry.row.label)}; ${unclear(doubtful, "above")}`;
  }
  const marked = entries.map(
    (entry): Entry =>
      sums.some((sum) => sum.entry === entry)
        ? { ...entry, row: { ...entry.row, kind: "subtotal" }, inferred: true }
        : entry,
  );
  const counted = marked.slice(0, Math.max(0, lastTotal));
  return falseSubtotal(counted) ?? falseNet(counted) ?? marked;
}
