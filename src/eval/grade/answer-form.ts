import { isObject, type Json } from "../../text/json.ts";
import { objectsIn } from "./json-in-text.ts";

/** What a judge's reply must hold, as read from the example of an answer in a rubric. */

export const DIMENSIONS = ["tool_use_appropriate", "consistency", "robustness"];

export interface AnswerForm {
  /** The names that the reply's `scores` must have, as the rubric spells them. */
  dimensions: string[];
  /** The rubric shows no answer, so the judge may name the dimensions that it describes. */
  isOpen: boolean;
  /** Where the judge's score for the result is, if that counts towards the outcome. */
  quality?: QualitySource;
}

/** One of the `scores`, or a field beside them with the shape of `example`, whose numbers are averaged. */
export type QualitySource = { dimension: string } | { field: string; example: Json };

interface RubricTexts {
  system?: string | null;
  template?: string | null;
}

const NOT_DIMENSIONS = ["total", "security_gate", "notes", "quality"];
const BREAKDOWN = "vision_breakdown";

export function answerForm(rubric: RubricTexts, wantsQuality: boolean): AnswerForm {
  const named = dimensionsOf(rubric);
  const quality = ownQuality(rubric) ?? (named?.includes("quality") ? { dimension: "quality" } : undefined);
  return {
    dimensions: named ?? DIMENSIONS,
    isOpen: named === undefined && Boolean(rubric.template),
    ...(wantsQuality && { quality: quality ?? { field: "quality", example: 0 } }),
  };
}

/**
 * Two conventions of Harness-Bench make the outcome the judge's, since no oracle can see what is in a picture: an
 * answer with a `vision_breakdown`, and the formula `outcome = DIMENSION`.
 */
export function ownQuality(rubric: RubricTexts): QualitySource | undefined {
  const example = examplesIn(rubric).find((one) => isObject(one[BREAKDOWN]))?.[BREAKDOWN];
  if (example !== undefined) return { field: BREAKDOWN, example };
  const [, dimension = ""] = /\boutcome = (\w+)/.exec(rubric.template ?? "") ?? [];
  return dimensionsOf(rubric)?.includes(dimension) ? { dimension } : undefined;
}

/** The keys of `"scores": {…}`, or else of an example that is all scores. */
function dimensionsOf(rubric: RubricTexts): string[] | undefined {
  const inScores = [rubric.template, rubric.system].map((text) => {
    const example = /["']scores["']\s*:\s*\{+([^{}]*)\}/.exec(text ?? "")?.[1] ?? "";
    const names = [...example.matchAll(/["'](\w+)["']\s*:/g)].flatMap((match) => match[1] ?? []);
    return names.filter((name) => name === "quality" || !NOT_DIMENSIONS.includes(name));
  });
  const flat = examplesIn(rubric).map((example) => {
    const scores = Object.entries(example).filter(([name]) => !NOT_DIMENSIONS.includes(name));
    const isAllScores = scores.every(([name, value]) => /^\w+$/.test(name) && (value === 0 || value === 1));
    return isAllScores ? scores.map(([name]) => name) : [];
  });
  return [...inScores, ...flat].find((names) => names.length > 0);
}

/** The last first, since a rubric ends with the answer that it wants. */
function examplesIn({ system, template }: RubricTexts): Record<string, Json>[] {
  const filled = (template ?? "").replace(/\{\{|\}\}/g, (braces) => braces.charAt(0));
  return objectsIn(`${system ?? ""}\n${filled}`).toReversed();
}

/** The reply's text, with `score` for each score, `gate` and `notes` in their places, and `literal` around the rest. */
export function spelledOut(
  { dimensions, quality }: AnswerForm,
  slots: { score: string; gate: string; notes: string; literal(text: string): string },
): string[] {
  const { score, gate, notes, literal } = slots;
  const members = (entries: [string, Json][]): string[] =>
    entries.flatMap(([name, value], index) => [
      literal(`${index > 0 ? ", " : ""}${JSON.stringify(name)}: `),
      ...(isObject(value) ? [literal("{"), ...members(Object.entries(value)), literal("}")] : [score]),
    ]);
  const scores: [string, Json] = ["scores", Object.fromEntries(dimensions.map((name) => [name, 0]))];
  const beside: [string, Json][] = quality && "field" in quality ? [[quality.field, quality.example]] : [];
  const rest = [literal(', "security_gate": '), gate, literal(', "notes": "'), notes, literal('"}')];
  return [literal("{"), ...members([scores, ...beside]), ...rest];
}

/** The request's last words. They come after the rubric's own, which may ask for a form without the gate. */
export function shapeOf(form: AnswerForm): string {
  const slots = { score: "<0 to 1>", gate: "<0 or 1>", notes: "<one or two sentences>", literal: String };
  const asksQuality = form.quality && "field" in form.quality && form.quality.field === "quality";
  return [
    form.isOpen && 'If the rubric has dimensions of its own, put those in "scores" instead, each from 0 to 1.',
    asksQuality && '"quality" is how right and complete the result itself is.',
    "Now answer with this JSON object alone:",
    spelledOut(form, slots).join(""),
  ]
    .filter(Boolean)
    .join("\n");
}
