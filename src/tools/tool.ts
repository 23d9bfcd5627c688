import { z } from "zod";
import { Refusal } from "../errors.ts";
import type { Image, JsonSchema, ToolSpec } from "../model/model.ts";
import { brief } from "../text/clip.ts";
import { isObject, type Json } from "../text/json.ts";
import type { Processes } from "../workspace/background.ts";
import type { CommandResult } from "../workspace/shell.ts";
import type { Workspace, WorkspacePath } from "../workspace/workspace.ts";
import type { ChangedFile, FileEffects } from "./changed-files.ts";

/** `End` is what a tool may end its conversation with. Most tools end none. */
export interface ToolResult<End = never> {
  /** What the model reads. */
  output: string;
  /** A last line for the model, which stays whole when `output` is cut, and out of the file that holds all of it. */
  closingLine?: string;
  failed?: boolean;
  /** The first files that a command changed. Absent if there are none. */
  changed?: ChangedFile[];
  /** Files that the user named, and that this call reached for in vain. */
  missing?: string[];
  images?: Image[];
  /** Ends the conversation with this value. */
  ending?: End;
  /** The model must read this result before it acts again, so later calls in the same reply are not run. */
  barrier?: boolean;
}

/** What one call may use. Writes and commands go through it so that they are confined and journaled. */
export interface ToolContext {
  workspace: Workspace;
  callId: string;
  signal: AbortSignal;
  /** Output beyond this length is moved to a file, so a tool that can page should stay within it. */
  maxOutputChars: number;
  seesImages: boolean;
  /** If there are any, no other host may be reached. */
  allowedHosts?: string[];
  /** Saves the earlier version, then replaces the file. Throws a `Refusal` where the worker may not write. */
  writeFile(path: WorkspacePath, bytes: Uint8Array): void;
  runCommand(command: string): Promise<CommandResult>;
  /** The same, with what it did to the files. `timeoutMs` can only shorten the run's limit. */
  runWatched(command: string, timeoutMs?: number): Promise<CommandResult & { effects: FileEffects }>;
  /** Absent for a role that may start none. */
  processes?: Processes | undefined;
  /** Runs a call that may change files by its own means, so that the record of changes has them. */
  watching<T>(call: () => Promise<T>): Promise<T>;
  /** Notes that a file (by its relative path) or a URL (with the text it gave) was read. */
  noteRead(source: string, text?: string): void;
}

export interface Tool<End = never> extends ToolSpec {
  /** Whether a call that a crash interrupted may be run again. If not, the model is told that it was interrupted. */
  repeatable: boolean;
  /** It changes nothing, so it may run beside other such calls. */
  readsOnly?: boolean;
  /** How a small model is shown it, if that differs. */
  short?: Omit<ToolSpec, "name">;
  /** Whatever it throws reaches the model as a failed result. */
  run(input: Json, context: ToolContext): Promise<ToolResult<End>>;
}

interface ToolDefinition<Input, End> {
  name: string;
  /** A few words, which are all that a small model is told. */
  description: string;
  /** When and how to use it, for every other model. */
  manual?: string;
  /** Fields that a small model is not shown. */
  advanced?: string[];
  input: z.ZodType<Input>;
  repeatable: boolean;
  readsOnly?: boolean;
  run(input: Input, context: ToolContext): Promise<ToolResult<End>> | ToolResult<End>;
}

/** About a sixth of the context, and never so much that one result is dear to carry through a long conversation. */
export function outputLimit(contextTokens: number): number {
  return Math.min(30_000, Math.floor(contextTokens * 0.6));
}

/** Keywords that cost tokens, or that some servers refuse. */
const UNSHOWN = ["minimum", "maximum", "exclusiveMinimum", "minLength", "pattern", "default", "propertyNames"];

/** A schema as a model is shown it. */
export function simpleSchema(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io: "input",
    override: ({ jsonSchema }) => {
      for (const keyword of UNSHOWN) delete jsonSchema[keyword];
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return rest;
}

const squashed = (name: string) => name.toLowerCase().replace(/[-_]/g, "");

/** Models often send null for a field that they mean to leave out, and `oldText` for `old_text`. */
function tidied(input: Json, fields: string[]): Json {
  if (!isObject(input)) return input;
  const meant = (name: string) =>
    fields.find((field) => !(field in input) && squashed(field) === squashed(name)) ?? name;
  return Object.fromEntries(
    Object.entries(input).flatMap(([name, value]) => (value === null ? [] : [[meant(name), value]])),
  );
}

/** The line that opens a result when the call had arguments that did nothing. */
export function ignoredLine(names: string[], reason: string): string {
  return names.length > 0 ? `[Ignored: ${brief(names.join(", "))}. ${reason}]\n` : "";
}

/** Each worker gets tools of its own, and converting their schemas anew would delay its first request. */
const shown = new WeakMap<object, JsonSchema>();

export function defineTool<Input, End = never>(definition: ToolDefinition<Input, End>): Tool<End> {
  const { name, description, manual, advanced = [], input, repeatable, readsOnly } = definition;
  const parameters = shown.get(input) ?? simpleSchema(input);
  shown.set(input, parameters);
  const properties = Object.entries(parameters.properties ?? {});
  const fields = properties.map(([field]) => field);
  const basic = Object.fromEntries(properties.filter(([field]) => !advanced.includes(field)));
  return {
    name,
    description: manual ?? description,
    parameters,
    short: { description, parameters: { ...parameters, properties: basic } },
    repeatable,
    readsOnly,
    async run(raw, context) {
      const given = tidied(raw, fields);
      const unknown = Object.keys(isObject(given) ? given : {}).filter((field) => !fields.includes(field));
      const ignored = ignoredLine(unknown, `${name} takes only ${fields.join(", ")}.`);
      const parsed = input.safeParse(given);
      if (!parsed.success)
        throw new Refusal(`${ignored}The arguments do not fit ${name}:\n${z.prettifyError(parsed.error)}`);
      try {
        const result = await definition.run(parsed.data, context);
        return { ...result, output: ignored + result.output };
      } catch (error) {
        throw ignored && error instanceof Refusal ? new Refusal(ignored + error.message) : error;
      }
    },
  };
}

/** For a tool that is not Milepost's own, which may write any file. */
export function watched(tool: Tool): Tool {
  return { ...tool, run: (input, context) => context.watching(() => tool.run(input, context)) };
}
