import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { codeOf, messageOf, UsageError } from "../../errors.ts";
import { endpointOf, isLocal, KEY_VARIABLES } from "../../model/providers/list.ts";
import { hashJson } from "../../system/hash.ts";
import { judgeSeesSchema } from "../grade/judgement.ts";
import { findHarness } from "../harness/harness.ts";
import { writeJson } from "../matrix/attempt.ts";
import type { Matrix, ModelChoice, TrialSpec } from "../matrix/spec.ts";
import { resultsLayout } from "../matrix/store.ts";
import { chooseGrader, findTask } from "../task/task.ts";
import type { TrialJob } from "./job.ts";

/**
 * An order is a matrix, written down for workers. It lies in the results folder, so a worker that can read it has the
 * right folder, and nothing in Redis names a program to run or a server to send a key to.
 */

const modelSchema = z.object({
  id: z.string(),
  baseUrl: z.string().optional(),
  contextTokens: z.number().optional(),
  price: z.object({ input: z.number(), cacheRead: z.number(), cacheWrite: z.number(), output: z.number() }).optional(),
  seesImages: z.boolean().optional(),
});
const filesSchema = z.object({ id: z.string(), source: z.string(), hash: z.string() });

const orderSchema = z.object({
  version: z.literal(1),
  tasks: z.array(filesSchema.extend({ roundTimeoutMs: z.number() })),
  harnesses: z.array(filesSchema),
  models: z.array(modelSchema),
  grader: z.string().optional(),
  judge: modelSchema.extend({ sees: judgeSeesSchema.optional() }).optional(),
  sandboxed: z.boolean(),
});

type Order = z.infer<typeof orderSchema>;

/** Throws a `UsageError` for a model that no worker could open, or whose address may hold a key. */
export function orderOf(matrix: Matrix, { judge, sandboxed }: Pick<Order, "judge" | "sandboxed">): Order {
  const { tasks, harnesses, models, grader } = matrix;
  for (const model of judge ? [...models, judge] : models) checkModel(model);
  return {
    version: 1,
    tasks: tasks.map(({ id, source, hash, roundTimeoutMs }) => ({ id, source, hash, roundTimeoutMs })),
    harnesses: harnesses.map(({ name, source, hash }) => ({ id: name, source, hash })),
    models,
    grader,
    judge,
    sandboxed,
  };
}

function checkModel({ id, baseUrl }: ModelChoice): void {
  if (isLocal(id) && baseUrl === undefined) return;
  const env = Object.fromEntries(KEY_VARIABLES.map((name) => [name, "the worker has it"]));
  const { searchParams } = new URL(endpointOf(id, { env, baseUrl }).baseUrl);
  if ([...searchParams.keys()].every((name) => name === "api-version")) return;
  throw new UsageError(
    "With --queue, a server's address may have no query but api-version: it is stored, and may hold a key. Put the key in the workers' environment.",
  );
}

/** Returns its id. */
export async function writeOrder(out: string, order: Order): Promise<string> {
  const id = hashJson([order]).slice(0, 16);
  await mkdir(resultsLayout(out).orders, { recursive: true });
  await writeJson(pathOf(out, id), order);
  return id;
}

export async function readOrder({ out, order }: TrialJob): Promise<Order> {
  const path = pathOf(out, order);
  try {
    return orderSchema.parse(JSON.parse(await readFile(path, "utf8")));
  } catch (error) {
    if (codeOf(error) === undefined) throw new UsageError(`${path} is damaged, or comes from a later Milepost.`);
    throw new UsageError(
      `It cannot see the results folder ${out} (${messageOf(error)}). Mount the shared folder at that same path.`,
    );
  }
}

/** Loads the job's task and harness from this machine's files, which must be the same as the submitter's. */
export async function specOf(job: TrialJob, order: Order): Promise<TrialSpec> {
  const ordered = { task: named(order.tasks, job.task), harness: named(order.harnesses, job.harness) };
  const task = await findTask(ordered.task.source);
  const harness = await findHarness(ordered.harness.source);
  for (const [kind, found] of [["task", task] as const, ["harness", harness] as const]) {
    if (found.hash === ordered[kind].hash) continue;
    throw new UsageError(
      `Its files of the ${kind} ${ordered[kind].source} are not those that were submitted. Make them the same, or submit again.`,
    );
  }
  return {
    task: { ...task, roundTimeoutMs: ordered.task.roundTimeoutMs },
    harness,
    model: named(order.models, job.model),
    repeat: job.repeat,
    grader: chooseGrader(task, order.grader),
  };
}

function named<T extends { id: string }>(list: T[], id: string): T {
  const found = list.find((each) => each.id === id);
  if (found === undefined) throw new UsageError(`The job names "${id}", which its order does not. Submit again.`);
  return found;
}

function pathOf(out: string, id: string): string {
  return join(resultsLayout(out).orders, `${id}.json`);
}
