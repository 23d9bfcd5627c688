import type { ErrorObject } from "ajv";
import { z } from "zod";
import { readText } from "../documents/text.ts";
import { messageOf } from "../errors.ts";
import { clip } from "../text/clip.ts";
import type { CheckKind } from "./check.ts";
import { nonBlank } from "./fields.ts";
import { readIn } from "./files.ts";
import { compileSchema } from "./json-schema.ts";
import { fail, listed, pass } from "./result.ts";
import { withinTimeLimit } from "./time-limit.ts";

const schema = z.record(z.string(), z.unknown(), "must be a JSON Schema object").superRefine((value, context) => {
  try {
    compileSchema(value);
  } catch (error) {
    context.addIssue({ code: "custom", message: `is not a valid JSON Schema: ${clip(messageOf(error), 200)}` });
  }
});

const fields = z.strictObject({ path: nonBlank, schema: schema.optional() });

function syntaxProblem(text: string, error: unknown): string {
  if (text.trimStart().startsWith("```")) return "it is wrapped in a code fence";
  return messageOf(error).replace(
    /at position (\d+).*/,
    (_, position) => `at line ${text.slice(0, Number(position)).split("\n").length}`,
  );
}

function misfit({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues ?? params.allowedValue;
  return `${instancePath || "the top level"} ${message}${detail === undefined ? "" : `: ${clip(JSON.stringify(detail), 120)}`}`;
}

export const jsonCheck: CheckKind<z.infer<typeof fields>> = {
  kind: "json",
  fields,
  usage: "json {path, schema?}: parses, and fits the JSON Schema",
  reads: () => "plain",
  describe: ({ path, schema }) => `${path} is JSON${schema ? ` that fits the schema ${JSON.stringify(schema)}` : ""}`,
  async run({ path, schema }, context) {
    const { text } = await readIn(context, path, readText);
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      return fail(`${path} is not valid JSON: ${syntaxProblem(text, error)}.`);
    }
    if (!schema) return pass();
    const validate = compileSchema(schema);
    if (withinTimeLimit(text.length, () => validate(value))) return pass();
    return fail(`${path} does not fit the schema: ${listed((validate.errors ?? []).map(misfit), 6, "; ")}.`);
  },
};
