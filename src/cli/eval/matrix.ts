import { UsageError } from "../../errors.ts";
import type { JudgeSees } from "../../eval/grade/judgement.ts";
import { findHarnesses } from "../../eval/harness/harness.ts";
import { regradeResults, runMatrix, type Settings } from "../../eval/matrix/matrix.ts";
import { defaultModelId } from "../../eval/matrix/models.ts";
import { endedBadly } from "../../eval/matrix/result.ts";
import type { Selection } from "../../eval/matrix/selection.ts";
import type { JudgeChoice, Matrix, ModelChoice } from "../../eval/matrix/spec.ts";
import { readResults } from "../../eval/matrix/store.ts";
import { chooseGrader, findTasks } from "../../eval/task/task.ts";
import type { Price } from "../../model/model.ts";
import { isLocal, splitSpec } from "../../model/providers/list.ts";
import { findSandbox, type Sandbox } from "../../workspace/sandbox/sandbox.ts";
import { EXIT_CODES } from "../exit-codes.ts";
import { say } from "../print.ts";
import { interruption } from "../signals.ts";
import { showProgress } from "./progress.ts";
import { report } from "./report.ts";

interface GradeFlags {
  judge?: string;
  judgeBaseUrl?: string;
  judgeSees?: JudgeSees;
  grader?: string;
  maxCost?: number;
  price?: Price;
  jobs: number;
}

interface RunFlags extends GradeFlags {
  harness?: string[];
  model?: string[];
  baseUrl?: string;
  context?: number;
  vision?: boolean;
  timeout?: number;
  repeat: number;
  out: string;
  sandbox: boolean;
  queue?: string;
  modelJobs?: number;
  cancel?: boolean;
}

const MAX_TRIALS = 1_000_000;

export async function run(names: string[], flags: RunFlags): Promise<void> {
  const limit = flags.timeout && { roundTimeoutMs: flags.timeout * 1000 };
  const tasks = (await findTasks(names)).map((task) => ({ ...task, ...limit }));
  const harnesses = await findHarnesses(flags.harness ?? ["milepost"]);
  for (const task of tasks) chooseGrader(task, flags.grader);
  if (tasks.length * harnesses.length * (flags.model?.length ?? 1) * flags.repeat > MAX_TRIALS) {
    throw new UsageError("That is over a million trials. Lower --repeat, or split the matrix.");
  }
  const start = flags.queue === undefined ? runHere(flags) : await runOnWorkers(flags.queue, flags);
  await withProgress(flags.out, flags, async (settings) => {
    const models = await modelsOf(flags, settings);
    const matrix = { tasks, harnesses, models, repeats: flags.repeat, grader: flags.grader };
    const { errors } = await start(matrix, { ...settings, judge: judgeOf(flags, models) });
    if (errors > 0) process.exitCode ??= 1;
  });
  if (!flags.cancel) await report(flags.out);
}

type Start = (matrix: Matrix, settings: Settings) => Promise<{ errors: number }>;

function runHere(flags: RunFlags): Start {
  if (flags.modelJobs !== undefined) throw new UsageError("--model-jobs needs --queue. On one machine, use --jobs.");
  if (flags.cancel) throw new UsageError("--cancel needs the --queue that holds the trials.");
  const sandbox = flags.sandbox ? requireSandbox() : undefined;
  return async (matrix, settings) => {
    let errors = 0;
    const onEvent: Settings["onEvent"] = (event) => {
      if (event.type === "finished" && endedBadly(event.trial)) errors++;
      settings.onEvent?.(event);
    };
    await runMatrix(matrix, { ...settings, sandbox, onEvent });
    return { errors };
  };
}

async function runOnWorkers(url: string, { sandbox, modelJobs, cancel, jobs, maxCost }: RunFlags): Promise<Start> {
  if (maxCost !== undefined) throw new UsageError("--max-cost cannot hold over workers. Leave out --queue, or it.");
  const { parseAddress } = await import("../../eval/queue/redis.ts");
  const { cancelMatrix, submitMatrix } = await import("../../eval/queue/submit.ts");
  const address = parseAddress(url, process.env);
  if (jobs > 1) say("With --queue, each worker's own --jobs counts. --model-jobs sets a limit over all workers.");
  return async (matrix, settings) => {
    if (cancel) {
      const { removed, running } = await cancelMatrix(matrix, { ...settings, address });
      say(`Trials: ${removed} taken off the queue, ${running} under way and left to finish.`);
      return { errors: 0 };
    }
    return submitMatrix(matrix, { ...settings, address, modelJobs, sandboxed: sandbox }).finally(() => {
      if (settings.signal?.aborted) say("The workers go on. To stop that, run the same command with --cancel.");
    });
  };
}

export async function grade(out: string, flags: GradeFlags & Selection): Promise<void> {
  await withProgress(out, flags, async (settings) => {
    const judge = judgeOf(flags, await serversUsedIn(out));
    const trials = await regradeResults(flags.grader, { ...settings, judge, only: flags });
    if (trials.some(endedBadly)) process.exitCode ??= 1;
  });
  await report(out);
}

/**
 * The `compatible:` judges, the latest first, and then models of a results folder. Other providers have an address of
 * their own, and their keys are not sent to one that a file names.
 */
async function serversUsedIn(out: string): Promise<ModelChoice[]> {
  const trials = await readResults(out);
  const grades = trials.flatMap(({ grade }) => grade ?? []).sort((a, b) => b.gradedAt.localeCompare(a.gradedAt));
  return [
    ...grades.map((grade) => ({ id: grade.judge ?? "", baseUrl: grade.judgeBaseUrl })),
    ...trials.map(({ run }) => ({ id: run.model, baseUrl: run.baseUrl })),
  ].filter(({ id, baseUrl }) => splitSpec(id)[0] === "compatible" && baseUrl !== undefined);
}

async function withProgress(out: string, { jobs, maxCost }: GradeFlags, work: (settings: Settings) => Promise<void>) {
  const signal = interruption();
  const progress = showProgress();
  const onEvent: Settings["onEvent"] = (event) => {
    if (event.type === "stopped") process.exitCode = EXIT_CODES.paused;
    progress.show(event);
  };
  try {
    await work({ out, jobs, maxCost, env: process.env, signal, onEvent });
  } finally {
    progress.end();
    if (signal.aborted) say("Interrupted. Finished trials are kept: run the same command again to go on.");
  }
}

function requireSandbox(): Sandbox {
  const { sandbox, problem } = findSandbox(process.env);
  if (sandbox) return sandbox;
  throw new UsageError(`${problem} Or pass --no-sandbox, and harnesses can read the graders and change your files.`);
}

async function modelsOf(flags: RunFlags, { env, signal, onEvent }: Settings): Promise<ModelChoice[]> {
  const named = flags.model ?? ["local"];
  if (flags.baseUrl !== undefined && named.every(isLocal)) {
    throw new UsageError("--base-url needs the server's model. Name it, as in --model compatible:NAME.");
  }
  const ids = new Set<string>();
  for (const id of named) {
    ids.add(isLocal(id) && !splitSpec(id)[1] ? await defaultModelId({ env, signal, onProgress: onEvent }) : id);
  }
  const { baseUrl, context: contextTokens, price, vision: seesImages } = flags;
  return [...ids].map((id) => ({ id, contextTokens, ...(!isLocal(id) && { baseUrl, price, seesImages }) }));
}

function judgeOf(flags: GradeFlags, models: ModelChoice[]): JudgeChoice | undefined {
  const { judge, judgeBaseUrl, judgeSees: sees, price } = flags;
  if (judge !== undefined)
    return { ...judgeModel(judge, judgeBaseUrl, models), ...(!isLocal(judge) && { price }), sees };
  if (judgeBaseUrl !== undefined) throw new UsageError("--judge-base-url needs --judge MODEL.");
  if (sees !== undefined) throw new UsageError("--judge-sees needs --judge MODEL.");
  return undefined;
}

/** With no server of its own, the judge is looked for where the models of the same provider are. */
function judgeModel(id: string, judgeBaseUrl: string | undefined, models: ModelChoice[]): ModelChoice {
  if (judgeBaseUrl !== undefined) return { id, baseUrl: judgeBaseUrl };
  const [provider] = splitSpec(id);
  const baseUrl = models.find((model) => splitSpec(model.id)[0] === provider)?.baseUrl;
  if (provider === "compatible" && baseUrl === undefined) {
    throw new UsageError("The judge needs its server's address, such as --judge-base-url http://127.0.0.1:8080/v1.");
  }
  return models.find((model) => model.id === id) ?? { id, baseUrl };
}
