/** Whether a claim stands in a text. */
import type { Amount } from "../amount.ts";
import { type Claim, claimsIn, figuresAmong, isQuotedFrom, quotationKey } from "./claims.ts";
import { datesIn } from "./dates.ts";
import { type Figure, inDigits, isAmong, numbersIn, periodsIn } from "./figures.ts";
import { hasUncountedUnit, isSamePeriod, type Period } from "./periods.ts";
import type { Source } from "./sources.ts";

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
export class Search {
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
