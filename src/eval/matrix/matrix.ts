import { requireLlama } from "../../model/optional-packages.ts";
import { isLocal, splitSpec } from "../../model/providers/list.ts";
import type { Environment } from "../../workspace/process/run.ts";
import type { Sandbox } from "../../workspace/sandbox/sandbox.ts";
import { secretsOf } from "../harness/sight.ts";
import { Budget, requirePrice } from "../proxy/budget.ts";
import { startProxy } from "../proxy/proxy.ts";
import { chooseGrader, findTask, type Task } from "../task/task.ts";
import { openResults } from "./attempt.ts";
import { type JobSettings, runJobs } from "./jobs.ts";
import { type ModelPool, modelPool } from "./models.ts";
import { lacksJudge, sortOut } from "./needs.ts";
import { regrade } from "./regrade.ts";
import { isVoid, type Trial } from "./result.ts";
import { type Selection, select } from "./selection.ts";
import { type JudgeChoice, labelOf, type Matrix, specsOf } from "./spec.ts";
import { readResults, spentIn } from "./store.ts";
import { runTrial } from "./trial.ts";

export interface Settings extends JobSettings {
  out: string;
  judge?: JudgeChoice;
  /** In dollars, for the whole results folder. */
  maxCost?: number;
  env: Environment;
}

/**
 * Brings a results folder up to date with a matrix, and returns its trials. It runs those that are missing, in error
 * or out of date, and only grades those that lack the grader or the judge now asked for.
 */
export async function runMatrix(
  matrix: Matrix,
  settings: Settings & { sandbox: Sandbox | undefined },
): Promise<Trial[]> {
  const { env, signal, sandbox, onEvent } = settings;
  const specs = specsOf(matrix);
  const out = await openResults(settings.out);
  const { kept, due, planned } = await sortOut(specs, out, settings.judge);
  onEvent?.(planned);
  if (due.length === 0) return kept;
  const toRun = due.filter(({ needs }) => needs === "run").map(({ spec }) => spec);
  const toGrade = due.flatMap((need) => (need.needs === "run" ? [] : need));

  const budget = await budgetOf(settings);
  const pool = modelPool({ env, signal, onProgress: onEvent });
  const proxy = await startProxy({ env });
  try {
    const models = [...new Set(toRun.map((spec) => spec.model))];
    // A missing key or package is better heard of now than after hours on the other models.
    for (const model of models) {
      if (isLocal(model.id) && model !== models[0]) requireLlama(splitSpec(model.id)[1]);
      else {
        const { info } = (await pool.get(model)).model;
        if (budget) requirePrice(info);
      }
    }
    const judge = await judgeOf(pool, settings, budget);
    const taskDirs = matrix.tasks.map((task) => task.dir);
    const secrets = secretsOf(taskDirs, out);
    const context = {
      out,
      env,
      signal,
      judge,
      proxy,
      sandbox,
      secrets,
      budget,
      oracles: new Map(),
      upstreamOf: pool.get,
    };

    const unfinished = new Set(toRun);
    const running = toRun.map((spec) => ({
      label: labelOf(spec),
      async work() {
        const trial = await runTrial(spec, context);
        unfinished.delete(spec);
        const needed = new Set([...unfinished].map(({ model }) => model));
        await pool.closeExcept([...needed, ...(settings.judge ? [settings.judge] : [])]);
        return trial;
      },
    }));
    const grading = toGrade.map(({ spec, trial }) => {
      const asked = lacksJudge(trial, settings.judge) ? judge : undefined;
      return { label: trial.run, work: () => regrade(trial, spec.task, spec.grader, { ...context, judge: asked }) };
    });
    return [...kept, ...(await runJobs([...grading, ...running], settings, budget))];
  } finally {
    await proxy.close();
    await pool.closeExcept();
  }
}

/** Grades the chosen trials of a results folder again, except those that left nothing to grade, and returns them. */
export async function regradeResults(
  grader: string | undefined,
  settings: Settings & { only?: Selection },
): Promise<Trial[]> {
  const { env, signal, onEvent } = settings;
  const all = await readResults(settings.out);
  const trials = select(all, settings.only ?? {}).filter((trial) => !isVoid(trial));
  const tasks = new Map<string, Task>();
  const planned = [];
  for (const trial of trials) {
    const task = tasks.get(trial.run.taskSource) ?? (await findTask(trial.run.taskSource));
    tasks.set(trial.run.taskSource, task);
    const earlier = [...task.graders.keys()].find((name) => name === trial.grade?.grader);
    planned.push({ trial, task, grader: chooseGrader(task, grader ?? earlier) });
  }
  const out = await openResults(settings.out);
  const pool = modelPool({ env, signal, onProgress: onEvent });
  try {
    const budget = await budgetOf(settings);
    const context = { out, env, signal, judge: await judgeOf(pool, settings, budget) };
    onEvent?.({ type: "planned", kept: all.length - trials.length, toRun: 0, toGrade: trials.length });
    const jobs = planned.map(({ trial, task, grader }) => ({
      label: trial.run,
      work: () => regrade(trial, task, grader, context),
    }));
    return await runJobs(jobs, settings, budget);
  } finally {
    await pool.closeExcept();
  }
}

async function budgetOf({ maxCost, out }: Settings): Promise<Budget | undefined> {
  return maxCost === undefined ? undefined : new Budget(maxCost, await spentIn(out));
}

async function judgeOf(pool: ModelPool, settings: Settings, budget: Budget | undefined) {
  const judge = await pool.judge(settings.judge);
  if (!judge || !budget) return judge;
  requirePrice(judge.model.info);
  return { ...judge, model: budget.over(judge.model) };
}
