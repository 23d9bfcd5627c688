/** How much room text takes, without its font: by the widths of Arial, to which most office fonts are close. */

/** In hundredths of the font's size. Other Latin letters and digits are 56 wide, and other capitals 69. */
const WIDTHS = new Map(
  Object.entries({
    22: "ijl'’|",
    28: " !,./:;I[\\]ft",
    33: '()-r`"*',
    50: "cksvxyzJ",
    72: "wCDHNRU",
    78: "GOQ",
    84: "mM",
    94: "W%@—",
  }).flatMap(([width, characters]) => [...characters].map((character) => [character, Number(width) / 100])),
);
const FULL_WIDTH =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff00-\uff60]/u;

function widthOf(character: string): number {
  const known = WIDTHS.get(character);
  if (known) return known;
  if (FULL_WIDTH.test(character)) return 1;
  if (/[\p{Mn}\p{Cf}]/u.test(character)) return 0;
  return /\p{Lu}/u.test(character) ? 0.69 : /\p{sc=Arabic}/u.test(character) ? 0.45 : 0.56;
}

export const textWidth = (text: string, size: number): number =>
  [...text].reduce((sum, each) => sum + widthOf(each), 0) * size;

/** How wide a font is beside Arial. */
export function widthFactor(font = ""): number {
  if (/calibri|carlito|times|garamond|narrow|condensed|gill/i.test(font)) return 0.9;
  return /verdana|courier|consolas|mono/i.test(font) ? 1.15 : 1;
}

const WORDS = new RegExp(`${FULL_WIDTH.source}|(?:(?!${FULL_WIDTH.source})[^\\s-])+-?\\s*|\\s+|-`, "gu");

/** The pieces of a text between which a line may end. */
export const wordsIn = (text: string): string[] => text.match(WORDS) ?? [];

/** How many lines a text takes in a box of this width. */
export function linesTaken(text: string, size: number, width: number): number {
  let lines = 0;
  for (const line of text.split("\n")) {
    let used = 0;
    lines++;
    for (const word of wordsIn(line)) {
      const own = textWidth(word.trimEnd(), size);
      if (used > 0 && used + own > width) [lines, used] = [lines + 1, 0];
      const broken = Math.max(0, Math.ceil(own / Math.max(width, size)) - 1);
      lines += broken;
      used += textWidth(word, size) - broken * width;
    }
  }
  return lines;
}
