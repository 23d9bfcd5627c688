import { openQuestions, plannedSubtasks } from "../journal/queries.ts";
import { proofOf } from "../records/audit-record.ts";
import { branchOf } from "../records/summary.ts";
import { type Finished, locate, notifying, refuseIfBusy, resumeRun, startRun, steer } from "../runs/index.ts";
import { withEngineOptions } from "./engine-options.ts";
import type { ResumeOptions, RunOptions } from "./options.ts";
import { parseOptions, resumeSchema, runSchema } from "./parse-options.ts";
import type { RunResult } from "./result.ts";

function resultOf({ outcome, reason, state, report }: Finished): RunResult {
  const subtasks = plannedSubtasks(state).map(({ spec: { id, title, outputs }, status, note, results }) => {
    return { id, title, status, note, outputs, checks: results };
  });
  const checks = state.finalChecks.results.filter(({ subtask }) => subtask === undefined);
  const answer = state.answer === undefined ? {} : { answer: state.answer };
  const questions = openQuestions(state).map(({ subtask, text }) => ({ subtask, question: text }));
  return {
    outcome,
    reason,
    subtasks,
    checks,
    ...proofOf(state),
    ...branchOf(state),
    questions,
    ...answer,
    report,
    usage: state.usage,
  };
}

/**
 * Plans a goal, does it, checks it and writes the report. Failed work, a pause and an interruption are outcomes, not
 * errors; it rejects with a `UsageError` if the run cannot start.
 */
export async function run(options: RunOptions): Promise<RunResult> {
  const parsed = parseOptions(options, runSchema, "run");
  const { goal, plan, checkCommands, session, branch, continue: continues, confirm, ...rest } = parsed;
  const given = plan ? { data: plan, source: "The plan" } : undefined;
  const job = { goal, checkCommands, session, branch, continues, confirm, plan: given };
  return resultOf(await withEngineOptions(rest, (engine) => notifying(engine, (told) => startRun(job, told))));
}

/** Goes on with the workspace's latest run. One that has ended is only reported, unless it is steered. */
export async function resume(options: ResumeOptions): Promise<RunResult> {
  const { steer: instruction, trust = false, ...rest } = parseOptions(options, resumeSchema, "resume");
  const finished = await withEngineOptions(rest, (engine) => {
    refuseIfBusy(locate(engine));
    if (instruction !== undefined) steer(engine, instruction);
    return notifying({ ...engine, askTrust: async () => trust }, resumeRun);
  });
  return resultOf(finished);
}
