import { resolve } from "node:path";
import { UsageError } from "../../errors.ts";
import { checkTask } from "../../eval/task/check.ts";
import { type OracleResult, outcomeOf } from "../../eval/task/contract.ts";
import { TaskModules } from "../../eval/task/modules.ts";
import { chooseGrader, findTask, findTasks } from "../../eval/task/task.ts";
import { isFile, targetAt } from "../../system/files.ts";
import { oneLine } from "../../text/plain.ts";
import { print, printJson, say } from "../print.ts";
import { interruption } from "../signals.ts";

interface ScoreFlags {
  grader?: string;
  groundTruth?: string;
  json?: boolean;
}

export async function score(name: string, workspace: string, flags: ScoreFlags): Promise<void> {
  const task = await findTask(name);
  const grader = chooseGrader(task, flags.grader);
  const groundTruth = flags.groundTruth === undefined ? undefined : resolve(flags.groundTruth);
  if (!targetAt(workspace)?.isDirectory())
    throw new UsageError(`${workspace} is not a folder. Name the workspace to score.`);
  if (groundTruth && !isFile(groundTruth)) throw new UsageError(`--ground-truth: ${groundTruth} is not a file.`);
  if (groundTruth && task.graders.get(grader)?.endsWith(".py")) {
    throw new UsageError("A Python oracle finds its own ground_truth.json. Leave out --ground-truth.");
  }
  const modules = new TaskModules(task, { env: process.env, signal: interruption() });
  const graded = await modules.score(grader, resolve(workspace), { groundTruth }).finally(() => modules.close());
  if (graded.ok) return flags.json ? printJson(graded.value) : print(describe(graded.value));
  say(graded.reason);
  process.exitCode = 1;
}

export async function check(names: string[], flags: { grader?: string; seeds: number }): Promise<void> {
  const tasks = (await findTasks(names)).map((task) => ({ task, grader: chooseGrader(task, flags.grader) }));
  const signal = interruption();
  for (const { task, grader } of tasks) {
    print(oneLine(`${task.id} (${grader})`));
    for (const { name, sound, found } of await checkTask(task, grader, { env: process.env, signal }, flags.seeds)) {
      print(`  ${sound ? "ok  " : "FAIL"} ${oneLine(`${name}: ${found}`)}`);
      if (!sound) process.exitCode = 1;
    }
  }
}

function describe(result: OracleResult): string {
  const checks = result.checks.map(({ pass, id, label }) => `  ${pass ? "pass" : "FAIL"} ${oneLine(label || id)}`);
  return [
    `outcome ${outcomeOf(result)}`,
    ...checks,
    ...(result.outcome_note ? [oneLine(result.outcome_note)] : []),
  ].join("\n");
}
