import { z } from "zod";
import type { CheckKind } from "../../checks/check.ts";
import { conversationOf } from "../../journal/state.ts";
import type { Ending } from "../../loop/converse.ts";
import { callsOf, type JsonSchema, type ModelInfo } from "../../model/model.ts";
import { defineTool, simpleSchema, type ToolResult } from "../../tools/tool.ts";
import type { Run } from "../run.ts";
import { listProblems } from "../vetting.ts";
import { offeredChecks } from "./prompts.ts";

export const giveUp = defineTool({
  name: "give_up",
  description: "Stop, if this cannot be done.",
  input: z.object({ reason: z.string() }),
  repeatable: true,
  run: ({ reason }) => ({ output: "Noted.", ending: { failure: `The model gave up: ${reason}` } }),
});

const failureSchema = z.object({ failure: z.string() });

/** Why a conversation came to nothing, if it did. */
export function failureOf(ending: Ending): string | undefined {
  return ending.kind === "stuck" ? ending.reason : failureSchema.safeParse(ending.value).data?.failure;
}

export const TEXT = { type: "string" };

export function listOf(items: JsonSchema): JsonSchema {
  return { type: "array", items };
}

export function objectOf(properties: Record<string, JsonSchema>, required = Object.keys(properties)): JsonSchema {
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

/** Code fills in an id, a title and an objective, but only an id can say which subtask a revision replaces. */
export function subtaskParameters(run: Run, role: "planner" | "replanner"): JsonSchema {
  const check = checkParameters(offeredChecks(run), run.model(role).info);
  const texts = listOf(TEXT);
  return objectOf(
    {
      id: { ...TEXT, description: "ASCII letters, digits, - and _" },
      title: TEXT,
      objective: TEXT,
      steps: texts,
      depends_on: texts,
      outputs: texts,
      covers: { ...texts, description: "requirement ids" },
      checks: listOf(check),
    },
    role === "planner" ? ["outputs"] : ["id", "objective", "outputs"],
  );
}

/** Ends the conversation, with what mending left out for whoever reads it later. */
export function accept(notes: string[]): ToolResult {
  return { output: ["Accepted.", ...notes].join("\n"), ending: {} };
}

const MAX_SUBMISSIONS = 5;

/** Sends a plan or a revision back for repair, and ends the conversation once too many have been refused. */
export function sendBack(run: Run, conversation: string, tool: string, problems: string[]): ToolResult {
  const calls = conversationOf(run.state, conversation).turns.flatMap(({ parts }) => callsOf(parts));
  const output = `Refused. Mend this and call ${tool} again:\n${listProblems(problems)}`;
  if (calls.filter(({ name }) => name === tool).length < MAX_SUBMISSIONS) return { output, failed: true };
  return {
    output,
    failed: true,
    ending: { failure: `The model's plan was refused ${MAX_SUBMISSIONS} times:\n${listProblems(problems)}` },
  };
}
