/** Finds the citations in a piece of text, however they are written. */

import { literalPattern, percentDecoded } from "../../text/escapes.ts";
import { leadingLocator, readLocator, withoutPlaces } from "./locator.ts";

export interface Citation {
  /** A path or a URL. Empty if the citation names neither; `place` then has all its words. */
  source: string;
  /** What is written beside it, such as "p. 3". */
  place: string;
  /** The writer says that the figures were worked out from the source, and do not stand in it. */
  calculated: boolean;
  /** The arithmetic that gives the figure before it. With that, a citation needs no source of its own. */
  working?: string;
}

const EXTENSIONS =
  "pdf|docx?|xls[xm]?|pptx?|od[tsp]|rtf|msg|ipynb|csv|tsv|txt|md|markdown|html?|jsonl?|ya?ml|xml|log|eml|rst|toml";
const URL = "https?://(?:[^\\s<>()[\\]\"“”`|，。；）]|\\([^\\s()]*\\))+(?<![.,;:!?*'])";
const FOLDERS = "(?:[\\p{L}\\p{N}_.-]*/){0,12}";
const LINK = /!?\[([^[\]]*)\]\(((?:[^()]|\([^()]*\))+)\)/g;
const BRACKETS = /\[([^[\]]+)\]|[(（【]((?:[^()（）【】]|\([^()]*\))+)[)）】]/g;
const CALCULATED = /\b(calculated|computed|derived|summed|estimated|transcribed) from\b/i;
/** "calculated: 3 × 40", "= 3 × 40", or the same after sources: "calculated from a.pdf, p. 2: 3 × 40". */
const WORKING =
  /^\s*(?:(?:calculated|computed)(?: as |(?<from> from .+?)?(?::\s+=?|\s=)|:)|=)\s*(?<working>.*(?:\d|[A-Z]\().*)$/is;
const INTRODUCED =
  /(\b(sources?|quellen?|fuente)\W{1,4}|来源：|出典：|\b(according to|per|(calculated|computed) from|(stated|reported|shown|given|listed|found) in) (the )?|(^|\n|["”] ?)[—–-]+ ?|^)[`*_]*$/i;
const SPEAKS = /^[`*_]* (says|states|reports|shows|lists|gives|quotes|notes|puts)\b/;

/** Each citation stands in the text as one private-use character. */
const FIRST_MARK = 0xf0000;
export const MARK = /[\u{f0000}-\u{ffffd}]/gu;

export class CitationMarks {
  readonly all: Citation[] = [];
  private readonly name: RegExp;
  private readonly notes = new Map<string, Citation[]>();

  /** `fileNames` are files that the text mentions. They may hold spaces, and have any extension. */
  constructor(fileNames: string[]) {
    const known = fileNames.toSorted((a, b) => b.length - a.length).map(literalPattern);
    const file = [...known, `[\\p{L}\\p{N}_.%-]{1,120}\\.(?:${EXTENSIONS})`].join("|");
    this.name = new RegExp(`${URL}|(?<![\\p{L}\\p{N}_./-])${FOLDERS}(?:${file})(?![a-z\\d])`, "giu");
  }

  in(marked: string): Citation[] {
    return (marked.match(MARK) ?? []).flatMap((mark) => this.all[(mark.codePointAt(0) ?? 0) - FIRST_MARK] ?? []);
  }

  /** Takes a footnote or an entry of a list of sources, to which `[label]` then refers. False if it names no source. */
  define(label: string, text: string): boolean {
    const cited = this.in(this.worked(text.replace(/\.$/, "")) ?? this.mark(text));
    const citations = cited.length > 0 ? cited : this.in(this.group(text) ?? "");
    if (citations.length > 0 || label.startsWith("^")) this.notes.set(label.toLowerCase(), citations);
    return citations.length > 0;
  }

  /** The text with a mark in place of each citation. */
  mark(text: string): string {
    const linked = this.replace(text.replace(MARK, ""), LINK, (match, after) => this.link(match, after));
    const grouped = this.replace(linked, BRACKETS, (match) => ({ text: this.brackets(match), taken: 0 }));
    return this.replace(grouped, this.name, (match, after) => this.bare(match, after));
  }

  private brackets({ 0: whole, 1: square, 2: round = "", index, input }: RegExpExecArray): string {
    const inner = square ?? round;
    const cited = this.worked(inner) || (square && this.note(inner)) || this.group(inner);
    return cited ?? (followsName(input, index) ? whole : this.sourceless(inner, whole));
  }

  private worked(inner: string): string | undefined {
    const { from = "", working } = WORKING.exec(inner.replace(/\\(?=\W)|`/g, ""))?.groups ?? {};
    if (!working || !/[-+*/×÷−–x(^]/.test(working)) return undefined;
    // The result may be repeated after the arithmetic.
    const sources = this.group(`calculated${from}`)?.match(MARK)?.join("") ?? "";
    return ` ${sources}${this.add("", "", false, working.replace(/\s=[^=()"]*$/, "").trim())}`;
  }

  private add(source: string, place: string, calculated: boolean, working?: string): string {
    return String.fromCodePoint(FIRST_MARK + this.all.push({ source, place, calculated, working }) - 1);
  }

  /** Like `String.replace`, but a replacement may also take up `taken` characters of what follows. */
  private replace(
    text: string,
    pattern: RegExp,
    replacer: (match: RegExpExecArray, after: string) => { text: string; taken: number } | undefined,
  ): string {
    let result = "";
    let done = 0;
    for (const match of text.matchAll(pattern)) {
      const end = match.index + match[0].length;
      const replacement = match.index < done ? undefined : replacer(match, text.slice(end, end + 200));
      if (!replacement) continue;
      result += text.slice(done, match.index) + replacement.text;
      done = end + replacement.taken;
    }
    return result + text.slice(done);
  }

  private link({ 0: whole, 1: label = "", 2: written = "", index, input }: RegExpExecArray, after: string) {
    const target = written.replace(/ "[^"]*"$/, "").replace(/^<|>$/g, "");
    if (whole.startsWith("!") || !/^https?:|^[^:#]+\.\w+(#|$)/.test(target)) return { text: label, taken: 0 };
    const [source = "", fragment = ""] = target.split("#");
    const following = leadingLocator(after);
    const words = label.replace(this.name, "");
    const place = `${words} #${percentDecoded(fragment)} ${following}`;
    const lead = input.slice(Math.max(0, index - 20), index) + label;
    const mark = this.add(/^https?:/.test(source) ? source : percentDecoded(source), place, CALCULATED.test(lead));
    return {
      text: (/^\W*\d{1,2}\W*$/.test(words) && !words.includes("%") ? "" : claimIn(words, source)) + mark,
      taken: following.length,
    };
  }

  /** `[^a]`, `[1]`, `[1, 2]` or `[1, p. 3]`. */
  private note(inner: string): string | undefined {
    const labels = withoutPlaces(inner)
      .toLowerCase()
      .split(/[,;]/)
      .map((label) => label.trim())
      .filter(Boolean);
    const citations = labels.flatMap((label) => this.notes.get(label) ?? []);
    const ownPlace = withoutPlaces(inner) !== inner;
    return citations
      .map(({ source, place, calculated, working }) => this.add(source, ownPlace ? inner : place, calculated, working))
      .join("");
  }

  /** What brackets hold, if it names sources: each takes the place that follows it. */
  private group(inner: string): string | undefined {
    // What is attached to a mail is read as part of it, and is no file of its own.
    const names = [...inner.matchAll(this.name)].filter(
      ({ index }) => !/\.(eml|msg)\W+attach\w+\W+$/i.test(inner.slice(0, index)),
    );
    if (names.length === 0) return undefined;
    const lead = inner.slice(0, names[0]?.index);
    const marks = names.map(({ 0: source, index }, at) => {
      const rest = inner.slice(index + source.length, names[at + 1]?.index);
      const beside = at === 0 && lead !== "" ? `${rest} ${lead}` : rest;
      return { claim: claimIn(beside, source), mark: this.add(source, beside, CALCULATED.test(lead)) };
    });
    return ` ${marks.map(({ claim }) => claim).join("")}${marks.map(({ mark }) => mark).join("")}`;
  }

  /** "(Acme report, p. 3)" or a "[2]" that leads nowhere looks checked to a reader, so it must not pass unseen. */
  private sourceless(inner: string, whole: string): string {
    const dangling = /^\[(\^.+|\d\d?)\]$/.test(whole) && !this.notes.has(inner.toLowerCase());
    const cites =
      inner.search(MARK) < 0 && (dangling || /^sources?:/i.test(inner) || readLocator(inner).pages.length > 0);
    return cites ? this.add("", whole, false) : whole;
  }

  /** In running text a file's name is a citation only where the words around it make it one. */
  private bare({ 0: source, index, input }: RegExpExecArray, after: string) {
    const before = input.slice(Math.max(0, index - 40), index);
    const closing = /^[`*_>]*/.exec(after)?.[0] ?? "";
    // A line that starts with "Source:" is all citation.
    const labelled = /sources?\W{1,4}$/i.test(before) ? /^[^;\n]*?(?=$|[;\n]|\. [A-Z])/.exec(after)?.[0] : undefined;
    const rest = labelled !== undefined && labelled.search(this.name) < 0 ? labelled : undefined;
    const place = rest ?? closing + leadingLocator(after.slice(closing.length));
    const opensText = index === 0 && /\p{L}/u.test(after);
    const cites = /^https?:/.test(source)
      ? !before.endsWith("`")
      : place !== closing ||
        SPEAKS.test(after) ||
        (/\bIn \W?$/.test(before) && /^\W?,/.test(after)) ||
        (INTRODUCED.test(before) && !opensText);
    if (!cites) return undefined;
    return { text: this.add(source, place.slice(closing.length), CALCULATED.test(before)), taken: place.length };
  }
}

/** In "offer.pdf (p. 2)", the brackets belong to the name. */
function followsName(text: string, at: number): boolean {
  return /\w\.\w{2,8}[`*_,]* ?$/.test(text.slice(Math.max(0, at - 20), at));
}

const PART_OF_A_REFERENCE =
  /\b(accessed|retrieved|fetched)\b.*|\b(section|heading|under) ["“].*?["”]|(?<!\p{Sc})\b(19|20)\d\d\b(?![-.,]\d)/giu;

/** What else stands within a citation may be a claim, as in "(up 12% in a.pdf)", but a sheet's name is none. */
function claimIn(beside: string, source: string): string {
  if (/\.(xls[xm]?|ods)$/i.test(source) && /![$A-Z]|sheet|cell/i.test(beside)) return "";
  if (/^\W*attach/i.test(beside)) return "";
  const words = withoutPlaces(beside).replace(PART_OF_A_REFERENCE, "");
  return /[\d"“]/.test(words) ? `${words.replace(/^[\s,;:.#]+|[\s,;:.]+$/g, "")} ` : "";
}
