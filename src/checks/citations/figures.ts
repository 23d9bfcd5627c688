/** Figures in running text, and whether one of them stands in a source. */

import { sum } from "../../text/amounts.ts";
import { AMOUNT, type Amount, APPROXIMATELY, amountOf } from "../amount.ts";
import { withPlainDigits } from "../numerals.ts";
import { type Period, periodBefore, TIME_UNIT } from "./periods.ts";

export interface Figure {
  written: string;
  /** More than one where the writing allows it: "1.200", or "5 100" in a row of numbers. */
  readings: Amount[];
  /** It reads as a year, as in "since 2020" but not in "costs 2020". */
  year: boolean;
  /** For a length of time: the same in whichever unit it is written. */
  period?: Period;
  /** It is the writer's own count, as in "our 40 desks". */
  ours: boolean;
}

const FIGURE = new RegExp(`(?<![\\p{sc=Latin}\\d_]|\\d[.,])${AMOUNT}`, "giu");
const HEDGED = new RegExp(`(?:${APPROXIMATELY}|over|under|more than|less than|some) ?$`, "i");
const BEFORE_A_YEAR =
  /(\b(in|im|en|for|our|its|their|the|an?|since|from|until|by|during|through|and|early|late|fy|[qh]\d|year|\w+(uary|ber)|march|april|may|june|july|august) |\(|\d{4} ?[-–/] ?)$/i;
const NUMBER_WORDS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety`.split(/\s+/);
const SPELT = new RegExp(`\\b(${NUMBER_WORDS.join("|")})(?:-(${NUMBER_WORDS.slice(1, 10).join("|")}))?\\b`, "gi");

/** From 1 up. Some are English words too ("once", "elf"), so they count only before a unit of time. */
const FOREIGN_NUMBER_WORDS = [
  "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
  "un deux trois quatre cinq six sept huit neuf dix onze douze",
  "un dos tres cuatro cinco seis siete ocho nueve diez once doce",
].map((words) => words.split(" "));
const FOREIGN_SPELT = new RegExp(`(?<![\\p{L}-])(${FOREIGN_NUMBER_WORDS.flat().join("|")})(?=\\s${TIME_UNIT})`, "giu");

/** As contracts write it: "five (5) years". */
const SAID_TWICE = new RegExp(`(?:\\b\\d+\\s)?\\((\\d+)\\)(?=\\s${TIME_UNIT})`, "giu");

const NO_CHARGE =
  /\b(free|no (extra )?(charge|cost)|(?<!not )included|waived|kostenlos|gratis|gratuite?s?|offerte?s?(?=\s*$)|inklusive(?=\s*$))\b|免费|無料/im;

const plainNumber = (value: number): Amount => ({ value, step: 1, percent: false, approximate: false });

export function figuresIn(text: string): Figure[] {
  const normal = withPlainDigits(text.replace(/[⁰¹²³⁴-⁹]/g, " ").normalize("NFKC"));
  return [...normal.matchAll(FIGURE)].map((match) => {
    const { digits = "", scale, before, after } = match.groups ?? {};
    const lead = normal.slice(Math.max(0, match.index - 16), match.index);
    const end = match.index + match[0].length;
    const approximate = HEDGED.test(lead);
    const opens = /^\W*$/.test(lead) && /^(年| \p{L})/u.test(normal.slice(match.index + 4, match.index + 6));
    const marks = digits.includes(",") ? (["."] as const) : ([".", ","] as const);
    const whole = marks.flatMap((mark) => amountOf(match, mark) ?? []);
    const apart = whole.length === 0 || digits.includes(" ") ? digits.split(whole.length === 0 ? /\D/ : " ") : [];
    const maybeUnit = /^[mb]$/i.test(scale ?? "") && !before && !after ? [digits] : [];
    const readings = [...whole, ...[...apart, ...maybeUnit].map((each) => plainNumber(Number(each)))];
    return {
      written: match[0],
      readings: readings.map((amount) => ({ ...amount, approximate })),
      year: /^(19|20)\d\d$/.test(match[0]) && (opens || BEFORE_A_YEAR.test(lead)),
      ours: /\b(y?our|my|unsere\w?) $/i.test(lead),
      period: periodBefore(readings[0]?.value ?? 0, normal.slice(end, end + 28)),
    };
  });
}

export function inDigits(passage: string): string {
  const worth = (word = "zero") => {
    const index = NUMBER_WORDS.indexOf(word.toLowerCase());
    return index <= 20 ? index : (index - 18) * 10;
  };
  return passage
    .replace(SPELT, (_, first, second) => String(worth(first) + worth(second)))
    .replace(SAID_TWICE, "$1")
    .replace(FOREIGN_SPELT, (word) =>
      String(Math.max(...FOREIGN_NUMBER_WORDS.map((words) => words.indexOf(word.toLowerCase()))) + 1),
    );
}

export function periodsIn(passage: string): Period[] {
  return figuresIn(inDigits(passage)).flatMap(({ period }) => period ?? []);
}

/** Every number that a passage states, in digits or English words; "free" is 0. A table "in thousands" counts both ways. */
export function numbersIn(passage: string, wholeSource: string): Amount[] {
  const stated = figuresIn(inDigits(passage)).flatMap(({ readings }) => readings);
  if (NO_CHARGE.test(passage)) stated.push(plainNumber(0));
  const factors = [
    ...(/\bin thousands|['’(]000s?\)?(?!\d)|\((\p{Sc} ?k|k ?\p{Sc})\)/iu.test(wholeSource) ? [1e3] : []),
    ...(/\bin millions|\((\p{Sc} ?mn?|m ?\p{Sc}|(\w+ )?millions?)\)/iu.test(wholeSource) ? [1e6] : []),
  ];
  return [...stated, ...factors.flatMap((factor) => stated.map((each) => ({ ...each, value: each.value * factor })))];
}

/** A figure may round its source where it shows that it does: "4.2 million", "12.35", "about 4,000". */
function isValue(claim: Amount, value: number): boolean {
  const digits = Math.round(claim.value / claim.step);
  const zeros = /0*$/.exec(String(digits))?.[0].length ?? 0;
  const rounds = (claim.step !== 1 && digits >= 10) || claim.approximate;
  const step = claim.approximate ? claim.step * 10 ** zeros : claim.step;
  const allowed = rounds ? Math.min(step / 2, value * 0.05) : 0;
  return Math.abs(claim.value - value) <= allowed + value * 1e-12;
}

/** `bareShares` says that the source may give a percentage as a bare number, as tables do. */
export function isAmong(figure: Figure, numbers: Amount[], bareShares: boolean): boolean {
  return figure.readings.some((claim) =>
    numbers.some(({ value, currency, percent }) => {
      if (claim.currency && (percent || (currency && currency !== claim.currency))) return false;
      if (!claim.percent || percent) return isValue(claim, value);
      return bareShares && !currency && (isValue(claim, value) || (value <= 1 && isValue(claim, value * 100)));
    }),
  );
}

/** Whether a figure is the sum or the mean of some values. */
export function isAggregate({ readings }: Figure, values: number[]): boolean {
  const results = values.length > 1 ? [sum(values), sum(values) / values.length] : [];
  return readings.some((claim) => results.some((result) => isValue(claim, Math.abs(result))));
}

/** Whether one step of arithmetic on a few values gives a figure. */
export function followsFrom(figure: Figure, values: number[]): boolean {
  const pairs =
    values.length > 6 ? [] : values.flatMap((a, i) => values.flatMap((b, j) => (i === j ? [] : [{ a, b }])));
  const follows = (claim: Amount) =>
    pairs.some(({ a, b }) =>
      claim.percent
        ? [a / b, Math.abs(a - b) / b].some((share) => Math.abs(share * 100 - claim.value) <= claim.step / 2)
        : [a + b, Math.abs(a - b), a * b, a / b].some((result) => Number.isFinite(result) && isValue(claim, result)),
    );
  return figure.readings.some(follows) || isAggregate(figure, values);
}

/** Whether a figure is a percentage of an amount, or the amount with that added or taken off, as with tax or a discount. */
export function followsByPercentage({ readings }: Figure, others: Figure[]): boolean {
  const known = others.flatMap((other) => other.readings[0] ?? []);
  const shares = known.filter(({ percent }) => percent).map(({ value }) => value / 100);
  const factors = shares.flatMap((share) => [share, 1 + share, 1 - share]);
  return readings.some((claim) =>
    known
      .filter(({ percent, currency }) => !percent && !claim.percent && currency === claim.currency)
      .some(({ value }) => factors.some((factor) => isValue(claim, value * factor))),
  );
}

/** Whether `cost` is what `count` things come to at `price`. */
export function isCostOf(cost: Figure, count: Figure, price: Figure): boolean {
  const [units, each] = [count.readings[0], price.readings[0]];
  if (!units || !each?.currency || units.currency || units.percent || count.period) return false;
  return cost.readings.some((sum) => sum.currency === each.currency && isValue(sum, units.value * each.value));
}
