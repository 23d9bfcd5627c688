/** What `submit_plan` and `revise_plan` share: the schema that a model is shown, and the answers that it gets. */
import type { CheckKind, CheckSite } from "../../checks/check.ts";
import type { Accepted, Failure } from "../../journal/events.ts";
import type { Conversation } from "../../journal/state.ts";
import { callsOf, type JsonSchema, type ModelInfo, needsShortPrompts } from "../../model/model.ts";
import { type Check, PLAN_SHAPE, type Shape } from "../../plan/plan.ts";
import { listProblems } from "../../plan/schema.ts";
import { simpleSchema, type ToolResult } from "../../tools/tool.ts";
import { offeredChecks } from "./prompts.ts";

const TEXT = { type: "string" };

/** By field name, for the few that a model cannot guess. */
const HINTS: Record<string, string> = {
  covers: "requirement ids",
  for_each:
    "a glob, for the same work on many files: when this subtask is due it becomes one for each match, with {item} (the path) and {stem} filled into its texts, outputs and checks",
  from: "an output's path",
  retitle: "titles that the instruction makes untrue; id is a subtask's, or the path of a report section",
  retire: "checks that the instruction overrules, each as ID#N: that subtask's Nth check",
};

function objectOf(properties: Record<string, JsonSchema>, required: string[]): JsonSchema {
  return { type: "object", properties, required };
}

type ObjectSchema = { properties?: Record<string, JsonSchema>; required?: string[] };

/**
 * Under a grammar each kind has only its own fields, since a model fills in whatever it is offered. For other models all
 * are in one flat object, because some servers refuse a union and others drop what is not declared.
 */
function checkParameters(kinds: CheckKind[], { takesGrammar }: ModelInfo): JsonSchema {
  const schemas = kinds.map(({ kind, fields }) => {
    const { properties = {}, required = [] }: ObjectSchema = simpleSchema(fields);
    return { kind, properties, required };
  });
  if (takesGrammar) {
    const own = schemas.map(({ kind, properties, required }) =>
      objectOf({ kind: { const: kind }, ...properties }, ["kind", ...required]),
    );
    return { anyOf: own };
  }
  const all = Object.assign({}, ...schemas.map(({ properties }) => properties));
  return objectOf({ kind: { ...TEXT, enum: kinds.map(({ kind }) => kind) }, ...all }, ["kind"]);
}

/** The JSON Schema of each field of a shape. Mending fills in all of a subtask but for the fields that are `required`. */
export function propertiesOf(shape: Record<string, Shape>, site: CheckSite, model: ModelInfo, required: string[]) {
  const id = { ...TEXT, description: "ASCII letters, digits, - and _" };
  const leaves = { text: TEXT, optional: TEXT, id, check: checkParameters(offeredChecks(site), model) };
  // A small model fills in whatever it is offered.
  const isOffered = ([, shape]: [string, Shape]) => shape !== "optional" || !needsShortPrompts(model);
  const fieldsOf = (fields: object): Record<string, JsonSchema> =>
    Object.fromEntries(
      Object.entries(fields)
        .filter(isOffered)
        .map(([name, each]) => [name, { ...schemaOf(each), ...(HINTS[name] && { description: HINTS[name] }) }]),
    );
  function schemaOf(part: Shape): JsonSchema {
    if (typeof part === "string") return leaves[part];
    if (Array.isArray(part)) return { type: "array", items: schemaOf(part[0]) };
    return objectOf(fieldsOf(part), part === PLAN_SHAPE.subtasks[0] ? required : Object.keys(part));
  }
  return fieldsOf(shape);
}

/** Ends the conversation, with what mending left out for whoever reads it later. */
export function accept(notes: string[]): ToolResult<Accepted> {
  return { output: ["Accepted.", ...notes].join("\n"), ending: {} };
}

const MAX_SUBMISSIONS = 5;

/** Sends a plan or a revision back for repair, and ends the conversation once too many have been refused. */
export function sendBack({ turns }: Conversation, tool: string, problems: string[]): ToolResult<Failure> {
  const calls = turns.flatMap(({ parts }) => callsOf(parts));
  const output = `Refused. Mend this and call ${tool} again:\n${listProblems(problems)}`;
  if (calls.filter(({ name }) => name === tool).length < MAX_SUBMISSIONS) return { output, failed: true };
  return {
    output,
    failed: true,
    ending: { failure: `The model's plan was refused ${MAX_SUBMISSIONS} times:\n${listProblems(problems)}` },
  };
}

/** Tries checks on the workspace as it is, and journals how they did. */
export type TryOut = (checks: Check[]) => Promise<void>;
