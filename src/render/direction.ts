import { isRightToLeft, levelsOf, RIGHT_TO_LEFT } from "../text/direction.ts";
import { plainText, type Run } from "./content.ts";

/** A paragraph goes the way of its document, unless its own letters clearly go the other way. */
export function runsRightToLeft(runs: Run[], usually: boolean): boolean {
  const text = plainText(runs);
  return usually ? RIGHT_TO_LEFT.test(text) || !/\p{L}{2}.*\s.*\s/u.test(text) : isRightToLeft(text);
}

/** The runs, cut wherever the direction changes. An odd `level` runs from right to left. */
export function byDirection(runs: Run[], rightToLeft: boolean): (Run & { level: number })[] {
  const whole = runs.map(({ text }) => text).join("");
  if (!rightToLeft && !RIGHT_TO_LEFT.test(whole)) return runs.map((run) => ({ ...run, level: 0 }));
  const levels = levelsOf(whole, rightToLeft);
  let offset = 0;
  return runs.flatMap((run) => {
    const own = [...levels.slice(offset, offset + run.text.length)];
    const starts = [...own.keys()].filter((at) => at === 0 || own[at] !== own[at - 1]);
    offset += run.text.length;
    return starts.map((start, at) => ({ ...run, text: run.text.slice(start, starts[at + 1]), level: own[start] ?? 0 }));
  });
}
