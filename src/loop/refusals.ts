/** Going on after a server has refused a conversation's history. */
import type { Omission } from "../journal/events.ts";
import type { Conversation } from "../journal/state.ts";
import { callsOf, type Reply } from "../model/model.ts";
import { hashJson } from "../system/hash.ts";
import { headAndTail } from "../text/clip.ts";
import { type Frame, logOf } from "./context.ts";
import { type Host, Refused } from "./host.ts";
import { messagesOf, type Window } from "./messages.ts";

interface Remedy {
  /** Completes "The server refused a request, so …". */
  remedy: string;
  omissions?: Omission[];
  summary?: Window["summary"];
}

const MAX_LOG_CHARS = 12_000;

const omit = (what: Omission["what"], from = 0, to = 0): Omission => ({ what, from, to });

const BRIEF_REMEDIES: Remedy[] = [
  { remedy: "the files in its brief are withheld", omissions: [omit("files")] },
  { remedy: "the accounts of earlier work in its brief are withheld", omissions: [omit("accounts")] },
  { remedy: "the files and accounts in its brief are withheld", omissions: [omit("files"), omit("accounts")] },
];

/** What may be given up, the least first. Errors are worded in too many ways to choose by, and a refusal costs nothing. */
function remediesFor(conversation: Conversation): Remedy[] {
  const { turns, summary } = conversation;
  if (turns.length === 0) return BRIEF_REMEDIES;
  const [last, end] = [turns.length - 1, turns.length];
  // Reasoning may be bound to what came before it, so it is also tried without, beside each other change.
  const reasoning = omit("reasoning", 0, end);
  const changes: [string, Omission][] = [
    ["earlier images are left out", omit("images", 0, last)],
    ["the latest images are left out", omit("images", last, end)],
    ["all images so far are left out", omit("images", 0, end)],
    ["earlier output is shortened", omit("output", 0, last)],
    ["the latest results are withheld", omit("results", last, end)],
  ];
  const notes = (log: string) => ({ text: headAndTail(log.trim(), MAX_LOG_CHARS), before: end });
  const called = new Set(turns.flatMap(({ parts }) => callsOf(parts).map(({ name }) => name)));
  const lost = `The server refused the history of your ${end} turns, in which you called: ${[...called].join(", ")}. Look at the files to see what is done.`;
  return [
    { remedy: "earlier reasoning is left out", omissions: [reasoning] },
    ...changes.flatMap(([remedy, omission]) => [
      { remedy, omissions: [omission] },
      { remedy: `${remedy}, with earlier reasoning`, omissions: [omission, reasoning] },
    ]),
    {
      remedy: "a log stands in for the turns so far",
      summary: notes(`${summary?.text ?? ""}\n${logOf(conversation, summary?.before ?? 0, end)}`),
    },
    { remedy: "the turns so far are left out", summary: notes(lost) },
    // A run may be resumed on a server that refuses what the earlier one took.
    ...BRIEF_REMEDIES.map(({ remedy, omissions }) => ({
      remedy: `${remedy}, and the turns so far left out`,
      omissions,
      summary: notes(lost),
    })),
  ];
}

/**
 * Sends the conversation. If the server refuses it, less and less of the history is sent until it passes, and only the
 * change that worked is journaled. If none does, the history is not the cause: it stays whole, and the refusal is thrown.
 */
export async function sendHistory(conversation: Conversation, frame: Frame, host: Host): Promise<Reply | "overflow"> {
  const attempt = (messages: ReturnType<typeof messagesOf>) =>
    host.send({ ...frame, messages }).catch((error: unknown) => {
      if (error instanceof Refused) return error;
      throw error;
    });
  const whole = messagesOf(conversation);
  const first = await attempt(whole);
  if (!(first instanceof Refused)) return first;

  const { id, hiddenBefore } = conversation;
  const tried = new Set([hashJson(whole)]);
  for (const { remedy, omissions = [], summary } of remediesFor(conversation)) {
    const window = { omissions: [...(conversation.omissions ?? []), ...omissions], ...(summary && { summary }) };
    const messages = messagesOf(conversation, window);
    if (tried.size === tried.add(hashJson(messages)).size) continue;
    const reply = await attempt(messages);
    if (reply instanceof Refused) continue;
    if (reply === "overflow") return reply;
    const reason = first.failure.refusal ?? first.message;
    host.journal.append({ type: "request_refused", conversation: id, reason, remedy, omissions });
    if (summary) host.journal.append({ type: "context_shrunk", conversation: id, hiddenBefore, summary });
    return reply;
  }
  throw first;
}
