import { plannedSubtasks } from "../../journal/queries.ts";
import type { RunState, SubtaskState } from "../../journal/state.ts";
import { totalTokens } from "../../model/usage.ts";
import { changedFiles, unreadInputs } from "../../records/file-lists.ts";
import type { ReportSource } from "../../records/report-source.ts";
import { type Standing, standingOf, statusNow } from "../../records/standing.ts";
import { guidanceInWords } from "../../records/summary.ts";
import { formatCount } from "../../text/amounts.ts";
import type { RunView, Span, Spending, SubtaskBrief } from "../documents.ts";
import type { History } from "../history.ts";
import { checkView, waitingCheck } from "./checks.ts";
import { conversationBriefs } from "./conversation.ts";
import { runFiles } from "./files.ts";
import { auditView, gistView } from "./outcome.ts";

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
    ["Branch", state.branch?.name ?? ""],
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

/** The finished subtasks whose work an undo has taken back, in whole or in part. */
function undoneSubtasks(state: RunState, { phase }: Standing): Set<string> {
  if (phase !== "undone") return new Set();
  const restored = new Set(state.restored);
  const isAllGone = changedFiles(state).length === 0;
  const hasLost = (id: string) =>
    [...(state.changesBySubtask.get(id)?.keys() ?? [])].some((path) => restored.has(path));
  const done = plannedSubtasks(state).filter(({ status }) => status === "done");
  return new Set(done.map(({ spec }) => spec.id).filter((id) => isAllGone || hasLost(id)));
}

export function runView(source: ReportSource, history: History): RunView {
  const { state, seen } = source;
  const standing = standingOf(state, seen);
  const live = standing.phase === "running";
  const undone = undoneSubtasks(state, standing);
  const brief = (subtask: SubtaskState): SubtaskBrief => {
    const { spec, number, superseded } = subtask;
    const status = statusNow(subtask, standing);
    const look = undone.has(spec.id) ? ({ status: "cancelled", word: "undone" } as const) : { status, word: status };
    return { id: spec.id, number, title: spec.title, ...look, dependsOn: spec.depends_on, superseded };
  };
  const settled = (span: Span): Span =>
    live || span.to !== undefined ? span : { ...span, to: state.workedMs, status: "pending" };
  const dropped = [...state.subtasks.values()].filter(({ superseded, items }) => superseded && !items);
  const lanes = [{ spans: history.planning }, ...[...history.work].map(([subtask, spans]) => ({ subtask, spans }))];
  return {
    language: state.language,
    gist: gistView(state, standing),
    audit: auditView(state, standing),
    goal: state.goal,
    updatedAt: state.updatedAt,
    spending: spending(state),
    subtasks: [...plannedSubtasks(state), ...dropped].map(brief),
    lanes: lanes.filter(({ spans }) => spans.length > 0).map((lane) => ({ ...lane, spans: lane.spans.map(settled) })),
    milestones: history.milestones,
    requirements: state.plan.requirements.map(({ id, text }) => ({
      text,
      coveredBy: state.plan.subtasks.filter(({ covers }) => covers.includes(id)).map((subtask) => subtask.id),
    })),
    checks: runChecks(state),
    setup: setup(state),
    conversations: conversationBriefs(state, history),
    files: runFiles(source, history),
    unread: state.ended && state.plan.subtasks.length > 0 ? unreadInputs(state) : [],
  };
}
