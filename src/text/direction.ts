/** Text that runs from right to left, by the Unicode bidirectional algorithm. */
import type { Bidi } from "bidi-js";
import { load } from "../system/load.ts";

let loaded: Bidi | undefined;

function bidi(): Bidi {
  loaded ??= load<() => Bidi>("bidi-js")();
  return loaded;
}

export const RIGHT_TO_LEFT = /(?:(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc])/u;

/** Whether most of a text's letters run from right to left. */
export function isRightToLeft(text: string): boolean {
  if (!RIGHT_TO_LEFT.test(text)) return false;
  const letters = text.match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length * 2 >= letters.length;
}

/** For each UTF-16 unit, how deeply it is embedded. An odd level runs from right to left. */
export const levelsOf = (text: string, rightToLeft: boolean): Uint8Array =>
  bidi().getEmbeddingLevels(text, rightToLeft ? "rtl" : "ltr").levels;

export const mirrored = (text: string): string =>
  text.replace(/[^\p{L}\p{N}\s]/gu, (each) => bidi().getMirroredCharacter(each) ?? each);

/** From reading order to the order on the page, from left to right; and, as nearly as can be, back again. */
export function reordered(text: string, rightToLeft: boolean): string {
  const levels = bidi().getEmbeddingLevels(text, rightToLeft ? "rtl" : "ltr");
  const turned = bidi()
    .getReorderedIndices(text, levels)
    .map((at) => text[at])
    .join("");
  return turned.replace(/[\ud800-\udbff][\udc00-\udfff]|([\udc00-\udfff])([\ud800-\udbff])/g, (pair, low, high) =>
    low ? high + low : pair,
  );
}
