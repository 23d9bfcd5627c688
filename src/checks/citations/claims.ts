/** What in a piece of text can be held against a source. */
import { datesIn, type WrittenDate } from "./dates.ts";
import { type Figure, figuresIn } from "./figures.ts";

export type Claim =
  { kind: "quotation"; written: string } | ({ kind: "date" } & WrittenDate) | ({ kind: "figure" } & Figure);

export const isYear = (claim: Claim) => claim.kind === "figure" && claim.year;

/** A straight mark after a digit is inches. */
export const QUOTATION =
  /(?<![\d\p{sc=Latin}])"[^"]+"|“[^“”]+”|„[^“”]+[“”]|«[^«»]+»|「[^「」]+」|‘[^‘]+?’(?!\p{L})|(?<=^|\s)'\p{L}[^\n]{0,300}?'(?![\p{L}\d])/gu;

/** Numbers that name or order things. */
const NOT_FIGURES =
  /(?:\b(?:table|figure|fig\.|section|chapter|clause|article|appendix|step|option|phase|item|note|page|pp?\.|row|line)|§|#) ?\d+(?:\.\d+)*|\b\d+(?:st|nd|rd|th)\b|\[\^?\d+\]|\(\d\)/gi;

/** The "1 GBP" of "1 GBP = €1.17" is the rate's unit. */
const UNIT_OF_A_RATE = /(?<![\d.,])(?:1 ?[A-Z]{3}|(?:[A-Z]{3} ?|\p{Sc})1) ?[=≈]/gu;

export function claimsIn(text: string): Claim[] {
  const quotations = (text.match(QUOTATION) ?? [])
    .map((each) => each.slice(1, -1))
    .filter((each) => quotationKey(each));
  const unquoted = text.replace(QUOTATION, " ; ");
  const dates = datesIn(unquoted);
  const rest = dates.reduce((left, { written }) => left.replace(written, " ; "), unquoted);
  const figures = figuresIn(rest.replace(NOT_FIGURES, " ; ").replace(UNIT_OF_A_RATE, " ; "));
  // A version such as 2.4.1 has no value, so it has to be there as written.
  const versions = figures.filter(({ written }) => /^\d+(\.\d\d?){2,}$/.test(written));
  const verbatim = [...quotations, ...versions.map(({ written }) => written)];
  return [
    ...verbatim.map((written) => ({ kind: "quotation" as const, written })),
    ...dates.map((date) => ({ kind: "date" as const, ...date })),
    ...figures.filter((figure) => !versions.includes(figure)).map((figure) => ({ kind: "figure" as const, ...figure })),
  ];
}

/**
 * A text's letters and numbers alone, so that line wraps, hyphenation, punctuation and case make no difference.
 * Numbers are fenced, so that "costs 50" is not found in "costs 500" or "costs 50.75".
 */
export function quotationKey(text: string): string {
  return text
    .replace(/ <[^\s<>]+>|(?<=\])\([^\s()]+\)/g, "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(?<=\d)[.,'’ ](?=\d{3}(?!\d))/g, "")
    .replace(/(\d+(?:[.,]\d+)*)|[^\p{L}\p{N}\p{Sc}%]+/gu, (_, number) =>
      number ? `<${number.replaceAll(",", ".")}>` : "",
    );
}

/** An ellipsis or an editor's [insertion] may stand for anything. `passageKey` is a {@link quotationKey}. */
export function isQuotedFrom(quotation: string, passageKey: string): boolean {
  let from = 0;
  return quotation.split(/\.{3}|…|\. \. \.|\[[^\]]*\]/).every((piece) => {
    const key = quotationKey(piece);
    const at = passageKey.indexOf(key, from);
    from = at + key.length;
    return at >= 0;
  });
}

export const figuresAmong = (claims: Claim[]) => claims.filter((claim) => claim.kind === "figure");
