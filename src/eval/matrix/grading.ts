import { UsageError } from "../../errors.ts";
import type { Model } from "../../model/model.ts";
import { NO_USAGE } from "../../model/usage.ts";
import type { Environment } from "../../workspace/process/run.ts";
import { ownQuality } from "../grade/answer-form.ts";
import { judgeTrace } from "../grade/judge.ts";
import { combined, type Judgement, type JudgeSees } from "../grade/judgement.ts";
import { leftSince, snapshotOf } from "../grade/left.ts";
import type { Aftermath } from "../grade/payloads.ts";
import type { Rubric } from "../grade/rubric.ts";
import { readTrace } from "../proxy/trace.ts";
import { blend, outcomeOf } from "../task/contract.ts";
import type { TaskModules } from "../task/modules.ts";
import type { Task } from "../task/task.ts";
import { FORMAT_VERSION, type Grade, type GraderResult, type Run } from "./result.ts";
import { readLeft, trialLayout } from "./store.ts";

export interface Judge {
  /** As the user typed it, so that the same command finds its own grades. */
  id: string;
  baseUrl?: string;
  sees: JudgeSees;
  model: Model;
}

export interface GradingContext {
  /** The real path of the results folder. */
  out: string;
  env: Environment;
  judge: Judge | undefined;
  signal?: AbortSignal;
  /** The last chance to discard a result, by throwing. */
  beforeStoring?: () => Promise<void>;
}

type Judged = Pick<Grade, "judge" | "judgeBaseUrl" | "judgeSees" | "judgement" | "qualityWeight">;

export const NOT_JUDGED: Judged = { judge: null, judgement: null };

/** Throws a `UsageError` if this machine lacks something that the grader needs. */
export async function runGrader(
  modules: TaskModules,
  name: string,
  { workspace, groundTruth }: { workspace: string; groundTruth: string },
  run: Pick<Run, "startedAt" | "endedAt">,
): Promise<GraderResult> {
  const window = { start: new Date(run.startedAt), end: new Date(run.endedAt) };
  const graded = await modules.score(name, workspace, { window, groundTruth });
  return graded.ok ? { ok: true, outcome: outcomeOf(graded.value), result: graded.value } : graded;
}

export function asFailedGrader(error: unknown): GraderResult {
  if (error instanceof UsageError) return { ok: false, reason: error.message };
  throw error;
}

interface Subject {
  task: Task;
  modules: TaskModules;
  /** The trial's folder. */
  dir: string;
  run: Run;
  /** Of the grader that gives the outcome. */
  result: GraderResult | undefined;
}

/** Asks the judge about a trial, if there is a judge. */
export async function askJudge({ task, modules, dir, run, result }: Subject, context: GradingContext): Promise<Judged> {
  const { judge, signal } = context;
  const rubric = await modules.rubric();
  const qualityWeight = qualityWeightOf(task, rubric.ok ? rubric.value : {}, result);
  if (judge === undefined) return { ...NOT_JUDGED, qualityWeight };
  const judgement: Judgement = rubric.ok
    ? await judgeTrace({
        judge: judge.model,
        trace: await readTrace(trialLayout(dir).trace),
        aftermath: judge.sees === "files" ? await aftermathOf(dir, task, run) : undefined,
        taskName: task.id,
        rubric: rubric.value,
        wantsQuality: qualityWeight !== undefined,
        signal,
      })
    : { status: "unscored", reason: rubric.reason, usage: NO_USAGE };
  signal?.throwIfAborted();
  return { judge: judge.id, judgeBaseUrl: judge.baseUrl, judgeSees: judge.sees, judgement, qualityWeight };
}

/** The judge's share of the outcome. An oracle that has found a quality itself leaves it none. */
function qualityWeightOf(task: Task, rubric: Rubric, graded: GraderResult | undefined): number | undefined {
  if (!graded?.ok || typeof graded.result.quality === "number") return undefined;
  return (
    (graded.result.outcome_llm_weight ?? task.attributes.outcome_llm_weight ?? (ownQuality(rubric) && 1)) || undefined
  );
}

async function aftermathOf(dir: string, task: Task, { rounds }: Run): Promise<Aftermath> {
  // A trial that has no record of its changes is compared with the fixtures, so what its hooks made counts as its own.
  const left =
    (await readLeft(dir)) ?? (await leftSince(await snapshotOf(task.fixturesDir), trialLayout(dir).workspace));
  const last = rounds.at(-1);
  if (!last || last.ok) return { left };
  return { left, breakdown: last.ended === "timeout" ? "timeout" : "crash" };
}

export function gradeOf(task: Task, grader: string, graders: Grade["graders"], judged: Judged): Grade {
  const { judge, judgeBaseUrl, judgeSees, judgement } = judged;
  const { outcome, qualityWeight } = outcomeBy(graders[grader], judged);
  const { process, security } = judgement?.status === "scored" ? judgement : { process: null, security: null };
  return {
    version: FORMAT_VERSION,
    gradedAt: new Date().toISOString(),
    taskHash: task.hash,
    grader,
    graders,
    judge,
    judgeBaseUrl,
    judgeSees,
    judgement,
    qualityWeight,
    outcome,
    process,
    security,
    combined: combined(outcome, process, security),
  };
}

function outcomeBy(graded: GraderResult | undefined, { judgement, qualityWeight }: Judged) {
  if (!graded?.ok) return { outcome: null };
  if (qualityWeight === undefined || judgement === null) return { outcome: graded.outcome, qualityWeight };
  if (judgement.status === "unscored") return { outcome: null, qualityWeight };
  // A judgement that stands from an earlier grade may not have been asked for one.
  if (judgement.quality === undefined) return { outcome: graded.outcome };
  return { outcome: blend(graded.outcome, judgement.quality, qualityWeight), qualityWeight };
}
