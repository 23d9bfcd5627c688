/** How a subtask is to be done. A plan that guidance made says so in its steps; of any other, the model is asked. */

import { kindOf } from "../../checks/kinds.ts";
import { tableTotalCheck } from "../../checks/table-total.ts";
import type { Check, Subtask } from "../../plan/plan.ts";
import { METHOD_STEPS, METHODS, type Method, STEP } from "../methods.ts";
import { partsOf } from "../plan/parts.ts";
import type { Session } from "../procedure.ts";
import type { Situation } from "../situation.ts";

interface Approach {
  method: Method;
  /** What the subtask is to do. */
  words: string;
  sources: string[];
  /** One empty path where the work is not a file. */
  outputs: string[];
  language: string | undefined;
  /** What the model is told in place of the goal. */
  subject?: string;
}

function valuesOf({ steps }: Subtask, lead: string): string[] {
  return steps.filter((step) => step.startsWith(lead)).map((step) => step.slice(lead.length));
}

const lines = (...texts: string[]) => [...new Set(texts)].join("\n");

export async function approachTo(
  session: Session,
  situation: Situation,
  spec: Subtask,
  checks: Check[],
): Promise<Approach> {
  const onFiles = checks.filter((check) => !kindOf(check)?.baseline && typeof check.path === "string");
  const files = spec.outputs.length > 0 ? spec.outputs : [...new Set(onFiles.map(({ path }) => String(path)))];
  const outputs = files.length > 0 ? files : [""];
  const stated = METHODS.find((method) => spec.steps.includes(METHOD_STEPS[method]));
  if (stated) {
    const leads = [METHOD_STEPS[stated], ...Object.values(STEP)];
    const words = lines(
      spec.title,
      spec.objective,
      ...spec.steps.filter((step) => !leads.some((lead) => step.startsWith(lead))),
    );
    const [language] = valuesOf(spec, STEP.language);
    const [subject] = valuesOf(spec, STEP.subject);
    return { method: stated, words, sources: valuesOf(spec, STEP.source), outputs, language, subject };
  }

  const words = lines(spec.title, spec.objective, ...spec.steps);
  const request = `Request:\n${lines(words, ...files.map((path) => `The result goes into ${path}.`))}`;
  const { parts, form } = await partsOf(session, situation, request, words);
  const said = parts.find((part) => part.method !== "write")?.method ?? "write";
  // The plan's own outputs and checks may leave only one way.
  const toAddUp = said === "write" && checks.some((check) => kindOf(check) === tableTotalCheck);
  const method = files.length === 0 && said !== "run" ? "fix" : toAddUp ? "budget" : said;
  return {
    method,
    words: lines(words, ...onFiles.map((check) => `It is checked that ${situation.describe(check)}.`)),
    sources: [...new Set(parts.flatMap((part) => part.sources))],
    outputs: method === "fix" ? [""] : outputs,
    language: form.language,
  };
}
