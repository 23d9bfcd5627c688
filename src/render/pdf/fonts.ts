/** Finds, among the fonts of this machine, one that has each character. */
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { type Font, openSync } from "fontkit";

const FOLDERS = [
  ...["/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"],
  ...[".fonts", ".local/share/fonts", "Library/Fonts"].map((folder) => join(homedir(), folder)),
  join(process.env.WINDIR ?? "C:\\Windows", "Fonts"),
];

/** Patterns for the names of files, without spaces, dashes and case. The first that fits is tried first. */
const TEXT_FAMILIES = [
  /^liberationsans(?!narrow)/,
  /^arial(b|i|r?\.|$)/,
  /^arimo/,
  /^notosans(regular|bold|italic)/,
  /^dejavusans(?!mono|cond)/,
];
const CODE_FAMILIES = [/^liberationmono/, /^consola/, /^menlo/, /^dejavusansmono/, /^notosansmono/];
const OTHER_FAMILIES = [
  /^notosanscjk/,
  /^(msyh|yugoth|malgun|hiragino|pingfang|applesdgothic|wqy|nirmala|leelaw|segoeui|seguisym)/,
  /^notosans(symbols|math)/,
  /^notosans/,
  /^arialuni/,
  /./,
];
const SCRIPTS =
  "Arabic Hebrew Thai Devanagari Bengali Tamil Telugu Gujarati Gurmukhi Kannada Malayalam Sinhala Khmer Lao Myanmar Georgian Armenian Ethiopic".split(
    " ",
  );

/** What every PDF reader has. It is used only on a machine with no usual text font, and only for Western European text. */
const BUILT_IN = /^[ -~\u00a0-\u00ff€‚„…†‡‰‹›‘’“”•–—™ŒœŠšŽžŸ]+$/;

interface FontStyle {
  bold?: boolean;
  italic?: boolean;
  code?: boolean;
}

/** `name` is what PDFKit knows it by. A font with no `file` is one of PDFKit's own. */
export interface Face {
  name: string;
  file?: string;
  /** Which of the fonts in a collection. */
  member?: string;
}

function fontFiles(): { file: string; key: string }[] {
  const files = FOLDERS.flatMap((folder) => {
    try {
      return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
    } catch {
      return [];
    }
  });
  return files
    .filter((file) => /\.(ttf|otf|ttc)$/i.test(file))
    .sort()
    .map((file) => ({ file, key: basename(file).toLowerCase().replace(/[ _-]/g, "") }));
}

/** How far the name of a file or a font is from the style wanted. */
function distance(key: string, { bold = false, italic = false }: FontStyle): number {
  const [isBold, isItalic] = [/bold|b[di]\.|w6/i.test(key), /italic|oblique|(arial|consola)b?i\./i.test(key)];
  const isUnusual = /thin|light|medium|semi|extra|black|condensed|narrow|ui(?=regular|bold)/i.test(key);
  return Number(isBold !== bold) * 2 + Number(isItalic !== italic) + Number(isUnusual) * 4;
}

export class Fonts {
  readonly #files = fontFiles();
  readonly #opened = new Map<string, Font[]>();
  readonly #chosen = new Map<string, Face | undefined>();
  /** Chinese, Japanese and Korean draw some of the same characters differently. */
  readonly #region: RegExp;

  constructor(language: string) {
    const region = /^ja/.test(language)
      ? "jp"
      : /^ko/.test(language)
        ? "kr"
        : /tw|hk|hant/i.test(language)
          ? "tc"
          : "sc";
    this.#region = new RegExp(`(?<!mono)cjk${region}`, "i");
  }

  /** Fonts of coloured bitmaps, as for emoji, have no outlines to embed. */
  #open(file: string): Font[] {
    if (!this.#opened.has(file)) {
      try {
        const opened = openSync(file);
        const fonts = "fonts" in opened ? opened.fonts : [opened];
        this.#opened.set(
          file,
          fonts.filter(
            (font) =>
              ("glyf" in font || "CFF " in font) &&
              !("sbix" in font) &&
              !("COLR" in font) &&
              !/lastresort/i.test(font.postscriptName ?? "lastresort"),
          ),
        );
      } catch {
        this.#opened.set(file, []);
      }
    }
    return this.#opened.get(file) ?? [];
  }

  #find(families: RegExp[], points: number[], style: FontStyle): Face | undefined {
    for (const family of families) {
      const files = this.#files
        .filter(({ key }) => family.test(key))
        .sort((a, b) => distance(a.key, style) - distance(b.key, style));
      for (const { file, key } of files) {
        const rank = ({ postscriptName }: Font) =>
          distance(postscriptName ?? "", style) - Number(this.#region.test(postscriptName ?? ""));
        const font = this.#open(file)
          .toSorted((a, b) => rank(a) - rank(b))
          .find((each) => points.every((point) => each.hasGlyphForCodePoint(point)));
        if (font)
          return {
            name: `${key} ${font.postscriptName}`,
            file,
            member: key.endsWith(".ttc") ? (font.postscriptName ?? undefined) : undefined,
          };
      }
    }
    return undefined;
  }

  /** For one character with its accents. Undefined if no font has it. */
  faceFor(character: string, style: FontStyle): Face | undefined {
    const key = `${Number(style.bold)}${Number(style.italic)}${Number(style.code)}${character}`;
    if (!this.#chosen.has(key)) this.#chosen.set(key, this.#choose(character, style));
    return this.#chosen.get(key);
  }

  #choose(character: string, style: FontStyle): Face | undefined {
    const points = [...character.replace(/[\p{Cf}\p{Variation_Selector}]/gu, "")].map(
      (each) => each.codePointAt(0) ?? 0,
    );
    const script = SCRIPTS.find(
      (name) => new RegExp(`^\\p{scx=${name}}`, "u").test(character) && !/^[\0-\u058f]/.test(character),
    );
    const usual = style.code ? CODE_FAMILIES : TEXT_FAMILIES;
    const found = this.#find(
      [...(script ? [new RegExp(`^notosans${script.toLowerCase()}`)] : []), ...usual],
      points,
      style,
    );
    if (found || !BUILT_IN.test(character))
      return found ?? this.#find([...TEXT_FAMILIES, ...OTHER_FAMILIES], points, style);
    const variant = `${style.bold ? "Bold" : ""}${style.italic ? "Oblique" : ""}`;
    return { name: (style.code ? "Courier" : "Helvetica") + (variant && `-${variant}`) };
  }
}
