/** Plainer ways to ask any server, once it has refused a request for something other than its history. */
import { firstFew, formatCount } from "../../text/amounts.ts";
import type { Effort } from "../effort.ts";
import type { ToolSpec } from "../model.ts";
import type { Fault } from "./fault.ts";
import { basic, withObjectsAsText } from "./schemas.ts";
import type { WireRequest } from "./wire.ts";

export interface Concession {
  /** Completes "The server refused a request, so …". */
  remedy: string;
  /** The refusal is about the model and not this request, so later ones are asked in the same way. */
  lasts: boolean;
  apply(request: WireRequest): WireRequest;
}

const LEAST_OUTPUT = 1024;
const NEIGHBOURS: Partial<Record<Effort, Effort>> = { none: "low", minimal: "low", xhigh: "high", max: "xhigh" };
const OUTPUT_LIMIT = /max_?(completion_?|output_?|new_)?tokens|(completion|output|maximum) tokens|in the output/i;
/** Signed reasoning in the history is refused in words much like those for a reasoning setting. */
const IN_THE_HISTORY = /signature|\b(messages|input|contents)[.[]\d|reasoning_content|\brs_\w|could not be verified/i;

const numbersIn = (text: string) =>
  (text.match(/\d{1,3}(?:,\d{3})+(?!\d)|\d+/g) ?? []).map((each) => Number(each.replaceAll(",", "")));

/** To the model's own limit, to what the balance covers, or to leave more of the context for the prompt. */
function lessOutput({ kind, message }: Fault, { maxOutputTokens: asked }: WireRequest): Concession | undefined {
  const numbers = numbersIn(message);
  if (!asked || !(kind === "overflow" ? numbers.includes(asked) : OUTPUT_LIMIT.test(message))) return undefined;
  const named = Math.max(0, ...numbers.filter((number) => number < asked));
  // Gemini names the first number that is too high, and a balance shrinks while other workers spend it.
  const limit = Math.floor(kind === "overflow" ? asked / 4 : kind === "credit" ? named * 0.9 : named - (named % 2));
  if (limit < LEAST_OUTPUT) return undefined;
  return {
    remedy: `replies are limited to ${formatCount(limit)} tokens`,
    lasts: kind === "rejected",
    apply: (request) => ({ ...request, maxOutputTokens: Math.min(request.maxOutputTokens ?? limit, limit) }),
  };
}

/** A rare level gives way to its neighbour, a usual one to the model's default, and that to no setting at all. */
function plainerEffort({ message }: Fault, { effort: refused }: WireRequest): Concession | undefined {
  if (!refused || !/effort|think|reasoning|encrypted content/i.test(message)) return undefined;
  const effort = refused === "on" ? undefined : (NEIGHBOURS[refused] ?? "on");
  return {
    remedy: effort && effort !== "on" ? `the effort is ${effort}` : "reasoning is left to the server",
    lasts: true,
    apply: (request) => (request.effort === refused ? { ...request, effort } : request),
  };
}

function noSearch({ message }: Fault, { webSearch }: WireRequest): Concession | undefined {
  if (!webSearch || !/search/i.test(message)) return undefined;
  return { remedy: "its web search is off", lasts: true, apply: (request) => ({ ...request, webSearch: false }) };
}

/** The tool that a refusal names, or gives the place of. */
function blamedTool(message: string, tools: ToolSpec[]): ToolSpec | undefined {
  const place = /declarations\[(\d+)/.exec(message) ?? /\btools[.[](\d+)/.exec(message);
  const quoted: string[] = message.match(/(?<=['"`])[\w-]+(?=['"`])/g) ?? [];
  return tools.find(({ name }) => quoted.includes(name)) ?? tools[Number(place?.[1])];
}

/** A run can do without an MCP server's tool, whose name alone has two underscores. */
const isOptional = ({ name }: ToolSpec) => name.includes("__");

/** A server that limits the number of tools names its limit, and no one tool. */
function fewerTools({ message }: Fault, { tools, webSearch }: WireRequest): Concession | undefined {
  if (!/\btools\b|declarations/i.test(message) || blamedTool(message, tools)) return undefined;
  const search = webSearch ? 1 : 0;
  const limits = numbersIn(message.replace(/^HTTP \d+/, "")).filter((number) => number < tools.length + search);
  const optional = tools.filter(isOptional);
  const room = Math.max(0, ...limits) - search - (tools.length - optional.length);
  if (room <= 0) return undefined;
  const dropped = optional.slice(room).map(({ name }) => name);
  return {
    remedy: `these tools are left out (choose with includeTools): ${firstFew(dropped, 5)}`,
    lasts: true,
    apply: (request) => ({ ...request, tools: request.tools.filter(({ name }) => !dropped.includes(name)) }),
  };
}

function plainerTools({ message }: Fault, { tools }: WireRequest): Concession | undefined {
  if (!/schema|parameters|keyword|additionalProperties|unknown name|declarations|\btools[.[]\d/i.test(message)) return;
  const plain = (tool: ToolSpec) => ({ ...tool, parameters: withObjectsAsText(basic(tool.parameters)) });
  const blamed = blamedTool(message, tools);
  const isMeant = (tool: ToolSpec) => !blamed || tool.name === blamed.name;
  if (tools.some((tool) => isMeant(tool) && JSON.stringify(plain(tool)) !== JSON.stringify(tool))) {
    return {
      remedy: blamed ? `the schema of ${blamed.name} is simplified` : "the tools' schemas are simplified",
      lasts: true,
      apply: (request) => ({ ...request, tools: request.tools.map((tool) => (isMeant(tool) ? plain(tool) : tool)) }),
    };
  }
  if (!blamed || !isOptional(blamed)) return undefined;
  return {
    remedy: `the tool ${blamed.name} is left out`,
    lasts: true,
    apply: (request) => ({ ...request, tools: request.tools.filter((tool) => !isMeant(tool)) }),
  };
}

/** What to try next, if anything. Each leaves less to concede, so trying again comes to an end. */
export function concessionFor(fault: Fault, request: WireRequest): Concession | undefined {
  if (fault.kind === "credit" || fault.kind === "overflow") return lessOutput(fault, request);
  if (fault.kind !== "rejected" || IN_THE_HISTORY.test(fault.message)) return undefined;
  const ways = [lessOutput, fewerTools, plainerTools, plainerEffort, noSearch];
  return ways.map((way) => way(fault, request)).find(Boolean);
}
