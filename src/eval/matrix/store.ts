import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { codeOf, messageOf, UsageError } from "../../errors.ts";
import { isFile } from "../../system/files.ts";
import { type Left, leftSchema } from "../grade/left.ts";
import { gradeSchema, runSchema, type Trial } from "./result.ts";

/**
 * A results folder:
 *
 *     trials/NAME/     one for each task, harness, model and repeat; it appears whole, by a rename
 *     attempts/        trials under way
 *     superseded/      errors that were retried, and trials whose task or settings have changed
 *     orders/          what workers were asked to run
 */
export function resultsLayout(out: string) {
  return {
    trials: join(out, "trials"),
    attempts: join(out, "attempts"),
    superseded: join(out, "superseded"),
    orders: join(out, "orders"),
  };
}

/** The parts of a trial's folder. The harness sees `sandbox` and nothing else of it. */
export function trialLayout(dir: string) {
  return {
    run: join(dir, "run.json"),
    /** `1.json`, `2.json`, …; the highest counts. */
    grades: join(dir, "grades"),
    /** Only if the task's hooks wrote it. */
    groundTruth: join(dir, "ground_truth.json"),
    /** What the harness changed in the workspace. */
    left: join(dir, "left.json"),
    trace: join(dir, "trace.jsonl"),
    trajectory: join(dir, "trajectory.json"),
    /** `1.stdout` and `1.stderr` for each round, and `task.log` for what hooks and graders print. */
    logs: join(dir, "logs"),
    /** The harness's home and temporary folders, removed when it ends. */
    scratch: join(dir, "scratch"),
    sandbox: join(dir, "sandbox"),
    workspace: join(dir, "sandbox", "workspace"),
  };
}

/** Every trial of a results folder, by task, harness, model and repeat. */
export async function readResults(out: string): Promise<Trial[]> {
  const { trials } = resultsLayout(out);
  const names = await namesIn(trials);
  if (names === undefined) throw new UsageError(`${out} holds no results. Name the --out folder of an "eval run".`);
  const found: Trial[] = [];
  for (const name of names.filter((name) => !name.startsWith("."))) {
    const trial = await readTrial(join(trials, name));
    if (trial) found.push(trial);
  }
  return found.sort(
    ({ run: a }, { run: b }) =>
      a.task.localeCompare(b.task) ||
      a.harness.localeCompare(b.harness) ||
      a.model.localeCompare(b.model) ||
      a.repeat - b.repeat,
  );
}

/** In dollars: every trial and its latest judgement, superseded ones too. */
export async function spentIn(out: string): Promise<number> {
  const { trials, superseded } = resultsLayout(out);
  let spent = 0;
  for (const folder of [trials, superseded]) {
    for (const name of (await namesIn(folder)) ?? []) {
      const trial = await readTrial(join(folder, name)).catch(() => undefined);
      spent += (trial?.run.usage.cost ?? 0) + (trial?.grade?.judgement?.usage.cost ?? 0);
    }
  }
  return spent;
}

/** Undefined if there is no such folder. */
export async function readTrial(dir: string): Promise<Trial | undefined> {
  if ((await namesIn(dir)) === undefined) return undefined;
  const layout = trialLayout(dir);
  const latest = await latestGradeNumber(dir);
  return {
    dir,
    run: await readStored(layout.run, runSchema),
    grade: latest === 0 ? undefined : await readStored(join(layout.grades, `${latest}.json`), gradeSchema),
  };
}

/** Undefined for a trial that did not run, or that the first release ran. */
export async function readLeft(dir: string): Promise<Left | undefined> {
  const { left } = trialLayout(dir);
  return isFile(left) ? readStored(left, leftSchema) : undefined;
}

export async function latestGradeNumber(dir: string): Promise<number> {
  const names = (await namesIn(trialLayout(dir).grades)) ?? [];
  return Math.max(0, ...names.filter((name) => /^\d+\.json$/.test(name)).map((name) => Number.parseInt(name, 10)));
}

async function namesIn(dir: string): Promise<string[] | undefined> {
  try {
    return await readdir(dir);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

async function readStored<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  try {
    return schema.parse(JSON.parse(await readFile(path, "utf8")));
  } catch (error) {
    const fault = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UsageError(
      `${path} is damaged, or comes from a later Milepost. Move that trial's folder away to go on without it.\n${fault}`,
    );
  }
}
