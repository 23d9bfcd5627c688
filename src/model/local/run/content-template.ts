import { randomUUID } from "node:crypto";
import { Template } from "@huggingface/jinja";
import { type LlamaModel, LlamaText, SpecialTokensText, type Token } from "node-llama-cpp";
import { literalPattern } from "../../../text/escapes.ts";
import { mapStrings } from "../../../text/json.ts";
import { callsOf, type Json, type Message, type ModelRequest, textOf } from "../../model.ts";
import { type CallSyntax, writeCalls } from "./calls.ts";
import { pythonRepr } from "./python-text.ts";

const CALL = { middle: '", "arguments": ', after: "}" };

/** The forms that such templates ask for, by a tag that only that form has. */
const SYNTAXES: Record<string, CallSyntax> = {
  "<|tool_call|>": { ...CALL, open: "<|tool_call|>[", before: '{"name": "', between: ", ", close: "]" },
  "</tool_call>": {
    ...CALL,
    open: "",
    before: '<tool_call>\n{"name": "',
    after: "}\n</tool_call>",
    between: "\n",
    close: "",
  },
};

/**
 * The form of calls for a template that lists the tools but leaves calls to the content of a message, as those of
 * SmolLM3 and Granite 3 do. Undefined for any other template.
 */
export function contentSyntaxOf(template: string): CallSyntax | undefined {
  if (!/\btools\b/.test(template) || /\btool_calls\b/.test(template)) return undefined;
  return Object.entries(SYNTAXES).find(([tag]) => template.includes(tag))?.[1];
}

/** Renders such a template as transformers does, with thinking off, up to where the model's turn begins. */
export function contentRenderer(source: string, syntax: CallSyntax, model: LlamaModel) {
  const template = new Template(source);
  const tags = tagsOf(model);
  // Put into the request's text wherever a tag, or a switch such as "/think", could begin. Neither the template nor
  // the search for tags then sees one there.
  const mask = randomUUID();
  const masked = (text: string) => text.replace(/[<[/]/g, `$&${mask}`);
  // Python prints a dictionary in its own notation, where this Jinja prints JSON.
  const printsTools = /\btool\s*\|\s*string\b/.test(source);
  return ({ system, messages, tools }: Pick<ModelRequest, "system" | "messages" | "tools">): LlamaText => {
    const turns = [
      ...(system ? [{ role: "system", content: masked(system) }] : []),
      ...messages.map((message) => ({ role: message.role, content: contentOf(message, syntax, masked) })),
      ...(messages.length === 0 ? [{ role: "user", content: "" }] : []),
    ];
    const described = tools.map(({ name, description, parameters: { $schema, ...parameters } }) =>
      mapStrings({ name, description, parameters } as Json, masked, masked),
    );
    const text = template.render({
      messages: turns,
      ...(tools.length > 0 && { tools: printsTools ? described.map(pythonRepr) : described }),
      add_generation_prompt: true,
      enable_thinking: false,
      bos_token: model.tokens.bosString ?? "",
      eos_token: model.tokens.eosString ?? "",
      // Read before they are set: Python takes an undefined value to be empty, and this Jinja throws.
      system_message: "",
      controls: [],
    });
    const pieces = text.split(tags);
    return LlamaText(pieces.map((piece, i) => (i % 2 ? new SpecialTokensText(piece) : piece.replaceAll(mask, ""))));
  };
}

function contentOf(message: Message, syntax: CallSyntax, masked: (text: string) => string): string {
  if (message.role !== "assistant") return masked(message.text);
  const calls = callsOf(message.parts).map((call) => ({
    name: masked(call.name),
    arguments: mapStrings(call.arguments, masked, masked),
  }));
  return masked(textOf(message.parts)) + writeCalls(calls, syntax);
}

/** Matches, and captures, the text of any control token or added tag. */
function tagsOf(model: LlamaModel): RegExp {
  const tags = model.fileInfo.metadata.tokenizer.ggml.tokens.filter((text, id) => {
    if (!/^[<[]./.test(text)) return false;
    const { control, userDefined } = model.getTokenAttributes(id as Token);
    return control || userDefined;
  });
  const patterns = tags.toSorted((a, b) => b.length - a.length).map(literalPattern);
  return new RegExp(`(${patterns.join("|") || "(?!)"})`);
}
