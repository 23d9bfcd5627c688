import {
  type ChatModelFunctions,
  type ChatWrapper,
  JinjaTemplateChatWrapper,
  type LlamaModel,
  LlamaText,
  resolveChatWrapper,
  type Token,
  type Tokenizer,
} from "node-llama-cpp";
import { callsOf, type Message, type ModelRequest, type ToolSpec, textOf } from "../../model.ts";
import { type CallSyntax, PLAIN_SYNTAX } from "./calls.ts";
import { contentRenderer, contentSyntaxOf } from "./content-template.ts";
import type { ReplyFormat } from "./draft.ts";
import { historyAsText, historyWithTools } from "./history.ts";

const UNLIKE_ANY_MESSAGE = "\u{10FFFD}";

/** How one model's prompts and replies are written. */
export interface ChatFormat extends ReplyFormat {
  /** Whether its chat template has a form for tools. */
  callsTools: boolean;
  prompt(request: ModelRequest): Token[];
  /** How many tokens at the start of a request's `prompt` come before all that varies from run to run. */
  fixedLength(request: ModelRequest, prompt: Token[]): number;
}

/** A format whose prompt ends where the model's turn begins. */
interface TurnFormat extends Omit<ChatFormat, "prompt" | "fixedLength"> {
  render(request: ModelRequest): LlamaText;
}

/** Throws for a template that cannot be used. */
export function chatFormatOf(model: LlamaModel): ChatFormat {
  const template = model.fileInfo.metadata.tokenizer.chat_template ?? "";
  const { render, ...format } = contentFormat(model, template) ?? wrapperFormat(model, template);
  const tokenizer = guardedTokenizer(model);
  function prompt(request: ModelRequest): Token[] {
    const prefill = prefillOf(request.messages);
    const messages = prefill === undefined ? request.messages : request.messages.slice(0, -1);
    const text = LlamaText(render({ ...request, messages }), prefill ?? "");
    return withOneStart(prefill?.endsWith("\n") ? asBeforeWord(text, tokenizer) : text.tokenize(tokenizer), model);
  }
  function fixedLength(request: ModelRequest, tokens: Token[]): number {
    if (request.fixedMessages === undefined) return 0;
    const fixed = request.messages.slice(0, request.fixedMessages);
    const other = prompt({ ...request, messages: [...fixed, { role: "user", text: UNLIKE_ANY_MESSAGE }] });
    const differs = tokens.findIndex((token, index) => token !== other[index]);
    return differs < 0 ? tokens.length : differs;
  }
  return { ...format, prompt, fixedLength };
}

function contentFormat(model: LlamaModel, template: string): TurnFormat | undefined {
  const calls = contentSyntaxOf(template);
  if (!calls) return undefined;
  const thought = template.includes("</think>") ? { open: "<think>", close: "</think>" } : undefined;
  return { callsTools: true, calls, thought, render: contentRenderer(template, calls, model) };
}

function wrapperFormat(model: LlamaModel, template: string): TurnFormat {
  const mentionsTools = /\b(tools|tool_calls)\b/.test(template);
  const wrapper = wrapperFor(model, template, mentionsTools);
  if (/harmony|functionary|muse/i.test(wrapper.wrapperName)) {
    throw new Error(`its ${wrapper.wrapperName} format addresses each message to a channel, which is not supported`);
  }
  const usesTemplate = wrapper instanceof JinjaTemplateChatWrapper;
  const callsTools = mentionsTools && (!usesTemplate || wrapper.usingJinjaFunctionCallTemplate);
  const defuse = <T>(value: T) => (usesTemplate ? defused(value, model) : value);
  return {
    callsTools,
    calls: callsTools ? callSyntaxOf(wrapper, model) : PLAIN_SYNTAX,
    thought: thoughtMarks(wrapper, model),
    render: ({ system, messages, tools }) =>
      wrapper.generateContextState(
        callsTools
          ? { chatHistory: historyWithTools(system, messages, defuse), availableFunctions: defuse(functionsOf(tools)) }
          : { chatHistory: historyAsText(system, messages, tools) },
      ).contextText,
  };
}

/**
 * A tokenizer may split a blank line by what follows it. SmolLM's makes it one token only before a digit or at the very
 * end, so a model that is shown that token goes on with a number.
 */
function asBeforeWord(text: LlamaText, tokenizer: Tokenizer): Token[] {
  const tokens = LlamaText(text, "A").tokenize(tokenizer);
  return tokenizer.detokenize(tokens.slice(-1)) === "A" ? tokens.slice(0, -1) : text.tokenize(tokenizer);
}

function functionsOf(tools: ToolSpec[]): ChatModelFunctions {
  const functions = tools.map(({ name, description, parameters }) => [name, { description, params: parameters }]);
  return Object.fromEntries(functions) as ChatModelFunctions;
}

/** A template writes tools and calls as its own trusted text, so a zero-width space breaks any special token in them. */
function defused<T>(value: T, model: LlamaModel): T {
  let json = JSON.stringify(value);
  for (const token of new Set(model.tokenize(json, true))) {
    const { control, userDefined } = model.getTokenAttributes(token);
    const tag = control || userDefined ? model.detokenize([token], true) : "";
    if (/^[<[]\S{3}/.test(tag)) json = json.replaceAll(tag, `${tag[0]}\u200b${tag.slice(1)}`);
  }
  return JSON.parse(json) as T;
}

/** The text that the reply is to continue, when the last message is the assistant's own. */
function prefillOf(messages: Message[]): string | undefined {
  const last = messages.at(-1);
  return last?.role === "assistant" && callsOf(last.parts).length === 0 ? textOf(last.parts) : undefined;
}

/** Thinking is turned off where a template allows it: on a laptop it costs minutes a step. */
function wrapperFor(model: LlamaModel, template: string, mentionsTools: boolean): ChatWrapper {
  if (template && !mentionsTools) {
    try {
      return new JinjaTemplateChatWrapper({ template, tokenizer: model.tokenizer, reasoning: false });
    } catch {
      // The library may still know the model by its name.
    }
  }
  // Without the second setting, a tool's result reaches the model as a quoted and escaped JSON string.
  const qwen = { thoughts: "discourage" as const, _flatFunctionResultString: true };
  const customWrapperSettings = { qwen, gemma4: { reasoning: false }, jinjaTemplate: { reasoning: false } };
  return resolveChatWrapper(model, { warningLogs: false, customWrapperSettings });
}

function callSyntaxOf({ settings }: ChatWrapper, model: LlamaModel): CallSyntax {
  const { call, parallelism } = settings.functions;
  return {
    open: writtenForm(parallelism?.call.sectionPrefix, model),
    before: writtenForm(call.prefix, model),
    middle: writtenForm(call.paramsPrefix, model),
    after: writtenForm(call.suffix, model),
    between: parallelism && writtenForm(parallelism.call.betweenCalls, model),
    close: writtenForm(parallelism?.call.sectionSuffix, model),
  };
}

function thoughtMarks({ settings }: ChatWrapper, model: LlamaModel): ReplyFormat["thought"] {
  const { prefix, suffix } = settings.segments?.thought ?? {};
  if (!suffix || !(typeof prefix === "string" || prefix instanceof LlamaText)) return undefined;
  return { open: writtenForm(prefix, model).trim(), close: writtenForm(suffix, model).trim() };
}

/** What the model writes of a mark: all that comes before a token that ends its turn. */
function writtenForm(mark: string | LlamaText | undefined, model: LlamaModel): string {
  const tokens = LlamaText(mark ?? "").tokenize(model.tokenizer, "trimLeadingSpace");
  const end = tokens.findIndex((token) => model.isEogToken(token));
  return model.detokenize(end < 0 ? tokens : tokens.slice(0, end), true);
}

/** llama.cpp finds added tags such as `<tool_call>` even in plain text. This spells them out instead. */
function guardedTokenizer(model: LlamaModel): Tokenizer {
  const spellOut = (token: Token): Token[] => {
    const tag = model.getTokenAttributes(token).userDefined ? model.detokenize([token], true) : "";
    if (!/^<.+>$/.test(tag)) return [token];
    return ["<", tag.slice(1)].flatMap((half) => model.tokenize(half, false, "trimLeadingSpace"));
  };
  const tokenize = (text: string, special = false, options?: "trimLeadingSpace") => {
    const tokens = model.tokenize(text, special, options);
    return special || !text.includes("<") ? tokens : tokens.flatMap(spellOut);
  };
  return Object.assign(tokenize, model.tokenizer) as Tokenizer;
}

/** A wrapper may add a start token to a template that opens with that very token, or leave out one that is needed. */
function withOneStart(tokens: Token[], model: LlamaModel): Token[] {
  const { bos, shouldPrependBosToken } = model.tokens;
  if (bos === null) return tokens;
  if (tokens[0] === bos) return tokens[1] === bos ? tokens.slice(1) : tokens;
  return shouldPrependBosToken ? [bos, ...tokens] : tokens;
}
