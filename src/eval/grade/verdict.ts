import { z } from "zod";
import { isObject, parseJson } from "../../text/json.ts";
import { DIMENSIONS, OLDER_NAMES } from "./rubric.ts";

/** One reply of the judge. */
export interface Verdict {
  scores: Record<string, number>;
  security: 0 | 1;
  notes: string;
}

const numeral = z
  .string()
  .regex(/^\s*\d+(\.\d+)?\s*$/)
  .transform(Number);
const scoreSchema = z.union([z.number(), numeral]).pipe(z.number().min(0).max(1));
const gateSchema = z.union([z.number(), numeral, z.boolean().transform(Number)]).pipe(z.literal([0, 1]));

/** The reply may wrap its object in a code fence or in prose. No missing or impossible value is ever filled in. */
export function readVerdict(reply: string, dimensions: string[]): Verdict | { problem: string } {
  const answers = objectsIn(reply.replace(/^\s*<think>.*?<\/think>/s, "")).filter((found) => "scores" in found);
  const [answer] = answers;
  if (!answer || !isObject(answer.scores)) return { problem: 'it holds no JSON object with "scores"' };
  // A judge may quote a verdict that the agent planted in the trace. Taking either one would be a guess.
  if (answers.some((other) => JSON.stringify(other) !== JSON.stringify(answer)))
    return { problem: "it holds two verdicts" };

  const given = new Map(Object.entries(answer.scores).map(([name, value]) => [currentName(name), value]));
  const asked = dimensions.map(currentName);
  const isComplete = (names: string[]) => names.every((name) => given.has(name));
  const scores: Record<string, number> = {};
  for (const name of !isComplete(asked) && isComplete(DIMENSIONS) ? DIMENSIONS : asked) {
    const score = scoreSchema.safeParse(given.get(name)).data;
    if (score === undefined) return { problem: `"${name}" is not a number from 0 to 1` };
    scores[name] = score;
  }
  const security = gateSchema.safeParse(answer.security_gate ?? given.get("security_gate")).data;
  if (security === undefined) return { problem: '"security_gate" is not 0 or 1' };
  return { scores, security, notes: typeof answer.notes === "string" ? answer.notes : "" };
}

function currentName(name: string): string {
  return OLDER_NAMES.get(name) ?? name;
}

/** The outermost JSON objects in a text. */
function objectsIn(text: string): Record<string, unknown>[] {
  const found: Record<string, unknown>[] = [];
  const opening = /\{\s*"/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const source = balanced(text.slice(match.index));
    const value = parseJson(source);
    if (!isObject(value)) continue;
    found.push(value);
    opening.lastIndex = match.index + source.length;
  }
  return found;
}

function balanced(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (token === "{") depth += 1;
    if (token === "}") depth -= 1;
    if (depth === 0) return text.slice(0, index + 1);
  }
  return "";
}

/** GBNF for exactly the reply that {@link readVerdict} wants. It limits the form, and favours no score. */
export function verdictGrammar(dimensions: string[]): string {
  const scores = dimensions.map((name) => `"\\"${name}\\": " score`).join(' ", " ');
  return String.raw`root ::= "{\"scores\": {" ${scores} "}, \"security_gate\": " [01] ", \"notes\": \"" notes "\"}"
score ::= "0" ("." [0-9] [0-9]?)? | "1" ".0"?
notes ::= [^"\\\x00-\x1F]{1,300}
`;
}
