import type { Json } from "../text/json.ts";
import type { Effort } from "./effort.ts";
import type { AgentRole } from "./roles.ts";

export type { Json };

export type JsonSchema = { [keyword: string]: unknown };

export type Role = AgentRole | "judge";

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
}

/** `data` is base64. */
export interface Image {
  mediaType: string;
  data: string;
}

/** What a provider attached to a part (a signature, an item id). It is stored and sent back unchanged. */
export type ProviderData = { [provider: string]: { [key: string]: Json } };

export interface ToolCall {
  type: "call";
  /** Unique within the conversation. */
  id: string;
  name: string;
  arguments: Json;
  /** Set when the arguments were cut off or are not JSON. Such a call is never run; `arguments` is then `{}`. */
  broken?: { reason: "cut_off" | "not_json"; raw: string };
  providerData?: ProviderData;
}

export type ReplyPart =
  | { type: "text"; text: string; providerData?: ProviderData }
  | { type: "reasoning"; text: string; providerData?: ProviderData }
  | ToolCall;

export type Message =
  | { role: "user"; text: string; images?: Image[] }
  | { role: "assistant"; parts: ReplyPart[] }
  | { role: "tool"; callId: string; name: string; text: string; failed: boolean; images?: Image[] };

export interface ModelRequest {
  role: Role;
  /** The id of a worker's subtask. */
  subtask?: string;
  system: string;
  messages: Message[];
  /** How many leading messages are, like the system prompt and tools, the same in every run. Left out, nothing is. */
  fixedMessages?: number;
  tools: ToolSpec[];
  /** Words alone are of no use. The embedded model then writes nothing but calls, and others are left to choose. */
  needsCall?: boolean;
  maxOutputTokens?: number;
  /** The user set `maxOutputTokens`, so it is not raised even if reasoning uses it up. */
  outputIsCapped?: boolean;
  /** Left out, a model that can reason does. */
  effort?: Effort;
  temperature?: number;
  seed?: number;
  /** GBNF that the reply's text must follow. Only for a model whose `info.takesGrammar` is true. */
  grammar?: string;
  /** Send the images even if the model is not known to see them. */
  keepsImages?: boolean;
  /** Offer the provider's own web search, where it has one. */
  webSearch?: boolean;
}

/** Four counters that do not overlap: `input` is what was neither read from a cache nor written to one. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** US dollars; null when the price is unknown. */
  cost: number | null;
  /** The server sent no counts, so these are ours. */
  estimated: boolean;
  /** The price is an upper bound, and so is the cost. */
  costIsBound?: true;
}

export interface Reply {
  parts: ReplyPart[];
  /** `length`: the output limit cut the reply short. */
  stop: "end" | "length";
  usage: Usage;
}

export interface ModelFailure {
  /**
   * - `overflow`: the request does not fit the model's context; a shorter one may.
   * - `credit`: the account is out of credit.
   * - `settings`: the key, the model's name or a server setting is wrong; asking again cannot help.
   * - `unavailable`: no usable answer came, retries included.
   * - `aborted`: the caller's signal fired.
   */
  kind: "overflow" | "credit" | "settings" | "unavailable" | "aborted";
  /** Names the cause and the cure, and holds no key. */
  message: string;
  /** The server's own words, if it refused what the request holds. One with less of the history may pass. */
  refusal?: string;
  /** What the tries that failed were charged for, if anything. */
  usage?: Usage;
}

export type ModelResult = { ok: true; reply: Reply } | { ok: false; failure: ModelFailure };

/** How far a local model is with a request. Tokens that it had cached are not counted. */
export type Work =
  { type: "reading"; doneTokens: number; totalTokens: number } | { type: "writing"; doneTokens: number };

export interface RespondOptions {
  signal?: AbortSignal;
  /** Called with each piece of the reply as it arrives. A retry starts the reply again. */
  onText?: (piece: string) => void;
  /** Called after each step of a local model, whether or not that gave text. */
  onWork?: (work: Work) => void;
  /** Called before waiting to try again. */
  onRetry?: (reason: string, waitMs: number) => void;
  /** The server refused the request with `reason`, and took a plainer one. `remedy` says what changed. */
  onConcession?: (reason: string, remedy: string) => void;
}

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export interface ModelInfo {
  /** `provider:name`, as the user would type it. */
  id: string;
  contextTokens: number;
  price: Price | undefined;
  /** The model is not in the table of prices, and `price` is the highest of its family. */
  priceIsBound?: boolean;
  /** The server says what each reply cost, so a cost limit holds without a price. */
  reportsCost?: boolean;
  /** The longest reply that it can give. Where this is not known, no limit is sent unless one is asked for. */
  maxOutputTokens?: number;
  /** It is asked to reason when no effort is named. */
  reasons?: boolean;
  /** The levels that it takes, where they are known. */
  efforts?: Effort[];
  /** The day on which its provider withdrew it. */
  retired?: string;
  seesImages: boolean;
  takesGrammar: boolean;
  /** Whether it has a tool format of its own. */
  callsTools: boolean;
  /** The number of weights. Known only for a local model and for Ollama's. */
  parameters?: number;
  /** How many requests it is worth sending at once. */
  parallel: number;
  /** Its replies come from a script, which knows only the roles and fields that it was written for. */
  scripted?: boolean;
}

export interface Model {
  readonly info: ModelInfo;
  /** Retries what is worth retrying. It never rejects for a fault of the model or its server. */
  respond(request: ModelRequest, options?: RespondOptions): Promise<ModelResult>;
  close(): Promise<void>;
}

/** What opening a model may need to tell the user. */
export type OpenProgress =
  { type: "notice"; text: string } | { type: "progress"; label: string; doneBytes: number; totalBytes: number };

export interface OpenOptions {
  /** Keys and `HF_*` settings are read from here. */
  env: Record<string, string | undefined>;
  baseUrl?: string;
  contextTokens?: number;
  price?: Price;
  /** Whether the model takes images, where its name does not tell. */
  seesImages?: boolean;
  /** How long a reply may make no progress before it is given up and tried again. */
  silenceMs?: number;
  /** The first wait before trying again, half a second by default. Later waits are multiples of it. */
  retryWaitMs?: number;
  signal?: AbortSignal;
  onProgress?: (progress: OpenProgress) => void;
}

/** A model with fewer weights can call a tool, but cannot steer a whole job by itself. */
export const FEWEST_UNGUIDED_PARAMETERS = 3.5e9;

/** Whether a model should by default be asked narrow questions under a grammar, rather than be handed the tools. */
export function needsGuidance({ takesGrammar, callsTools, parameters }: ModelInfo): boolean {
  return takesGrammar && (!callsTools || (parameters !== undefined && parameters < FEWEST_UNGUIDED_PARAMETERS));
}

const FEWEST_PARAMETERS_FOR_LONG_PROMPTS = 10e9;
const LARGEST_SMALL_CONTEXT = 16_384;

/** A model that is small, has little context, or reads on this machine's own processor is told only what it must know. */
export function needsShortPrompts({ id, parameters = Infinity, contextTokens }: ModelInfo): boolean {
  const isSmall = parameters < FEWEST_PARAMETERS_FOR_LONG_PROMPTS || contextTokens <= LARGEST_SMALL_CONTEXT;
  return isSmall || id.startsWith("local:");
}

export function textOf(parts: ReplyPart[]): string {
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

export function callsOf(parts: ReplyPart[]): ToolCall[] {
  return parts.filter((part) => part.type === "call");
}

/** `execute` is an outside agent's own tool for that. */
export function runsCommand({ name }: ToolCall): boolean {
  return name === "shell" || name === "execute";
}
