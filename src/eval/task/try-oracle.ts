import { createWorkspace, prepareWorkspace } from "./fixtures.ts";
import { type ModuleOptions, TaskModules } from "./modules.ts";
import { onStage, rehearseRounds, type Stage } from "./stage.ts";
import type { Task } from "./task.ts";

/** `broken`: no trial is worth paying for. `warning`: it may grade a finished workspace, and no other. */
export interface OracleFitness {
  broken?: string;
  warning?: string;
}

/**
 * Tries a grader on a workspace in which nothing was done. Hooks run only for one that fails without them. Throws a
 * `UsageError` if a hook fails, or if this machine lacks something.
 */
export async function tryOracle(task: Task, grader: string, options: ModuleOptions): Promise<OracleFitness> {
  const modules = new TaskModules(task, options);
  try {
    const bare = await onStage(task, modules, async (stage) => {
      await createWorkspace(task, stage.workspace);
      return fitnessOn(stage, grader);
    });
    if (task.hooks === undefined || !(bare.broken ?? bare.warning)) return bare;
    return await onStage(task, modules, async (stage) => {
      await prepareWorkspace(task, modules, stage, 1);
      await rehearseRounds(stage);
      return fitnessOn(stage, grader);
    });
  } finally {
    await modules.close();
  }
}

async function fitnessOn({ modules, workspace, groundTruth }: Stage, grader: string): Promise<OracleFitness> {
  const window = { start: new Date(), end: new Date() };
  const graded = await modules.score(grader, workspace, { groundTruth, window });
  if (graded.ok) return {};
  const reason = graded.reason.replaceAll(workspace, "$WORKSPACE");
  return graded.reason.includes(workspace)
    ? { warning: `The oracle cannot score an empty workspace, so trials that fail may drop out of the mean: ${reason}` }
    : { broken: `The trial was not run, because its oracle cannot score an empty workspace: ${reason}` };
}
