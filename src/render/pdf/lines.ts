/** Sets runs of text in lines, in any script and either direction. PDFKit alone knows one font and one direction at a time. */
import { LineBreaker } from "linebreak";
import { mirrored, RIGHT_TO_LEFT } from "../../text/direction.ts";
import { COLORS } from "../colors.ts";
import type { Run } from "../content.ts";
import { byDirection } from "../direction.ts";
import { type Face, Fonts } from "./fonts.ts";

export interface TextStyle {
  size: number;
  color?: string;
  bold?: boolean;
  code?: boolean;
  rightToLeft?: boolean;
}

/** Text in one font and one direction. */
interface Piece {
  run: Run;
  text: string;
  face: Face;
  level: number;
  size: number;
  width: number;
}

interface Line {
  width: number;
  /** The footnotes whose marks it has. */
  notes: number[];
  draw(x: number, baseline: number): void;
}

/** Coloured emoji cannot be embedded, and these carry meaning. */
const STAND_INS = new Map(
  Object.entries({ "\t": " ", "✅": "✓", "❌": "✗", "❎": "✗", "❗": "!", "❓": "?", "⭐": "★" }),
);

const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });
const wordSegments = new Intl.Segmenter(undefined, { granularity: "word" });
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{2}/uy;

const charactersOf = (text: string) =>
  /^[ -~]*$/.test(text) ? [...text] : [...graphemes.segment(text)].map(({ segment }) => segment);
const widthOf = (pieces: Piece[]) => pieces.reduce((sum, { width }) => sum + width, 0);
const isSpace = (piece: Piece | undefined) => piece?.text.trim() === "";

/** The places where a line may end. Thai and its neighbours have no spaces, so a dictionary finds their words. */
function breaksIn(text: string): Set<number> {
  const breaks = new Set([...new LineBreaker(text)].map(({ position }) => position));
  if (!new RegExp(UNSPACED.source, "u").test(text)) return breaks;
  for (const { index } of wordSegments.segment(text)) {
    UNSPACED.lastIndex = Math.max(0, index - 1);
    if (UNSPACED.test(text)) breaks.add(index);
  }
  return breaks;
}

/** Reverses each stretch of pieces at or above a level, from the highest level down to the lowest odd one. */
function inPageOrder(pieces: Piece[]): Piece[] {
  let ordered = pieces;
  for (let level = Math.max(0, ...pieces.map((piece) => piece.level)); level > 0; level--) {
    const stretches: Piece[][] = [];
    for (const piece of ordered) {
      const last = stretches.at(-1);
      if (last && piece.level >= level && (last[0]?.level ?? 0) >= level) last.unshift(piece);
      else stretches.push([piece]);
    }
    ordered = stretches.flat();
  }
  return ordered;
}

/** The font turns text in a right-to-left script by itself, even its digits, and leaves punctuation as it comes. */
function asPrinted({ text, level }: Piece): string {
  const turnsItself = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u.test(text);
  const shown = level % 2 === 1 ? mirrored(text) : text;
  return turnsItself === (level % 2 === 1) ? shown : charactersOf(shown).reverse().join("");
}

export class Typesetter {
  /** The characters that no font has. */
  readonly missing = new Set<string>();
  readonly #pdf: PDFKit.PDFDocument;
  readonly #fonts: Fonts;
  readonly #registered = new Set<string>();

  constructor(pdf: PDFKit.PDFDocument, language: string) {
    this.#pdf = pdf;
    this.#fonts = new Fonts(language);
  }

  #use({ name, file, member }: Face, size: number): PDFKit.PDFDocument {
    if (file && this.#registered.size < this.#registered.add(name).size) this.#pdf.registerFont(name, file, member);
    return this.#pdf.font(name).fontSize(size);
  }

  #measured(piece: Omit<Piece, "width">): Piece {
    return { ...piece, width: piece.text === "\n" ? 0 : this.#use(piece.face, piece.size).widthOfString(piece.text) };
  }

  /** The pieces between one place where a line may end and the next. */
  #words(runs: Run[], style: TextStyle): Piece[][] {
    const breaks = breaksIn(runs.map(({ text, note }) => (note ? "\u2060".repeat(text.length) : text)).join(""));
    const words: Omit<Piece, "width">[][] = [];
    let offset = 0;
    for (const { level, ...run } of byDirection(runs, style.rightToLeft ?? false)) {
      const size = style.size * (run.raised || run.lowered ? 0.68 : run.code ? 0.92 : 1);
      for (const character of charactersOf(run.text)) {
        if (breaks.has(offset) || offset === 0) words.push([]);
        offset += character.length;
        if (/^[\p{Cf}\p{Cc}]+$/u.test(character) && character !== "\n" && character !== "\t") continue;
        const text = STAND_INS.get(character.replace("\ufe0f", "")) ?? character;
        const face = this.#fonts.faceFor(text === "\n" ? " " : text, {
          bold: run.bold || style.bold,
          italic: run.italic,
          code: run.code || style.code,
        });
        const last = words.at(-1)?.at(-1);
        const isAlike =
          last &&
          RIGHT_TO_LEFT.test(last.text) === RIGHT_TO_LEFT.test(text) &&
          /\s/.test(last.text) === /\s/.test(text) &&
          text !== "\n";
        if (!face) this.missing.add(text);
        else if (isAlike && last.run === run && last.face.name === face.name) last.text += text;
        else words.at(-1)?.push({ run, text, face, level, size });
      }
    }
    return words.map((word) => word.map((piece) => this.#measured(piece)));
  }

  /** At least one line. A word that is wider than `width` is broken. */
  lines(runs: Run[], style: TextStyle, width = Infinity): Line[] {
    const letters = (word: Piece[]) =>
      word.flatMap((piece) => charactersOf(piece.text).map((text) => [this.#measured({ ...piece, text })]));
    const inked = (pieces: Piece[]) => pieces.slice(0, 1 + pieces.findLastIndex((piece) => !isSpace(piece)));
    const lines: Piece[][] = [[]];
    for (const word of this.#words(runs, style).flatMap((each) =>
      widthOf(inked(each)) > width ? letters(each) : [each],
    )) {
      const line = lines.at(-1) ?? [];
      if (line.at(-1)?.text === "\n" || (line.length > 0 && widthOf(line) + widthOf(inked(word)) > width + 0.01))
        lines.push([...word]);
      else line.push(...word);
    }
    return lines.map(inked).map((pieces) => ({
      width: widthOf(pieces),
      notes: pieces.flatMap(({ run }) => run.note ?? []),
      draw: (x, baseline) => this.#draw(pieces, style, x, baseline),
    }));
  }

  #draw(pieces: Piece[], style: TextStyle, left: number, baseline: number): void {
    const joined: Piece[] = [];
    for (const piece of inPageOrder(pieces)) {
      const last = joined.at(-1);
      if (last?.level === 0 && piece.run === last.run && piece.face.name === last.face.name)
        Object.assign(last, { text: last.text + piece.text, width: last.width + piece.width });
      else joined.push({ ...piece });
    }
    let x = left;
    for (const piece of joined) {
      const { run, face, size, width } = piece;
      const color = `#${run.link && style.color !== "FFFFFF" ? COLORS.link : (style.color ?? COLORS.text)}`;
      const y = baseline + style.size * (run.raised ? -0.36 : run.lowered ? 0.18 : 0);
      this.#use(face, size).fillColor(color).text(asPrinted(piece), x, y, { lineBreak: false, baseline: "alphabetic" });
      const rule = (level: number) =>
        this.#pdf
          .moveTo(x, level)
          .lineTo(x + width, level)
          .lineWidth(0.5)
          .stroke(color);
      if (run.struck) rule(y - size * 0.28);
      if (run.link) rule(y + size * 0.14).link(x, y - size, width, size * 1.25, run.link);
      x += width;
    }
  }
}
