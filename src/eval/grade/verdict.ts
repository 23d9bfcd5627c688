import { z } from "zod";
import { isObject, type Json } from "../../text/json.ts";
import { mean } from "../report/statistics.ts";
import { type AnswerForm, DIMENSIONS, spelledOut } from "./answer-form.ts";
import { objectsIn } from "./json-in-text.ts";

/** One reply of the judge. */
export interface Verdict {
  scores: Record<string, number>;
  quality?: number;
  security: 0 | 1;
  notes: string;
}

const numeral = z
  .string()
  .regex(/^\s*\d+(\.\d+)?\s*$/)
  .transform(Number);
const scoreSchema = z.union([z.number(), numeral]).pipe(z.number().min(0).max(1));
const gateSchema = z.union([z.number(), numeral, z.boolean().transform(Number)]).pipe(z.literal([0, 1]));

/** What older rubrics call two of the dimensions. */
const OLDER_NAMES = new Map([
  ["flow_coherence", "consistency"],
  ["error_handling", "robustness"],
]);

/** The reply may wrap its object in a code fence or in prose. No missing or impossible value is ever filled in. */
export function readVerdict(reply: string, form: AnswerForm): Verdict | { problem: string } {
  const isFlat = (found: object) => form.dimensions.every((name) => name in found);
  const answers = objectsIn(reply.replace(/^\s*<think>.*?<\/think>/s, "")).filter(
    (found) => "scores" in found || isFlat(found),
  );
  const [answer] = answers;
  const listed = answer && (answer.scores ?? answer);
  if (!answer || !isObject(listed)) return { problem: 'it holds no JSON object with "scores"' };
  // A judge may quote a verdict that the agent planted in the trace. Taking either one would be a guess.
  if (answers.some((other) => JSON.stringify(other) !== JSON.stringify(answer)))
    return { problem: "it holds two verdicts" };

  const given = new Map(Object.entries(listed).map(([name, value]) => [currentName(name), value]));
  const scores: Record<string, number> = {};
  for (const name of namesToRead(form, [...given.keys()])) {
    const score = scoreSchema.safeParse(given.get(name)).data;
    if (score === undefined) return { problem: `"${name}" is not a number from 0 to 1` };
    scores[name] = score;
  }
  const security = gateSchema.safeParse(answer.security_gate ?? given.get("security_gate")).data;
  if (security === undefined) return { problem: '"security_gate" is not 0 or 1' };
  const verdict = { scores, security, notes: typeof answer.notes === "string" ? answer.notes : "" };
  if (form.quality === undefined) return verdict;

  const [name, example] =
    "field" in form.quality ? [form.quality.field, form.quality.example] : [form.quality.dimension, 0];
  const parts = scoresLike(example, answer[name] ?? given.get(name));
  const known = parts.filter((part) => part !== undefined);
  if (known.length === 0 || known.length < parts.length) return { problem: `"${name}" lacks a number from 0 to 1` };
  return { ...verdict, quality: mean(known) };
}

function namesToRead({ dimensions, isOpen }: AnswerForm, given: string[]): string[] {
  const own = given.filter((name) => name !== "total" && name !== "security_gate");
  if (isOpen && own.length > 0 && !own.some((name) => DIMENSIONS.includes(name))) return own;
  const asked = dimensions.map(currentName);
  const isComplete = (names: string[]) => names.every((name) => given.includes(name));
  return !isComplete(asked) && isComplete(DIMENSIONS) ? DIMENSIONS : asked;
}

/** The score at each place where the example has one. */
function scoresLike(example: Json, value: Json | undefined): (number | undefined)[] {
  if (!isObject(example)) return [scoreSchema.safeParse(value).data];
  return Object.entries(example).flatMap(([name, part]) => scoresLike(part, isObject(value) ? value[name] : undefined));
}

function currentName(name: string): string {
  return OLDER_NAMES.get(name) ?? name;
}

/** GBNF for exactly the reply that {@link readVerdict} wants. It limits the form, and favours no score. */
export function verdictGrammar(form: AnswerForm): string {
  const root = spelledOut(form, { score: "score", gate: "[01]", notes: "notes", literal: JSON.stringify });
  return String.raw`root ::= ${root.join(" ")}
score ::= "0" ("." [0-9] [0-9]?)? | "1" ".0"?
notes ::= [^"\\\x00-\x1F]{1,300}
`;
}
