import type { OpenOptions } from "../../model/model.ts";
import { isLocal } from "../../model/providers/list.ts";
import { type ModelPool, modelPool } from "../matrix/models.ts";
import type { ModelChoice } from "../matrix/spec.ts";

const IDLE_MS = 60_000;

export type WorkerModels = ReturnType<typeof workerModels>;

/** A worker's models. A local one stays loaded between trials, until another is needed or a minute has passed. */
export function workerModels(options: OpenOptions) {
  const pool = modelPool(options);
  const inUse = new Set<ModelChoice[]>();
  const closeUnused = () => pool.closeExcept([...inUse].flat());
  let idle: NodeJS.Timeout | undefined;

  return {
    /** Throws, before `work` begins, if one of them cannot be opened here. */
    async using<T>(choices: ModelChoice[], work: (pool: ModelPool) => Promise<T>): Promise<T> {
      // Hosted ones first: a missing key must not cost the loading of gigabytes.
      for (const choice of choices) if (!isLocal(choice.id)) await pool.get(choice);
      inUse.add(choices);
      try {
        for (const choice of choices.filter(({ id }) => isLocal(id))) {
          await closeUnused();
          await pool.get(choice).catch((error) => {
            pool.forget(choice);
            throw error;
          });
        }
        return await work(pool);
      } finally {
        inUse.delete(choices);
        clearTimeout(idle);
        idle = setTimeout(() => closeUnused().catch(() => {}), IDLE_MS).unref();
      }
    },
    close(): Promise<void> {
      clearTimeout(idle);
      return pool.closeExcept();
    },
  };
}
