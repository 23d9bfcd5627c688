/** Digits, scales and units in other languages, as `Intl` knows them. Each table is built when a text first needs it. */

const LOCALES =
  "en en-IN de fr es pt it nl sv da nb fi pl cs hu ro tr el ru uk ar fa he hi bn ta th vi id ms sw zh zh-TW ja ko".split(
    " ",
  );

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

const digitValues = once(() => {
  const digitsOf = (numberingSystem: string) =>
    [...new Intl.NumberFormat("en", { numberingSystem, useGrouping: false }).format(9876543210)].toReversed();
  return new Map(
    Intl.supportedValuesOf("numberingSystem").flatMap((system) =>
      digitsOf(system).map((digit, value) => [digit, value]),
    ),
  );
});

const ARABIC_SIGNS: Record<string, string> = { "٫": ".", "٬": ",", "٪": "%" };
const POWERS: Record<string, number> = {
  十: 1,
  百: 2,
  千: 3,
  천: 3,
  백: 2,
  万: 4,
  萬: 4,
  만: 4,
  亿: 8,
  億: 8,
  억: 8,
  兆: 12,
  조: 12,
};
const POWER = `[${Object.keys(POWERS).join("")}]`;
const GROUP = String.raw`\d+(?:,\d{3})*(?:\.\d+)?`;
const IN_GROUPS = new RegExp(`(?<![\\d.,])(?:${GROUP}${POWER}+ ?(?=\\d))+${GROUP}${POWER}*|${GROUP}[兆조]`, "g");
const IN_CHARACTERS = /^(\p{Sc}?)([〇零一二三四五六七八九十百千万萬亿億兆]+)(?=[円元]?$)/u;

/** "35万5,000" is 35 × 10⁴ + 5,000. A large power multiplies all the smaller ones before it. */
function valueOfGroups(written: string): number {
  let [total, section, pending] = [0, 0, 0];
  for (const [token] of written.matchAll(new RegExp(`${GROUP}|${POWER}`, "g"))) {
    const power = POWERS[token];
    if (power === undefined) pending = Number(token.replaceAll(",", ""));
    else if (power < 4) [section, pending] = [section + (pending || 1) * 10 ** power, 0];
    else if (section + pending === 0) total = (total || 1) * 10 ** power;
    else [total, section, pending] = [total + (section + pending) * 10 ** power, 0, 0];
  }
  return total + section + pending;
}

/** The text with its numbers in the digits 0 to 9, whatever script or grouping they were written in. */
export function withPlainDigits(text: string): string {
  if (!/[^\0-\u052f\u2000-\u20cf]/.test(text)) return text;
  const plain = (digit: string) => String(digitValues().get(digit) ?? ARABIC_SIGNS[digit] ?? digit);
  return text
    .replace(/[\u061c]/g, "")
    .replace(/(?![0-9])\p{Nd}|[٫٬٪]/gu, plain)
    .replace(
      IN_CHARACTERS,
      (_, sign, written) => sign + valueOfGroups([...written.replaceAll("零", "〇")].map(plain).join("")),
    )
    .replace(IN_GROUPS, (written) => String(valueOfGroups(written)));
}

/** What each word stands for, less the words that stand for different things in different languages. */
function agreed<T>(meanings: [string, T][]): Map<string, T> {
  const table = new Map(meanings);
  for (const [word, meaning] of meanings) if (table.get(word) !== meaning) table.delete(word);
  return table;
}

const wordKey = (word: string) => word.normalize("NFKC").toLowerCase().replace(/\.$/, "");

const scales = once(() =>
  agreed(
    LOCALES.flatMap((locale) =>
      (["long", "short"] as const).flatMap((compactDisplay) => {
        const format = new Intl.NumberFormat(locale, { notation: "compact", compactDisplay, numberingSystem: "latn" });
        const samples = [1e3, 1e5, 1e6, 1e7, 1e9].flatMap((power) => [1, 2, 3, 5].map((times) => power * times));
        return samples.flatMap((value): [string, number][] => {
          const parts = format.formatToParts(value);
          const [word = "", shown] = ["compact", "integer"].map(
            (type) => parts.find((part) => part.type === type)?.value,
          );
          // "mi" and "t" are as likely miles and tonnes, and Czech "mil." is not Spanish "mil".
          const tooShort = compactDisplay === "short" && /^([a-z]{0,2}|mil)$/.test(wordKey(word));
          return shown && word && !tooShort ? [[wordKey(word), value / Number(shown)]] : [];
        });
      }),
    ),
  ),
);

/** The factor for which a word such as "milhões" or "тыс." stands. */
export const scaleOf = (word: string): number | undefined => scales().get(wordKey(word));

const currencyCodes = once(() => new Set(Intl.supportedValuesOf("currency")));

export const isCurrencyCode = (word: string): boolean => /^[A-Z]{3}$/.test(word) && currencyCodes().has(word);

/** Units that turn into each other exactly. A day may be a working day, so it turns into nothing. */
const MEASURES: Record<string, number>[] = [
  { second: 1, minute: 60, hour: 3600 },
  { gram: 1, kilogram: 1000 },
  { millimeter: 1, centimeter: 10, meter: 1000, kilometer: 1e6 },
  { milliliter: 1, liter: 1000 },
  { month: 1, year: 12 },
  ...["day", "week", "mile", "pound", "kilobyte", "megabyte", "gigabyte", "terabyte"].map((unit) => ({ [unit]: 1 })),
];

/** A word means what it does in the first language that has it. */
const units = once(() => {
  const named = (locale: string, unit: string, unitDisplay: "long" | "short") => {
    const format = new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay });
    const words = [1, 2, 5].flatMap((count) => format.formatToParts(count).filter(({ type }) => type === "unit"));
    return words.map(({ value }): [string, string] => [wordKey(value), unit]);
  };
  const all = MEASURES.flatMap(Object.keys);
  const names = LOCALES.flatMap((locale) =>
    all.flatMap((unit) => [...named(locale, unit, "long"), ...named(locale, unit, "short")]),
  );
  return new Map(names.toReversed());
});

/** `size` compares the units of one `measure`. */
export function unitOf(word: string): { measure: number; size: number } | undefined {
  const unit = units().get(wordKey(word)) ?? units().get(wordKey(word).replace(/s$/, "")) ?? "";
  const measure = MEASURES.findIndex((sizes) => unit in sizes);
  return measure < 0 ? undefined : { measure, size: MEASURES[measure]?.[unit] ?? 1 };
}
