/** Finds a limit on the number of words. Code finds each number in the request, and the model says what it counts. */
import type { Check } from "../../plan/plan.ts";
import type { Session } from "../procedure.ts";
import { choose } from "../questions.ts";

const MEANINGS = ["at most", "at least", "about", "no"] as const;
const SYSTEM = "Does this piece of a request give a length in words? Answer: at most, at least, about, or no.";
const EXAMPLES: [string, (typeof MEANINGS)[number]][] = [
  ["keep it under 80 words please", "at most"],
  ["Fahrrad, 120 Euro, nur Abholung", "no"],
  ["un texte de 200 mots sur", "about"],
  ["no more than 280 characters", "no"],
  ["mindestens 150 Wörter lang", "at least"],
  ["a party for 40 people on", "no"],
];
/** A number of two to four digits, with up to three words before it and two after. */
const NUMBER = /(?<=((?:\S+ ){0,3}))(?<![\w.,:/-])([1-9]\d{1,3})(?=([ -]?\p{L}\S*(?: \S+)?))/gu;
const MAX_NUMBERS = 8;
/** How far "about" may be off. */
const LEEWAY = 1.6;

/** The bounds for a `file` check, if the request sets just one length. */
export async function wordBounds(session: Session, words: string): Promise<Omit<Check, "kind"> | undefined> {
  const found = [];
  for (const [, before, digits, after] of [...words.matchAll(NUMBER)].slice(0, MAX_NUMBERS)) {
    const meaning = await choose(
      session,
      { system: SYSTEM, examples: EXAMPLES, text: `${before}${digits}${after}` },
      MEANINGS,
    );
    const count = Number(digits);
    if (meaning === "at most") found.push({ max_words: count });
    if (meaning === "at least") found.push({ min_words: count });
    if (meaning === "about")
      found.push({ min_words: Math.floor(count / LEEWAY), max_words: Math.ceil(count * LEEWAY) });
  }
  return found.length === 1 ? found[0] : undefined;
}
