import { isTable } from "../files.ts";
import { GiveUp, LARGER_MODEL } from "../procedure.ts";
import { choose } from "../questions.ts";
import { calculate } from "./calculate.ts";
import { unfounded } from "./figures.ts";
import { FROM_FILES, READING } from "./prompts.ts";
import { type Do, heat, questionOn, type Task, TRIES } from "./task.ts";
import { draft, ENDLESS, materialOf, save } from "./write.ts";

async function needsSum(task: Task, material: string[]): Promise<boolean> {
  const text = questionOn(task, material, "Must figures be compared or calculated for this? Answer yes or no.");
  return (await choose(task.session, { ...READING, text, opening: "Answer:" }, ["no", "yes"])) === "yes";
}

/** A text whose figures are all in the files or the request. Any other figure has to be worked out by a program. */
export const answer: Do = async (task) => {
  const { material, note, empty } = materialOf(task);
  if (empty) throw new GiveUp(`There is no text in ${task.sources.join(", ")}.`);
  // From a table, a wrong figure is seldom an invented one: it is that of another cell.
  if (task.sources.some(isTable) && (await needsSum(task, material))) return calculate(task);
  const known = [...material, task.request, task.earlier].join("\n");
  let { fault } = task;
  for (let tries = 0; tries < TRIES; tries++) {
    const text = await draft(task, material, FROM_FILES, fault, heat(fault), READING);
    const invented = unfounded(text ?? "", known);
    if (text !== undefined && invented.length === 0) {
      save(task, text);
      return `Wrote ${task.output} from ${task.sources.join(", ")}.${note}`;
    }
    if (invented.length > 0 && (task.sources.some(isTable) || (tries === 1 && (await needsSum(task, material)))))
      return calculate(task);
    fault = text === undefined ? ENDLESS : `It had figures that the files do not have: ${invented.join(", ")}.`;
  }
  throw new GiveUp(`The model could not keep to the files. ${fault} ${LARGER_MODEL}`);
};
