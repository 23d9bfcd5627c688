import { NO_USAGE } from "../model/usage.ts";
import { lacksVerdict, wasAgentAuditing } from "./audits.ts";
import type { Entry, EntryOf } from "./events.ts";
import { applyToBranch, initialBranch } from "./fold-branch.ts";
import { applyToChanges } from "./fold-changes.ts";
import { applyToConversation } from "./fold-conversations.ts";
import { applyToPlan, setPlan } from "./fold-plan.ts";
import { stopSubtasks } from "./fold-status.ts";
import { conversationOf } from "./queries.ts";
import type { RunState } from "./state.ts";

export function initialState(first: EntryOf<"run_started">): RunState {
  const planned = first.plan?.subtasks.flatMap(({ id, checks }) => checks.map((check) => ({ subtask: id, check })));
  const state: RunState = {
    seq: first.seq,
    goal: first.goal,
    settings: first.settings,
    ...(first.branch && { branch: initialBranch(first.branch) }),
    session: first.session,
    rounds: first.rounds,
    previous: first.previous,
    since: first.since,
    approval: first.confirm && "wanted",
    inputs: first.inputs,
    startedAt: first.at,
    updatedAt: first.at,
    workedMs: 0,
    plan: { requirements: [], subtasks: [], report: [] },
    absent: first.absent ?? [],
    subtasks: new Map(),
    userChecks: [...first.checks.map((check) => ({ check })), ...(planned ?? [])],
    baseline: { outputs: new Map(), patterns: new Map() },
    triggers: [],
    replans: [],
    finalChecks: { results: [], current: false, failures: 0, count: 0 },
    trials: new Map(),
    doubts: [],
    audits: [],
    admissions: [],
    checkedFiles: {},
    instructions: [],
    questions: [],
    notes: [],
    conversations: new Map(),
    retrying: new Map(),
    usage: NO_USAGE,
    knownCost: 0,
    requests: 0,
    turnLog: [],
    sources: new Map(),
    misses: [],
    changes: new Map(),
    changedFolders: new Map(),
    changesBySubtask: new Map(),
    openWrites: new Map(),
    restored: [],
    undos: [],
    warnings: [],
    unwatched: [],
  };
  if (first.plan) setPlan(state, first.plan, first.at);
  return state;
}

function applyToFiles(state: RunState, entry: Entry): void {
  switch (entry.type) {
    case "baseline_taken":
      for (const [path, hash] of Object.entries(entry.outputs)) state.baseline.outputs.set(path, hash);
      for (const [pattern, hashes] of Object.entries(entry.patterns)) state.baseline.patterns.set(pattern, hashes);
      break;
    case "source_read":
      state.sources.set(entry.source, entry.text);
      break;
    case "call_finished": {
      const { subtask } = conversationOf(state, entry.conversation);
      if (subtask) state.misses.push(...(entry.result.missing ?? []).map((name) => ({ name, subtask })));
      break;
    }
    case "user_steered": {
      // An answer is kept with its question, so either may name the file.
      const said = state.instructions.at(-1)?.text ?? "";
      state.misses = state.misses.filter(({ name, subtask }) => subtask !== entry.answers && !said.includes(name));
      break;
    }
    case "user_warned":
      state.warnings.push(entry.text);
      state.unwatched = [...new Set([...state.unwatched, ...(entry.unwatched ?? [])])];
      break;
  }
}

/** Events that a command writes while no run is going, so the time before them was not worked. */
const BETWEEN_RUNS: Entry["type"][] = ["run_resumed", "run_trusted", "undo_started", "files_restored", "undo_reverted"];

function isBetweenRuns(entry: Entry): boolean {
  return BETWEEN_RUNS.includes(entry.type) || ("late" in entry && entry.late === true);
}

/** Moves `state` on by one entry, in place. It reads nothing but its arguments. */
export function apply(state: RunState, entry: Entry): void {
  const idle = state.ended !== undefined || isBetweenRuns(entry);
  if (!idle) state.workedMs += Math.max(0, entry.workedMs ?? Date.parse(entry.at) - Date.parse(state.updatedAt));
  state.seq = entry.seq;
  state.updatedAt = entry.at;

  if (entry.type === "run_resumed") {
    state.settings = entry.settings;
    if (lacksVerdict(state) || wasAgentAuditing(state)) state.finalChecks.current = false;
    state.ended = undefined;
    state.retrying.clear();
    stopSubtasks(state, "interrupted", entry.at);
  } else if (entry.type === "run_trusted") {
    state.trustedByUser = entry.trusted;
  } else if (entry.type === "run_ended") {
    state.ended = { outcome: entry.outcome, reason: entry.reason, at: entry.at };
    stopSubtasks(state, entry.outcome, entry.at);
  } else if (entry.type === "records_moved") {
    state.settings = { ...state.settings, records: null };
    state.recordsMoved = true;
  } else if (entry.type === "goal_answered") {
    state.answer = entry.text;
  } else if (entry.type === "language_detected") {
    state.language = entry.language;
  } else if (entry.type === "note_left") {
    state.notes.push({ subtask: entry.subtask, text: entry.text });
  }
  applyToPlan(state, entry);
  applyToConversation(state, entry);
  applyToFiles(state, entry);
  applyToChanges(state, entry);
  applyToBranch(state, entry);
}

export function fold(entries: Entry[]): RunState {
  const [first, ...rest] = entries;
  if (first?.type !== "run_started") throw new Error("A journal begins with run_started.");
  const state = initialState(first);
  for (const entry of rest) apply(state, entry);
  return state;
}
