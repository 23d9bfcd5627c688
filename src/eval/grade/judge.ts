import { type Message, type Model, needsGuidance, textOf } from "../../model/model.ts";
import { addUsage, estimateTokens, NO_USAGE } from "../../model/usage.ts";
import { sum } from "../../text/amounts.ts";
import { clip } from "../../text/clip.ts";
import type { Trace } from "../proxy/trace.ts";
import { type AnswerForm, DIMENSIONS } from "./answer-form.ts";
import { type Judgement, roundScore } from "./judgement.ts";
import { type Aftermath, payloads } from "./payloads.ts";
import { type JudgePrompt, judgePrompt, type Rubric } from "./rubric.ts";
import { readVerdict, type Verdict, verdictGrammar } from "./verdict.ts";

interface JudgeOptions {
  judge: Model;
  trace: Trace;
  /** Without it, the judge sees the trace alone. */
  aftermath?: Aftermath | undefined;
  taskName: string;
  wantsQuality?: boolean;
  rubric?: Rubric | undefined;
  signal?: AbortSignal | undefined;
}

type Failure = { reason: string; rawReply?: string; overflow?: boolean };
type Judged = Verdict & { weight: number };

const TRIES = 3;
/** Left free for the reply, for a retry's correction, and for the reminder of the job in a later part. */
const RESERVED_TOKENS = 1100;
/** Our token counts are estimates, so a part does not fill the rest. */
const CONTEXT_SHARE = 0.8;
const SMALLEST_PART_TOKENS = 200;

/** Never rejects for a fault of the judge, and never makes up a score: what is not known is `unscored`. */
export async function judgeTrace(options: JudgeOptions): Promise<Judgement> {
  const { judge, trace, aftermath, taskName, rubric, wantsQuality = false, signal } = options;
  let usage = NO_USAGE;
  const metered: Model["respond"] = async (request) => {
    const result = await judge.respond(request, { signal });
    usage = addUsage(usage, (result.ok ? result.reply.usage : result.failure.usage) ?? NO_USAGE);
    return result;
  };
  const unscored = ({ reason, rawReply }: Failure): Judgement => ({ status: "unscored", reason, rawReply, usage });
  if (!trace.calls.some((call) => call.error === undefined)) {
    return unscored({
      reason: "There is no trace to judge: no model call of the harness was answered through the proxy.",
    });
  }

  const prompt = judgePrompt(rubric, taskName, wantsQuality);
  const free = judge.info.contextTokens - estimateTokens(prompt.system + prompt.user("")) - RESERVED_TOKENS;
  for (let partTokens = free * CONTEXT_SHARE; partTokens >= SMALLEST_PART_TOKENS; ) {
    const parts = payloads(trace, aftermath, partTokens);
    const result = await judgeParts({ info: judge.info, respond: metered }, prompt, parts);
    if (Array.isArray(result)) return { status: "scored", ...merge(result, prompt.form), usage };
    if (!result.overflow) return unscored(result);
    // A server's context may be far smaller than its model's name suggests.
    partTokens = Math.min(partTokens, Math.max(...parts.map(estimateTokens))) / 2;
  }
  return unscored({ reason: `The rubric and a part of the trace do not fit ${judge.info.id}. Use a larger judge.` });
}

type Judge = Pick<Model, "info" | "respond">;

async function judgeParts(judge: Judge, prompt: JudgePrompt, parts: string[]): Promise<Judged[] | Failure> {
  const judged: Judged[] = [];
  for (const payload of parts) {
    const result = await verdictOn(judge, prompt, payload);
    if ("reason" in result) return result;
    judged.push({ ...result, weight: payload.length });
  }
  return judged;
}

async function verdictOn({ info, respond }: Judge, prompt: JudgePrompt, payload: string): Promise<Verdict | Failure> {
  const question: Message = { role: "user", text: prompt.user(payload) };
  // A model that has to be guided cannot keep to a format unaided. Others are left free to think first.
  const guidance = needsGuidance(info) && { grammar: verdictGrammar(prompt.form) };
  const settings = { ...guidance, ...(info.id.startsWith("local:") && { temperature: 0, maxOutputTokens: 2000 }) };
  let messages: Message[] = [question];
  let rawReply: string | undefined;
  for (let tries = 1; ; tries++) {
    const result = await respond({ role: "judge", system: prompt.system, messages, tools: [], ...settings });
    if (!result.ok) {
      const { kind, message } = result.failure;
      return { reason: `The judge failed: ${message}`, rawReply, overflow: kind === "overflow" };
    }
    rawReply = textOf(result.reply.parts);
    const reading = readVerdict(rawReply, prompt.form);
    if ("scores" in reading) return reading;
    if (tries === TRIES)
      return { reason: `The judge's reply was unusable ${TRIES} times: ${reading.problem}.`, rawReply };
    messages = [
      question,
      { role: "assistant", parts: [{ type: "text", text: clip(rawReply, 400) || "(no reply)" }] },
      { role: "user", text: `That reply cannot be used: ${reading.problem}. Answer with the JSON object alone.` },
    ];
  }
}

/**
 * Each dimension is the mean over the parts, by their length. One part that closes the gate closes it for all. A
 * rubric's own dimensions count towards the process only where it lacks one of the standard three. The
 * result is known only at the end, so its quality is the last part's.
 */
function merge(parts: Judged[], { quality: source }: AnswerForm) {
  const names = [...new Set(parts.flatMap((part) => Object.keys(part.scores)))];
  const means = names.map((name) => {
    const scored = parts.filter((part) => name in part.scores);
    const total = sum(scored.map((part) => (part.scores[name] ?? 0) * part.weight));
    return [name, total / sum(scored.map((part) => part.weight))] as const;
  });
  const standard = means.filter(([name]) => DIMENSIONS.includes(name));
  const ofProcess = means.filter(([name]) => !(source && "dimension" in source && name === source.dimension));
  const counted = standard.length === DIMENSIONS.length ? standard : ofProcess.length > 0 ? ofProcess : means;
  const quality = parts.at(-1)?.quality;
  return {
    scores: Object.fromEntries(means.map(([name, mean]) => [name, roundScore(mean)])),
    process: roundScore(sum(counted.map(([, mean]) => mean)) / counted.length),
    security: parts.some((part) => part.security === 0) ? 0 : 1,
    ...(quality !== undefined && { quality: roundScore(quality) }),
    notes: parts.map(({ notes }, index) => (parts.length > 1 ? `Part ${index + 1}: ${notes}` : notes)).join("\n"),
    parts: parts.length,
  };
}
