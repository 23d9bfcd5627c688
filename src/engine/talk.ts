import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AgentRole } from "../journal/events.ts";
import { type Conversation, conversationOf } from "../journal/state.ts";
import { digest } from "../loop/ask.ts";
import { converse, type Ending, type Script } from "../loop/converse.ts";
import { Halt, type Host, type Prompt } from "../loop/host.ts";
import type { Message, ModelFailure, Reply } from "../model/model.ts";
import { overBudget } from "./budget.ts";
import type { Run } from "./run.ts";
import { runaway } from "./runaway.ts";
import type { Stop } from "./stopper.ts";
import { toolContext } from "./tool-context.ts";

/** A server that has never answered is most likely a wrong address; one that has may well come back. */
function stopFor(run: Run, { kind, message }: ModelFailure): Stop {
  const wrong = kind === "settings" || (kind === "unavailable" && run.state.requests === 0);
  return { outcome: wrong ? "misconfigured" : "paused", reason: message };
}

function throwIfStopping(run: Run, signal: AbortSignal): void {
  signal.throwIfAborted();
  const stop = overBudget(run.state) ?? runaway(run.state);
  if (stop) run.stopper.drain(stop);
  run.stopper.throwIfStopping();
}

/** The journal keeps `$WORKSPACE` as it was written, so that a workspace can move. */
function located(message: Message, root: string): Message {
  return message.role === "user"
    ? { ...message, text: message.text.replace(/\$WORKSPACE\b|\$\{WORKSPACE\}/g, () => root) }
    : message;
}

async function send(
  run: Run,
  conversation: Conversation,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<Reply | "overflow"> {
  throwIfStopping(run, signal);
  const { id, role, subtask } = conversation;
  const { seed, allowNet } = run.state.settings;
  const messages = prompt.messages.map((message) => located(message, run.workspace.root));
  const webSearch = allowNet && role === "worker" && prompt.tools.length > 0;
  const result = await run.model(role).respond(
    { seed, webSearch, ...prompt, messages, role, subtask: role === "worker" ? subtask : undefined },
    {
      signal,
      onText: (piece) => run.onActivity?.({ type: "text", conversation: id, subtask, piece }),
      onWork: (work) => run.onActivity?.({ ...work, conversation: id, subtask }),
      onRetry: (reason, waitMs) => run.onActivity?.({ type: "retry", conversation: id, subtask, reason, waitMs }),
    },
  );
  if (result.ok) return result.reply;

  const { kind, message, usage } = result.failure;
  if (usage) run.journal.append({ type: "model_failed", conversation: id, message, usage });
  signal.throwIfAborted();
  if (kind === "overflow") return kind;
  run.stopper.drain(stopFor(run, result.failure));
  throw new Halt(message);
}

function hostFor(run: Run, conversation: Conversation, signal: AbortSignal): Host {
  return {
    journal: run.journal,
    model: run.model(conversation.role).info,
    signal,
    beforeTurn() {
      run.readInbox();
      throwIfStopping(run, signal);
    },
    send: (prompt) => send(run, conversation, prompt, signal),
    toolContext: (callId) => toolContext(run, conversation, callId, signal),
    saveOutput(text) {
      const name = `${digest(text)}.txt`;
      writeFileSync(join(run.folder.output, name), text);
      return `.milepost/output/${name}`;
    },
  };
}

interface Talk extends Script {
  /** The same id goes on with the same conversation. */
  id: string;
  role: AgentRole;
  subtask?: string;
  brief(): Promise<string> | string;
}

/** Holds one role's conversation within a run: under its budget, open to steering, and journaled. */
export async function talk(
  run: Run,
  { id, role, subtask, brief, ...script }: Talk,
  signal: AbortSignal,
): Promise<Ending> {
  if (!run.state.conversations.has(id)) {
    const heard = run.state.instructions.length;
    const text = await brief();
    // Two checks may have asked for the same review meanwhile.
    if (!run.state.conversations.has(id)) {
      run.journal.append({ type: "conversation_opened", conversation: id, role, subtask, brief: text, heard });
    }
  }
  const conversation = conversationOf(run.state, id);
  return converse(conversation, script, hostFor(run, conversation, signal));
}
