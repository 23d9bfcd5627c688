import { setMaxListeners } from "node:events";
import type { Redis } from "ioredis";
import { messageOf, UsageError } from "../../errors.ts";
import { onAbort, untilAborted } from "../../system/abort.ts";
import { rest } from "../../system/timers.ts";
import type { Environment } from "../../workspace/process/run.ts";
import { findSandbox, type Sandbox } from "../../workspace/sandbox/sandbox.ts";
import type { MatrixEvent } from "../matrix/jobs.ts";
import { startProxy } from "../proxy/proxy.ts";
import { Intake } from "./intake.ts";
import { parseJob, refusalsKey, type TrialJob } from "./job.ts";
import type { Lease } from "./lease.ts";
import { type Machine, perform } from "./perform.ts";
import { connect, type QueueAddress } from "./redis.ts";
import { workerModels } from "./worker-models.ts";

const REST_MS = 250;
const MAX_REST_MS = 15_000;
const REPEAT_AFTER_SECONDS = 60;

interface WorkerSettings {
  address: QueueAddress;
  name: string;
  jobs: number;
  leaseMs: number;
  env: Environment;
  /** No job is taken after this, and those under way are finished. */
  drain: AbortSignal;
  /** After `drain`: those under way are ended and put back. */
  stop: AbortSignal;
  onEvent(event: MatrixEvent): void;
}

/** Runs the jobs of every submitter until it is drained. */
export async function runWorker(settings: WorkerSettings): Promise<void> {
  const { address, name, jobs, env, drain, stop, onEvent } = settings;
  setMaxListeners(0, drain, stop);
  const redis = await connect(address, (text) => onEvent({ type: "notice", text }));
  const intake = new Intake(redis, settings.leaseMs);
  const models = workerModels({ env, signal: stop, onProgress: onEvent });
  const proxy = await startProxy({ env });
  try {
    onEvent({ type: "notice", text: `The worker ${name} takes trials from ${address.shown}, ${jobs} at once.` });
    await takeJobs(settings, redis, intake, {
      name,
      env,
      proxy,
      models,
      oracles: new Map(),
      sandbox: sandboxFinder(env),
    });
  } finally {
    await intake.close();
    redis.disconnect();
    await proxy.close();
    await models.close();
  }
}

function sandboxFinder(env: Environment): () => Sandbox {
  let found: Sandbox | undefined;
  return () => {
    if (found) return found;
    const { sandbox, problem } = findSandbox(env);
    if (!sandbox) throw new UsageError(`${problem} Or submit with --no-sandbox.`);
    found = sandbox;
    return sandbox;
  };
}

async function takeJobs(settings: WorkerSettings, redis: Redis, intake: Intake, machine: Machine): Promise<void> {
  const { jobs, drain, stop, onEvent } = settings;
  const saidAt = new Map<string, number>();
  const busy = new Set<Promise<unknown>>();
  let errorsInARow = 0;

  while (!drain.aborted) {
    const lease = await take();
    if (lease === undefined) {
      await rest(REST_MS, drain);
      continue;
    }
    const work: Promise<unknown> = attend(lease).finally(() => busy.delete(work));
    busy.add(work);
    if (busy.size >= jobs) await Promise.race(busy);
  }
  await Promise.all(busy);

  async function take(): Promise<Lease | undefined> {
    const taking = intake.take();
    try {
      return await untilAborted(drain, () => taking);
    } catch (error) {
      if (drain.aborted) taking.then((lease) => lease?.interrupt()).catch(() => {});
      else say(`The queue gave no job: ${messageOf(error)}`);
      return undefined;
    }
  }

  async function attend(lease: Lease): Promise<void> {
    const callOff = onAbort(stop, () => lease.end());
    let job: TrialJob | undefined;
    try {
      job = parseJob(lease.job.data);
      onEvent({ type: "started", label: job });
      const trial = await perform(job, lease, machine);
      onEvent(trial ? { type: "finished", label: job, trial } : { type: "returned", label: job });
      await lease.complete();
      errorsInARow = trial?.run.error ? errorsInARow + 1 : 0;
    } catch (error) {
      if (job) onEvent({ type: "returned", label: job });
      await (lease.signal.aborted ? drop(lease) : handBack(lease, job, error));
    } finally {
      callOff();
    }
    // Errors are quick, so a broken worker would otherwise take most of the queue from the sound ones.
    if (errorsInARow > 1) await rest(Math.min(MAX_REST_MS, REST_MS * 2 ** (errorsInARow - 2)), drain);
  }

  async function drop(lease: Lease): Promise<void> {
    if (!stop.aborted) {
      say("Dropped a trial: this worker was paused or cut off, or Redis lost the job. It will be run again.");
    }
    await lease.interrupt();
  }

  async function handBack(lease: Lease, job: TrialJob | undefined, error: unknown): Promise<void> {
    const text = `The worker ${machine.name} hands trials back. ${messageOf(error)}`;
    say(text);
    if (job) {
      const key = refusalsKey(job.order);
      const telling = redis.multi().sadd(key, text).expire(key, REPEAT_AFTER_SECONDS).exec();
      telling.catch(() => {});
    }
    intake.passOver(lease);
    await lease.handBack();
    await rest(REST_MS, drain);
  }

  /** The same thing is said at most once a minute. */
  function say(text: string): void {
    const now = performance.now();
    for (const [said, at] of saidAt) if (now - at > REPEAT_AFTER_SECONDS * 1000) saidAt.delete(said);
    if (saidAt.has(text)) return;
    saidAt.set(text, now);
    onEvent({ type: "notice", text });
  }
}
