import type { Usage } from "../../model/model.ts";
import { addUsage, NO_USAGE, promptTokens } from "../../model/usage.ts";
import { argumentObject } from "./json.ts";
import type { Answer, ModelCall, Trace, TracedToolCall, Turn } from "./trace.ts";

interface AtifSubject {
  sessionId: string;
  harness: string;
  model: string;
}

interface Step {
  source: "system" | "user" | "agent";
  message: string;
  timestamp?: string;
  tool_calls?: { tool_call_id: string }[];
  observation?: { results: object[] };
  [field: string]: unknown;
}

/**
 * A trace in Harbor's Agent Trajectory Interchange Format, version 1.8. The first conversation is the root. Each other
 * one is embedded in it, with a system step that refers to it at the time it began. The root's totals cover them all.
 */
export function toAtif(trace: Trace, subject: AtifSubject) {
  const conversations = new Map<number, ModelCall[]>();
  for (const call of trace.calls) {
    const calls = conversations.get(call.conversation) ?? [];
    conversations.set(call.conversation, calls);
    calls.push(call);
  }
  const [root = [], ...others] = conversations.values();
  const starts = new Set(others.map((calls) => calls[0]));
  const steps: Step[] = [];
  for (const call of trace.calls) {
    if (starts.has(call)) steps.push(referenceTo(call));
    else if (call.conversation === root[0]?.conversation) addSteps(steps, call);
  }
  if (steps.length === 0) steps.push({ source: "system", message: "The harness made no model call." });
  const embedded = others.map((calls) => trajectory(calls, calls.reduce(addSteps, []), subject));
  return {
    ...trajectory(root, steps, subject),
    final_metrics: totals(trace.calls, steps),
    ...(embedded.length > 0 && { subagent_trajectories: embedded }),
  };
}

function trajectory(calls: ModelCall[], steps: Step[], { sessionId, harness, model }: AtifSubject) {
  const tools = new Map(calls.flatMap((call) => call.tools ?? []).map((tool) => [tool.name, tool]));
  return {
    schema_version: "ATIF-v1.8",
    session_id: sessionId,
    trajectory_id: idOf(calls[0]),
    agent: {
      name: harness,
      version: "unknown",
      model_name: model,
      tool_definitions: [...tools.values()].map((tool) => ({ type: "function", function: tool })),
    },
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: totals(calls, steps),
    extra: { role: calls[0]?.role, subtask: calls[0]?.subtask, branch_of: calls[0]?.branchOf },
  };
}

function idOf(call: ModelCall | undefined): string {
  return `conversation-${call?.conversation ?? 1}`;
}

function referenceTo(call: ModelCall): Step {
  const results = [{ subagent_trajectory_ref: [{ trajectory_id: idOf(call) }] }];
  const message = "The harness began another conversation.";
  return { source: "system", message, timestamp: call.startedAt, observation: { results } };
}

function addSteps(steps: Step[], call: ModelCall): Step[] {
  for (const turn of call.added) {
    if (turn.role === "tool") observe(steps, turn);
    else if (turn.role === "assistant") steps.push({ ...agentStep(turn), is_copied_context: true });
    else steps.push({ source: turn.role, message: turn.text, timestamp: call.startedAt });
  }
  const { usage, error } = call;
  steps.push({
    ...agentStep(call.answer),
    timestamp: call.startedAt,
    model_name: call.model,
    llm_call_count: 1,
    metrics: {
      prompt_tokens: promptTokens(usage),
      completion_tokens: usage.output,
      cached_tokens: usage.cacheRead,
      cost_usd: usage.cost ?? undefined,
      extra: extraOf(usage),
    },
    ...(error !== undefined && { extra: { error } }),
  });
  return steps;
}

function agentStep(answer: Answer | undefined): Step {
  return {
    source: "agent",
    message: answer?.text ?? "",
    reasoning_content: answer?.reasoning,
    tool_calls: answer?.calls.length ? answer.calls.map(toolCall) : undefined,
  };
}

function toolCall({ id, name, arguments: text }: TracedToolCall) {
  const parsed = argumentObject(text);
  return { tool_call_id: id, function_name: name, arguments: parsed ?? {}, ...(!parsed && { extra: { raw: text } }) };
}

/** A result belongs to the step that made its call. One whose call is not in this conversation gets a step of its own. */
function observe(steps: Step[], { callId, text, failed }: Extract<Turn, { role: "tool" }>): void {
  const result = { content: text, ...(failed && { extra: { failed } }) };
  const caller = steps.findLast((step) => step.tool_calls?.some((call) => call.tool_call_id === callId));
  if (!caller) return void steps.push({ source: "system", message: "", observation: { results: [result] } });
  caller.observation ??= { results: [] };
  caller.observation.results.push({ source_call_id: callId, ...result });
}

function totals(calls: ModelCall[], steps: Step[]) {
  const usage = calls.map((call) => call.usage).reduce(addUsage, NO_USAGE);
  return {
    total_prompt_tokens: promptTokens(usage),
    total_completion_tokens: usage.output,
    total_cached_tokens: usage.cacheRead,
    total_cost_usd: usage.cost ?? undefined,
    total_steps: steps.length,
    extra: extraOf(usage),
  };
}

function extraOf({ cacheWrite, estimated }: Usage) {
  return { cache_creation_input_tokens: cacheWrite, estimated };
}
