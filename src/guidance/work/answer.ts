import { isTable } from "../files.ts";
import { GiveUp, LARGER_MODEL } from "../procedure.ts";
import { choose } from "../questions.ts";
import { calculate } from "./calculate.ts";
import { unfounded } from "./figures.ts";
import { WRITING } from "./prompts.ts";
import { type Do, heat, questionOn, type Task, TRIES } from "./task.ts";
import { draft, ENDLESS, materialOf, save } from "./write.ts";

async function needsSum(task: Task, material: string[]): Promise<boolean> {
  const text = questionOn(task, material, "Does this need a figure to be calculated? Answer yes or no.");
  return (await choose(task.session, { ...WRITING, text, opening: "Answer:" }, ["no", "yes"])) === "yes";
}

/** A text whose figures are all in the files or the request. Any other figure has to be worked out by a program. */
export const answer: Do = async (task) => {
  const { material, note, empty } = materialOf(task);
  if (empty) throw new GiveUp(`There is no text in ${task.sources.join(", ")}.`);
  const known = [...material, task.request, task.earlier].join("\n");
  let { fault } = task;
  for (let tries = 0; tries < TRIES; tries++) {
    const text = await draft(task, material, "Use only what the files say.", fault, heat(fault));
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
