import { BUILTIN_CHECKS, isModelJudged } from "../../checks/kinds.ts";
import { describeCheck } from "../../checks/run.ts";
import type { CheckReport } from "../../journal/events.ts";
import type { Check } from "../../plan/plan.ts";
import type { CheckView } from "../documents.ts";

export const describe = (check: Check): string => describeCheck(check, BUILTIN_CHECKS);

export function checkView({ kind, description, passed, found }: CheckReport): CheckView {
  return { description, verdict: passed ? "passed" : "failed", modelJudged: isModelJudged({ kind }), found };
}

/** A check that has not been run yet. */
export function waitingCheck(check: Check): CheckView {
  return { description: describe(check), verdict: "waiting", modelJudged: isModelJudged(check) };
}
