/** The model lists what the work must hold before it sees the work, and is then asked about one item at a time. */

import { countWords } from "../../checks/words.ts";
import type { Finding } from "../../journal/events.ts";
import { paragraphs } from "../../text/markdown.ts";
import { oneLine } from "../../text/plain.ts";
import type { Source } from "../files.ts";
import { oneOf } from "../questions.ts";
import { lacked } from "../work/details.ts";
import { excerpts, ranked } from "../work/passages.ts";
import { shown } from "../work/task.ts";
import { CLAIMS, HOLDS, listClaims, NOTHING, onClaim, SO, WANTS } from "./prompts.ts";
import { knownTo, type Scene, textOf } from "./scene.ts";

const MAX_CLAIMS = 12;
const MAX_PASSAGES = 60;
const MAX_QUOTE_CHARS = 160;
const MIN_NEW_WORDS = 5;

export interface Claim {
  file: Source;
  text: string;
}

export async function claimsOf({ session, request, work, earlier, sources, room }: Scene): Promise<Claim[]> {
  const paths = work.map(({ path }) => path);
  const text = paragraphs(...excerpts([...sources, ...earlier], request, room).map(shown), request, listClaims(paths));
  const grammar = `root ::= claim ("\\n" claim){0,${MAX_CLAIMS - 1}} "\\n"{0,2}\nclaim ::= "- " ${oneOf(paths)} ": " [^\\n]+\n`;
  const answer = await session.ask({ ...CLAIMS, text, grammar, maxTokens: 30 * MAX_CLAIMS });
  const lines = answer.text
    .trim()
    .split("\n")
    .slice(0, answer.cutOff ? -1 : undefined);
  return [...new Set(lines)].flatMap((line) => {
    const file = work.find(({ path }) => line.startsWith(`- ${path}: `));
    return file ? [{ file, text: line.slice(file.path.length + 4).trim() }] : [];
  });
}

/** A file's lines and sentences, each short enough to quote. A chain of calls counts as one line. */
function passagesIn(text: string): string[] {
  const sentences = text
    .split(/\n(?![ \t]+\.\w)|(?<=(?:\p{Ll}|\d{3})[.!?]) (?=\p{Lu})/u)
    .map((each) => [...oneLine(each)].slice(0, MAX_QUOTE_CHARS).join(""));
  return [...new Set(sentences.filter((each) => /[\p{L}\p{N}]/u.test(each)))];
}

export function nearestPassage({ text }: Source, words: string): string | undefined {
  const passages = passagesIn(text);
  return passages[ranked(passages, words)[0] ?? 0];
}

/** Whether the file bears the statement out, and the passage that the model went by. */
async function weigh({ session, room }: Scene, { file, text }: Claim) {
  const [part = file] = excerpts([file], text, room);
  const all = passagesIn(part.text);
  const passages = all.filter((_, at) => all.length <= MAX_PASSAGES || ranked(all, text).indexOf(at) < MAX_PASSAGES);
  const options = [NOTHING, ...passages.map((passage) => `"${passage}"`)];
  const grammar = `root ::= " " ${oneOf(options)} ${oneOf([SO])} ("true" | "false")\n`;
  const answer = await session.ask({
    ...HOLDS,
    text: onClaim(shown(part), text),
    opening: "The file has",
    grammar,
    maxTokens: 150,
  });
  const [said = "", verdict] = answer.text.trim().split(SO);
  return { holds: verdict === "true", passage: passages.find((passage) => said === `"${passage}"`) };
}

const WANTED = 'root ::= "wants it in" | "wants out: " [^\\n]+ | "at " ("most" | "least") " " [0-9]+ " words"\n';

/** Why a statement that the model denies is really unmet, if it is. It can neither see an absence nor count words: code does. */
async function faultOf(
  { session }: Scene,
  { file, text }: Claim,
  passage: string | undefined,
): Promise<string | undefined> {
  const wanted = (await session.ask({ ...WANTS, text, grammar: WANTED, maxTokens: 30 })).text.trim();
  const [, unwanted] = /^wants out: (.+)/.exec(wanted) ?? [];
  if (unwanted) {
    const left = passagesIn(file.text).find((each) => lacked(each, unwanted).length === 0);
    return left && `It still has "${left}".`;
  }
  const [, side, limit] = /^at (most|least) (\d+) words/.exec(wanted) ?? [];
  if (!limit) return passage ? `It has "${passage}".` : "It has nothing on this.";
  const words = countWords(file.text);
  return (side === "most" ? words <= Number(limit) : words >= Number(limit)) ? undefined : `It has ${words} words.`;
}

export async function findingOn(scene: Scene, claim: Claim): Promise<Finding> {
  const { file, text } = claim;
  const { holds, passage } = await weigh(scene, claim);
  const note = holds ? undefined : await faultOf(scene, claim, passage);
  const about = { requirement: text, path: file.path };
  return note
    ? { ...about, met: false, note }
    : { ...about, met: true, note: "", quote: passage ?? nearestPassage(file, text) };
}

/** In a text that is to come from files, sentences that are mostly new words are held against those files. */
export async function inventions(scene: Scene, file: Source): Promise<Finding[]> {
  const known = knownTo(scene);
  const isNew = (passage: string) => lacked(known, passage).filter((word) => word.length > 3).length >= MIN_NEW_WORDS;
  const sources = { path: scene.sources.map(({ path }) => path).join(", "), text: textOf(scene.sources) };
  for (const text of passagesIn(file.text)
    .filter(isNew)
    .slice(0, MAX_CLAIMS / 2)) {
    if ((await weigh(scene, { file: sources, text })).holds) continue;
    return [
      {
        requirement: `${file.path} keeps to ${sources.path}`,
        met: false,
        note: `That does not say "${text}"`,
        path: file.path,
      },
    ];
  }
  return [];
}
