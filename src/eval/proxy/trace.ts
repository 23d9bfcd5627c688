import { createReadStream } from "node:fs";
import { z } from "zod";
import { codeOf, UsageError } from "../../errors.ts";
import type { Image, ToolSpec, Usage } from "../../model/model.ts";
import { parseJson } from "../../text/json.ts";
import { lineSplitter } from "../../text/line-splitter.ts";

export const TRACE_VERSION = 1;

export const usageSchema = z.object({
  input: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  output: z.number(),
  cost: z.number().nullable(),
  estimated: z.boolean(),
}) satisfies z.ZodType<Usage>;

/** `arguments` is the text that the model wrote, which need not be JSON. */
const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() });

const answerSchema = z.object({
  role: z.literal("assistant"),
  text: z.string(),
  reasoning: z.string().optional(),
  calls: z.array(toolCallSchema),
});

const imagesSchema = z.array(z.object({ mediaType: z.string(), data: z.string() })).optional();

const turnSchema = z.discriminatedUnion("role", [
  z.object({ role: z.literal("system"), text: z.string() }),
  z.object({ role: z.literal("user"), text: z.string(), images: imagesSchema }),
  answerSchema,
  z.object({
    role: z.literal("tool"),
    callId: z.string(),
    text: z.string(),
    failed: z.boolean(),
    images: imagesSchema,
  }),
]);

const callSchema = z.object({
  /** From 1, in order of appearance. Calls that continue one history share it. */
  conversation: z.number().int(),
  /** On a conversation's first call: the conversation whose history it starts from. */
  branchOf: z.number().int().optional(),
  /** The `x-milepost-role` and `x-milepost-subtask` headers. */
  role: z.string().optional(),
  subtask: z.string().optional(),
  wire: z.enum(["chat", "responses", "messages"]),
  model: z.string(),
  /** Set when a route took the call to another server than the trial's. */
  elsewhere: z.string().optional(),
  startedAt: z.string(),
  durationMs: z.number(),
  /** The tools on offer, when they differ from those of the conversation's previous call. */
  tools: z
    .array(z.object({ name: z.string(), description: z.string(), parameters: z.record(z.string(), z.unknown()) }))
    .optional() satisfies z.ZodType<ToolSpec[] | undefined>,
  /** The turns of the request that the conversation did not hold yet. */
  added: z.array(turnSchema),
  /** With an `error`, it is as much as had arrived. */
  answer: answerSchema.optional(),
  error: z.string().optional(),
  usage: usageSchema,
});

/** One message of a conversation, whichever wire format carried it. */
export type Turn = z.infer<typeof turnSchema>;
export type Answer = z.infer<typeof answerSchema>;
export type TracedToolCall = z.infer<typeof toolCallSchema>;
export type ModelCall = z.infer<typeof callSchema>;

export function imagesOf(turn: Turn): Image[] {
  return "images" in turn ? (turn.images ?? []) : [];
}

/** Every model call of a trial, in the order in which they ended. */
export interface Trace {
  calls: ModelCall[];
}

/** A missing file is a trace with no calls. A last line that a crash cut short is dropped; other damage is an error. */
export async function readTrace(file: string): Promise<Trace> {
  const calls: ModelCall[] = [];
  let number = 0;
  let damaged: number | undefined;
  try {
    for await (const line of linesOf(file)) {
      number += 1;
      if (line.trim() === "") continue;
      if (damaged !== undefined) refuseDamaged(file, damaged);
      const value = parseJson(line);
      if (value === undefined) damaged = number;
      else if (number === 1) checkVersion(file, value);
      else calls.push(callSchema.safeParse(value).data ?? refuseDamaged(file, number));
    }
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
  return { calls };
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const split = lineSplitter();
  for await (const piece of createReadStream(file, "utf8")) yield* split(piece);
  yield* split("\n");
}

function checkVersion(file: string, header: unknown): void {
  const version = z.object({ trace: z.number() }).safeParse(header).data?.trace;
  if (version === undefined) refuseDamaged(file, 1);
  if (version !== TRACE_VERSION) {
    throw new UsageError(`${file} is a version ${version} trace. Read it with the Milepost that wrote it.`);
  }
}

function refuseDamaged(file: string, line: number): never {
  throw new UsageError(`The trace ${file} is damaged at line ${line}. Run its trial again.`);
}
