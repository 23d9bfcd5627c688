/** A model makes a result of its own out of a passing wish, or one that nobody asked for. */
import type { Session } from "../procedure.ts";
import { choose } from "../questions.ts";
import { shared } from "../work/details.ts";
import type { Line } from "./form.ts";

const ANSWERS = ["a separate result", "belongs in the first", "not asked for"] as const;
const SYSTEM = `You say how a second item stands to a first, going by the request: ${ANSWERS.join(", or ")}.`;

const question = (words: string, first: string, second: string) =>
  `Request: ${words}\nFirst: ${first}\nSecond: ${second}`;

const EXAMPLES: [string, (typeof ANSWERS)[number]][] = [
  [question("letter to the bank in b.txt. reply by May please", "Letter to the bank", "Reply by May"), ANSWERS[1]],
  [question("a flyer in f.txt and a text for the choir chat", "Flyer", "Chat message"), ANSWERS[0]],
  [question("fass bericht.txt kurz zusammen", "Zusammenfassung", "Empfehlungen"), ANSWERS[2]],
  [question("un anuncio para mi sofá, y que diga el precio", "Anuncio", "Precio"), ANSWERS[1]],
  [question("a toast for the wedding, and what to pack", "Toast", "Packing list"), ANSWERS[0]],
];

/** The lines, with each that has no file of its own joined to the one before it, if it belongs there. */
export async function withoutLooseLines(session: Session, lines: Line[], words: string): Promise<Line[]> {
  const kept: Line[] = [];
  for (const line of lines) {
    const last = kept.at(-1);
    if (!last || line.to !== undefined || line.from.length > 0 || last.from.includes(last.to ?? "")) {
      kept.push(line);
      continue;
    }
    const text = question(words, last.title, line.title);
    const answer = await choose(session, { system: SYSTEM, examples: EXAMPLES, text }, ANSWERS);
    // Only a title that has nothing of the user's words is dropped. Any other is still done.
    const isInvented = shared(words, line.title).length === 0;
    if (answer === "not asked for" && isInvented) continue;
    if (answer === undefined || answer === "a separate result") kept.push(line);
    else kept[kept.length - 1] = { ...last, title: `${last.title}; ${line.title}` };
  }
  return kept;
}
