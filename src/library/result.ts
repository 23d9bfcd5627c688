import type { CheckReport, Finding, Outcome } from "../journal/events.ts";
import type { Usage } from "../model/model.ts";
import type { Status } from "../plan/plan.ts";

/** Plain data, which survives `JSON.stringify`. */
export interface RunResult {
  /** `done` only if every check passed, and the audit found nothing missing. */
  outcome: Outcome;
  reason: string;
  /** In plan order. `outputs` are relative to the workspace. */
  subtasks: { id: string; title: string; status: Status; note: string; outputs: string[]; checks: CheckReport[] }[];
  /** The latest results of the checks on the whole run. */
  checks: CheckReport[];
  /** `none` if the audit is off, gave no verdict, or was not reached. */
  audit: "passed" | "failed" | "none";
  /** The audit's, which are model-judged. */
  findings: Finding[];
  /** Signs that the checks may pass for the wrong reason. An audit that passed has cleared them. */
  doubts: string[];
  /** What workers said that they had not done, and nobody has done since. */
  notDone: string[];
  assumptions: string[];
  /** What the planner or workers asked and nobody has answered, oldest first. */
  questions: { subtask: string; question: string }[];
  /** Of a run on a branch: the commit that it began at, and its own. */
  branch?: { name: string; base: string; commits: { subtask: string; commit: string }[] };
  /** With the outcome `answered`: the planner's reply to a question that needed no work. Nothing has checked it. */
  answer?: string;
  /** The absolute path of final_report.md. */
  report: string;
  /** Of the whole run, before any pauses too. */
  usage: Usage;
}
