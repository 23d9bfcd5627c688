import { BUILTIN_CHECKS } from "../../checks/kinds.ts";
import { describeCheck } from "../../checks/run.ts";
import type { Entry } from "../../journal/events.ts";
import { conversationOf, evidenceOf, isUsersCheck, turnWith } from "../../journal/queries.ts";
import type { RunState } from "../../journal/state.ts";
import { callsOf, type ToolCall } from "../../model/model.ts";
import { verdictInWords } from "../../records/audit-record.ts";
import { changesOf, guidanceInWords } from "../../records/summary.ts";
import type { OpenRun } from "../../runs/index.ts";
import { DEFAULT_MAX_COST } from "../../settings/table.ts";
import { formatCount, formatDollars, formatDuration, plural } from "../../text/amounts.ts";
import { brief } from "../../text/clip.ts";
import { isObject } from "../../text/json.ts";

/** What a run shows first: its model, its limits and its permissions. */
export function banner({ state, root, confinement, parallelism, isPriced }: OpenRun): string[] {
  const { settings } = state;
  const roles = Object.entries(settings.models).map(([role, name]) => `${role} ${name}`);
  const main = `${settings.model}${settings.baseUrl ? ` at ${new URL(settings.baseUrl).origin}` : ""}`;
  const limits = [
    `${formatCount(settings.maxTokens)} tokens`,
    isPriced && formatDollars(settings.maxCost ?? DEFAULT_MAX_COST),
    formatDuration(settings.maxTime),
    `${formatDuration(settings.subtaskTimeout)} a subtask`,
    `${formatDuration(settings.commandTimeout)} a command`,
    `${parallelism} at a time`,
  ];
  const permissions = [
    `writes in ${[state.branch ? `worktrees of the branch ${state.branch.name}` : root, ...settings.allowWrite].join(", ")}`,
    settings.allowRead.length > 0 && `reads ${settings.allowRead.join(", ")}`,
    settings.protect?.length && `protects ${settings.protect.join(", ")}`,
    settings.env?.length && `passes ${settings.env.map((name) => name.replace("=", "")).join(", ")}`,
    confinement,
  ];
  return [
    `Model        ${[settings.model && main, ...roles, guidanceInWords(state)].filter(Boolean).join(", ")}`,
    `Limits       ${limits.filter(Boolean).join(", ")}`,
    `Permissions  ${permissions.filter(Boolean).join("; ")}`,
  ];
}

export function describeCall({ name, arguments: input }: ToolCall): string {
  const fields = isObject(input) ? input : {};
  const subjects = [fields.pattern, fields.path ?? fields.command ?? fields.url ?? fields.title];
  return brief(`${name} ${subjects.filter((each) => typeof each === "string").join(" in ")}`, 120);
}

export function startedCall(state: RunState, entry: Entry): { who: string; call: ToolCall } | undefined {
  if (entry.type !== "call_started") return undefined;
  const conversation = conversationOf(state, entry.conversation);
  const { subtask, role } = conversation;
  const call = callsOf(turnWith(conversation, entry.call)?.parts ?? []).find(({ id }) => id === entry.call);
  return call && { who: subtask ?? role, call };
}

/** What is worth a lasting line. The live view shows the routine ones in its own way. */
export function lineFor(entry: Entry, state: RunState): { text: string; routine?: true } | undefined {
  switch (entry.type) {
    case "plan_set": {
      const ids = entry.plan.subtasks.map(({ id }) => id);
      return { routine: true, text: `Plan: ${plural(ids.length, "subtask")} (${brief(ids.join(", "))})` };
    }
    case "plan_revised":
    case "plan_kept": {
      const replan = state.replans.at(-1);
      if (!replan) return undefined;
      const changes = changesOf(replan, (check) => describeCheck(check, BUILTIN_CHECKS));
      return { text: `Replan: ${brief(replan.reason)} ${brief(changes.join(" "))}` };
    }
    case "subtask_expanded":
      return {
        routine: true,
        text: `[${entry.subtask}] becomes ${plural(entry.items.length, "subtask")}, one for each match`,
      };
    case "subtask_started":
      return {
        routine: true,
        text: `[${entry.subtask}] started: ${brief(state.subtasks.get(entry.subtask)?.spec.title ?? "")}`,
      };
    case "call_started": {
      const started = startedCall(state, entry);
      return started && { routine: true, text: `[${started.who}] ${describeCall(started.call)}` };
    }
    case "subtask_checked": {
      const evidence = evidenceOf(entry.results);
      const cost = entry.free ? ", at the cost of no attempt" : "";
      return evidence ? { text: `[${entry.subtask}] checks failed${cost} ${brief(evidence)}` } : undefined;
    }
    case "checks_deferred":
      return {
        routine: true,
        text: `[${entry.subtask}] a check failed, and is tried again after ${brief(entry.siblings.join(", "))}`,
      };
    case "merge_started":
      return { routine: true, text: `[${entry.subtask}] merging with the branch` };
    case "subtask_committed":
      return { routine: true, text: `[${entry.subtask}] committed ${entry.commit.slice(0, 7)}` };
    case "process_ended":
      return (
        entry.gone && { text: `[${entry.subtask}] background process ${entry.id} is gone, since the run was stopped` }
      );
    case "subtask_ended":
      return entry.status === "done"
        ? { routine: true, text: `[${entry.subtask}] done` }
        : { text: `[${entry.subtask}] failed: ${brief(entry.note)}` };
    case "run_checked": {
      const evidence = evidenceOf(entry.results);
      return evidence
        ? { text: `Final checks failed ${brief(evidence)}` }
        : { routine: true, text: "Final checks passed" };
    }
    case "checks_tried": {
      const lacking = entry.trials
        .filter((trial) => trial.notFound && isUsersCheck(state, trial.check))
        .map(({ description }) => brief(description));
      const text = `A program was not found for your check that ${lacking.join(", and that ")}. The run goes on, in case the job installs it.`;
      return lacking.length > 0 ? { text } : undefined;
    }
    case "conversation_opened":
      return entry.role === "auditor" && state.plan.subtasks.length > 0 ? { text: "Auditing the work" } : undefined;
    case "run_audited":
      return entry.replans ? { text: brief(verdictInWords(entry.audit), 600) } : undefined;
    case "request_refused": {
      const { subtask, role } = conversationOf(state, entry.conversation);
      return { text: `[${subtask ?? role}] the server refused a request (${brief(entry.reason)}), so ${entry.remedy}` };
    }
    case "agent_started": {
      const { subtask, role, turns } = conversationOf(state, entry.conversation);
      const how = entry.loaded ? "has loaded its session" : "starts afresh, and is told what is there";
      return turns.length > 0 ? { text: `[${subtask ?? role}] ${entry.agent} ${how}` } : undefined;
    }
    case "user_asked":
      return { routine: true, text: `[${entry.subtask}] asks: ${brief(entry.question, 1000)}` };
    case "user_steered":
      return { text: `From you: ${brief(entry.text)}` };
    case "user_warned":
      return { text: `Warning: ${brief(entry.text, 2000)}` };
    default:
      return undefined;
  }
}
