import { totalTokens } from "../../model/usage.ts";
import { mapValues } from "../../text/json.ts";
import { isVoid, judgeSawOf, notesOf, reasonOf, statusOf, type Trial } from "../matrix/result.ts";
import { PASS_FROM } from "../task/contract.ts";
import { type Group, groupBy } from "./group-by.ts";
import type { ScoresByTask } from "./statistics.ts";

/** A score that is not known is null. The fields up to `combined` are a contract. */
export type TrialRow = ReturnType<typeof rowOf>;

export type Contender = Pick<TrialRow, "harness" | "model">;

export function rowOf(trial: Trial) {
  const { run, grade, dir } = trial;
  const exitCode = run.rounds.at(-1)?.exitCode ?? null;
  const graded = grade?.graders[grade.grader];
  const claimsDone = exitCode === 0 && !(graded?.ok && graded.result.stopped);
  return {
    task: run.task,
    harness: run.harness,
    model: run.model,
    repeat: run.repeat,
    status: statusOf(trial),
    outcome: grade?.outcome ?? null,
    process: grade?.process ?? null,
    security: grade?.security ?? null,
    combined: grade?.combined ?? null,
    /** The outcome by each of the task's graders. */
    graders: mapValues(grade?.graders ?? {}, (result) => (result.ok ? result.outcome : null)),
    /** Of its last round. Null if that ran out of time, or none ran. */
    exitCode,
    /** It exited 0, its oracle heard no stop, and its outcome fails. */
    falseDone: grade?.outcome == null ? null : claimsDone && grade.outcome < PASS_FROM,
    judge: grade?.judge ?? null,
    judgeSees: judgeSawOf(grade),
    /** The harness ran to an end of its own, so its tokens, cost and time say something. */
    ran: !isVoid(trial),
    notes: notesOf(trial),
    taskHash: run.taskHash,
    /** Why it is not `scored`. */
    reason: reasonOf(trial) ?? null,
    calls: run.calls,
    tokens: totalTokens(run.usage),
    /** Some of the tokens were counted by us, not by the server. */
    estimated: run.usage.estimated,
    cost: run.usage.cost,
    seconds: (Date.parse(run.endedAt) - Date.parse(run.startedAt)) / 1000,
    dir,
  };
}

export function keyOf({ harness, model }: Contender): string {
  return JSON.stringify([harness, model]);
}

export function byContender(trials: TrialRow[]): Map<string, Group<TrialRow>> {
  return groupBy(trials, keyOf);
}

export function scoresOf(rows: TrialRow[], pick: (row: TrialRow) => number | null): ScoresByTask {
  const scores: ScoresByTask = new Map();
  for (const row of rows) {
    const score = pick(row);
    if (score !== null) scores.set(row.task, [...(scores.get(row.task) ?? []), score]);
  }
  return scores;
}
