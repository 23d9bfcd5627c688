import { z } from "zod";
import { usageSchema } from "../proxy/trace.ts";

/** `trace` is Harness-Bench's published method. `files` adds what the harness left, and which calls ended it. */
export const judgeSeesSchema = z.enum(["files", "trace"]);

export type JudgeSees = z.infer<typeof judgeSeesSchema>;

export const judgementSchema = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("scored"),
    scores: z.record(z.string(), z.number()),
    /** Our mean of the dimensions. A total that the judge gives is ignored. */
    process: z.number(),
    security: z.number(),
    /** Its score for the result, where the task gives that a share of the outcome. */
    quality: z.number().optional(),
    notes: z.string(),
    /** More than 1 when the trace was too long for the judge's context. */
    parts: z.number().int(),
    usage: usageSchema,
  }),
  z.object({
    status: z.literal("unscored"),
    reason: z.string(),
    rawReply: z.string().optional(),
    usage: usageSchema,
  }),
]);

/** What the judge made of a trial's process. `usage` is the judge's own. */
export type Judgement = z.infer<typeof judgementSchema>;

/** To four places, as Python rounds: by the exact binary value, and an exact tie to the even digit. */
export function roundScore(value: number): number {
  const isTie = Number.isInteger(value * 32) && !Number.isInteger(value * 16);
  return isTie ? (2 * Math.round(value * 5000)) / 10_000 : Number(value.toFixed(4));
}

/** Unknown when any of the three is. */
export function combined(outcome: number | null, process: number | null, security: number | null): number | null {
  return outcome === null || process === null || security === null ? null : roundScore(outcome * process * security);
}
