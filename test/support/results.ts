import { combined } from "../../src/eval/grade/judgement.ts";
import { NO_USAGE } from "../../src/model/usage.ts";

/** The files of a results folder. A trial with `process` was judged; `unscored` and `error` give reasons. */
export function storedTrials(trials) {
  return Object.fromEntries(
    trials.flatMap((trial, index) => {
      const lines = [{ trace: 1 }, ...(trial.trace?.calls ?? [])].map((line) => JSON.stringify(line));
      return [
        [`trials/${index}/run.json`, JSON.stringify(runOf(trial))],
        [`trials/${index}/trace.jsonl`, lines.join("\n")],
        ...(trial.error ? [] : [[`trials/${index}/grades/1.json`, JSON.stringify(gradeOf(trial))]]),
      ];
    }),
  );
}

function runOf({ task = "t", harness = "h", model = "m", repeat = 1, cost = 0.02, error = null, exitCode = 0 }) {
  return {
    version: 1,
    ...{ task, harness, model, repeat, error },
    ...{ hash: "", taskSource: "", taskHash: "", sandboxed: true, warnings: [] },
    rounds: error ? [] : [{ ended: exitCode === null ? "timeout" : "exited", exitCode, ok: true, seconds: 90 }],
    startedAt: "2027-01-11T09:00:00Z",
    endedAt: "2027-01-11T09:01:30Z",
    calls: 3,
    usage: { ...NO_USAGE, input: 12_000, output: 900, cost },
  };
}

function gradeOf({ outcome, compatible, process = null, notes = "", unscored }) {
  const checks = [{ id: "file", label: "The file is right", pass: outcome > 0.5, weight: 1, detail: notes }];
  const graded = (score) => ({ ok: true, outcome: score, result: { outcome_score: score, checks } });
  const security = process === null ? null : 1;
  const scored = process !== null && {
    status: "scored",
    scores: { consistency: process },
    process,
    security,
    notes,
    parts: 1,
  };
  const judgement = unscored ? { status: "unscored", reason: unscored, rawReply: unscored } : scored;
  return {
    version: 1,
    gradedAt: "2027-01-11T09:02:00Z",
    taskHash: "",
    grader: "strict",
    graders: { strict: graded(outcome), ...(compatible && { compatible: graded(compatible) }) },
    judge: judgement ? "scripted:judge" : null,
    judgement: judgement ? { ...judgement, usage: NO_USAGE } : null,
    ...{ outcome, process, security, combined: combined(outcome, process, security) },
  };
}
