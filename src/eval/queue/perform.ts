import { isAbsolute } from "node:path";
import { UsageError } from "../../errors.ts";
import type { Environment } from "../../workspace/process/run.ts";
import type { Sandbox } from "../../workspace/sandbox/sandbox.ts";
import { programOf } from "../harness/session.ts";
import { secretsOf } from "../harness/sight.ts";
import { openResults } from "../matrix/attempt.ts";
import { lacksJudge, needOf } from "../matrix/needs.ts";
import { regrade } from "../matrix/regrade.ts";
import type { Trial } from "../matrix/result.ts";
import { runTrial, type TriedOracles } from "../matrix/trial.ts";
import type { RecordingProxy } from "../proxy/proxy.ts";
import { MAX_LOST_WORKERS } from "./intake.ts";
import type { TrialJob } from "./job.ts";
import type { Lease } from "./lease.ts";
import { readOrder, specOf } from "./order.ts";
import type { WorkerModels } from "./worker-models.ts";

/** What a worker brings to each of its jobs. */
export interface Machine {
  name: string;
  env: Environment;
  proxy: RecordingProxy;
  models: WorkerModels;
  oracles: TriedOracles;
  /** Throws a `UsageError` if there is none. */
  sandbox(): Sandbox;
}

/**
 * Does what the job's trial still needs, and returns its result; undefined if it had one already. Throws, and stores
 * nothing, if this machine lacks something that another may have, or if the lease is lost.
 */
export async function perform(job: TrialJob, lease: Lease, machine: Machine): Promise<Trial | undefined> {
  const { name, env, proxy, models, oracles } = machine;
  const order = await readOrder(job);
  const spec = await specOf(job, order);
  const out = await openResults(job.out);
  const { needs, trial } = await needOf(spec, out, order.judge);
  if (needs === "nothing") return undefined;

  const context = { out, env, signal: lease.signal, beforeStoring: () => lease.confirm() };
  if (needs === "grade") {
    const judge = lacksJudge(trial, order.judge) ? order.judge : undefined;
    return models.using(judge ? [judge] : [], async (pool) =>
      regrade(trial, spec.task, spec.grader, { ...context, judge: await pool.judge(judge) }),
    );
  }

  programOf(spec.harness, env);
  const taskDirs = [spec.task.dir, ...order.tasks.map(({ source }) => source).filter(isAbsolute)];
  const sandbox = order.sandboxed ? machine.sandbox() : undefined;
  const trialContext = { ...context, proxy, sandbox, secrets: secretsOf(taskDirs, out), worker: name, oracles };
  // BullMQ marks a job that has stalled too often. With no model to be had, its trial ends as an error.
  if (lease.job.deferredFailure) return runTrial(spec, { ...trialContext, judge: undefined, upstreamOf: giveUp });
  return models.using(order.judge ? [spec.model, order.judge] : [spec.model], async (pool) =>
    runTrial(spec, { ...trialContext, judge: await pool.judge(order.judge), upstreamOf: pool.get }),
  );
}

function giveUp(): never {
  throw new UsageError(
    `${MAX_LOST_WORKERS} workers died or fell silent during this trial. It may use up a machine's memory, or --lease is too short.`,
  );
}
