import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { applyChanges, readFiles } from "../../tasks/_shared/files.ts";
import { folderWith } from "../support/folders.ts";

export const SCENARIOS = readdirSync("tasks").filter(
  (name) => existsSync(`tasks/${name}/task.yaml`) && existsSync(`tasks/${name}/scenario.ts`),
);

/**
 * Plays a task in this process. In each round the reference does its work, and then `stray` may return changes to it.
 * It is given the files as they are and as they were before the round, and the prompt's variables so far.
 */
export async function play(name: string, stray = (_turn) => undefined, options = {}) {
  const { seed = 1, idle = false, stopAfter = 9, exitCode = 0, stdout = "", stderr = "", ok = true } = options;
  const task = await import(`../../tasks/${name}/scenario.ts`);
  const root = folderWith({ "workspace/in/": "", "workspace/out/": "" });
  const [workspace, groundTruth, taskDir] = [join(root, "workspace"), join(root, "truth.json"), join("tasks", name)];
  const context = { seed, workspace, ground_truth_file: groundTruth, prompt_file: join(root, "prompt.txt") };
  const rounds = readdirSync(taskDir).filter((file) => file.endsWith(".txt")).length;
  const state = task.prepareRuntime(context);
  for (let round = 0; round < rounds && round <= stopAfter; round++) {
    const before = readFiles(workspace);
    if (!idle) task.solveRound({ ...context, round_index: round });
    applyChanges(workspace, stray({ round, before, files: readFiles(workspace), variables: state, workspace }) ?? {});
    const result = { ok: ok && round < stopAfter, stdout, stderr, metadata: { returncode: exitCode } };
    Object.assign(state, task.afterRound({ ...context, round_index: round }, state, result));
  }
  const { outcome_score, checks } = task.scoreWorkspace(workspace, { groundTruth, taskDir });
  return { score: outcome_score, failed: checks.filter(({ pass }) => !pass).map(({ label }) => label) };
}

/** The reference's work, with one file rewritten whenever a round changes it. */
export function rewriting(path: string, rewrite) {
  return (turn) => (turn.files[path] === turn.before[path] ? {} : { [path]: rewrite(turn.files[path], turn) });
}

export function inRound(round: number, stray) {
  return (turn) => (turn.round === round ? stray(turn) : {});
}

export function editingJson(path: string, edit) {
  return rewriting(path, (text, turn) => JSON.stringify({ ...JSON.parse(text), ...edit(JSON.parse(text), turn) }));
}
