import type { Redis } from "ioredis";
import { rest } from "../../system/timers.ts";
import type { Settings } from "../matrix/matrix.ts";
import { needOf } from "../matrix/needs.ts";
import { endedBadly, type Trial } from "../matrix/result.ts";
import { hashOf, type TrialLabel, type TrialSpec } from "../matrix/spec.ts";
import { refusalsKey, type TrialJob } from "./job.ts";
import type { ModelQueue } from "./model-queue.ts";
import type { QueueAddress } from "./redis.ts";

const MIN_REST_MS = 250;
/** A look lists every job, so a long queue is looked at less often. */
const REST_MS_A_TRIAL = 0.25;
const HINT_AFTER_MS = 10_000;

export interface Pending {
  spec: TrialSpec;
  label: TrialLabel;
  /** The stamp of what stood in its place when it was submitted. */
  earlier: string;
  state: "unsent" | "waiting" | "running";
}

/** The trials of one model that have no result yet, by their jobs' ids. */
export interface Batch {
  queue: ModelQueue;
  limit: number | null;
  pending: Map<string, Pending>;
  /** Jobs of an earlier command that were under way. */
  inherited: Set<string>;
}

interface Submission extends Settings {
  address: QueueAddress;
  redis: Redis;
  order: string;
}

/** Tells a new error or grade from the one that was there before. */
export function stampOf(trial: Trial | undefined): string {
  return `${trial?.run.startedAt} ${trial?.grade?.gradedAt}`;
}

/**
 * Returns when every trial has a result. The results folder is the truth: a trial that has neither a result there nor
 * a job in Redis is enqueued. That one rule submits, attaches again, and mends a Redis that has lost its data.
 */
export async function follow(batches: Batch[], submission: Submission): Promise<{ errors: number }> {
  const { redis, order, address, out, signal, onEvent } = submission;
  const said = new Set<string>();
  const sayOnce = (text: string) => {
    if (!said.has(text)) onEvent?.({ type: "notice", text });
    said.add(text);
  };
  const hintAt = performance.now() + HINT_AFTER_MS;
  let [errors, seenWork] = [0, false];
  for (;;) {
    for (const batch of batches.filter(({ pending }) => pending.size > 0)) {
      const found = await look(batch, submission);
      errors += found.errors;
      seenWork ||= found.work;
      if (found.lost) {
        sayOnce(
          `Trials left the queue with no result, and are enqueued again. Redis has lost them, or a worker writes to a copy of ${out}.`,
        );
      }
    }
    const left = batches.reduce((total, { pending }) => total + pending.size, 0);
    if (left === 0) return { errors };
    for (const refusal of await redis.smembers(refusalsKey(order))) sayOnce(refusal);
    if (!seenWork && performance.now() > hintAt) {
      sayOnce(`No trial has started yet. To start a worker: milepost worker --queue ${address.shown}`);
    }
    await rest(Math.max(MIN_REST_MS, left * REST_MS_A_TRIAL), signal);
    signal?.throwIfAborted();
  }
}

async function look({ queue, limit, pending, inherited }: Batch, submission: Submission) {
  const { out, order, onEvent } = submission;
  // Redis first: a worker stores the result before it ends the job, so a job that is gone has left its result.
  const { queued, running } = await queue.ids();
  const found = { errors: 0, work: running.size > 0, lost: false };
  const missing: { id: string; data: TrialJob }[] = [];
  for (const [id, entry] of pending) {
    const { label, state } = entry;
    const trial = queued.has(id) ? undefined : await resultOf(entry, submission);
    if (trial) {
      pending.delete(id);
      found.work = true;
      if (endedBadly(trial)) found.errors++;
      onEvent?.({ type: "finished", label, trial });
      continue;
    }
    if (!queued.has(id)) {
      missing.push({ id, data: { version: 1, out, order, ...label } });
      if (!inherited.delete(id) && state !== "unsent") found.lost = true;
    }
    entry.state = running.has(id) ? "running" : "waiting";
    if (entry.state === "running" && state !== "running") onEvent?.({ type: "started", label });
    if (entry.state !== "running" && state === "running") onEvent?.({ type: "returned", label });
  }
  await queue.add(missing, limit);
  return found;
}

/** A new error, or a judge's new failure, is a result too: as on one machine, only the next command tries again. */
async function resultOf({ spec, earlier }: Pending, { out, judge }: Submission): Promise<Trial | undefined> {
  const { needs, trial } = await needOf(spec, out, judge);
  if (needs === "nothing") return trial;
  if (trial?.run.hash !== hashOf(spec) || stampOf(trial) === earlier) return undefined;
  const asked = trial.grade?.failedRegrade ?? trial.grade;
  const wasAsked = asked?.grader === spec.grader && (judge === undefined || asked.judge === judge.id);
  return needs === "run" || wasAsked ? trial : undefined;
}
