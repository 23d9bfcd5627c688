/** Checks the arithmetic that a model has written into its notes, such as "Left: 23 - 14 = 9 days". */
import { figuresIn } from "../../checks/citations/figures.ts";
import { evaluateWorking, isConstant, isResult } from "../../checks/citations/working.ts";
import { isTable, isText, type Source } from "../files.ts";
import { unfounded } from "./figures.ts";

const MAX_JOTTED_CHARS = 1500;

/** Short texts. A model's code cannot parse what people have jotted down, but the model can read it. */
export const areJottings = (sources: Source[]) =>
  sources.length > 0 &&
  sources.every(({ path, text }) => isText(path) && !isTable(path) && text.length <= MAX_JOTTED_CHARS);

/** One side of an equation, without its label, its units and its asides. */
function bare(side: string): string {
  return side
    .replace(/^.*:/, "")
    .replace(/(?<=[\d ])x(?= ?\d)/g, "*")
    .replace(/\(\D*\)|\/?\p{L}+|\p{Sc}|\*\*/gu, "")
    .replace(/^[\s,.]*(- )?|[\s,.]+$/g, "");
}

/** A rate is given as 12%, and used as 0.12, 1.12 or 0.88. */
function factorsIn(text: string): number[] {
  const rates = Array.from(text.matchAll(/(\d+(?:[.,]\d+)?)\s?%/g), ([, rate = ""]) => Number(rate.replace(",", ".")));
  return rates.flatMap((rate) => [rate / 100, 1 + rate / 100, 1 - rate / 100]);
}

/** A figure that starts a side and is not the start of another sum. */
const RESULT = /^[^\d(]*(\d[\d.,]*\d|\d)(?![\d.,]*\d|[^\d,.;]*[-+*/×÷]\s*\D?\d)/;

/** The results of those sums in `notes` that are right, and whose figures are `known` or were worked out before. */
export async function provenSums(notes: string, known: string): Promise<string[]> {
  const results: string[] = [];
  const given = [known, ...factorsIn(known)];
  for (const sides of notes.split("\n").map((line) => line.split(/[=≈]/))) {
    for (const [at, side] of sides.slice(0, -1).entries()) {
      const [claimed] = sides.slice(at + 1).flatMap((later) => RESULT.exec(later)?.[1] ?? []);
      const working = await evaluateWorking(bare(side), []);
      if (!claimed || "problem" in working || working.operands.length < 2) continue;
      const used = working.operands.filter((figure) => !isConstant(figure)).map(({ written }) => written);
      const isFounded = unfounded(used.join("; "), [...given, ...results].join("\n")).length === 0;
      const isRight = working.value >= 0 && figuresIn(claimed).some((figure) => isResult(figure, working.value));
      if (isFounded && isRight) results.push(claimed);
    }
  }
  return [...new Set(results)];
}
