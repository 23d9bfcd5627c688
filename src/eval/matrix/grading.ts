import { join } from "node:path";
import { messageOf, UsageError } from "../../errors.ts";
import type { Model } from "../../model/model.ts";
import { NO_USAGE } from "../../model/usage.ts";
import type { Environment } from "../../workspace/process/run.ts";
import { copyFolder } from "../folders.ts";
import { judgeTrace } from "../grade/judge.ts";
import { combined, type Judgement } from "../grade/judgement.ts";
import { readTrace } from "../proxy/trace.ts";
import { outcomeOf } from "../task/contract.ts";
import { TaskModules } from "../task/modules.ts";
import type { Task } from "../task/task.ts";
import { addGrade, inAttempt } from "./attempt.ts";
import { FORMAT_VERSION, type Grade, type GraderResult, type Run, type Trial } from "./result.ts";
import { trialLayout } from "./store.ts";

export interface Judge {
  /** As the user typed it, so that the same command finds its own grades. */
  id: string;
  baseUrl?: string;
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

type Judged = Pick<Grade, "judge" | "judgeBaseUrl" | "judgement">;

const NOT_JUDGED: Judged = { judge: null, judgement: null };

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

/** Asks the judge about the trace in `dir`, if there is a judge. */
export async function askJudge(
  task: Task,
  modules: TaskModules,
  dir: string,
  { judge, signal }: GradingContext,
): Promise<Judged> {
  if (judge === undefined) return NOT_JUDGED;
  const rubric = await modules.rubric();
  const trace = await readTrace(trialLayout(dir).trace);
  const judgement: Judgement = rubric.ok
    ? await judgeTrace({ judge: judge.model, trace, taskName: task.id, rubric: rubric.value, signal })
    : { status: "unscored", reason: rubric.reason, usage: NO_USAGE };
  signal?.throwIfAborted();
  return { judge: judge.id, judgeBaseUrl: judge.baseUrl, judgement };
}

export function gradeOf(task: Task, grader: string, graders: Grade["graders"], judged: Judged): Grade {
  const { judge, judgeBaseUrl, judgement } = judged;
  const chosen = graders[grader];
  const outcome = chosen?.ok ? chosen.outcome : null;
  const { process, security } = judgement?.status === "scored" ? judgement : { process: null, security: null };
  return {
    version: FORMAT_VERSION,
    gradedAt: new Date().toISOString(),
    taskHash: task.hash,
    grader,
    graders,
    judge,
    judgeBaseUrl,
    judgement,
    outcome,
    process,
    security,
    combined: combined(outcome, process, security),
  };
}

/**
 * Adds a grade to a finished trial. No harness or hook runs, and the graders work on a copy of the workspace.
 * With no judge, the earlier judgement stands.
 */
export async function regrade(trial: Trial, task: Task, grader: string, context: GradingContext): Promise<Trial> {
  const earlier = trial.grade;
  // A grader may have asked the hooks' servers, which are gone: while the task is the same, its first answer stands.
  const lasting = task.hooks !== undefined && earlier?.taskHash === task.hash ? earlier.graders : {};
  const grade = await inAttempt(context.out, async (dir) => {
    const copy = trialLayout(dir);
    const paths = { workspace: copy.workspace, groundTruth: trialLayout(trial.dir).groundTruth };
    const modules = new TaskModules(task, { env: context.env, signal: context.signal, log: join(dir, "task.log") });
    try {
      const stale = [...task.graders.keys()].filter((name) => !lasting[name]?.ok);
      let copying: Promise<void> | undefined;
      const graders = { ...lasting };
      for (const name of stale) {
        copying ??= copyFolder(trialLayout(trial.dir).sandbox, copy.sandbox).catch((error) => {
          throw new UsageError(`The workspace could not be copied for grading: ${messageOf(error)}`);
        });
        graders[name] = await copying.then(() => runGrader(modules, name, paths, trial.run)).catch(asFailedGrader);
      }
      const judged = context.judge ? await askJudge(task, modules, trial.dir, context) : (earlier ?? NOT_JUDGED);
      return gradeOf(task, grader, graders, judged);
    } finally {
      await modules.close();
    }
  });
  await context.beforeStoring?.();
  await addGrade(trial.dir, grade);
  return { ...trial, grade };
}
