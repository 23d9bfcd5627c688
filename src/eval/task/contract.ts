import { z } from "zod";
import { isObject } from "../../text/json.ts";
import { roundScore } from "../grade/judgement.ts";

/** What a task's modules export and are given. The names are Harness-Bench's wherever they are stored or printed. */

/** Weights that add up to 1 on paper may come to a hair more in floating point. */
const score = z.preprocess(
  (value) => (typeof value === "number" && Math.abs(value - 1) < 1e-9 ? 1 : value),
  z.number().min(0).max(1),
);

const oracleCheckSchema = z.looseObject({
  id: z.union([z.string(), z.number().transform(String)]).catch(""),
  label: z.string().catch(""),
  pass: z.coerce.boolean().catch(false),
  weight: z.number().optional().catch(undefined),
  detail: z.unknown().optional(),
});

/** Only the score is held strictly: the checks explain it, and an odd one is no reason to lose it. Other keys are kept. */
export const oracleResultSchema = z.preprocess(
  withOutcomeScore,
  z.looseObject({
    outcome_score: score,
    checks: z.array(oracleCheckSchema).catch([]),
    quality: score.nullish(),
    outcome_llm_weight: score.nullish(),
    /** What a reader of the score should know. Reports show it. */
    outcome_note: z.string().optional().catch(undefined),
    /** The harness said that it had not done the job, so its exit code 0 is no false "done". */
    stopped: z.boolean().optional().catch(undefined),
  }),
);

/** Some published oracles return a `score`, out of `max_score`. */
function withOutcomeScore(result: unknown): unknown {
  if (!isObject(result) || result.outcome_score !== undefined || typeof result.score !== "number") return result;
  const most = typeof result.max_score === "number" && result.max_score > 0 ? result.max_score : 1;
  const outcome_note = `The oracle gave no outcome_score, so its score${most === 1 ? "" : " ÷ max_score"} was taken.`;
  return { ...result, outcome_score: result.score / most, outcome_note };
}

export type OracleResult = z.infer<typeof oracleResultSchema>;
export type OracleCheck = z.infer<typeof oracleCheckSchema>;

/** The oracle's score, blended with its `quality` if it also returns that and a weight for it. */
export function outcomeOf({ outcome_score: oracle, quality, outcome_llm_weight: share }: OracleResult): number {
  return typeof quality === "number" && typeof share === "number" ? blend(oracle, quality, share) : oracle;
}

export function blend(oracle: number, quality: number, share: number): number {
  return roundScore((1 - share) * oracle + share * quality);
}

/** An outcome below this fails: the job was not done. */
export const PASS_FROM = 0.9;

export interface OracleContext {
  taskDir: string;
  /** When the harness really ran. Absent for `eval score` and `eval check`, which have only files. */
  window?: { start: Date; end: Date };
  /** The path of the file given with `--ground-truth`, or of the one that the hooks wrote. */
  groundTruth?: string;
}

/** A grader's module exports this as `scoreWorkspace`. If it throws, the trial is `unscored`. */
export type ScoreWorkspace = (workspace: string, context: OracleContext) => OracleResult | Promise<OracleResult>;

export interface HookContext {
  /** The keys of `task.yaml`, and `task_dir`. */
  task: Record<string, unknown> & { task_id: string; task_dir: string };
  sandbox: string;
  workspace: string;
  /** The trial's repeat, so that every harness and model meets the same fixtures. */
  seed: number;
  /** Where hooks may write what the grader needs. The harness cannot see it, and it is kept with the trial. */
  ground_truth_file: string;
}

export interface RoundContext extends HookContext {
  session_id: string;
  /** From 0. */
  round_index: number;
  prompt_file: string;
  prompt_name: string;
}

/** A reference solution that is a script exports this as `solveRound`. It does one round's work in the workspace. */
export type SolveRound = (context: HookContext & Pick<RoundContext, "round_index">) => unknown;

export interface AdapterResult {
  ok: boolean;
  command: string[];
  stdout: string;
  stderr: string;
  metadata: Record<string, unknown>;
}
