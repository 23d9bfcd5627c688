import type { ToolSpec } from "../../model/model.ts";
import { hashJson } from "../../system/hash.ts";
import { sharedStart } from "../../text/shared-start.ts";
import { argumentObject } from "./json.ts";
import { type Answer, imagesOf, type ModelCall, type Turn } from "./trace.ts";

interface Exchange {
  /** What the harness's headers say of the caller. Calls with different labels never share a conversation. */
  label: string;
  turns: Turn[];
  tools: ToolSpec[];
  /** None if the call failed. */
  answer: Answer | undefined;
}

type Placement = Pick<ModelCall, "conversation" | "branchOf" | "added" | "tools">;

interface Conversation {
  number: number;
  label: string;
  /** The fingerprints of its latest request, less the system turns, and then of the answer to it. */
  history: string[];
  requestLength: number;
  lastInput: string;
  lastAnswer: Answer | undefined;
  tools: string;
  seen: Set<string>;
}

/** `known` counts the turns at the start of the request that the trace already holds. */
interface Match {
  conversation: Conversation;
  known: number;
}

/**
 * Every request repeats its history, and a harness may hold several conversations at once. The function returned
 * says which conversation an exchange continues, and what in it is new.
 */
export function conversationTracker(): (exchange: Exchange) => Placement {
  const conversations: Conversation[] = [];
  return (exchange) => {
    const turns = exchange.turns.filter((turn) => turn.role !== "system");
    const prints = turns.map(fingerprint);
    const candidates = conversations
      .filter(({ label }) => label === exchange.label)
      .map((conversation) => ({ conversation, known: sharedStart(conversation.history, prints) }))
      .sort((a, b) => b.known - a.known || b.conversation.number - a.conversation.number);
    const match = echoing(candidates, turns) ?? extending(candidates, turns) ?? retelling(candidates, turns);
    const parent = match ? undefined : branching(candidates, turns);
    const conversation = match?.conversation ?? start(conversations, exchange.label, parent?.conversation);
    const added = newTurns(exchange.turns, conversation, (match ?? parent)?.known ?? 0);
    const tools = hashJson(exchange.tools);
    const placement = {
      conversation: conversation.number,
      ...(parent && { branchOf: parent.conversation.number }),
      ...(tools !== conversation.tools && { tools: exchange.tools }),
      added: match ? withoutRepeats(added, turns, conversation) : added,
    };
    conversation.history = exchange.answer ? [...prints, fingerprint(exchange.answer)] : prints;
    conversation.requestLength = prints.length;
    conversation.lastInput = turns.at(-1)?.text ?? "";
    conversation.lastAnswer = exchange.answer ?? conversation.lastAnswer;
    conversation.tools = tools;
    return placement;
  };
}

/** The request holds the conversation's last answer. This still works when older history was trimmed or summarised. */
function echoing(candidates: Match[], turns: Turn[]): Match | undefined {
  const position = turns.findLastIndex((turn) => turn.role === "assistant");
  const echo = turns[position] && fingerprint(turns[position]);
  const best = candidates[0]?.known;
  const found = candidates.find(
    ({ conversation: { lastAnswer }, known }) => known === best && lastAnswer && fingerprint(lastAnswer) === echo,
  );
  return found && { ...found, known: Math.max(found.known, position + 1) };
}

/** The request starts with the whole previous one: a retry after a failure, or an answer that was sent back reworded. */
function extending(candidates: Match[], turns: Turn[]): Match | undefined {
  return candidates.find(({ conversation: { requestLength, history }, known }) => {
    const failed = history.length === requestLength;
    return known >= requestLength && (failed || turns.length > requestLength);
  });
}

/** Some harnesses keep their whole history in one user message that grows. */
function retelling(candidates: Match[], turns: Turn[]): Match | undefined {
  return candidates.find(
    ({ conversation, known }) => known === turns.length - 1 && retold(turns.at(-1), conversation) !== undefined,
  );
}

/** The part of a growing message that follows what the conversation has already sent. */
function retold(turn: Turn | undefined, { lastInput, lastAnswer }: Conversation): string | undefined {
  const answer = lastAnswer?.text.trim();
  if (turn?.role !== "user" || !answer) return undefined;
  const shared = sharedStart(lastInput, turn.text);
  const rest = turn.text.slice(shared === lastInput.length ? shared : turn.text.lastIndexOf("\n", shared - 1) + 1);
  return shared > lastInput.length / 2 && rest.includes(answer) ? rest : undefined;
}

/** A new conversation that starts from part of another, answers included: a sub-agent, or shared worked examples. */
function branching([best]: Match[], turns: Turn[]): Match | undefined {
  const known = turns.slice(0, best?.known).findLastIndex((turn) => turn.role === "assistant") + 1;
  return best && known > 0 ? { ...best, known } : undefined;
}

function start(conversations: Conversation[], label: string, parent: Conversation | undefined): Conversation {
  const conversation = {
    number: conversations.length + 1,
    label,
    history: [],
    requestLength: 0,
    lastInput: "",
    lastAnswer: undefined,
    tools: hashJson([]),
    seen: new Set(parent?.seen),
  };
  conversations.push(conversation);
  return conversation;
}

/** All after the known turns, and any instruction that was slipped in among them, such as a summary. */
function newTurns(turns: Turn[], { seen }: Conversation, known: number): Turn[] {
  let position = 0;
  return turns.filter((turn) => {
    const isLater = turn.role !== "system" && position++ >= known;
    if (turn.role === "assistant" || turn.role === "tool") return isLater;
    const print = fingerprint(turn);
    const isUnseen = !seen.has(print);
    seen.add(print);
    return isLater || isUnseen;
  });
}

/** Drops the start of a growing message, and gives results the ids that the model used where the harness changed them. */
function withoutRepeats(added: Turn[], turns: Turn[], conversation: Conversation): Turn[] {
  const echo = turns.findLast((turn) => turn.role === "assistant");
  return added.map((turn) => {
    if (turn.role !== "tool") {
      const rest = echo ? undefined : retold(turn, conversation);
      return rest === undefined ? turn : { ...turn, text: `[… as in the previous request …]\n${rest}` };
    }
    if (!echo || added.includes(echo)) return turn;
    const position = echo.calls.findIndex((call) => call.id === turn.callId);
    return { ...turn, callId: conversation.lastAnswer?.calls[position]?.id ?? turn.callId };
  });
}

/** Blind to what harnesses change when they send an answer back: ids, reasoning, and the spacing of JSON. */
export function fingerprint(turn: Turn): string {
  const calls = turn.role === "assistant" ? turn.calls : [];
  const images = imagesOf(turn).map(({ data }) => data.length);
  return hashJson([
    turn.role,
    turn.text.trim(),
    images,
    calls.map((call) => [call.name, argumentObject(call.arguments)]),
  ]);
}
