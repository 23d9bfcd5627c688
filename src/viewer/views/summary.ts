/** Where a run stands, as `records/standing.ts` has it. */
import { isResumable } from "../../journal/queries.ts";
import type { Question, RunState } from "../../journal/state.ts";
import { auditInBrief } from "../../records/audit-record.ts";
import { outlineOf } from "../../records/outline.ts";
import { branchInWords, type Circumstances, type Standing, standingOf } from "../../records/standing.ts";
import { tally, titleOf, usageInWords } from "../../records/summary.ts";
import type { QuestionView, RunSummary, StandingView } from "../documents.ts";
import type { Reading } from "../follow.ts";
import { describe } from "./checks.ts";

function questionView(state: RunState, { subtask, generation, at, text, isApproval }: Question): QuestionView {
  const title = generation > 0 ? state.subtasks.get(subtask)?.spec.title : undefined;
  return { subtask, at, title, text, outline: isApproval && outlineOf(state.plan, describe) };
}

function actionsOn(state: RunState, { phase }: Standing): StandingView["actions"] {
  if (phase === "running") return ["steer", "pause", "cancel"];
  if (["undone", "cancelled", "answered"].includes(phase)) return [];
  return isResumable(state) ? ["steer", "cancel"] : ["steer"];
}

function standingView(state: RunState, seen: Circumstances): Omit<RunSummary, "id" | "version"> {
  const standing = standingOf(state, seen);
  const { phase, word, reason, headline, next } = standing;
  return {
    phase,
    phaseWord: word,
    reason,
    standing: {
      headline,
      remarks: [auditInBrief(state), branchInWords(state)].flatMap((text) => text || []),
      questions: standing.questions.map((question) => questionView(state, question)),
      waiting: standing.undelivered,
      next,
      actions: seen.isPast ? [] : actionsOn(state, standing),
    },
  };
}

/** `distrust` says why the journal's ending cannot be believed. */
export function runSummary(id: string, { state, damage }: Reading, seen: Circumstances, distrust?: string): RunSummary {
  const flaw = { phase: "damaged", phaseWord: damage ? "Damaged" : "Not trusted", reason: damage ?? distrust } as const;
  const stands = state && flaw.reason === undefined ? standingView(state, seen) : flaw;
  const facts = state && {
    title: titleOf(state.goal),
    startedAt: state.startedAt,
    updatedAt: state.updatedAt,
    tally: ["undone", "answered", "damaged"].includes(stands.phase) ? "" : tally(state),
    model: state.settings.model,
    usage: usageInWords(state.usage),
  };
  const version = [state?.startedAt, state?.seq, stands.phase, seen.waiting?.length, seen.isPast].join(" ");
  return { id, version, ...stands, facts };
}
