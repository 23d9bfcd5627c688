import type { Usage } from "../model/model.ts";
import { addUsage, NO_USAGE } from "../model/usage.ts";
import type { Entry } from "./events.ts";
import { conversationOf, turnWith } from "./queries.ts";
import type { Conversation, RunState, Turn } from "./state.ts";

function charge(state: RunState, conversation: Conversation, usage: Usage): void {
  state.usage = addUsage(state.usage, usage);
  conversation.usage = addUsage(conversation.usage, usage);
  state.knownCost += usage.cost ?? 0;
  state.requests += 1;
}

function addTurn(state: RunState, conversation: Conversation, turn: Turn): void {
  conversation.turns.push(turn);
  state.turnLog.push({ role: conversation.role, turn });
}

export function applyToConversation(state: RunState, entry: Entry): void {
  if (!("conversation" in entry)) return;
  if (entry.type === "conversation_opened") {
    const { conversation: id, role, subtask, brief, heard } = entry;
    const empty = { turns: [], notes: [], answers: new Map(), hiddenBefore: 0, usage: NO_USAGE };
    state.conversations.set(id, { id, role, subtask, brief, heard, ...empty });
    return;
  }

  const conversation = conversationOf(state, entry.conversation);
  const { turns } = conversation;
  state.retrying.delete(conversation.id);
  switch (entry.type) {
    case "model_retried":
      state.retrying.set(conversation.id, entry.reason);
      break;
    case "model_replied":
      addTurn(state, conversation, { at: entry.at, parts: entry.reply.parts, composed: false, calls: new Map() });
      charge(state, conversation, entry.reply.usage);
      break;
    case "calls_composed":
    case "agent_called": {
      const composed = entry.type === "calls_composed";
      addTurn(state, conversation, { at: entry.at, parts: entry.parts, composed, calls: new Map() });
      break;
    }
    case "agent_acted":
      turns.push({ at: entry.at, parts: entry.parts, composed: false, reported: true, calls: new Map() });
      break;
    case "agent_started":
      if (!entry.loaded)
        conversation.session = { agent: entry.agent, id: entry.session, fromTurn: turns.length, cost: 0 };
      break;
    case "agent_charged":
      charge(state, conversation, entry.usage);
      if (conversation.session) conversation.session.cost += entry.usage.cost ?? 0;
      break;
    case "model_answered":
      conversation.answers.set(entry.key, { beforeTurn: turns.length, question: entry.question, reply: entry.reply });
      charge(state, conversation, entry.reply.usage);
      break;
    case "model_failed":
      charge(state, conversation, entry.usage);
      break;
    case "call_started":
      turnWith(conversation, entry.call)?.calls.set(entry.call, { startedAt: entry.at });
      break;
    case "call_finished": {
      const calls = turnWith(conversation, entry.call)?.calls;
      const startedAt = calls?.get(entry.call)?.startedAt ?? entry.at;
      calls?.set(entry.call, { startedAt, endedAt: entry.at, result: entry.result });
      conversation.ending ??= entry.result.ending;
      break;
    }
    case "model_told":
      conversation.notes.push({ beforeTurn: turns.length, text: entry.text, instruction: entry.instruction });
      if (entry.instruction) conversation.heard += 1;
      break;
    case "request_refused":
      conversation.omissions = [...(conversation.omissions ?? []), ...(entry.omissions ?? [])];
      break;
    case "context_shrunk":
      conversation.hiddenBefore = entry.hiddenBefore;
      conversation.summary = entry.summary ?? conversation.summary;
      break;
  }
}
