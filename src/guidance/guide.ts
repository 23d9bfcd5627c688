import type { SubtaskState, Trigger } from "../journal/state.ts";
import type { Composer } from "../loop/host.ts";
import type { Check } from "../plan/plan.ts";
import type { Submission } from "../verify/submission.ts";
import { audit } from "./audit/auditor.ts";
import { makePlan } from "./plan/planner.ts";
import { revisePlan } from "./plan/replanner.ts";
import { composer } from "./procedure.ts";
import { review } from "./reviewer.ts";
import type { Situation } from "./situation.ts";
import { work } from "./work/worker.ts";

export type { Situation };

/**
 * A second way to fill in each role's calls, for a small model. Code keeps the procedure, and the model answers narrow
 * questions. The tools, checks, journal and records are those of any run.
 */
export interface Guide {
  planner(): Composer;
  worker(subtask: SubtaskState, checks: Check[]): Composer;
  replanner(trigger: Trigger): Composer;
  reviewer(text: string, criteria: string): Composer;
  auditor(submission: Submission): Composer;
}

export function guideIn(situation: Situation): Guide {
  const { state } = situation;
  return {
    planner: () => composer(state, (session) => makePlan(session, situation)),
    worker: (subtask, checks) => composer(state, (session) => work(session, situation, subtask, checks)),
    replanner: (trigger) => composer(state, (session) => revisePlan(session, situation, trigger)),
    reviewer: (text, criteria) => composer(state, (session) => review(session, text, criteria)),
    auditor: (submission) => composer(state, (session) => audit(session, situation, submission)),
  };
}
