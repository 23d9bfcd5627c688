import { BUILTIN_CHECKS, isModelJudged } from "../checks/kinds.ts";
import { describeCheck } from "../checks/run.ts";
import type { CheckReport, Entry } from "../journal/events.ts";
import { plannedSubtasks, subtaskOf } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { verdictInWords } from "../records/audit-record.ts";
import { changesOf } from "../records/summary.ts";
import { firstFew, formatDuration, plural } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import type { Milestone, Span } from "./documents.ts";

const MAX_NAMED = 3;

/** What the page shows of a run's past that the run itself has no more use for, and so `RunState` does not keep. */
export type History = ReturnType<typeof emptyHistory>;

export function emptyHistory() {
  return {
    /** Each subtask's stretches of work, in the order of their first starts. */
    work: new Map<string, Span[]>(),
    /** The open stretch of each running subtask. */
    working: new Map<string, Span>(),
    planning: [] as Span[],
    milestones: [] as Milestone[],
    /** By subtask, across replans. */
    attempts: new Map<string, CheckReport[][]>(),
    /** By subtask: the hash at which each file last passed its checks. */
    checked: new Map<string, Map<string, string>>(),
    /** By path: the hash of the version that the run saw last. */
    latest: new Map<string, string | null>(),
    /** By conversation: the number of its latest entry. */
    touched: new Map<string, number>(),
    /** By conversation: the requests that brought no reply. */
    failures: new Map<string, { beforeTurn: number; message: string }[]>(),
  };
}

function addTo<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  const list = lists.get(key) ?? [];
  list.push(item);
  lists.set(key, list);
}

function noteWork(history: History, state: RunState, entry: Entry): void {
  for (const [id, span] of history.working) {
    const { status } = subtaskOf(state, id);
    if (status === "running") continue;
    Object.assign(span, { to: state.workedMs, status });
    history.working.delete(id);
  }
  if (entry.type === "subtask_started" && !history.working.has(entry.subtask)) {
    const span: Span = { from: state.workedMs, status: "running" };
    history.working.set(entry.subtask, span);
    addTo(history.work, entry.subtask, span);
  }
}

function notePlanning({ planning }: History, state: RunState, entry: Entry): void {
  const open = planning.find(({ to }) => to === undefined);
  const role = "conversation" in entry ? state.conversations.get(entry.conversation)?.role : undefined;
  if (!open) {
    const begins = entry.type === "conversation_opened" || entry.type === "model_replied";
    if (begins && (role === "planner" || role === "replanner")) {
      planning.push({ from: state.workedMs, status: "running" });
    }
  } else if (["plan_set", "plan_revised", "plan_kept"].includes(entry.type)) {
    Object.assign(open, { to: state.workedMs, status: "done" });
  } else if (entry.type === "run_ended" || entry.type === "run_resumed") {
    Object.assign(open, { to: state.workedMs, status: "pending" });
  }
}

/** The final checks pass over a subtask that is not done, so their count alone could look like success. */
function finalChecksInWords(state: RunState, results: CheckReport[]): string[] {
  const passed = results.filter((result) => result.passed);
  const judged = passed.filter(isModelJudged).length;
  const count = `${passed.length} of ${plural(results.length, "check")} passed${judged > 0 ? ` (${judged} model-judged)` : ""}`;
  const checked = new Set(results.map(({ subtask }) => subtask));
  const left = plannedSubtasks(state).filter(({ spec, status }) => status !== "done" && !checked.has(spec.id));
  const failed = results.filter((result) => !result.passed).map(({ description }) => clip(description, 200));
  const names = firstFew(
    left.map(({ spec }) => clip(spec.title, 60)),
    MAX_NAMED,
  );
  return [
    left.length > 0 ? `Not done, and so not checked: ${names}. Of the rest, ${count}.` : `${count}.`,
    ...(failed.length > 0 ? [`Failed: ${firstFew(failed, MAX_NAMED)}`] : []),
  ];
}

function milestoneOf(
  state: RunState,
  entry: Entry,
  previousAt: string,
): Omit<Milestone, "at" | "workedMs"> | undefined {
  const replan = state.replans.at(-1);
  if (replan && (entry.type === "plan_revised" || entry.type === "plan_kept")) {
    const changes = changesOf(replan, (check) => describeCheck(check, BUILTIN_CHECKS));
    const lines = [replan.reason, ...changes, clip(replan.trigger.detail, 400)];
    return { kind: "replan", mark: `R${state.replans.length}`, title: `Replan ${state.replans.length}`, lines };
  }
  if (entry.type === "user_steered") {
    const lines = [state.instructions.at(-1)?.text ?? entry.text];
    return { kind: "instruction", mark: "U", title: "From the user", lines };
  }
  if (entry.type === "run_resumed") {
    const pause = formatDuration(Math.max(0, Date.parse(entry.at) - Date.parse(previousAt)));
    const lines = [`Resumed after ${pause}, which the timeline leaves out.`];
    return { kind: "resume", mark: "P", title: "Pause", lines };
  }
  if (entry.type === "run_audited")
    return { kind: "final_checks", mark: "A", title: "Audit", lines: [verdictInWords(entry.audit)] };
  if (entry.type === "run_checked")
    return { kind: "final_checks", mark: "F", title: "Final checks", lines: finalChecksInWords(state, entry.results) };
  return undefined;
}

function noteFiles({ latest, checked }: History, entry: Entry): void {
  if (entry.type === "file_written") {
    latest.set(entry.change.path, entry.change.after);
  } else if (entry.type === "files_changed" || entry.type === "snapshot_taken") {
    for (const { path, after } of entry.changes) latest.set(path, after);
  } else if (entry.type === "subtask_checked") {
    checked.set(entry.subtask, new Map(Object.entries(entry.files)));
  }
}

/** Moves `history` on by an entry that `state` has just taken in. `previousAt` is the time of the entry before. */
export function remember(history: History, state: RunState, entry: Entry, previousAt: string): void {
  noteWork(history, state, entry);
  notePlanning(history, state, entry);
  noteFiles(history, entry);
  const milestone = milestoneOf(state, entry, previousAt);
  if (milestone) history.milestones.push({ ...milestone, at: entry.at, workedMs: state.workedMs });
  if (entry.type === "subtask_checked") addTo(history.attempts, entry.subtask, entry.results);
  if ("conversation" in entry) history.touched.set(entry.conversation, entry.seq);
  if (entry.type === "model_failed" || entry.type === "agent_failed") {
    const beforeTurn = state.conversations.get(entry.conversation)?.turns.length ?? 0;
    addTo(history.failures, entry.conversation, { beforeTurn, message: entry.message });
  }
}
