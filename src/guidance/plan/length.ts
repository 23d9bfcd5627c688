/** Finds a limit on the number of words. Code finds each number in the request, and the model says what it counts. */
import type { Session } from "../procedure.ts";
import { oneOf } from "../questions.ts";

const SYSTEM = "You say in English what the number in a piece of a request stands for.";
const EXAMPLES: [string, string][] = [
  ["keep it under 80 words please", "words, at most"],
  ["Fahrrad, 120 Euro, nur Abholung", "a price"],
  ["un texte de 200 mots sur", "words, about"],
  ["no more than 280 characters", "characters"],
  ["mindestens 150 Wörter lang", "words, at least"],
  ["a party for 40 people on", "people"],
];
const GRAMMAR = `root ::= "words, " ${oneOf(["at most", "at least", "about"])} | [a-z] [a-z ]{2,24}\n`;
/** A number of two to four digits, with up to three words before it and two after. */
const NUMBER = /(?<=((?:\S+ ){0,3}))(?<![\w.,:/-])([1-9]\d{1,3})(?=([ -]?\p{L}\S*(?: \S+)?))/gu;
const MAX_NUMBERS = 8;
/** How far "about" may be off. */
const LEEWAY = 1.6;

/** The bounds for a `file` check, if the request sets just one length. */
export async function wordBounds(
  session: Session,
  words: string,
): Promise<{ min_words?: number; max_words?: number } | undefined> {
  const found = [];
  for (const [, before, digits, after] of [...words.matchAll(NUMBER)].slice(0, MAX_NUMBERS)) {
    const question = { system: SYSTEM, examples: EXAMPLES, text: `${before}${digits}${after}` };
    const { text } = await session.ask({ ...question, grammar: GRAMMAR, maxTokens: 12 });
    const [, meaning] = /^words, (.+)/.exec(text.trim()) ?? [];
    const count = Number(digits);
    if (meaning === "at most") found.push({ max_words: count });
    if (meaning === "at least") found.push({ min_words: count });
    if (meaning === "about")
      found.push({ min_words: Math.floor(count / LEEWAY), max_words: Math.ceil(count * LEEWAY) });
  }
  return found.length === 1 ? found[0] : undefined;
}
