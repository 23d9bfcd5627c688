import type { Json, ToolCall, ToolSpec } from "../../model.ts";
import { pythonJson } from "./python-text.ts";
import { either, literal, SchemaGrammar } from "./schema-grammar.ts";

/** Calls are written as `open`, then `before NAME middle ARGUMENTS after` for each, then `close`. */
export interface CallSyntax {
  open: string;
  before: string;
  middle: string;
  after: string;
  /** Undefined if a reply can hold only one call. */
  between: string | undefined;
  close: string;
}

export type WrittenCall = Pick<ToolCall, "name" | "arguments" | "broken">;

/** For a model whose chat template has no tools. Many have met this form in training, SmolLM2 among them. */
export const PLAIN_SYNTAX: CallSyntax = {
  open: "<tool_call>[",
  before: '{"name": "',
  middle: '", "arguments": ',
  after: "}",
  between: ", ",
  close: "]</tool_call>",
};

export function writeCalls(calls: WrittenCall[], syntax: CallSyntax): string {
  const { open, before, middle, after, between, close } = syntax;
  const written = calls.map((call) => before + call.name + middle + pythonJson(call.arguments) + after);
  return calls.length === 0 ? "" : open + written.join(between) + close;
}

/** The text that shows a call has begun: an opening tag less its last bracket, or else all that precedes the name. */
export function triggerOf({ open, before }: CallSyntax): string {
  const opening = (open + before).trimStart();
  return opening.match(/^(<[^>]{4,}|\[[A-Z_]{4,})/)?.[0] ?? opening.trimEnd();
}

/**
 * GBNF for the rest of a reply whose calls have begun with `written`, from the trigger on. Undefined if no call to
 * these tools starts that way.
 */
export function callsGrammar(tools: ToolSpec[], syntax: CallSyntax, written: string): string | undefined {
  const schemas = new SchemaGrammar();
  const calls = tools.map((tool) => ({
    head: syntax.before + tool.name + syntax.middle,
    rest: `${schemas.argumentsOf(tool.parameters)} ${literal(syntax.after)}`,
  }));
  const first = calls.flatMap(({ head, rest }) => {
    const start = (syntax.open + head).trimStart();
    return start.startsWith(written) ? [`${literal(start.slice(written.length))} ${rest}`] : [];
  });
  if (first.length === 0) return undefined;
  const any = either(calls.map(({ head, rest }) => `${literal(head)} ${rest}`));
  const more = syntax.between === undefined ? "" : `(${literal(syntax.between)} ${any})*`;
  return `root ::= ${either(first)} ${more} ${literal(syntax.close)}${schemas.rules}`;
}

/** Reads what was written under `callsGrammar`. Only the last call can be cut off. */
export function readCalls(written: string, syntax: CallSyntax): WrittenCall[] {
  const calls: WrittenCall[] = [];
  let rest = written.slice((syntax.open + syntax.before).trimStart().length);
  for (;;) {
    const [name = ""] = rest.split(syntax.middle, 1);
    const raw = rest.slice(name.length + syntax.middle.length);
    const length = objectLength(raw);
    if (length === undefined) return [...calls, { name, arguments: {}, broken: { reason: "cut_off", raw } }];
    calls.push({ name, arguments: JSON.parse(raw.slice(0, length)) as Json });
    const next = syntax.after + (syntax.between ?? "") + syntax.before;
    if (!raw.startsWith(next, length)) return calls;
    rest = raw.slice(length + next.length);
  }
}

/** The length of the JSON object that `text` starts with, if its braces close. */
function objectLength(text: string): number | undefined {
  let depth = 0;
  let inString = false;
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    if (char === "\\") i++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === "{") depth++;
    else if (!inString && char === "}" && --depth === 0) return i + 1;
  }
  return undefined;
}
