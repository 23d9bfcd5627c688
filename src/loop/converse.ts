import type { Ending, Failure } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import { lastTurnToRun } from "../journal/queries.ts";
import type { Conversation } from "../journal/state.ts";
import { callIds } from "../model/call-ids.ts";
import { callsOf, needsShortPrompts, type Reply, type ToolCall } from "../model/model.ts";
import { estimateRequestTokens } from "../model/usage.ts";
import type { Tool } from "../tools/tool.ts";
import { askWithin } from "./ask.ts";
import { runCalls } from "./calls.ts";
import { fitContext } from "./context.ts";
import type { Composer, Host } from "./host.ts";
import { messagesOf } from "./messages.ts";
import { sendHistory } from "./refusals.ts";
import { findRepeat, type Repeat } from "./repeats.ts";

export interface Script<End extends Ending = Ending> {
  system: string;
  tools: Tool<End | Failure>[];
  /** What the model is told after a reply with no call. */
  nudge: string;
  /** The call that an outside agent is taken to mean, when it ends its turn with these words and no call. */
  byDefault?(said: string): Pick<ToolCall, "name" | "arguments">;
  /** Stands in for the model's own calls. */
  composer?: Composer;
}

const WARNING =
  "You are repeating the same calls with the same results. Do something different, or give_up; to wait for " +
  "something, put a sleep in the command. One more repeat and you will be stopped.";

export function stuck({ kind, times }: Repeat): Failure {
  const what = {
    silent: `replied ${times} times without calling a tool`,
    failing: `repeated the same failing calls ${times} times`,
    idle: `repeated the same calls ${times} times with the same results`,
    waiting: `polled ${times} times and nothing changed`,
  };
  return { failure: `The model ${what[kind]}.` };
}

/** Says what the model must hear before its next turn: a nudge, a warning, and the user's new instructions. */
function tell(conversation: Conversation, script: Script, repeat: Repeat | undefined, { journal }: Host): void {
  const { id, turns, notes } = conversation;
  const last = turns.at(-1);
  const silent = last !== undefined && callsOf(last.parts).length === 0;
  const told = notes.some(({ beforeTurn, instruction }) => beforeTurn === turns.length && !instruction);
  if (!told && (silent || (repeat && repeat.times === repeat.limit - 1))) {
    journal.append({ type: "model_told", conversation: id, text: silent ? script.nudge : WARNING, instruction: false });
  }
  tellInstructions(conversation, journal);
}

/** Journals the user's instructions that the conversation has not had, and gives them as they are told. */
export function tellInstructions({ id, heard }: Conversation, journal: Journal): string[] {
  const texts = journal.state.instructions.slice(heard).map(({ text }) => `From the user, just now: ${text}`);
  for (const text of texts) journal.append({ type: "model_told", conversation: id, text, instruction: true });
  return texts;
}

/** Answers and attempts are filed by call id, and a server may reuse the id of a turn that has been summarised away. */
function withFreshIds(reply: Reply, { turns }: Conversation): Reply {
  const fresh = callIds(turns.map(({ parts }) => ({ role: "assistant", parts })));
  return {
    ...reply,
    parts: reply.parts.map((part) => (part.type === "call" ? { ...part, id: fresh(part.id) } : part)),
  };
}

async function composeTurn(conversation: Conversation, composer: Composer, host: Host): Promise<void> {
  const calls = await composer(conversation, askWithin(conversation, host, "every turn"));
  const parts = calls.map((call, index) => ({
    type: "call" as const,
    id: `c${conversation.turns.length}_${index}`,
    ...call,
  }));
  host.journal.append({ type: "calls_composed", conversation: conversation.id, parts });
}

/**
 * Runs a conversation on from wherever the journal left it. All of its state is there, so starting, resuming and
 * coming back to one that has ended are the same thing. It ends when a tool says so, or when going on is pointless.
 * Throws a `Halt` if the run stops first.
 */
export async function converse<End extends Ending>(
  conversation: Conversation,
  script: Script<End>,
  host: Host,
): Promise<End | Failure> {
  const tools = script.tools.map(({ name, description, parameters, short }) => ({
    name,
    description,
    parameters,
    ...(needsShortPrompts(host.model) && short),
  }));
  const frame = { system: script.system, tools, needsCall: true };
  let contextTokens = host.model.contextTokens;

  for (;;) {
    const turn = lastTurnToRun(conversation);
    if (turn) await runCalls(conversation, turn, script.tools, host);
    // The journal holds what one of this script's tools returned.
    if (conversation.ending !== undefined) return conversation.ending as End | Failure;

    const repeat = findRepeat(conversation.turns);
    if (repeat && repeat.times >= repeat.limit) return stuck(repeat);
    host.beforeTurn();
    tell(conversation, script, repeat, host);

    if (script.composer) {
      await composeTurn(conversation, script.composer, host);
      continue;
    }
    const fitted = await fitContext(conversation, frame, contextTokens, host);
    const reply = await sendHistory(conversation, frame, host);
    if (reply !== "overflow") {
      host.journal.append({
        type: "model_replied",
        conversation: conversation.id,
        reply: withFreshIds(reply, conversation),
      });
    } else if (fitted) {
      // The server's context is smaller than we thought, or its tokens are.
      contextTokens = Math.min(
        contextTokens * 0.8,
        estimateRequestTokens({ ...frame, messages: messagesOf(conversation) }),
      );
    } else {
      return { failure: "The brief alone does not fit the model's context. Use a larger --context or model." };
    }
  }
}
