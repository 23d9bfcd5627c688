import { resolve } from "node:path";
import type { Redis } from "ioredis";
import { untilAborted } from "../../system/abort.ts";
import { openResults } from "../matrix/attempt.ts";
import type { Settings } from "../matrix/matrix.ts";
import { sortOut } from "../matrix/needs.ts";
import { labelOf, type Matrix, specsOf } from "../matrix/spec.ts";
import { type Batch, follow, type Pending, stampOf } from "./follow.ts";
import { jobIdOf, refusalsKey } from "./job.ts";
import { ModelQueue } from "./model-queue.ts";
import { orderOf, writeOrder } from "./order.ts";
import { connect, type QueueAddress } from "./redis.ts";

interface QueueSettings extends Settings {
  address: QueueAddress;
}

/** As `runMatrix`, but workers do the work. They go on if the signal fires; submitting again attaches to them. */
export async function submitMatrix(
  matrix: Matrix,
  settings: QueueSettings & { sandboxed: boolean; modelJobs: number | undefined },
): Promise<{ errors: number }> {
  const { judge, modelJobs, signal, onEvent } = settings;
  const order = orderOf(matrix, settings);
  // Not its real path: a link may be what gives the folder the same path on every machine.
  const out = resolve(settings.out);
  await openResults(out);
  const { due, planned } = await sortOut(specsOf(matrix), out, judge, signal);
  const byModel = new Map<string, Map<string, Pending>>();
  for (const { spec, trial } of due) {
    const pending = byModel.get(spec.model.id) ?? new Map<string, Pending>();
    pending.set(jobIdOf(out, spec), { spec, label: labelOf(spec), earlier: stampOf(trial), state: "unsent" });
    byModel.set(spec.model.id, pending);
  }
  if (byModel.size === 0) {
    onEvent?.(planned);
    return { errors: 0 };
  }

  return withRedis(settings, async (redis) => {
    onEvent?.(planned);
    const batches: Batch[] = [];
    const orderId = await writeOrder(out, order);
    // The user may have mended what an earlier command was told. A worker that still cannot do the jobs says so again.
    await redis.del(refusalsKey(orderId));
    for (const [model, pending] of byModel) {
      const queue = new ModelQueue(redis, model);
      const limit = await queue.limitTo(modelJobs);
      if (modelJobs === undefined && limit !== null) {
        onEvent?.({ type: "notice", text: `${model} keeps the --model-jobs ${limit} of the trials in its queue.` });
      }
      // Jobs of an earlier command may have other settings. One that is under way is waited for, and then judged by its result.
      const { running } = await queue.remove([...pending.keys()]);
      batches.push({ queue, limit, pending, inherited: new Set(running) });
    }
    return follow(batches, { ...settings, out, order: orderId, redis });
  });
}

/** Takes a matrix's waiting trials off the queue. */
export function cancelMatrix(matrix: Matrix, settings: QueueSettings): Promise<{ removed: number; running: number }> {
  return withRedis(settings, async (redis) => {
    const counts = { removed: 0, running: 0 };
    for (const model of matrix.models) {
      const ids = specsOf({ ...matrix, models: [model] }).map((spec) => jobIdOf(resolve(settings.out), spec));
      const { removed, running } = await new ModelQueue(redis, model.id).remove(ids);
      counts.removed += removed;
      counts.running += running.length;
    }
    return counts;
  });
}

async function withRedis<T>({ address, signal, onEvent }: QueueSettings, work: (redis: Redis) => Promise<T>) {
  const redis = await connect(address, (text) => onEvent?.({ type: "notice", text }));
  try {
    // While Redis is away, its commands wait for it.
    return await untilAborted(signal, () => work(redis));
  } finally {
    redis.disconnect();
  }
}
