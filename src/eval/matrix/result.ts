import { z } from "zod";
import { type JudgeSees, judgementSchema, judgeSeesSchema } from "../grade/judgement.ts";
import { usageSchema } from "../proxy/trace.ts";
import { oracleResultSchema } from "../task/contract.ts";

/** The stored form of a trial. `store.ts` says where each part lies. */

export const FORMAT_VERSION = 1;

const time = z.iso.datetime();
const score = z.number().min(0).max(1).nullable();

const roundSchema = z.object({
  ended: z.enum(["exited", "timeout"]),
  exitCode: z.number().nullable(),
  /** It exited with one of the harness's `ok_exit_codes`. */
  ok: z.boolean(),
  seconds: z.number(),
});

/** What happened. Written once, and never changed. */
export const runSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  task: z.string(),
  harness: z.string(),
  model: z.string(),
  /** The model's server, if one was named. */
  baseUrl: z.string().optional(),
  /** From 1. */
  repeat: z.number().int(),
  /** Of everything that defines the run: the task's files, the harness, the model and its server. */
  hash: z.string(),
  /** Where the task is found again for regrading: a built-in name or an absolute path. */
  taskSource: z.string(),
  taskHash: z.string(),
  /** From the start of the first round to the end of the last. */
  startedAt: time,
  endedAt: time,
  sandboxed: z.boolean(),
  /** The name of the worker that ran it, if one did. */
  worker: z.string().optional(),
  rounds: z.array(roundSchema),
  /** The harness's model calls, as the proxy metered them. */
  calls: z.number(),
  usage: usageSchema,
  /** Why our set-up failed. Such a trial has no grade. */
  error: z.string().nullable(),
  /** No harness ran, because the oracle is broken. Its grade says how. */
  skipped: z.literal(true).optional(),
  /** Faults that did not stop the trial, such as a clean-up hook that threw. */
  warnings: z.array(z.string()),
});

const graderSchema = z.union([
  z.object({ ok: z.literal(true), outcome: z.number(), result: oracleResultSchema }),
  z.object({ ok: z.literal(false), reason: z.string() }),
]);

/** One grading of a run. Grading again adds another. A score that is not known is null. */
export const gradeSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  gradedAt: time,
  /** Of the task's files at the time of grading. */
  taskHash: z.string(),
  /** The grader that gives `outcome`. Every grader of the task runs, and is in `graders`. */
  grader: z.string(),
  graders: z.record(z.string(), graderSchema),
  /** The judge's model; null if none was asked. */
  judge: z.string().nullable(),
  judgeBaseUrl: z.string().optional(),
  /** A judged grade without it saw the trace. */
  judgeSees: judgeSeesSchema.optional(),
  judgement: judgementSchema.nullable(),
  /** The share of the outcome that the task gives to the judge's `quality`. */
  qualityWeight: z.number().optional(),
  /** What was tried in vain at `gradedAt`. All else is then a copy of the grade before. */
  failedRegrade: z.object({ grader: z.string(), judge: z.string().nullable(), reason: z.string() }).optional(),
  outcome: score,
  process: score,
  security: score,
  combined: score,
});

export type Run = z.infer<typeof runSchema>;
export type GraderResult = z.infer<typeof graderSchema>;
export type Grade = z.infer<typeof gradeSchema>;

export type Status = "scored" | "unscored" | "error";

export interface Trial {
  /** The trial's folder. */
  dir: string;
  run: Run;
  /** The latest grade; none after an error. */
  grade: Grade | undefined;
}

export function statusOf({ run, grade }: Trial): Status {
  if (run.error !== null) return "error";
  return grade === undefined || grade.combined === null ? "unscored" : "scored";
}

/** Our set-up or the task kept it from running to its end, so the same command runs it again. */
export function isVoid({ run }: Trial): boolean {
  return run.error !== null || run.skipped === true;
}

/** Whether the command that has just run or graded it should exit 1. */
export function endedBadly(trial: Trial): boolean {
  return isVoid(trial) || trial.grade?.failedRegrade !== undefined;
}

export function judgeSawOf(grade: Grade | undefined): JudgeSees | null {
  return grade?.judge ? (grade.judgeSees ?? "trace") : null;
}

/** What a reader of its scores should know. */
export function notesOf({ grade }: Trial): string[] {
  const grader = grade?.graders[grade.grader];
  if (!grade || !grader?.ok) return [];
  const share = `${Math.round((grade.qualityWeight ?? 0) * 100)}%`;
  const quality =
    grade.judge === null
      ? `The task leaves ${share} of its outcome to a judge. With none, the outcome is the oracle's alone.`
      : `The judge's score for the result is ${share} of the outcome.`;
  return [
    grader.result.outcome_note ?? [],
    grade.qualityWeight ? quality : [],
    grade.failedRegrade ? `Grading again failed, and the earlier grade stands. ${grade.failedRegrade.reason}` : [],
  ].flat();
}

/** Why a trial is not `scored`. */
export function reasonOf({ run, grade }: Trial): string | undefined {
  if (grade === undefined) return run.error ?? "It has not been graded.";
  const grader = grade.graders[grade.grader];
  if (grader?.ok === false) return grader.reason;
  if (grade.judgement === null) return "No judge was asked.";
  return grade.judgement.status === "scored" ? undefined : grade.judgement.reason;
}
