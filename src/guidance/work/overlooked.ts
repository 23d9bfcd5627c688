import { fileNamesIn } from "../../text/file-names.ts";
import { folded } from "../../text/plain.ts";
import type { Session } from "../procedure.ts";
import { choose } from "../questions.ts";
import { lacked, shared } from "./details.ts";
import { unfounded } from "./figures.ts";
import { LINES, onLine } from "./prompts.ts";

/** Figures such as 26.11 and 20:15, and words that are long enough to point at something. */
const termsOf = (text: string): string[] => folded(text).match(/\p{N}+(?:[.,:/-]\p{N}+)*|\p{L}{5,}/gu) ?? [];

const having = (lines: string[], term: string) => lines.filter((line) => termsOf(line).includes(term));

/** A term that most lines have points at none of them. */
function pointersOf(change: string, lines: string[]): string[] {
  const said = fileNamesIn(change).reduce((rest, name) => rest.replaceAll(name, ""), change);
  return termsOf(said).filter((term) => having(lines, term).length <= Math.max(1, lines.length / 3));
}

/**
 * Whether a change that the user asked for has left no trace: it names a line of the file or brings a figure, no
 * word that the `others` lack is new in the file, and no line that came or went has any of its terms.
 */
export function isOverlooked(change: string, before: string, after: string, others: string[]): boolean {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const touched = [...old.filter((line) => !now.includes(line)), ...now.filter((line) => !old.includes(line))];
  const isBrought = (word: string) => word.length > 3 && lacked(after, word).length === 0;
  if (lacked([before, ...others].join("\n"), change).some(isBrought)) return false;
  const terms = pointersOf(change, old);
  const isCheckable = terms.some((term) => having(old, term).length > 0 || /\p{N}/u.test(term));
  return isCheckable && !terms.some((term) => having(touched, term).length > 0);
}

/** The one line that has most of the change's terms. A figure says more than a word. */
function lineNamedBy(change: string, lines: string[]): string | undefined {
  const pointers = pointersOf(change, lines);
  const scores = lines.map((line) =>
    pointers
      .filter((term) => termsOf(line).includes(term))
      .reduce((sum, term) => sum + (/\p{N}/u.test(term) ? 2 : 1), 0),
  );
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 && scores.indexOf(best) === scores.lastIndexOf(best) ? lines[scores.indexOf(best)] : undefined;
}

/** Whether the request bears on a line at all: it has a word of it, or the model, shown the line alone, would delete it. */
export async function isConcerned(session: Session, request: string, line: string): Promise<boolean> {
  if (shared(request, line).some((word) => word.length > 2)) return true;
  const text = onLine(line.trim(), request.replace(/^Request:\n/, ""));
  return (await choose(session, { ...LINES, text }, ["delete it", "leave it", "change it to:"])) === "delete it";
}

/**
 * The text with the change made, if it deletes or alters the one line that it names. A model that copies a file keeps
 * lines that should go, but asked about the line alone it knows.
 */
export async function withLineChanged(session: Session, text: string, change: string): Promise<string | undefined> {
  const lines = text.split("\n");
  const line = lineNamedBy(change, lines);
  if (line === undefined) return undefined;
  const grammar = 'root ::= "delete it" | "leave it" | "add a line" | "change it to: " [^\\n]+\n';
  const answer = await session.ask({
    ...LINES,
    text: onLine(line.trim(), change),
    grammar,
    maxTokens: 30 + line.length,
  });
  const [, changed] = /^change it to: (.+)$/.exec(answer.cutOff ? "" : answer.text.trim()) ?? [];
  // A figure that the user gave, and that the file lacks, is still to be put in.
  if (answer.text.trim() === "leave it") return unfounded(change, text).length === 0 ? text : undefined;
  if (answer.text.trim() === "delete it") return lines.filter((each) => each !== line).join("\n");
  if (changed === undefined || changed === line.trim()) return undefined;
  return lines
    .with(
      lines.indexOf(line),
      line.replace(line.trim(), () => changed),
    )
    .join("\n");
}
