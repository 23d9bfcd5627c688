import { join } from "node:path";
import type { AgentHost } from "../acp/host.ts";
import type { OutsideAgent } from "../acp/open.ts";
import { conversationOf } from "../journal/queries.ts";
import type { Conversation, RunState } from "../journal/state.ts";
import type { Conversations } from "../loop/conversations.ts";
import { converse } from "../loop/converse.ts";
import { type CallHost, Halt, type Prompt, Refused } from "../loop/host.ts";
import { withRoot } from "../loop/messages.ts";
import type { Message, Model, ModelFailure, Work } from "../model/model.ts";
import type { AgentRole } from "../model/roles.ts";
import { effortOf, networkOf } from "../settings/stored.ts";
import { replaceFile } from "../system/files.ts";
import { digest } from "../system/hash.ts";
import type { PassProgress } from "../verify/final-pass.ts";
import type { Site } from "../workspace/site.ts";
import { overBudget } from "./budget.ts";
import { runaway } from "./runaway.ts";
import type { Stop, Stopper } from "./stopper.ts";
import { type CallParts, toolContext } from "./tool-context.ts";

/** What a model, or the final checks, are doing between two journal events. It is for display, and is not stored. */
export type Activity = ModelActivity | ({ type: "final_checks" } & PassProgress);

type ModelActivity = { conversation: string; subtask?: string } & (
  | { type: "text"; piece: string }
  | { type: "retry"; reason: string; waitMs: number }
  | Work
);

export interface ConversationParts extends CallParts {
  model(role: AgentRole): Model | OutsideAgent;
  stopper: Stopper;
  /** Takes in what other commands have sent to the run. */
  readInbox(): void;
  /** Puts back the records that something else has written. Absent where none are kept. */
  mendRecords?(): void;
  /** Folders that an outside agent must not write. */
  offLimits?: string[] | undefined;
  /** Where output that is too long to show is kept. */
  outputFolder: string;
  onActivity?(activity: Activity): void;
}

/** A server that has never answered is most likely a wrong address; one that has may well come back. */
function stopFor(state: RunState, { kind, message }: ModelFailure): Stop {
  const wrong = kind === "settings" || (kind === "unavailable" && state.requests === 0);
  return { outcome: wrong ? "misconfigured" : "paused", reason: message };
}

function throwIfStopping({ journal: { state }, stopper }: ConversationParts, signal: AbortSignal): void {
  signal.throwIfAborted();
  const stop = overBudget(state) ?? runaway(state);
  if (stop) stopper.drain(stop);
  stopper.throwIfStopping();
}

function located(message: Message, root: string): Message {
  return message.role === "user" ? { ...message, text: withRoot(message.text, root) } : message;
}

async function send(
  parts: ConversationParts,
  model: Model,
  conversation: Conversation,
  prompt: Prompt,
  signal: AbortSignal,
) {
  throwIfStopping(parts, signal);
  const { journal, stopper, onActivity } = parts;
  const { id, role, subtask } = conversation;
  const { settings } = journal.state;
  const { seed, maxOutput } = settings;
  const webSearch = networkOf(settings) === "all" && role === "worker" && prompt.tools.length > 0;
  const effort = effortOf(settings, role);
  const cap = maxOutput && {
    maxOutputTokens: Math.min(prompt.maxOutputTokens ?? maxOutput, maxOutput),
    outputIsCapped: true,
  };
  const result = await model.respond(
    {
      seed,
      webSearch,
      effort,
      fixedMessages: 0,
      ...prompt,
      ...cap,
      role,
      subtask: role === "worker" ? subtask : undefined,
    },
    {
      signal,
      onText: (piece) => onActivity?.({ type: "text", conversation: id, subtask, piece }),
      onWork: (work) => onActivity?.({ ...work, conversation: id, subtask }),
      onRetry(reason, waitMs) {
        journal.append({ type: "model_retried", conversation: id, reason, waitMs });
        onActivity?.({ type: "retry", conversation: id, subtask, reason, waitMs });
      },
      onConcession: (reason, remedy) => journal.append({ type: "request_refused", conversation: id, reason, remedy }),
    },
  );
  if (result.ok) return result.reply;

  const { kind, message, usage } = result.failure;
  if (usage) journal.append({ type: "model_failed", conversation: id, message, usage });
  signal.throwIfAborted();
  if (kind === "overflow") return kind;
  if (result.failure.refusal !== undefined) throw new Refused(result.failure);
  stopper.drain(stopFor(journal.state, result.failure));
  throw new Halt(message);
}

function hostFor(parts: ConversationParts, conversation: Conversation, site: Site, signal: AbortSignal): CallHost {
  const model = parts.model(conversation.role).info;
  return {
    journal: parts.journal,
    model,
    signal,
    beforeTurn() {
      parts.readInbox();
      throwIfStopping(parts, signal);
    },
    toolContext: (callId) => toolContext(parts, site, { conversation, callId, model, signal }),
    saveOutput(text) {
      const name = `${digest(text)}.txt`;
      replaceFile(join(parts.outputFolder, name), parts.journal.secrets.mask(text), 0o600);
      return `.milepost/output/${name}`;
    },
  };
}

function agentHost(
  parts: ConversationParts,
  { id: conversation, subtask }: Conversation,
): Omit<AgentHost, keyof CallHost | "agent" | "workspace"> {
  const { journal, stopper, onActivity } = parts;
  return {
    offLimits: parts.offLimits,
    mendRecords: () => parts.mendRecords?.(),
    onText: (piece) => onActivity?.({ type: "text", conversation, subtask, piece }),
    onRetry: (reason, waitMs) => onActivity?.({ type: "retry", conversation, subtask, reason, waitMs }),
    halt(why) {
      const stop = "outcome" in why ? why : stopFor(journal.state, why);
      stopper.drain(stop);
      throw new Halt(stop.reason);
    },
  };
}

export function openConversations(parts: ConversationParts): Conversations {
  const { journal } = parts;
  const { state } = journal;
  return {
    modelOf: (role) => parts.model(role).info,
    async hold({ id, role, subtask, brief, ...script }, site, signal) {
      if (!state.conversations.has(id)) {
        const heard = state.instructions.length;
        const text = await brief();
        // Two checks may have asked for the same review meanwhile.
        if (!state.conversations.has(id))
          journal.append({ type: "conversation_opened", conversation: id, role, subtask, brief: text, heard });
      }
      const conversation = conversationOf(state, id);
      const host = hostFor(parts, conversation, site, signal);
      const { workspace } = site;
      const model = parts.model(role);
      if (!("respond" in model)) {
        const { delegate } = await import("../acp/delegate.ts");
        return delegate(conversation, script, { ...host, ...agentHost(parts, conversation), agent: model, workspace });
      }
      const sendLocated = (prompt: Prompt) => {
        const messages = prompt.messages.map((message) => located(message, workspace.root));
        return send(parts, model, conversation, { ...prompt, messages }, signal);
      };
      return converse(conversation, script, { ...host, send: sendLocated }).catch((error: unknown) => {
        if (error instanceof Refused) parts.stopper.drain(stopFor(state, error.failure));
        throw error;
      });
    },
  };
}
