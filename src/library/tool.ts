import { Refusal } from "../errors.ts";
import type { Json } from "../model/model.ts";
import { untilAborted } from "../system/abort.ts";
import { isObject } from "../text/json.ts";
import { type ToolContext as EngineContext, type Tool as EngineTool, ignoredLine } from "../tools/tool.ts";
import { type CheckContext, checkContext } from "./check.ts";
import { pathOf, type Schema, type Shape, shapeOf } from "./schema.ts";

export interface ToolContext extends CheckContext {
  /** Writes as a worker does: only inside the workspace, and so that `milepost undo` can take it back. */
  writeFile(path: string, content: string | Uint8Array): Promise<void>;
}

/** A tool for workers. It runs in your process, outside the sandbox. */
export interface Tool<Input = unknown> {
  /** Up to 64 ASCII letters, digits, - and _. */
  name: string;
  /** What it does and when to use it, for the model. */
  description: string;
  /** The arguments. Without it the tool takes none. */
  input?: Schema<Input>;
  /** Whether a call that a crash cut short may be run again. By default the model is told of it instead. */
  repeatable?: boolean;
  /** The model reads what it returns (as JSON, unless it is text), or the message of what it throws. */
  run(input: Input, context: ToolContext): unknown;
}

/** Gives `run` the type of `input`. */
export function defineTool<Input = Record<string, unknown>>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

function publicContext(context: EngineContext): ToolContext {
  const { workspace, signal } = context;
  const reading = checkContext(context);
  return {
    ...reading,
    async readFile(path) {
      const text = await reading.readFile(path);
      signal.throwIfAborted();
      context.noteRead(workspace.resolve(path, "read").relative);
      return text;
    },
    async writeFile(path, content) {
      signal.throwIfAborted();
      context.writeFile(workspace.resolve(path, "write"), Buffer.from(content));
    },
  };
}

/** Models often send null for a field that they mean to leave out, but a schema may also ask for null. */
async function parseArguments(shape: Shape, given: Json) {
  const asGiven = await shape.validate(given);
  if (!asGiven.issues || given === null || typeof given !== "object") return asGiven;
  return shape.validate(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)));
}

/** The arguments that the schema neither has nor passes on. */
function dropped(given: Json, passed: unknown, { jsonSchema }: Shape): string[] {
  const isKept = (name: string) => name in Object(passed) || name in Object(jsonSchema.properties);
  return Object.entries(isObject(given) ? given : {}).flatMap(([name, value]) =>
    value === null || isKept(name) ? [] : name,
  );
}

export function engineTool(tool: Tool): EngineTool {
  const { name, description, input = { type: "object", properties: {} }, repeatable = false } = tool;
  const shape = shapeOf(input, `the tool "${name}"`);
  return {
    name,
    description,
    parameters: shape.jsonSchema,
    repeatable,
    async run(given, context) {
      const checked = await parseArguments(shape, structuredClone(given));
      if (checked.issues) {
        const problems = checked.issues.map((issue) => `- ${pathOf(issue).join(".") || "arguments"}: ${issue.message}`);
        throw new Refusal(`The arguments do not fit ${name}:\n${problems.join("\n")}`);
      }
      const result = await untilAborted(context.signal, () => tool.run(checked.value, publicContext(context)));
      const output = typeof result === "string" ? result : (JSON.stringify(result) ?? "Done.");
      return { output: ignoredLine(dropped(given, checked.value, shape), `${name} has no such argument.`) + output };
    },
  };
}
