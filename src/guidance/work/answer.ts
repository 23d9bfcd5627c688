import { isTable } from "../files.ts";
import { GiveUp, LARGER_MODEL } from "../procedure.ts";
import { calculate } from "./calculate.ts";
import { unfounded } from "./figures.ts";
import { type Do, heat, TRIES } from "./task.ts";
import { draft, ENDLESS, materialOf, save } from "./write.ts";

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
    if (invented.length > 0 && (tries > 0 || task.sources.some(isTable))) return calculate(task);
    fault = text === undefined ? ENDLESS : `It had figures that the files do not have: ${invented.join(", ")}.`;
  }
  throw new GiveUp(`The model did not finish ${task.output}. ${LARGER_MODEL}`);
};
