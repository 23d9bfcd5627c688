import type { Price } from "../../model/model.ts";
import { hashJson } from "../../system/hash.ts";
import type { JudgeSees } from "../grade/judgement.ts";
import type { Harness } from "../harness/harness.ts";
import { chooseGrader, type Task } from "../task/task.ts";
import type { Run } from "./result.ts";

export interface ModelChoice {
  /** `provider:name`. */
  id: string;
  baseUrl?: string;
  contextTokens?: number;
  price?: Price;
  seesImages?: boolean;
}

export interface JudgeChoice extends ModelChoice {
  /** Left out, it sees the files, and a grade that does not say what its judge saw is good enough. */
  sees?: JudgeSees;
}

/** A model's server, for the record. An address with a query is left out, since that may hold a key. */
export function recordedServer({ baseUrl }: ModelChoice): string | undefined {
  return baseUrl?.includes("?") ? undefined : baseUrl;
}

/** One trial of the matrix. It holds no key. */
export interface TrialSpec {
  task: Task;
  harness: Harness;
  model: ModelChoice;
  /** From 1. */
  repeat: number;
  grader: string;
}

export interface Matrix {
  tasks: Task[];
  harnesses: Harness[];
  models: ModelChoice[];
  repeats: number;
  /** Each task's default if absent. */
  grader?: string;
}

/** Model by model, so that only one local model need be in memory. */
export function specsOf({ tasks, harnesses, models, repeats, grader }: Matrix): TrialSpec[] {
  return models.flatMap((model) =>
    Array.from({ length: repeats }, (_, index) => index + 1).flatMap((repeat) =>
      tasks.flatMap((task) =>
        harnesses.map((harness) => ({ task, harness, model, repeat, grader: chooseGrader(task, grader) })),
      ),
    ),
  );
}

export type TrialLabel = Pick<Run, "task" | "harness" | "model" | "repeat">;

export function labelOf({ task, harness, model, repeat }: TrialSpec): TrialLabel {
  return { task: task.id, harness: harness.name, model: model.id, repeat };
}

/** Of what the agent is asked and given. Grader and judge are left out: changing them needs no new run. */
export function hashOf({ task, harness, model, repeat }: TrialSpec): string {
  const server = model.baseUrl?.replace(/\/+$/, "");
  const facts = [task.hash, task.roundTimeoutMs, harness.hash, model.id, server, model.contextTokens, repeat];
  return hashJson(model.seesImages === undefined ? facts : [...facts, model.seesImages]);
}

/** The trial's folder: readable, and distinct even where names differ only in case or punctuation. */
export function folderNameOf({ task, harness, model, repeat }: TrialSpec): string {
  const names = [task.id, harness.name, model.id];
  const slugs = names.map((name) =>
    name
      .replace(/[^A-Za-z0-9]+/g, "-")
      .slice(0, 48)
      .replace(/^-|-$/g, ""),
  );
  return [...slugs, repeat, hashJson(names).slice(0, 8)].join("_");
}
