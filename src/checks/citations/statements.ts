/** Works out which words of a document each citation stands for. */
import { proseLines, readBlocks, readTables, type Table, withoutMarkup } from "../markdown.ts";
import { type Claim, claimsIn, isYear, QUOTATION } from "./claims.ts";
import { type Citation, type CitationMarks, MARK } from "./marks.ts";

export interface Statement {
  /** Where its sentence or row starts, from 1. */
  line: number;
  claims: Claim[];
  citations: Citation[];
  /** Statements of one sentence or row share the first, and those of one paragraph, list or column the second. */
  sentence: string;
  series: string;
  /** Its sentence, row or column heading speaks of arithmetic. */
  reckons: boolean;
  /** Of its column, in a table. */
  heading?: string;
}

/** A paragraph, a list, a block quotation or a table. */
interface Passage {
  start: number;
  statements: Statement[];
  /** Citations that stand alone ("Source: …") and so belong to the passage before. */
  forPrevious?: Citation[];
  /** Citations of a sentence that ends in a colon. */
  forNext?: Citation[];
}

const MARKS = `(?:[ ,;]*${MARK.source})+`;
const SENTENCE_END = new RegExp(
  `(?:[.!?]["”)]*(?:${MARKS}\\.?)?(?=\\s+[^\\s\\p{Ll}]|$)|[。！？](?:${MARKS})?)|\\n(?=\\W*[Ss]ources?:)`,
  "gu",
);
const ABBREVIATION =
  /\b(approx|ca|est|incl|excl|no|vs|e\.g|i\.e|inc|ltd|co|mr|mrs|dr|fig|pp?|jan|feb|aug|sept?|oct|nov|dec|\p{L}\.\p{L})$|(^|\s)\d\d?$/iu;
const NEW_CLAUSE = /^\W*(so|but|and|therefore|hence|which means)\b|^\s*;/i;
const AFTER_FULL_STOP = new RegExp(`[.!?。]${MARKS}\\s*$`, "u");
const RECKONING =
  /[=+×]|total|\b(sum|together|combined|both|in all|overall|add(s|ed)?|mak(es|ing)|average|mean|each|per|amount|share|difference|gap|more|less|cheaper|dearer|higher|lower|sav(es|ings?)|up|down|r[io]se|f[ae]ll|gr[eo]w(th)?|change|(in|de)creased?|summe|zusammen)\b|\d (over|under|above|below)\b|gesamt|合计|合計|共/i;
const LIST_ITEM = /^\s*([-*+]|\d+[.)])\s/;

const unmarked = (text: string) => text.replace(MARK, " ");
const lineBreaks = (text: string) => text.split("\n").length - 1;
const isOnlyCitation = (text: string) =>
  /^\P{L}*(sources?|quellen?|来源|出典)?(\P{L}|and)*$/iu.test(unmarked(text)) && !/\d/.test(text);

function sentencesOf(text: string): string[] {
  // A sentence does not end within a quotation, though it may end with one.
  const masked = text.replace(
    QUOTATION,
    (quotation) => `${"X".repeat(quotation.length - 2)}${/[.!?]$/.test(quotation.slice(0, -1)) ? "." : "X"}"`,
  );
  const ends = [...masked.matchAll(SENTENCE_END)]
    .filter(({ 0: end, index }) => {
      const before = ABBREVIATION.exec(masked.slice(Math.max(0, index - 8), index))?.[0];
      // "5. März" is a date, but "It costs 5. Then" is two sentences.
      const ordinal = /^\. \p{L}+ \d{4}/u.test(masked.slice(index, index + 20));
      return end !== "." || before === undefined || (/\d/.test(before) && !ordinal);
    })
    .map(({ 0: end, index }) => index + end.length);
  return [0, ...ends].map((start, at) => text.slice(start, ends[at])).filter((sentence) => sentence.trim() !== "");
}

/**
 * A citation stands for the words before it, back to the citation before. In a sentence that opens with one
 * ("According to …"), each stands for the words after it.
 */
function attribute(sentence: string, marks: CitationMarks): Pick<Statement, "claims" | "citations">[] {
  const pieces = sentence.split(new RegExp(`(${MARKS})`, "u"));
  const isWorked = marks.in(pieces[1] ?? "").some(({ working }) => working);
  const leading = pieces.length > 1 && !isWorked && claimsIn(pieces[0] ?? "").every(isYear);
  return pieces.flatMap((piece, at) => {
    if (at % 2 === 1) return [];
    const follows = leading && at > 0 && !NEW_CLAUSE.test(piece);
    const cited = pieces[follows ? at - 1 : at + 1];
    return [{ claims: claimsIn(piece), citations: marks.in(cited ?? "") }];
  });
}

function citeUncited(statements: Statement[], citations: Citation[]): void {
  for (const statement of statements) if (statement.citations.length === 0) statement.citations = citations;
}

function paragraph(text: string, start: number, series: string, marks: CitationMarks): Passage {
  const statements: Statement[] = [];
  const sentences = sentencesOf(text);
  let line = start + 1;
  for (const [at, sentence] of sentences.entries()) {
    if (isOnlyCitation(sentence)) citeUncited(statements, marks.in(sentence));
    const opensOn = line + lineBreaks(sentence) - lineBreaks(sentence.trimStart());
    line += lineBreaks(sentence);
    const place = { line: opensOn, sentence: `${start}:${at}`, series, reckons: RECKONING.test(sentence) };
    statements.push(...attribute(sentence, marks).map((each) => ({ ...each, ...place })));
  }
  const last = sentences.at(-1) ?? "";
  // A citation that closes a paragraph and has nothing to vouch for in its own sentence is the paragraph's.
  if (AFTER_FULL_STOP.test(last) && claimsIn(last).length === 0) citeUncited(statements, marks.in(last));
  return {
    start,
    statements,
    forPrevious: isOnlyCitation(text) ? marks.in(text) : undefined,
    forNext: /[:：]$/.test(unmarked(last).trim()) ? marks.in(last) : undefined,
  };
}

/** Without quotation marks of its own, all of a block quotation is quoted, apart from the line that credits it. */
function asQuotation(text: string): string {
  if (text.search(QUOTATION) >= 0 || isOnlyCitation(text) || /^(\[!|note\b|warning\b|tip\b)/i.test(text)) return text;
  const words = unmarked(text.replace(/(\n[—–-]| [—–] (?=[^—–]{0,40}$)|\W*\bsources?:).*$/is, ""));
  return `“${words.trim()}” ${text.match(MARK)?.join("") ?? ""}`;
}

/** A cell's citation stands for that cell. One with no claim beside it stands for its row, or its column. */
function table({ header, rows, start }: Table, read: (text: string) => string, marks: CitationMarks): Passage {
  const ofColumn = header.map((cell) => marks.in(read(cell)));
  const statements = rows.flatMap((row, at) => {
    const cells = row.map((cell, column) => (/^(#|no\.?|rank|year)$/i.test(header[column] ?? "") ? "" : read(cell)));
    const ofRow = cells.filter((cell) => claimsIn(unmarked(cell)).every(isYear)).flatMap((cell) => marks.in(cell));
    return cells.flatMap((cell, column) => {
      const reckons = RECKONING.test([...cells, header[column]].join(" "));
      const place = { line: start + at + 3, sentence: `${start + at + 2}`, series: `${start}:${column}`, reckons };
      const own = attribute(cell, marks).map((each) => ({ ...each, ...place, heading: header[column] }));
      if (marks.in(cell).length === 0) citeUncited(own, [...ofRow, ...(ofColumn[column] ?? [])]);
      return own;
    });
  });
  return { start, statements };
}

/** Hands footnotes and the entries of a list of sources to `marks`, and blanks their lines. */
function takeNotes(lines: string[], marks: CitationMarks): void {
  let inSources = false;
  for (const [at, line] of lines.entries()) {
    if (/^(#|\*\*)/.test(line)) inSources = /^\W*(sources|references|bibliography|quellen|参考)/i.test(line);
    const [, label, text = ""] =
      /^\s*(?:[-*] )?\[(\^[^\]]+|\d+|[^\]]+(?=\]:))\]:? (.+)/.exec(line) ??
      (inSources ? /^\s*(?:(\d+)\.|[-*]) (.+)/.exec(line) : null) ??
      [];
    if (text !== "" && marks.define(label ?? "", text)) lines[at] = "";
  }
}

export function readStatements(markdown: string, marks: CitationMarks): Statement[] {
  const lines = proseLines(markdown);
  takeNotes(lines, marks);
  const read = (text: string) => withoutMarkup(marks.mark(text));
  const tables = readTables(lines.join("\n"));
  for (const { start, end } of tables) lines.fill("", start, end);

  const passages = tables.map((each) => table(each, read, marks));
  let list: { passage: Passage; end: number } | undefined;
  for (const block of readBlocks(lines.join("\n"))) {
    if (!("text" in block)) continue;
    const text = block.kind === "paragraph" && block.quoted ? asQuotation(read(block.text)) : read(block.text);
    const isItem = LIST_ITEM.test(lines[block.start] ?? "");
    const continued = isItem && list && block.start <= list.end + 1 ? list.passage : undefined;
    const passage = paragraph(text, block.start, String(continued?.start ?? block.start), marks);
    if (continued) continued.statements.push(...passage.statements);
    else passages.push(passage);
    list = isItem ? { passage: continued ?? passage, end: block.end } : undefined;
  }
  passages.sort((a, b) => a.start - b.start);
  for (const [at, { forPrevious = [], forNext = [] }] of passages.entries()) {
    citeUncited(passages[at - 1]?.statements ?? [], forPrevious);
    citeUncited(passages[at + 1]?.statements ?? [], forNext);
  }
  return passages.flatMap(({ statements }) => statements).filter(({ citations }) => citations.length > 0);
}
