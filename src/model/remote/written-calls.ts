import { isObject, parseJson } from "../../text/json.ts";
import type { Json, ToolSpec } from "../model.ts";
import { decodeBySchema } from "./arguments.ts";

interface WrittenCall {
  name: string;
  arguments: Json;
}

interface Found<Call> {
  calls: Call[];
  /** The text around the calls. */
  rest: string;
}

/**
 * Calls that a model wrote as text, because its server did not parse them. All must name an offered tool and fit its
 * schema, or none is returned: a `finish` must not run without the write that came before it.
 */
export async function writtenCalls(text: string, tools: ToolSpec[]): Promise<Found<WrittenCall> | undefined> {
  // A call that the model only thought about is not one that it made.
  const said = text.replace(/^\s*<think>[\s\S]*?(<\/think>|$)/, "").trim();
  const found = inJson(said) ?? inTags(said);
  if (!found || found.calls.length === 0) return undefined;
  const calls: WrittenCall[] = [];
  for (const call of found.calls) {
    const tool = tools.find(({ name }) => name === call?.name);
    if (!call || !tool) return undefined;
    const decoded = decodeBySchema(call.arguments, tool.parameters);
    if (!(await fits(decoded, tool))) return undefined;
    calls.push({ name: tool.name, arguments: decoded });
  }
  return { calls, rest: found.rest.trim() };
}

/** The whole text, or a fenced block that ends it. JSON in the middle of prose is an example. */
function inJson(text: string): Found<WrittenCall | undefined> | undefined {
  const fenced = /(?:^|\n)```(?:json|tool_call)?\n([[{][\s\S]*)\n```$/.exec(text);
  const value = parseJson(fenced?.[1] ?? text.replace(/^(\[TOOL_CALLS\]|<\|python_tag\|>)/, ""));
  if (value === undefined) return undefined;
  return { calls: (Array.isArray(value) ? value : [value]).map(fromJson), rest: text.slice(0, fenced?.index ?? 0) };
}

const TAGGED = /<tool_call>([\s\S]*?)(?:<\/tool_call>|$)|(<function=[\s\S]*?(?:<\/function>(?:\s*<\/tool_call>)?|$))/g;
const FUNCTION = /^\s*<function=([\w.-]+)>([\s\S]*)<\/function>/;
const PARAMETER = /<parameter=([\w.-]+)>\n?([\s\S]*?)\n?<\/parameter>/g;

function inTags(text: string): Found<WrittenCall | undefined> {
  const bodies = [...text.matchAll(TAGGED)].map((match) => match[1] ?? match[2] ?? "");
  return {
    calls: bodies.map((body) => fromFunctionTag(body) ?? fromJson(parseJson(body))),
    rest: text.replace(TAGGED, ""),
  };
}

function fromJson(value: Json | undefined): WrittenCall | undefined {
  if (!isObject(value)) return undefined;
  const call = isObject(value.function) ? value.function : value;
  if (typeof call.name !== "string") return undefined;
  return { name: call.name, arguments: call.arguments ?? call.parameters ?? {} };
}

function fromFunctionTag(text: string): WrittenCall | undefined {
  const [, name, body = ""] = FUNCTION.exec(text) ?? [];
  if (!name) return undefined;
  const json = parseJson(body);
  if (json !== undefined) return { name, arguments: json };
  if (body.replace(PARAMETER, "").trim() !== "") return undefined;
  return { name, arguments: Object.fromEntries([...body.matchAll(PARAMETER)].map(([, key, value]) => [key, value])) };
}

async function fits(value: Json, tool: ToolSpec): Promise<boolean> {
  const { Ajv } = await import("ajv");
  try {
    return new Ajv({ strict: false, validateSchema: false, logger: false }).validate(tool.parameters, value);
  } catch {
    // A schema that does not compile vouches for nothing.
    return false;
  }
}
