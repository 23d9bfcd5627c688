import { join } from "node:path";
import { isCurrent } from "./attempt.ts";
import { judgeSawOf, type Trial } from "./result.ts";
import { folderNameOf, hashOf, type JudgeChoice, type TrialSpec } from "./spec.ts";
import { readTrial, resultsLayout } from "./store.ts";

/** What a trial still needs, and what the results folder holds in its place. */
type Need = { needs: "run"; trial: Trial | undefined } | { needs: "grade" | "nothing"; trial: Trial };

/** It is run if it is missing, in error or out of date, and only graded if it lacks this grader or this judge. */
export async function needOf(spec: TrialSpec, out: string, judge: JudgeChoice | undefined): Promise<Need> {
  const trial = await readTrial(join(resultsLayout(out).trials, folderNameOf(spec)));
  if (trial === undefined || !isCurrent(trial, hashOf(spec))) return { needs: "run", trial };
  return { needs: trial.grade?.grader !== spec.grader || lacksJudge(trial, judge) ? "grade" : "nothing", trial };
}

/** The trials that need nothing, what each of the others needs, and the event that says how many there are. */
export async function sortOut(specs: TrialSpec[], out: string, judge: JudgeChoice | undefined, signal?: AbortSignal) {
  const kept: Trial[] = [];
  const due: (Need & { spec: TrialSpec })[] = [];
  for (const spec of specs) {
    signal?.throwIfAborted();
    const need = await needOf(spec, out, judge);
    if (need.needs === "nothing") kept.push(need.trial);
    else due.push({ ...need, spec });
  }
  const toRun = due.filter(({ needs }) => needs === "run").length;
  return { kept, due, planned: { type: "planned", kept: kept.length, toRun, toGrade: due.length - toRun } as const };
}

/** A trial that made no model call has no trace, so asking the same judge again cannot help. */
export function lacksJudge({ run, grade }: Trial, judge: JudgeChoice | undefined): boolean {
  if (judge === undefined) return false;
  if (grade?.judge !== judge.id) return true;
  const wanted = judge.sees ?? (grade.judgeSees && "files");
  if (wanted !== undefined && wanted !== judgeSawOf(grade)) return true;
  return grade.judgement?.status !== "scored" && run.calls > 0;
}
