import { UsageError } from "../../errors.ts";
import { type Status, statusOf, type Trial } from "./result.ts";

/** Some of a results folder's trials. A list that is left out allows any. */
export interface Selection {
  task?: string[];
  harness?: string[];
  model?: string[];
  repeat?: number[];
  status?: Status[];
}

/** Throws a `UsageError` for a name that no trial has, so that a slip does not pass for an empty result. */
export function select(trials: Trial[], selection: Selection): Trial[] {
  const keys = ["task", "harness", "model", "repeat"] as const;
  for (const key of keys) {
    const known = new Set(trials.map(({ run }) => run[key]));
    const unknown = selection[key]?.find((value) => !known.has(value));
    if (unknown === undefined) continue;
    throw new UsageError(`No trial has the ${key} "${unknown}". The folder has: ${[...known].join(", ")}.`);
  }
  const allows = (wanted: unknown[] | undefined, value: unknown) => wanted?.includes(value) ?? true;
  return trials.filter(
    (trial) => keys.every((key) => allows(selection[key], trial.run[key])) && allows(selection.status, statusOf(trial)),
  );
}
