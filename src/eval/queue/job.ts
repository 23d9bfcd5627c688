import { isAbsolute } from "node:path";
import { z } from "zod";
import { UsageError } from "../../errors.ts";
import { hashJson } from "../../system/hash.ts";
import { folderNameOf, type TrialSpec } from "../matrix/spec.ts";

/** All that Redis holds. It says which trial to run; what to run is in the results folder, in an order. */

export const PREFIX = "milepost";

/** The set of the queues' names, by which workers find them. */
export const QUEUES_KEY = `${PREFIX}:queues`;

/** The set of the reasons for which workers have lately handed back an order's jobs. */
export function refusalsKey(order: string): string {
  return `${PREFIX}:refusals:${order}`;
}

/** A trial's folder has at most one job, whoever submits it and however often. */
export function jobIdOf(out: string, spec: TrialSpec): string {
  return `t${hashJson([out, folderNameOf(spec)]).slice(0, 24)}`;
}

const jobSchema = z.object({
  version: z.literal(1),
  /** The results folder. */
  out: z.string().refine(isAbsolute),
  order: z.string().regex(/^[0-9a-f]+$/),
  task: z.string(),
  harness: z.string(),
  model: z.string(),
  repeat: z.number().int().positive(),
});

export type TrialJob = z.infer<typeof jobSchema>;

export function parseJob(data: unknown): TrialJob {
  const { data: job } = jobSchema.safeParse(data);
  if (job === undefined)
    throw new UsageError("The job is damaged, or comes from a later Milepost. Upgrade the worker.");
  return job;
}
