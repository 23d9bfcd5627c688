/** Holds the claims of a document against the places that it cites for them. */
import { type Amount, formatNumber, parseAmount } from "../amount.ts";
import { quoted } from "../result.ts";
import { type Claim, claimsIn, isQuotedFrom, isYear, quotationKey } from "./claims.ts";
import { datesIn } from "./dates.ts";
import {
  type Figure,
  figuresIn,
  followsByPercentage,
  followsFrom,
  inDigits,
  isAggregate,
  isAmong,
  isCostOf,
  numbersIn,
  periodsIn,
} from "./figures.ts";
import { hasUncountedUnit, headsPeriods, isSamePeriod, type Period, periodUnder } from "./periods.ts";
import type { Place } from "./places.ts";
import type { Source } from "./sources.ts";
import type { Statement } from "./statements.ts";
import { isConstant, isResult, type Working } from "./working.ts";

export interface Placed extends Statement {
  places: Place[];
  working?: Working & { written: string };
}

const QUOTATION_MARKS = /["'“”„«»「」‘’]/g;
const LONE_CELL = /(?<=^|\t)\d+(?=\t|$)/gm;

/** A text's figures that may be lengths of time, and the scales in which it gives every such length with its unit. */
function timesIn(text: string): { figures: Figure[]; spelledOut: Period["scale"][] } {
  const digits = inDigits(text).replace(/[０-９]/g, (digit) => digit.normalize("NFKC"));
  const scales = [...new Set(periodsIn(digits).map(({ scale }) => scale))];
  const figures = figuresAmong(claimsIn(digits.replace(LONE_CELL, ";").replace(QUOTATION_MARKS, " ")));
  return {
    figures: figures.filter(({ readings }) => !readings[0]?.currency && !readings[0]?.percent),
    spelledOut: scales.filter((scale) => !hasUncountedUnit(digits, scale)),
  };
}

/** Searches texts, and prepares each only once: a long source may be cited hundreds of times. */
class Search {
  private readonly texts = new Map<string, { key?: string; dates?: string[]; numbers?: Amount[] }>();
  private readonly times = new Map<string, ReturnType<typeof timesIn>>();

  private timesIn(text: string) {
    const times = this.times.get(text) ?? timesIn(text);
    this.times.set(text, times);
    return times;
  }

  has(claim: Claim, text: string, source: Source): boolean {
    const prepared = this.texts.get(text) ?? {};
    this.texts.set(text, prepared);
    if (claim.kind === "quotation") {
      prepared.key ??= quotationKey(text);
      return isQuotedFrom(claim.written, prepared.key);
    }
    if (claim.kind === "date") {
      prepared.dates ??= datesIn(text).flatMap(({ readings }) => readings);
      return prepared.dates.some((date) => claim.readings.includes(date));
    }
    // A year that dates a statement is often only on the cover, or in the file's name.
    if (claim.year && (source.name + source.text).includes(claim.written)) return true;
    // Nearly every page has a 3 somewhere, as an item's number or in a date, and that does not bear out "3 years".
    const { period } = claim;
    const isSpelledOut = (each: string) => period && this.timesIn(each).spelledOut.includes(period.scale);
    if (period && source.kind !== "sheets" && [text, source.text].some(isSpelledOut)) {
      const fitting = this.timesIn(text).figures.filter((each) => !each.period || isSamePeriod(each.period, period));
      const numbers = fitting.flatMap(({ readings }) => readings);
      return isAmong(claim, numbers, false);
    }
    prepared.numbers ??= numbersIn(text, source.text);
    return isAmong(claim, prepared.numbers, source.kind === "sheets" || /\(%\)|\bin (%|percent)/i.test(text));
  }
}

/** Under "Warranty (years)", a bare 3 is three years. */
function withUnit(claim: Claim, heading = ""): Claim {
  if (claim.kind !== "figure" || claim.period || !/^[\d.]+$/.test(claim.written) || !headsPeriods(heading))
    return claim;
  return { ...claim, period: periodUnder(Number(claim.written), heading) };
}

/** Beside other claims, a year is the writer's setting ("for our 2027 move") and not the source's figure. */
function checkable({ claims, sentence }: Placed, all: Placed[]): Claim[] {
  if (!claims.some(isYear)) return claims;
  const others = all.some((other) => other.sentence === sentence && !other.claims.every(isYear));
  return others ? claims.filter((claim) => !isYear(claim)) : claims;
}

/** The claims that stand in a cited place, or beside a cited cell that holds another of them. */
function foundClaims(statement: Placed, all: Placed[], search: Search): Claim[] {
  const bearsOut = ({ text, source }: Place) =>
    all.some(
      ({ sentence, claims }) =>
        sentence === statement.sentence && claims.some((claim) => search.has(claim, text, source)),
    );
  return statement.claims.filter((claim) =>
    statement.places.some(
      (place) =>
        search.has(claim, place.text, place.source) ||
        (place.around !== undefined && search.has(claim, place.around, place.source) && bearsOut(place)),
    ),
  );
}

const hasScan = (source: Source) => source.kind === "pages" && source.pages.some(({ scanned }) => scanned);

function hint(claim: Claim, { source, text, around }: Place, search: Search): string {
  if (around !== undefined) return text === "" ? ", which is empty" : `, which holds ${quoted(text)}`;
  if (source.kind !== "pages") return "";
  const page = source.pages.findIndex((each) => search.has(claim, each.text, source));
  if (page >= 0) return ` (it is on ${source.unit ?? "page"} ${page + 1})`;
  return hasScan(source)
    ? ` (what a scan shows cannot be checked: if you read it there, cite it as [transcribed from ${source.name}])`
    : "";
}

interface Checked extends Placed {
  found: Claim[];
}

const figuresAmong = (claims: Claim[]) => claims.filter((claim) => claim.kind === "figure");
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
type Verdict = "found" | "derived" | "unchecked" | "missing";

interface Judged {
  statement: Checked;
  claim: Claim;
  verdict: Verdict;
  /** Why its arithmetic does not bear it out. */
  problem?: string;
}

function judge(claim: Claim, statement: Checked, all: Checked[], search: Search): Verdict {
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
function resultOf({ working, claims }: Placed): Claim | undefined {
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
function withResults(others: Judged[], results: { claim: Claim; statement: Checked }[], search: Search): Judged[] {
  const tried = results.map(({ claim, statement }) => judgeWorking(claim, statement, others, search));
  // A result that rests on an unchecked figure waits, in case that figure is yet worked out.
  const proven = tried.filter(({ verdict }) => verdict === "derived");
  const held = proven.length > 0 ? proven : tried.filter(({ problem }) => !problem);
  const open = tried.filter((each) => !held.includes(each));
  return held.length === 0 ? [...others, ...open] : withResults([...others, ...held], open, search);
}

/** Before its arithmetic, a sentence may give the operands again, or a count of the writer's own: "our 40 desks". */
function asOperand(each: Judged, all: Judged[]): Judged {
  const { claim, statement, verdict } = each;
  if (verdict !== "missing" || claim.kind !== "figure" || !statement.working || each.problem) return each;
  const same = all.find(
    (other) =>
      other.verdict !== "missing" && other.claim.kind === "figure" && isAmong(claim, other.claim.readings, false),
  );
  return { ...each, verdict: same?.verdict ?? (claim.year || isConstant(claim) ? "unchecked" : "missing") };
}

/** A sum of money that is worked out in one place may be repeated in another that cites the same source. */
function asRepeated({ claim, statement, problem }: Judged, all: Judged[]): Verdict {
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

function notFound({ claim, problem, statement: { line, places } }: Judged, search: Search): string {
  if (problem) return `Line ${line}: ${problem}.`;
  if (places.length === 0)
    return `Line ${line}: ${claim.written} stands before arithmetic for another figure, and needs a citation of its own.`;
  const asTime = claim.kind === "figure" && claim.period ? ", as that length of time," : "";
  const what = claim.kind === "quotation" ? `the quotation ${quoted(claim.written)}` : claim.written + asTime;
  return `Line ${line}: ${what} is not in ${places.map((place) => place.name + hint(claim, place, search)).join(" or ")}.`;
}

/** A column of totals or scores fails in every row but for chance, and one mark in its heading mends them all. */
function columnAdvice(judged: Judged[]): string[] {
  const cells = judged.filter(
    ({ statement, claim }) => statement.heading && !statement.working && claim.kind === "figure",
  );
  const columns = [...new Set(cells.map(({ statement }) => statement.series))].map((series) =>
    cells.filter(({ statement }) => statement.series === series),
  );
  const rows = (column: Judged[]) => new Set(column.map(({ statement }) => statement.sentence)).size;
  return columns
    .filter((column) => rows(column.filter(({ verdict }) => verdict === "missing")) > Math.max(1, rows(column) / 2))
    .map(
      ([first]) =>
        `Most figures under ${quoted(first?.statement.heading ?? "")} are not in their source. ` +
        "If you worked them out, follow each with its arithmetic.",
    );
}

export function verify(written: Placed[]) {
  const search = new Search();
  const statements = written.map((each) => ({
    ...each,
    claims: checkable(each, written).map((claim) => withUnit(claim, each.heading)),
  }));
  const checked = statements.map((each) => ({ ...each, found: foundClaims(each, statements, search) }));
  const claims = checked.flatMap((statement) => statement.claims.map((claim) => ({ statement, claim })));
  const isWorked = ({ statement, claim }: (typeof claims)[number]) => claim === resultOf(statement);
  const stated = claims
    .filter((each) => !isWorked(each))
    .map(({ statement, claim }) => ({ statement, claim, verdict: judge(claim, statement, checked, search) }));
  const alone = withResults(stated, claims.filter(isWorked), search);
  const judged = alone
    .map((each) => asOperand(each, alone))
    .map((each) => (each.verdict === "missing" ? { ...each, verdict: asRepeated(each, alone) } : each))
    .sort((a, b) => a.statement.line - b.statement.line);
  const having = (wanted: Verdict) => judged.filter(({ verdict }) => verdict === wanted);
  return {
    found: having("found").length,
    derived: having("derived").length,
    unchecked: having("unchecked").length,
    problems: [...columnAdvice(judged), ...having("missing").map((each) => notFound(each, search))],
  };
}
