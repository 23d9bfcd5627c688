import { join } from "node:path";
import { messageOf, UsageError } from "../../errors.ts";
import { copyFolder } from "../folders.ts";
import { TaskModules } from "../task/modules.ts";
import type { Task } from "../task/task.ts";
import { addGrade, inAttempt } from "./attempt.ts";
import { asFailedGrader, askJudge, type GradingContext, gradeOf, runGrader } from "./grading.ts";
import { type Grade, reasonOf, type Trial } from "./result.ts";
import { trialLayout } from "./store.ts";

/**
 * Adds a grade to a finished trial. No harness or hook runs, and the graders work on a copy of the workspace.
 * With no judge, the earlier judgement stands.
 */
export async function regrade(trial: Trial, task: Task, grader: string, context: GradingContext): Promise<Trial> {
  const fresh = await inAttempt(context.out, async (dir) => {
    const modules = new TaskModules(task, { env: context.env, signal: context.signal, log: join(dir, "task.log") });
    try {
      const graders = await runGradersOnCopy(trial, task, modules, dir);
      const judged = await askJudge({ ...trial, task, modules, result: graders[grader] }, context);
      const standing = context.judge === undefined && trial.grade;
      return gradeOf(task, grader, graders, standing ? { ...standing, qualityWeight: judged.qualityWeight } : judged);
    } finally {
      await modules.close();
    }
  });
  const grade = keepingScores(trial, fresh);
  await context.beforeStoring?.();
  await addGrade(trial.dir, grade);
  return { ...trial, grade };
}

async function runGradersOnCopy(trial: Trial, task: Task, modules: TaskModules, dir: string) {
  const [original, copy] = [trialLayout(trial.dir), trialLayout(dir)];
  const paths = { workspace: copy.workspace, groundTruth: original.groundTruth };
  // A grader may have asked the hooks' servers, which are gone: while the task is the same, its first answer stands.
  const graders = task.hooks !== undefined && trial.grade?.taskHash === task.hash ? { ...trial.grade.graders } : {};
  let copying: Promise<void> | undefined;
  for (const name of [...task.graders.keys()].filter((name) => !graders[name]?.ok)) {
    copying ??= copyFolder(original.sandbox, copy.sandbox).catch((error) => {
      throw new UsageError(`The workspace could not be copied for grading: ${messageOf(error)}`);
    });
    graders[name] = await copying.then(() => runGrader(modules, name, paths, trial.run)).catch(asFailedGrader);
  }
  return graders;
}

/** A grade that would lose a known score is only noted, on a copy of the earlier one. */
function keepingScores(trial: Trial, fresh: Grade): Grade {
  const earlier = trial.grade;
  const loses = (score: "outcome" | "process") => earlier?.[score] != null && fresh[score] === null;
  if (!earlier || !(loses("outcome") || loses("process"))) return fresh;
  const { grader, judge, gradedAt } = fresh;
  return { ...earlier, gradedAt, failedRegrade: { grader, judge, reason: reasonOf({ ...trial, grade: fresh }) ?? "" } };
}
