const SAMPLE_CHARS = 2000;
/** Code, addresses and file names, which look English in any language. */
const NOT_PROSE = /```[\s\S]*?(```|$)|`[^`\n]*`|[!-~]*[/\\_@][!-~]*|[\w-]+\.\w[\w.]*/g;
/** In fewer plain Latin words than this, English cannot be told from its neighbours. */
const FEWEST_WORDS = 4;
/** English shares so many words with French that a narrow lead over it means nothing. */
const LEAD_OVER_ENGLISH = 0.08;

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** The ISO 639-1 code of the language that a text is clearly written in. Undefined for English, and in doubt. */
export async function languageOf(text: string): Promise<string | undefined> {
  const prose = text.slice(0, SAMPLE_CHARS).replace(NOT_PROSE, " ");
  const words = count(prose, /\p{sc=Latin}+/gu);
  const [han, kana] = [count(prose, /\p{sc=Han}/gu), count(prose, /[\p{sc=Hiragana}\p{sc=Katakana}]/gu)];
  // A word of Chinese or Japanese has about two characters.
  if ((han + kana) / 2 > words) return kana > han / 10 ? "ja" : "zh";
  if (words < FEWEST_WORDS && !/[^\0-\x7f]/.test(prose)) return undefined;
  const found = (await import("eld/extrasmall")).eld.detect(prose);
  const { en = 0, [found.language]: best = 0 } = found.getScores();
  return best - en > LEAD_OVER_ENGLISH ? found.language : undefined;
}
