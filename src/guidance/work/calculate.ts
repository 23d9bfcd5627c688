/** A program works out the figures, and the model may state only those. */
import { headAndTail } from "../../text/clip.ts";
import { fenced } from "../../text/markdown.ts";
import { isText } from "../files.ts";
import { GiveUp, LARGER_MODEL, type Session } from "../procedure.ts";
import { askLine, choose } from "../questions.ts";
import { detailsOf, mentioning } from "./details.ts";
import { unfounded, unstated } from "./figures.ts";
import { compute } from "./program.ts";
import { ONLY_FIGURES, WANTED, WANTING, WRITING } from "./prompts.ts";
import { save } from "./save.ts";
import { type Do, heat, questionOn, type Task, TRIES } from "./task.ts";
import { draft, ENDLESS } from "./write.ts";

const MAX_RESULT_CHARS = 2000;

/** Whether the figures go into a text, such as a letter, which the bare results cannot stand in for. */
export async function wantsText(session: Session, words: string): Promise<boolean> {
  return (await choose(session, { ...WANTING, text: words.replace(/^Request:\n/, "") }, WANTED)) === WANTED[1];
}

/** Told to write a letter, a program prints one, and mislabels its figures. */
async function onlyFigures(task: Task): Promise<Task> {
  const text = questionOn(task, [], "Do not write it yet. Which figures must be worked out for it?");
  const figures = await askLine(task.session, {
    system: WRITING.system,
    text,
    opening: "The figures to work out are the",
  });
  return figures ? { ...task, points: [], part: `Print the ${figures}` } : task;
}

function flawOf(task: Task, text: string | undefined, results: string, isLetter: boolean): string | undefined {
  if (text === undefined) return ENDLESS;
  const invented = unfounded(text, [results, task.request, task.earlier].join("\n"));
  if (invented.length > 0) return `It had figures that nobody gave: ${invented.join(", ")}.`;
  // A letter, or a file that the user named, may be meant to hold just one of the figures.
  const wanted = isLetter ? unfounded(results, task.request).join(" ") || results : results;
  const lacking = unstated(text, wanted);
  const mayLack = isLetter || task.isNamed ? Math.max(0, unstated("", wanted).length - 1) : 0;
  return lacking.length > mayLack ? `It left out the results: ${lacking.join(", ")}.` : undefined;
}

async function worded(task: Task, results: string, isLetter: boolean): Promise<string> {
  if (results.length > MAX_RESULT_CHARS && !isLetter) return results;
  const material = [`A program has worked out the results:\n${fenced(results)}`];
  const details = isLetter ? await detailsOf(task) : [];
  const how = `${mentioning(details)} Use these results, and work nothing out yourself.`.trim();
  let { fault } = task;
  for (let tries = 0; tries < TRIES; tries++) {
    const text = await draft(task, material, how, fault, heat(fault));
    fault = flawOf(task, text, results, isLetter);
    if (text !== undefined && fault === undefined) return text;
    if (!isLetter) return results;
  }
  throw new GiveUp(`The model could not put the figures into ${task.output}. ${fault} ${LARGER_MODEL}`);
}

export const calculate: Do = async (task) => {
  const isLetter = isText(task.output) && (await wantsText(task.session, task.part ?? task.request));
  const results = await (isLetter ? compute(await onlyFigures(task), ONLY_FIGURES) : compute(task));
  if (results === undefined) return `A program worked out the figures and wrote ${task.output}.`;
  await save(task, await worded(task, results, isLetter));
  return `A program worked out: ${headAndTail(results, 400)}`;
};
