/** The records' fixed words. The English phrase is the key, and a language is one file that translates them all. */
import { de } from "./de.ts";
import { es } from "./es.ts";
import { fr } from "./fr.ts";
import { ja } from "./ja.ts";
import { zh } from "./zh.ts";

export type Phrase = keyof typeof de;

export const CATALOGS: Record<string, Record<Phrase, string>> = { de, es, fr, ja, zh };

/** Gives a phrase with `values` in the places of `{0}`, `{1}` and so on. */
export type Translate = (phrase: Phrase, ...values: (string | number)[]) => string;

const PLACE = /\{(\d)\}/g;

/** `language` is a tag such as `de` or `zh-CN`. One without a catalog gets English. */
export function wordsIn(language = "en"): Translate {
  const [code = ""] = language.toLowerCase().split(/[-_]/);
  const catalog = Object.hasOwn(CATALOGS, code) ? CATALOGS[code] : undefined;
  return (phrase, ...values) => (catalog?.[phrase] ?? phrase).replace(PLACE, (_, at) => String(values[at]));
}

export const ENGLISH: Translate = wordsIn();

/** Messages that the engine journals in English. */
const STORED: Phrase[] = [
  "The user paused the run.",
  "The user cancelled the run.",
  "The run was interrupted.",
  "The run was cancelled.",
  "Stopped part-way.",
  "The disk is full. Free some space, then resume.",
  "The budget of {0} is used up. To go on, resume with a higher {1}.",
  "Shall I go ahead with this plan?",
  "Failed: {0}.",
  "The model gave up: {0}",
  "Cannot go on: {0}",
  "Needs {0}, which did not finish.",
  "Waits for an answer: {0}",
  "Its checks failed after {0} attempts:{1}",
  "It no longer passes its checks:{0}",
  "The goal needs {0}, which is not in the workspace. Add it, or say what to use instead.",
  "{0} is written",
  "{0} exits 0",
];

const PATTERNS = STORED.map((phrase) => ({
  phrase,
  pattern: new RegExp(`^${phrase.replaceAll(".", "\\.").replace(PLACE, "(.+?)")}$`, "s"),
}));

/** Translates a message from the journal. Any other text, such as a server's error, stays as it is. */
export function translated(message: string, t: Translate): string {
  for (const { phrase, pattern } of PATTERNS) {
    const match = pattern.exec(message);
    if (match) return t(phrase, ...match.slice(1));
  }
  return message;
}
