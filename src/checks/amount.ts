/** Numbers and sums of money as people write them. */

import { isCurrencyCode, scaleOf, withPlainDigits } from "./numerals.ts";

export type DecimalMark = "." | ",";

export interface Amount {
  value: number;
  /** The upper end of a range, whose lower end is `value`. */
  high?: number;
  /** What the last digit written is worth: 0.01 for "4.50", 100 for "1.2k". */
  step: number;
  percent: boolean;
  /** A sign such as "$" or "€", or the code of a currency that has none. */
  currency?: string;
  /** The word that follows it, such as "kg". */
  unit?: string;
  /** It is marked as inexact, as "~500" and "about 500" are. */
  approximate: boolean;
}

const SIGNS: Record<string, string> = {
  $: "USD CAD AUD NZD SGD HKD MXN BRL dollars dollar 美元",
  "€": "EUR euros euro 欧元",
  "£": "GBP",
  "¥": "JPY CNY RMB yen yuan 元 円",
  "₹": "INR Rs. Rs",
  "₩": "KRW 원",
  "₽": "RUB руб. руб",
};
const CODES = "CHF SEK NOK DKK PLN CZK HUF ZAR AED IDR kr. kr zł Kč Ft Rp";

const SCALES: Record<string, number> = Object.fromEntries(
  Object.entries({
    "thousand k tsd. tsd 千 천": 1e3,
    "万 萬 만": 1e4,
    "lakhs lakh": 1e5,
    "millionen millones millions million mio. mio mn m 百万": 1e6,
    "crores crore 千万": 1e7,
    "亿 億 억": 1e8,
    "billion milliarden mrd. mrd bn b": 1e9,
    "trillion tn": 1e12,
  }).flatMap(([names, scale]) => names.split(" ").map((name) => [name, scale])),
);

const anyOf = (names: string[]) =>
  names
    .toSorted((a, b) => b.length - a.length)
    .join("|")
    .replaceAll(".", "\\.");

const NOT_A_LETTER = "(?![\\p{sc=Latin}\\p{sc=Cyrillic}])";
const CURRENCY = `(?:US|CA|AU|NZ|HK|[ACRS])?\\$|\\p{Sc}|(?:${anyOf([...Object.values(SIGNS), CODES].join(" ").split(" "))})${NOT_A_LETTER}`;
const DIGITS = "\\d{1,3}(?:[ '’]\\d{3}(?!\\d))+(?:[.,]\\d+)?|\\d+(?:[.,]\\d+)*|\\.\\d+";

/** The source of a regular expression (flags `iu`) for one unsigned amount; {@link amountOf} reads its match. */
export const AMOUNT =
  `(?:(?<before>${CURRENCY}) ?)?(?<digits>${DIGITS})(?:[.,]-(?!\\d))?` +
  `(?: ?(?<scale>${anyOf(Object.keys(SCALES))})${NOT_A_LETTER})?` +
  `(?: ?(?<percent>%|per ?cent\\b)| ?(?<after>${CURRENCY})(?! ?\\d))?`;

export const APPROXIMATELY = "~|≈|about|around|roughly|approximately|approx\\.?|circa|ca\\.|est\\.|nearly|almost|约|約";

const LEADING_AMOUNT = new RegExp(`^${AMOUNT}`, "iu");
const HEDGE = new RegExp(`^(?:${APPROXIMATELY}) ?`, "i");
const SIGN = new RegExp(`^((?:${CURRENCY})? ?)(?:([-+]) ?|\\(([^()]*)\\))`, "iu");

/** The decimal mark that a number shows by itself. "1,234" and "1.234" show none. */
export function decimalMarkOf(text: string): DecimalMark | undefined {
  const digits = /\d[\d.,]*\d/.exec(text)?.[0] ?? "";
  const marks = digits.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  if (last !== "." && last !== ",") return undefined;
  if (marks.length > 1 && marks[0] === last) return last === "." ? "," : ".";
  return marks.length === 1 && /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) ? undefined : last;
}

function currencyOf(written: string): string {
  const name = written.toLowerCase();
  const known = Object.entries(SIGNS).find(([, names]) => names.toLowerCase().split(" ").includes(name));
  return known?.[0] ?? (name.endsWith("$") ? "$" : name.replace(".", "").toUpperCase());
}

/** The amount in a match of {@link AMOUNT}, unless its digits are grouped as no number's are, as in "1.2.3". */
export function amountOf(match: RegExpMatchArray, usualMark: DecimalMark): Amount | undefined {
  const { before, digits = "", scale = "", percent, after } = match.groups ?? {};
  const mark = /^\.|[ '’]/.test(digits) ? (digits.includes(",") ? "," : ".") : (decimalMarkOf(digits) ?? usualMark);
  const [whole = "", fraction = "", ...surplus] = digits.split(mark);
  if (surplus.length > 0 || !/^(\d*|\d{1,3}(\D\d{2,3})*\D\d{3})$/.test(whole) || /\D/.test(fraction)) return undefined;
  const currency = before ?? after;
  // Without a currency, "5 m" and "5 b" are more likely metres and bytes.
  const factor = currency === undefined && / [mb]$/.test(match[0]) ? 1 : (SCALES[scale.toLowerCase()] ?? 1);
  return {
    value: Number((Number(`${whole.replace(/\D/g, "")}.${fraction}`) * factor).toPrecision(15)),
    step: factor / 10 ** fraction.length,
    percent: percent !== undefined,
    ...(currency !== undefined && { currency: currencyOf(currency) }),
    approximate: false,
  };
}

/** The amount that a text starts with, and the rest of the text. */
function leadingAmount(text: string, mark: DecimalMark) {
  const match = LEADING_AMOUNT.exec(text);
  const amount = match && amountOf(match, mark);
  return amount ? { amount, scale: match.groups?.scale, rest: text.slice(match[0].length).trim() } : undefined;
}

/** Reads what follows an amount: a scale in any language, then a currency or a unit. */
function withWords(amount: Amount, rest: string, mayScale: boolean): Amount {
  const [word, next = ""] = /^[\p{L}\p{M}]+/u.exec(rest) ? (rest.match(/[\p{L}\p{M}]+|\p{Sc}/gu) ?? []) : [];
  if (word === undefined) return amount;
  if (isCurrencyCode(word)) return { currency: word, ...amount };
  const scale = mayScale && word.length > 1 ? scaleOf(word) : undefined;
  if (!scale) return { ...amount, unit: word };
  const currency = /\p{Sc}/u.test(next) || isCurrencyCode(next) ? { currency: currencyOf(next) } : {};
  return { ...amount, ...currency, value: Number((amount.value * scale).toPrecision(15)), step: amount.step * scale };
}

/** One amount, a range ("$1–2k") or a product ("3 × $50"), then words but no other number. */
function parseUnsigned(text: string, mark: DecimalMark): Amount | undefined {
  const first = leadingAmount(text, mark);
  if (!first) return undefined;
  const { amount, rest } = first;
  if (rest === "-") return { ...amount, value: -amount.value };
  if (!/\d/.test(rest)) return withWords(amount, rest, first.scale === undefined);
  const [, range, times, other = ""] = /^(?:(-|~|to|bis|à)|([x×*])) ?(.*)$/.exec(rest) ?? [];
  const second = leadingAmount(other, mark);
  if (!second || /\d/.test(second.rest)) return undefined;
  const both = { ...amount, ...second.amount };
  if (times) return { ...both, value: amount.value * second.amount.value };
  const scaled = amount.value * (first.scale ? 1 : (SCALES[second.scale?.toLowerCase() ?? ""] ?? 1));
  const value = scaled <= second.amount.value ? scaled : amount.value;
  return range && value <= second.amount.value ? { ...both, value, high: second.amount.value } : undefined;
}

/**
 * Reads a table's cell, such as "$1,200", "1.200,50 €", "12k", "(300)", "10–15%" or "€40 per month (est.)".
 * `usualMark` settles "1,234" and "1.234". Anything else, such as a date or "Week 2", gives `undefined`.
 */
export function parseAmount(cell: string, usualMark: DecimalMark = "."): Amount | undefined {
  const plain = cell.replace(/[⁰¹²³⁴-⁹\u200e\u200f]|\*\*|__|`/g, "").normalize("NFKC");
  const text = withPlainDigits(plain)
    // A currency's code is read after its amount.
    .replace(/^([A-Z]{3}) ?(-?\d[\d.,' ]*)$/, (whole, code, digits) =>
      isCurrencyCode(code) ? `${digits} ${code}` : whole,
    )
    .replace(/\s+/g, " ")
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    // A note in brackets goes, and so does the working before an equals sign.
    .replace(/(?<=\d[^()[\]]{0,40}\)? ?)(\([^()]*\)|\[[^[\]]*\])/g, "")
    .replace(/^.*=/, "")
    .trim();
  const unhedged = text.replace(HEDGE, "");
  const [signed = "", currency = "", sign, bracketed] = SIGN.exec(unhedged) ?? [];
  const amount = parseUnsigned(currency + (bracketed ?? "") + unhedged.slice(signed.length), usualMark);
  if (!amount) return undefined;
  const approximate = unhedged !== text;
  if (sign !== "-" && bracketed === undefined) return { ...amount, approximate };
  return amount.high === undefined ? { ...amount, value: -amount.value, approximate } : undefined;
}

export function formatNumber(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: 6 });
}
