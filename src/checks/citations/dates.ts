/** A whole date is one fact, however it is written: "5 March 2025" is "2025-03-05". */

export interface WrittenDate {
  written: string;
  /** As year-month-day. "03/05/2025" has two. */
  readings: string[];
}

const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"];

const DATE = new RegExp(
  [
    "(?<y1>\\d{4})[-/.年](?<m1>\\d\\d?)[-/.月](?<d1>\\d\\d?)日?",
    "(?<a>\\d\\d?)[-/.](?<b>\\d\\d?)[-/.](?<y2>\\d{4})",
    "(?<d3>\\d\\d?)(?:st|nd|rd|th|er|\\.)?[\\s-](?:of |de )?(?<m3>\\p{L}{3,10})\\.?,?[\\s-](?:de )?(?<y3>\\d{4})",
    "(?<m4>\\p{L}{3,10})\\.?\\s(?<d4>\\d\\d?)(?:st|nd|rd|th)?,?\\s(?<y4>\\d{4})",
  ]
    .map((form) => `(?<![\\d\\p{sc=Latin}])${form}(?!\\d)`)
    .join("|"),
  "gu",
);

let monthNames: string[][] | undefined;

function monthOf(word: string): number {
  monthNames ??= LANGUAGES.map((language) => {
    const { format } = new Intl.DateTimeFormat(language, { month: "long" });
    return Array.from({ length: 12 }, (_, month) => format(new Date(2000, month, 15)).toLowerCase());
  });
  const indexes = monthNames.map((names) => names.findIndex((name) => name.startsWith(word.toLowerCase())));
  return (indexes.find((index) => index >= 0) ?? -1) + 1;
}

export function datesIn(text: string): WrittenDate[] {
  return [...text.matchAll(DATE)].flatMap(({ 0: written, groups = {} }) => {
    const { y1, m1, d1, a, b, y2, d3, m3, y3, m4, d4, y4 } = groups;
    const name = m3 ?? m4;
    const inOrder = name ? [y3 ?? y4, monthOf(name), d3 ?? d4] : [y1 ?? y2, m1 ?? a, d1 ?? b];
    const candidates = y2 ? [inOrder, [y2, b, a]] : [inOrder];
    const readings = candidates
      .map((parts) => parts.map(Number))
      .filter(([, month = 0, day = 0]) => month >= 1 && month <= 12 && day >= 1 && day <= 31)
      .map((parts) => parts.join("-"));
    return readings.length > 0 ? [{ written, readings }] : [];
  });
}
