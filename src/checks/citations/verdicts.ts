/** Whether a claim that was looked for is borne out, by its source or by arithmetic. */
import { formatNumber, parseAmount } from "../amount.ts";
import { quoted } from "../result.ts";
import { type Claim, figuresAmong } from "./claims.ts";
import {
  type Figure,
  figuresIn,
  followsByPercentage,
  followsFrom,
  isAggregate,
  isAmong,
  isCostOf,
  periodsIn,
} from "./figures.ts";
import { isSamePeriod, periodUnder } from "./periods.ts";
import type { Place } from "./places.ts";
import type { Search } from "./search.ts";
import type { Source } from "./sources.ts";
import type { Statement } from "./statements.ts";
import { isConstant, isResult, type Working } from "./working.ts";

export interface Placed extends Statement {
  places: Place[];
  working?: Working & { written: string };
}

export const hasScan = (source: Source) => source.kind === "pages" && source.pages.some(({ scanned }) => scanned);

interface Checked extends Placed {
  found: Claim[];
}

const foundFigures = (statements: Checked[]) => figuresAmong(statements.flatMap(({ found }) => found));
const valuesOf = (figures: Figure[]) => figures.flatMap(({ readings }) => readings[0]?.value ?? []);

function citedCellValues(places: Place[]): number[] {
  const cells = places.filter(({ around }) => around !== undefined).flatMap(({ text }) => text.split("\t"));
  return cells.flatMap((cell) => parseAmount(cell)?.value ?? []);
}

function restatesPeriod({ period, readings }: Figure, { heading = "", places }: Placed): boolean {
  const claimed = period ?? periodUnder(readings[0]?.value ?? 0, heading);
  return (
    claimed !== undefined && places.some(({ text }) => periodsIn(text).some((each) => isSamePeriod(each, claimed)))
  );
}

/** Round figures often add up by chance, so the words must also say that something was worked out. */
function isDerived(claim: Claim, statement: Checked, all: Checked[]): boolean {
  if (claim.kind !== "figure") return false;
  if (isAggregate(claim, citedCellValues(statement.places)) || restatesPeriod(claim, statement)) return true;
  const ofSentence = foundFigures(all.filter(({ sentence }) => sentence === statement.sentence));
  if (followsByPercentage(claim, ofSentence)) return true;
  if (!statement.reckons) return false;
  const beside = valuesOf(ofSentence);
  // A heading such as "Total for 120" supplies the other operand.
  const givens = valuesOf(figuresIn(statement.heading ?? ""));
  return (
    followsFrom(claim, beside) ||
    givens.some((given) => beside.some((value) => followsFrom(claim, [value, given]))) ||
    isAggregate(claim, valuesOf(foundFigures(all.filter(({ series }) => series === statement.series))))
  );
}

const sourcesOf = ({ places }: Placed) => places.map(({ source }) => source);

/**
 * The counts and costs in "our 40 desks cost $48,000 at $1,200 each", where the source has only the price. A count
 * must be worded as the writer's or stand in another cited source, or a misread order line would pass too.
 */
function pricedOut(statement: Checked, all: Checked[], search: Search): { count: Claim; cost: Claim }[] {
  const beside = all.filter(({ sentence }) => sentence === statement.sentence);
  const figures = figuresAmong(beside.flatMap(({ claims }) => claims));
  const prices = foundFigures(beside);
  const isGiven = (count: Claim & Figure) =>
    count.ours ||
    [...new Set(all.flatMap(sourcesOf))]
      .filter((source) => !source.madeByThisRun && !sourcesOf(statement).includes(source))
      .some((source) => search.has(count, source.text, source));
  return figures.flatMap((count) =>
    figures
      .filter((cost) => prices.some((price) => isCostOf(cost, count, price)) && isGiven(count))
      .map((cost) => ({ count, cost })),
  );
}

/**
 * `derived` is a figure that is not in its source, but follows from figures that are. `unchecked` is the writer's own
 * figure, or what the writer marked as transcribed.
 */
export type Verdict = "found" | "derived" | "unchecked" | "missing";

export interface Judged {
  statement: Checked;
  claim: Claim;
  verdict: Verdict;
  /** Why its arithmetic does not bear it out. */
  problem?: string;
}

export function judge(claim: Claim, statement: Checked, all: Checked[], search: Search): Verdict {
  const sources = sourcesOf(statement);
  const ownWork = sources.some(({ madeByThisRun }) => madeByThisRun);
  if (statement.found.includes(claim)) return ownWork ? "unchecked" : "found";
  if (statement.working && claim.kind === "figure" && claim.ours) return "unchecked";
  if (isDerived(claim, statement, all)) return ownWork ? "unchecked" : "derived";
  const calculated = !statement.working && statement.citations.some((citation) => citation.calculated);
  if (calculated && (claim.kind === "figure" || sources.some(hasScan))) return "unchecked";
  const priced = pricedOut(statement, all, search);
  if (priced.some(({ cost }) => cost === claim)) return ownWork ? "unchecked" : "derived";
  return priced.some(({ count }) => count === claim) ? "unchecked" : "missing";
}

/** The figure that a statement's arithmetic is for: the last that it gives, or else the last of all. */
export function resultOf({ working, claims }: Placed): Claim | undefined {
  if (!working) return undefined;
  const figures = figuresAmong(claims);
  const given = figures.findLast((figure) => "value" in working && isResult(figure, working.value));
  return given ?? figures.findLast(({ year }) => !year) ?? figures.at(-1);
}

/** Each operand must be in a place cited with it, or be a figure that is borne out elsewhere in the document. */
function judgeWorking(claim: Claim, statement: Checked, settled: Judged[], search: Search): Judged {
  const { working, places } = statement;
  const wrong = (why: string): Judged => ({
    statement,
    claim,
    verdict: "missing",
    problem: `the arithmetic ${quoted(working?.written ?? "")} ${why}`,
  });
  if (!working || "problem" in working) return wrong(working?.problem ?? "");
  if (claim.kind !== "figure" || !isResult(claim, working.value)) {
    const share = claim.kind === "figure" && claim.readings[0]?.percent && Math.abs(working.value) < 5;
    return wrong(
      `gives ${share ? `${formatNumber(working.value * 100)}%` : formatNumber(working.value)}, not ${claim.written}`,
    );
  }
  const standing = (operand: Figure): Verdict | "constant" => {
    const place = places.find(({ text, source }) =>
      search.has({ ...operand, kind: "figure", year: false }, text, source),
    );
    if (place) return place.source.madeByThisRun ? "unchecked" : "found";
    const same = settled.filter(
      (other) => other.claim.kind === "figure" && isAmong(operand, other.claim.readings, true),
    );
    if (same.some(({ verdict }) => verdict === "found" || verdict === "derived")) return "found";
    if (isConstant(operand)) return "constant";
    return same.some(({ verdict }) => verdict === "unchecked") ? "unchecked" : "missing";
  };
  const standings = working.operands.map(standing);
  const unsourced = working.operands[standings.indexOf("missing")];
  if (unsourced)
    return wrong(
      `uses ${unsourced.written}, which is neither in a source cited with it nor a cited figure of this document`,
    );
  if (!working.readsCells && standings.every((each) => each === "constant")) return wrong("uses no cited figure");
  const ownWork =
    standings.includes("unchecked") ||
    (working.readsCells && sourcesOf(statement).some(({ madeByThisRun }) => madeByThisRun));
  return { statement, claim, verdict: ownWork ? "unchecked" : "derived" };
}

/** One result may be an operand of another, wherever it stands, so they are settled in rounds. None can rest on itself. */
export function withResults(
  others: Judged[],
  results: { claim: Claim; statement: Checked }[],
  search: Search,
): Judged[] {
  const tried = results.map(({ claim, statement }) => judgeWorking(claim, statement, others, search));
  // A result that rests on an unchecked figure waits, in case that figure is yet worked out.
  const proven = tried.filter(({ verdict }) => verdict === "derived");
  const held = proven.length > 0 ? proven : tried.filter(({ problem }) => !problem);
  const open = tried.filter((each) => !held.includes(each));
  return held.length === 0 ? [...others, ...open] : withResults([...others, ...held], open, search);
}

/** Before its arithmetic, a sentence may give the operands again, or a count of the writer's own: "our 40 desks". */
export function asOperand(each: Judged, all: Judged[]): Judged {
  const { claim, statement, verdict } = each;
  if (verdict !== "missing" || claim.kind !== "figure" || !statement.working || each.problem) return each;
  const same = all.find(
    (other) =>
      other.verdict !== "missing" && other.claim.kind === "figure" && isAmong(claim, other.claim.readings, false),
  );
  return { ...each, verdict: same?.verdict ?? (claim.year || isConstant(claim) ? "unchecked" : "missing") };
}

/** A sum of money that is worked out in one place may be repeated in another that cites the same source. */
export function asRepeated({ claim, statement, problem }: Judged, all: Judged[]): Verdict {
  if (problem || claim.kind !== "figure" || !claim.readings[0]?.currency) return "missing";
  const original = all.find(
    (other) =>
      (other.verdict === "derived" || other.verdict === "unchecked") &&
      other.claim.kind === "figure" &&
      sourcesOf(other.statement).some((source) => sourcesOf(statement).includes(source)) &&
      isAmong(claim, other.claim.readings, false),
  );
  return original?.verdict ?? "missing";
}
