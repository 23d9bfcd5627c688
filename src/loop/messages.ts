import type { Conversation, Turn } from "../journal/state.ts";
import { callsOf, type Message, type ReplyPart } from "../model/model.ts";
import { clip } from "../text/clip.ts";
import { mapStrings } from "../text/json.ts";

const KEPT_CHARS = 200;

function shortened(text: string): string {
  return text.length <= 2 * KEPT_CHARS ? text : `${clip(text, KEPT_CHARS)} [the rest is hidden to save room]`;
}

/** Reasoning stays whole: providers refuse it if it was altered. */
function shortenedPart(part: ReplyPart): ReplyPart {
  if (part.type === "call") return { ...part, arguments: mapStrings(part.arguments, shortened) };
  return part.type === "text" ? { ...part, text: shortened(part.text) } : part;
}

export function turnMessages(turn: Turn, hidden: boolean): Message[] {
  if (turn.parts.length === 0) return [];
  const results = callsOf(turn.parts).map(({ id, name }): Message => {
    const { output = "", failed = false, images } = turn.calls.get(id)?.result ?? {};
    return {
      role: "tool",
      callId: id,
      name,
      failed,
      ...(hidden ? { text: shortened(output) } : { text: output, images }),
    };
  });
  return [{ role: "assistant", parts: hidden ? turn.parts.map(shortenedPart) : turn.parts }, ...results];
}

export type Window = Pick<Conversation, "hiddenBefore" | "summary">;

/**
 * The conversation as the model is sent it. The brief and the user's instructions come whole from the journal however
 * much has been hidden or summarised. Every call has its result, and no two user messages follow each other.
 */
export function messagesOf(conversation: Conversation, { hiddenBefore, summary }: Window = conversation): Message[] {
  const { brief, turns, notes } = conversation;
  const start = summary?.before ?? 0;
  const messages: Message[] = [];
  const tell = (text: string) => {
    const last = messages.at(-1);
    if (last?.role === "user") last.text += `\n\n${text}`;
    else messages.push({ role: "user", text });
  };

  tell(brief);
  for (const note of notes) if (note.instruction && note.beforeTurn < start) tell(note.text);
  if (summary) tell(`Your notes on the work so far:\n${summary.text}`);
  for (let index = start; index <= turns.length; index++) {
    for (const note of notes) if (note.beforeTurn === index) tell(note.text);
    const turn = turns[index];
    if (turn) messages.push(...turnMessages(turn, index < hiddenBefore));
  }
  return messages;
}
