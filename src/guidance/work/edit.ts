/** The model writes a passage of a file again, with the change in it. All else stays as it is, byte for byte. */

import { fenced } from "../../text/markdown.ts";
import { change, languageOf, read, type Source } from "../files.ts";
import { GiveUp, LARGER_MODEL, type Question } from "../procedure.ts";
import { askBlock, choose } from "../questions.ts";
import { changesOf } from "./details.ts";
import { keepsOrder, withDroppedLines } from "./dropped-lines.ts";
import { isConcerned, isOverlooked, withLineChanged } from "./overlooked.ts";
import { passagesOf, ranked } from "./passages.ts";
import { EDITING } from "./prompts.ts";
import { type Do, heat, questionOn, type Task } from "./task.ts";
import { materialOf } from "./write.ts";

/** A small model copies this much without a slip. */
const PASSAGE_CHARS = 2400;
/** The search through a long file ends after this many passages running that need no change. */
const MAX_UNCHANGED = 3;

/** The whole of a short file. Of a long one its passages, those first that are likeliest to hold the place. */
export function passagesToTry(text: string, clues: string): string[] {
  if (text.length <= PASSAGE_CHARS) return [text];
  const passages = passagesOf(text, PASSAGE_CHARS / 2);
  return ranked(passages, clues).map((at) => passages[at] ?? "");
}

/** `passage` as the model writes it again, between the same white space. Undefined if it broke off. */
export async function rewritten(
  task: Task,
  file: Source,
  passage: string,
  question: Pick<Question, "system" | "examples" | "text" | "temperature">,
) {
  const block = { language: languageOf(file.path), like: passage, maxTokens: 300 + Math.ceil(passage.length / 2) };
  const text = await askBlock(task.session, question, block);
  return text && `${/^\n*/.exec(passage)?.[0]}${text.replace(/^\n+/, "")}${passage.slice(passage.trimEnd().length)}`;
}

export function shownPassage({ path, text }: Source, passage: string): string {
  return `${passage === text ? path : `A part of ${path}`}:\n${fenced(passage, languageOf(path))}`;
}

export function replace({ session }: Task, path: string, before: string, after: string): void {
  if (before === "") change(session, "write_file", { path, content: `${after}\n` });
  else change(session, "edit_file", { path, old_text: before, new_text: after });
}

/** Has the model go through the file once, and returns the text as it then is. */
async function pass(task: Task, file: Source, material: string[], fault: string | undefined): Promise<string> {
  const { session, output } = task;
  const passages = passagesToTry(file.text, task.part ?? task.request);
  let { text } = file;
  let unchanged = 0;
  for (const passage of passages) {
    if (unchanged >= MAX_UNCHANGED) break;
    const instruction =
      passage === file.text
        ? `Give the whole of ${file.path}, changed.`
        : "Give this part again, changed only if the request bears on it.";
    const about = (question: string) => questionOn(task, [...material, shownPassage(file, passage)], question, fault);
    const question = { ...EDITING, text: about(instruction), temperature: heat(fault) };
    const written = await rewritten(task, file, passage, question);
    if (written === undefined && passages.length > 1)
      throw new GiveUp(`The model broke off in a passage of ${output}, so the change is not whole. ${LARGER_MODEL}`);
    const mayGo = async (line: string) => {
      const text = about(`Does the request ask for this line to go? Answer yes or no.\n${fenced(line)}`);
      const answer = await choose(session, { ...EDITING, text, opening: "Answer:" }, ["no", "yes"]);
      return answer === "yes" && isConcerned(session, task.request, line);
    };
    const after = await withDroppedLines(passage, written ?? passage, mayGo);
    unchanged = after === passage ? unchanged + 1 : 0;
    if (after === passage) continue;
    replace(task, output, passage, after);
    text = text.replace(passage, () => after);
  }
  return text;
}

/** The text after the first pass that changes it, or undefined if none does. */
async function changed(task: Task, file: Source, material: string[], tries: number): Promise<string | undefined> {
  for (let { fault } = task; tries > 0; tries--, fault = "Nothing was changed.") {
    const text = await pass(task, file, material, fault);
    if (text !== file.text) return text;
  }
  return undefined;
}

/** Of several changes a model often makes only some, so each that left no trace is asked for on its own. */
export const edit: Do = async (task) => {
  const { session, output, sources } = task;
  const file = read(session, output);
  const { material } = materialOf({ ...task, sources: sources.filter((path) => path !== file.path) });
  const first = await changed(task, file, material, 2);
  const changes = await changesOf(task);
  let text = first ?? file.text;
  // With several changes at once it may also jumble the file. Then they are made one by one.
  const isJumbled = changes.length > 1 && file.text.length <= PASSAGE_CHARS && !keepsOrder(file.text, text);
  if (isJumbled) {
    replace(task, output, text, file.text);
    text = file.text;
  }
  const left: string[] = [];
  for (const change of changes.length > 1 || first === undefined ? changes : []) {
    const others = changes.filter((each) => each !== change);
    if (!isJumbled && !isOverlooked(change, file.text, text, others)) continue;
    // One line alone cannot be moved, and a move may be what the user wants.
    const byLine = isJumbled ? undefined : await withLineChanged(session, text, change);
    if (byLine !== undefined && byLine !== text) replace(task, output, text, byLine);
    const alone = { ...task, request: `Request:\n${change}`, part: undefined, points: [], earlier: "" };
    const next = byLine ?? (await changed(alone, { ...file, text }, material, 1));
    if (next === undefined) throw new GiveUp(`The model did not make this change to ${output}: ${change}`);
    if (next === text) left.push(change);
    text = next;
  }
  if (text === file.text) throw new GiveUp(`The model made no change to ${output}. ${LARGER_MODEL}`);
  return `Changed ${output}.${left.length > 0 ? ` The model saw nothing to change for: ${left.join("; ")}.` : ""}`;
};
