import { openQuestions, plannedSubtasks, type RunState, type SubtaskState } from "../../journal/state.ts";
import { totalTokens } from "../../model/usage.ts";
import { auditInWords } from "../../records/audit-record.ts";
import { unreadInputs } from "../../records/file-lists.ts";
import { standingOf } from "../../records/standing.ts";
import { guidanceInWords, tally, titleOf, usageInWords } from "../../records/summary.ts";
import { formatCount } from "../../text/amounts.ts";
import type { RunSummary, RunView, Span, Spending, SubtaskBrief } from "../documents.ts";
import type { Reading } from "../follow.ts";
import type { History } from "../history.ts";
import { checkView, waitingCheck } from "./checks.ts";
import { conversationBriefs } from "./conversation.ts";
import { runFiles } from "./files.ts";

function standing({ state, damage }: Reading, live: boolean): Pick<RunSummary, "phase" | "phaseWord" | "reason"> {
  if (!state || damage) return { phase: "damaged", phaseWord: "Damaged", reason: damage };
  const { phase, word, reason } = standingOf(state, { live });
  return { phase, phaseWord: word, reason: reason || auditInWords(state) };
}

export function runSummary(id: string, reading: Reading, live: boolean): RunSummary {
  const { state } = reading;
  const stands = standing(reading, live);
  const facts = state && {
    title: titleOf(state.goal),
    startedAt: state.startedAt,
    tally: tally(state),
    model: state.settings.model,
    usage: usageInWords(state.usage),
  };
  return { id, version: `${state?.startedAt} ${state?.seq} ${stands.phase}`, ...stands, facts };
}

function spending({ settings, usage, workedMs, requests, knownCost }: RunState): Spending {
  const { maxTime, maxTokens, maxCost } = settings;
  const tokens = { tokens: totalTokens(usage), maxTokens, estimated: usage.estimated };
  const cost = { knownCost, allPriced: usage.cost !== null, costIsBound: usage.costIsBound, maxCost };
  return { workedMs, maxTime, ...tokens, ...cost, requests };
}

function setup(state: RunState): RunView["setup"] {
  const { settings, usage, session } = state;
  const rows: RunView["setup"] = [
    ["Model", `${settings.model} (${guidanceInWords(state)})`],
    ...Object.entries(settings.models).map(([role, model]): [string, string] => [`Model of the ${role}`, model]),
    ["Session", session ?? ""],
    [
      "Commands",
      settings.sandbox
        ? `Sandboxed, ${settings.allowHost?.length ? `network only to ${settings.allowHost.join(", ")}` : settings.allowNet ? "with network" : "no network"}`
        : "Not sandboxed",
    ],
    ["Tokens in", formatCount(usage.input)],
    ["Read from a cache", usage.cacheRead > 0 ? formatCount(usage.cacheRead) : ""],
    ["Written to a cache", usage.cacheWrite > 0 ? formatCount(usage.cacheWrite) : ""],
    ["Tokens out", formatCount(usage.output)],
  ];
  return rows.filter(([, value]) => value !== "");
}

function runChecks({ finalChecks, userChecks }: RunState): RunView["checks"] {
  const results = finalChecks.results.filter(({ subtask }) => subtask === undefined);
  if (results.length > 0) return results.map(checkView);
  return userChecks.filter(({ subtask }) => subtask === undefined).map(({ check }) => waitingCheck(check));
}

/** Unless the run is live, what the journal leaves running is shown as `resume` would find it: pending. */
export function runView(state: RunState, history: History, live: boolean): RunView {
  const brief = ({ spec, number, status, superseded }: SubtaskState): SubtaskBrief => {
    const shown = status === "running" && !live ? "pending" : status;
    return { id: spec.id, number, title: spec.title, status: shown, dependsOn: spec.depends_on, superseded };
  };
  const settled = (span: Span): Span =>
    live || span.to !== undefined ? span : { ...span, to: state.workedMs, status: "pending" };
  const dropped = [...state.subtasks.values()].filter(({ superseded, items }) => superseded && !items);
  const lanes = [{ spans: history.planning }, ...[...history.work].map(([subtask, spans]) => ({ subtask, spans }))];
  return {
    goal: state.goal,
    updatedAt: state.updatedAt,
    spending: spending(state),
    subtasks: [...plannedSubtasks(state), ...dropped].map(brief),
    lanes: lanes.filter(({ spans }) => spans.length > 0).map((lane) => ({ ...lane, spans: lane.spans.map(settled) })),
    milestones: history.milestones,
    questions: openQuestions(state).map(({ subtask, text }) => ({ subtask, text })),
    requirements: state.plan.requirements.map(({ id, text }) => ({
      text,
      coveredBy: state.plan.subtasks.filter(({ covers }) => covers.includes(id)).map((subtask) => subtask.id),
    })),
    checks: runChecks(state),
    setup: setup(state),
    conversations: conversationBriefs(state, history),
    files: runFiles(state, history),
    unread: state.ended ? unreadInputs(state) : [],
  };
}
