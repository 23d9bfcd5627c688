/** The model is asked about one statement at a time, and code decides what it can. */
import { countWords } from "../../checks/words.ts";
import type { Finding } from "../../journal/events.ts";
import { paragraphs } from "../../text/markdown.ts";
import { oneLine } from "../../text/plain.ts";
import type { Source } from "../files.ts";
import { wordBounds } from "../plan/length.ts";
import { agrees, askLine, oneOf } from "../questions.ts";
import { lacked, shared } from "../work/details.ts";
import { unfounded } from "../work/figures.ts";
import { excerpts, opening, ranked } from "../work/passages.ts";
import { shown } from "../work/task.ts";
import type { Claim } from "./claims.ts";
import { HOLDS, NOTHING, onAppeal, onClaim, SO, STRICTLY, WANTS } from "./prompts.ts";
import { knownTo, type Scene, textOf } from "./scene.ts";

const MAX_PASSAGES = 60;
const MAX_QUOTE_CHARS = 160;
const MIN_NEW_WORDS = 5;
const MAX_NEW_SENTENCES = 6;
const LANGUAGE_CHARS = 400;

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

const WANTED = 'root ::= "wants it in" | "its form" | "wants out: " [^\\n]+ | "language: " [A-Z] [a-z]+\n';

function holdsOnReflection({ session, room }: Scene, { file, text }: Claim): Promise<boolean> {
  const [part = file] = excerpts([file], text, room);
  return agrees(session, { system: STRICTLY, text: onAppeal(shown(part), file.path, text), opening: "The file" });
}

/** A quick "false" is often a matter of wording. It is overruled only as far as code finds the statement's words. */
async function isThereAfterAll(scene: Scene, { file, text }: Claim, passage: string | undefined) {
  const answer = lacked(scene.request, text);
  // An entry of a list has just what the statement adds to the request, such as a name.
  const isEntry = passage && lacked(passage, answer.join(" ")).length + lacked(text, passage).length === 0;
  if (answer.length > 0 && isEntry) return true;
  const sharesAWord = shared(file.text, text).some((word) => word.length > 3);
  return sharesAWord && unfounded(text, passage ?? "").length === 0 && holdsOnReflection(scene, { file, text });
}

/** Why a statement that no passage bears out is really unmet, if it is. A model can neither see an absence nor count words: code does. */
async function faultOf(scene: Scene, claim: Claim, passage: string | undefined): Promise<string | undefined> {
  const { session } = scene;
  const { file, text } = claim;
  const bounds = await wordBounds(session, text);
  if (bounds) {
    const words = countWords(file.text);
    return words >= (bounds.min_words ?? 0) && words <= (bounds.max_words ?? words)
      ? undefined
      : `It has ${words} words.`;
  }
  const wanted = (await session.ask({ ...WANTS, text, grammar: WANTED, maxTokens: 30 })).text.trim();
  // No one passage can show an order or a tone.
  if (wanted === "its form") return (await holdsOnReflection(scene, claim)) ? undefined : "The model finds it not so.";
  const [, language] = /^language: (.+)/.exec(wanted) ?? [];
  if (language) {
    const question = paragraphs(shown(opening(file, LANGUAGE_CHARS)), "Which language is this? Name it in English.");
    const found = await askLine(session, { system: STRICTLY, text: question, opening: "It is written in" });
    return found.includes(language) ? undefined : `It is written in ${found}`;
  }
  const [, unwanted] = /^wants out: (.+)/.exec(wanted) ?? [];
  if (unwanted) {
    // Of a file that was there before, only what the request speaks of has to go.
    const isUnasked = shared(scene.request, unwanted).length === 0;
    if (isUnasked && scene.earlier.some(({ path }) => path === file.path)) return undefined;
    const left = passagesIn(file.text).find((each) => lacked(each, unwanted).length === 0);
    return left && `It still has "${left}".`;
  }
  if (await isThereAfterAll(scene, claim, passage)) return undefined;
  return passage ? `It has "${passage}".` : "It has nothing on this.";
}

export async function findingOn(scene: Scene, claim: Claim): Promise<Finding> {
  const { file, text } = claim;
  const { holds, passage } = await weigh(scene, claim);
  // With no passage, "true" can be right only of an absence or of the whole, and those are put to the test.
  const note = holds && passage ? undefined : await faultOf(scene, claim, passage);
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
  for (const text of passagesIn(file.text).filter(isNew).slice(0, MAX_NEW_SENTENCES)) {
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
