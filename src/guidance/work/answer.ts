import { brief } from "../../text/clip.ts";
import { isTable, isText, read } from "../files.ts";
import { GiveUp, LARGER_MODEL } from "../procedure.ts";
import { choose } from "../questions.ts";
import { calculate } from "./calculate.ts";
import { unfounded, unstated } from "./figures.ts";
import { notesOn } from "./notes.ts";
import { CONCLUDING, READING, withNotes } from "./prompts.ts";
import { save } from "./save.ts";
import { areJottings, provenSums } from "./sums.ts";
import { type Do, heat, questionOn, type Task, TRIES } from "./task.ts";
import { draft, ENDLESS, materialOf } from "./write.ts";

async function needsSum(task: Task, material: string[]): Promise<boolean> {
  const text = questionOn(task, material, "Must figures be compared or calculated for this? Answer yes or no.");
  return (await choose(task.session, { ...READING, text, opening: "Answer:" }, ["no", "yes"])) === "yes";
}

/** A note that the answer is not there is no answer. */
async function refuseUnanswered({ session, sources }: Task, notes: string): Promise<void> {
  const conclusion = brief(notes.split("\n\n").at(-1) ?? "", 400);
  if (conclusion && (await choose(session, { ...CONCLUDING, text: conclusion }, ["unknown", "known"])) === "unknown")
    throw new GiveUp(`The model did not find it in ${sources.join(", ")}. It says: ${conclusion}`);
}

/** A text whose figures are in the files or the request, or come of sums that code has checked. Any other needs a program. */
export async function answer(task: Task, isSum = false): Promise<string> {
  const { material, note, empty } = materialOf(task);
  if (empty) throw new GiveUp(`There is no text in ${task.sources.join(", ")}.`);
  // From a table, a wrong figure is seldom an invented one: it is that of another cell.
  if (task.sources.some(isTable) && (await needsSum(task, material))) return calculate(task);
  const given = [...material, task.request, task.earlier].join("\n");
  let { fault } = task;
  const notes = await notesOn(task, material, "worker");
  await refuseUnanswered(task, notes);
  // Only a program is sure to miss no row of a table.
  const sums = task.sources.some(isTable) ? [] : await provenSums(notes, given);
  const known = [given, ...sums].join("\n");
  if (isSum && (notes === "" || unfounded(notes, known).length > 0)) return calculate(task);
  for (let tries = 0; tries < TRIES; tries++) {
    const text = await draft(task, material, withNotes(notes), fault, heat(fault), READING);
    const invented = unfounded(text ?? "", known);
    if (isSum && unstated(text ?? "", sums.at(-1) ?? "").length > 0) return calculate(task);
    if (text !== undefined && invented.length === 0) {
      await save(task, text);
      return `Wrote ${task.output} from ${task.sources.join(", ")}.${note}`;
    }
    if (invented.length > 0 && (task.sources.some(isTable) || (tries === 1 && (await needsSum(task, material)))))
      return calculate(task);
    fault = text === undefined ? ENDLESS : `It had figures that the files do not have: ${invented.join(", ")}.`;
  }
  throw new GiveUp(`The model could not keep to the files. ${fault} ${LARGER_MODEL}`);
}

export const figureOut: Do = (task) =>
  isText(task.output) && areJottings(task.sources.map((path) => read(task.session, path)))
    ? answer(task, true)
    : calculate(task);
