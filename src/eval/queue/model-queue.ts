import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { PREFIX, QUEUES_KEY, type TrialJob } from "./job.ts";

const JOBS_A_REQUEST = 500;

/** One model's queue, as a submitter uses it. Each model has its own, because BullMQ's limit on jobs is a queue's. */
export class ModelQueue {
  readonly #redis: Redis;
  readonly #queue: Queue<TrialJob>;

  constructor(redis: Redis, model: string) {
    this.#redis = redis;
    this.#queue = new Queue(encodeURIComponent(model), { connection: redis, prefix: PREFIX });
    this.#queue.on("error", () => {}); // They are the connection's, which reports its own.
  }

  /** Of all submitters' jobs. A job is in the queue until a worker has stored its result. */
  async ids(): Promise<{ queued: Set<string>; running: Set<string> }> {
    const queued = await this.#queue.getRanges(["active", "wait", "delayed"], 0, -1);
    return { queued: new Set(queued), running: new Set(await this.#queue.getRanges(["active"], 0, -1)) };
  }

  /** A limit outlasts its submitter for as long as the queue has jobs. Returns the one that holds. */
  async limitTo(limit: number | undefined): Promise<number | null> {
    if (limit !== undefined) await this.#queue.setGlobalConcurrency(limit);
    else if ((await this.ids()).queued.size === 0) await this.#queue.removeGlobalConcurrency();
    return this.#queue.getGlobalConcurrency();
  }

  /** The limit is set each time and first, since Redis may have lost it along with the jobs. */
  async add(jobs: { id: string; data: TrialJob }[], limit: number | null): Promise<void> {
    for (let start = 0; start < jobs.length; start += JOBS_A_REQUEST) {
      if (limit !== null) await this.#queue.setGlobalConcurrency(limit);
      await this.#redis.sadd(QUEUES_KEY, this.#queue.name);
      await this.#queue.addBulk(
        jobs
          .slice(start, start + JOBS_A_REQUEST)
          .map(({ id, data }) => ({ name: "trial", data, opts: { jobId: id, removeOnComplete: true } })),
      );
    }
  }

  /** Removes those of these jobs that are waiting. The ones that a worker holds stay, and are `running`. */
  async remove(ids: string[]): Promise<{ removed: number; running: string[] }> {
    const { queued } = await this.ids();
    const present = ids.filter((id) => queued.has(id));
    const outcomes = await Promise.all(present.map((id) => this.#queue.remove(id)));
    const running = present.filter((_, index) => outcomes[index] === 0);
    return { removed: present.length - running.length, running };
  }
}
