/** Has the model write a file, and holds the text to the details that the user gave. */

import { paragraphs } from "../../text/markdown.ts";
import { isText, languageOf, read } from "../files.ts";
import { GiveUp, LARGER_MODEL } from "../procedure.ts";
import { askBlock, askProse } from "../questions.ts";
import { detailsOf, lacked, mentioning, mentions } from "./details.ts";
import { excerpts } from "./passages.ts";
import { CODING, WRITING } from "./prompts.ts";
import { save } from "./save.ts";
import { type Do, heat, questionOn, shown, type Task, TRIES } from "./task.ts";

const MAX_TOKENS = 1500;
export const ENDLESS = "It did not come to an end. Keep it short, and indent code instead of fencing it.";

/** One draft of the output, or undefined if the model did not bring it to an end. */
export async function draft(
  task: Task,
  material: string[],
  how: string,
  fault: string | undefined,
  temperature: number,
  prompt = WRITING,
) {
  const { session, output, language } = task;
  const tongue = language && `Write in ${language}, unless another language is asked for.`;
  const instruction = [how, isText(output) ? tongue : `Give the contents of ${output}.`].filter(Boolean).join(" ");
  const question = {
    ...(isText(output) ? prompt : CODING),
    text: questionOn(task, material, instruction, fault),
    temperature,
  };
  const text = await (isText(output) ? askProse : askBlock)(session, question, {
    language: languageOf(output),
    maxTokens: MAX_TOKENS,
  });
  // The fence of a code block, after its lead-in, is taken for the end of the text.
  if (isText(output) && text?.endsWith(":")) return undefined;
  // A model likes to head a block with the file's name.
  const [first = "", ...rest] = text?.split("\n") ?? [];
  const isCaption = first.replace(/^[#*\s]+|[:*\s]+$/g, "").toLowerCase() === output.toLowerCase();
  return isCaption ? rest.join("\n").trim() || undefined : text;
}

export function materialOf({ session, sources, request, part = "", room }: Task) {
  const whole = sources.map((path) => read(session, path));
  const parts = excerpts(whole, `${request}\n${part}`, room);
  const note =
    parts === whole ? "" : " The files were too long, so only the passages nearest to the request were read.";
  return { material: parts.map(shown), note, empty: whole.every(({ text }) => text.trim() === "") };
}

/** Words that the user has put in quotation marks are dictated, however few they are. */
function isOnlyTitle({ title, output, request }: Task, text: string): boolean {
  const isDictated = request
    .split(/["'`\p{Pi}\p{Pf}„「」]/u)
    .slice(1, -1)
    .includes(text);
  return !isDictated && lacked(`${title} ${output}`, text).length === 0;
}

export const write: Do = async (task) => {
  const { material, note } = materialOf(task);
  const details = await detailsOf(task);
  // A model that is given no date makes one up from the years of its training.
  const hasFigures = /\d/.test(details.join());
  const when = hasFigures
    ? `It is ${task.today.slice(0, 4)} now.`
    : `If it needs a date, choose one after ${task.today}.`;
  const how = [
    mentioning(details),
    task.part && `Write only this, in full: ${task.title}.`,
    isText(task.output) && when,
  ]
    .filter(Boolean)
    .join(" ");
  const drafts: { text: string; lacks: string[] }[] = [];
  let { fault } = task;
  // The list of details is the model's own and may be wrong, so it earns one more draft, and refuses none.
  for (let tries = 0; tries < TRIES && drafts.length < 2 && drafts[0]?.lacks.length !== 0; tries++) {
    const text = await draft(task, material, how, fault, heat(fault) || (isText(task.output) ? 0.2 : 0));
    const lacks = details.filter((detail) => !mentions(text ?? "", detail));
    const isMereName = text !== undefined && isOnlyTitle(task, text);
    if (text !== undefined && !isMereName) drafts.push({ text, lacks });
    const flaw =
      text === undefined ? ENDLESS : isMereName ? "It was only a title." : `It left out: ${lacks.join("; ")}.`;
    fault = paragraphs(task.fault, flaw);
  }
  const gaps = ({ text }: { text: string }) => lacked(text, details.join(" ")).join("").length;
  const [best] = drafts.sort((a, b) => gaps(a) - gaps(b));
  if (!best)
    throw new GiveUp(
      `The model gave no whole text for ${task.output}, or only its title. Put any exact words in quotation marks. ${LARGER_MODEL}`,
    );
  await save(task, best.text);
  const lacking = best.lacks.length > 0 ? ` It does not mention: ${best.lacks.join("; ")}.` : "";
  return `Wrote ${task.output}.${lacking}${note}`;
};
