import { mkdtemp, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeFolder } from "../folders.ts";
import type { TaskModules, TrialPaths } from "./modules.ts";
import { renderPrompt } from "./prompt.ts";
import type { Task } from "./task.ts";

/** A throw-away place in which a task's modules are tried without a harness. */
export interface Stage extends TrialPaths {
  task: Task;
  modules: TaskModules;
}

export async function onStage<T>(task: Task, modules: TaskModules, work: (stage: Stage) => Promise<T>): Promise<T> {
  const root = await realpath(await mkdtemp(join(tmpdir(), "milepost-check-")));
  const sandbox = join(root, "sandbox");
  const paths = { sandbox, workspace: join(sandbox, "workspace"), groundTruth: join(root, "ground_truth.json") };
  try {
    return await work({ task, modules, ...paths });
  } finally {
    await modules.cleanUp();
    await removeFolder(root);
  }
}

export type RoundWork = (stage: Stage, index: number, prompt: string) => Promise<void>;

/** Runs the hooks between the rounds as a trial does, with `work` in the harness's place. */
export async function rehearseRounds(stage: Stage, work?: RoundWork): Promise<void> {
  const { task, modules, sandbox, workspace } = stage;
  for (const [index, { name, text }] of task.prompts.entries()) {
    const prompt = renderPrompt(text, workspace, modules.variables);
    const promptFile = join(sandbox, "prompt.txt");
    await writeFile(promptFile, prompt);
    await work?.(stage, index, prompt);
    await modules.afterRound(
      { session_id: "check", round_index: index, prompt_file: promptFile, prompt_name: name },
      { ok: true, command: [], stdout: "", stderr: "", metadata: { returncode: 0, timed_out: false } },
    );
  }
}
