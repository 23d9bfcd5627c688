import type { Omission } from "../journal/events.ts";
import type { Conversation, Turn } from "../journal/state.ts";
import { callsOf, type Message, type ReplyPart } from "../model/model.ts";
import { clip } from "../text/clip.ts";
import { mapStrings } from "../text/json.ts";
import { describeRules, rulesIn } from "./folder-rules.ts";
import { withoutAccounts, withoutFiles } from "./withheld.ts";

const KEPT_CHARS = 200;

/** The journal keeps `$WORKSPACE` as it was written, so that a workspace can move. */
export function withRoot(text: string, root: string): string {
  return text.replace(/\$WORKSPACE\b|\$\{WORKSPACE\}/g, () => root);
}

function shortened(text: string): string {
  return text.length <= 2 * KEPT_CHARS ? text : `${clip(text, KEPT_CHARS)} [the rest is hidden to save room]`;
}

/** Reasoning stays whole: providers refuse it if it was altered. */
function shortenedPart(part: ReplyPart): ReplyPart {
  if (part.type === "call") return { ...part, arguments: mapStrings(part.arguments, shortened) };
  return part.type === "text" ? { ...part, text: shortened(part.text) } : part;
}

const WITHHELD =
  "[The model's server refused a request that held this result, so it is withheld. If you need it, get it in another form or in smaller parts.]";
const NO_IMAGE = "\n[The model's server refused a request that held this image, so it is left out.]";

function briefIn({ omissions = [] }: Window, brief: string): string {
  const lacks = (kind: Omission["what"]) => omissions.some(({ what }) => what === kind);
  const text = lacks("files") ? withoutFiles(brief) : brief;
  return lacks("accounts") ? withoutAccounts(text) : text;
}

/** Without reasoning, and without the signatures and item ids that refer to it. */
function withoutReasoning(parts: ReplyPart[]): ReplyPart[] {
  return parts.filter(({ type }) => type !== "reasoning").map(({ providerData: _, ...part }) => part);
}

export function turnMessages(turn: Turn, omitted: Omission["what"][]): Message[] {
  if (turn.parts.length === 0) return [];
  const hidden = omitted.includes("output");
  const results = callsOf(turn.parts).map(({ id, name }): Message => {
    const { output = "", failed = false, images } = turn.calls.get(id)?.result ?? {};
    const result = { role: "tool" as const, callId: id, name, failed };
    if (omitted.includes("results")) return { ...result, text: WITHHELD };
    if (hidden) return { ...result, text: shortened(output) };
    return images && omitted.includes("images")
      ? { ...result, text: output + NO_IMAGE }
      : { ...result, text: output, images };
  });
  const parts = omitted.includes("reasoning") ? withoutReasoning(turn.parts) : turn.parts;
  return [{ role: "assistant", parts: hidden ? parts.map(shortenedPart) : parts }, ...results];
}

export type Window = Pick<Conversation, "hiddenBefore" | "summary" | "omissions">;

export function omittedAt(index: number, { hiddenBefore, omissions = [] }: Window): Omission["what"][] {
  const refused = omissions.filter(({ from, to }) => from <= index && index < to).map(({ what }) => what);
  return index < hiddenBefore ? ["output", ...refused] : refused;
}

/**
 * The conversation as the model is sent it. The brief, folders' rules and the user's instructions come whole from the journal however
 * much has been hidden or summarised. Every call has its result, and no two user messages follow each other.
 */
export function messagesOf(conversation: Conversation, changes: Partial<Window> = {}): Message[] {
  const window = { ...conversation, ...changes };
  const { summary } = window;
  const { brief, turns, notes } = conversation;
  const start = summary?.before ?? 0;
  const messages: Message[] = [];
  const tell = (text: string) => {
    const last = messages.at(-1);
    if (last?.role === "user") last.text += `\n\n${text}`;
    else messages.push({ role: "user", text });
  };

  // Reads that ran together may each have brought the same folder's rules.
  const ruled = new Set<string>();
  const tellRules = (turn: Turn) => {
    for (const rules of rulesIn(turn)) if (ruled.size < ruled.add(rules.folder).size) tell(describeRules(rules));
  };

  tell(briefIn(window, brief));
  turns.slice(0, start).forEach(tellRules);
  for (const note of notes) if (note.instruction && note.beforeTurn < start) tell(note.text);
  if (summary) tell(`Your notes on the work so far:\n${summary.text}`);
  for (let index = start; index <= turns.length; index++) {
    for (const note of notes) if (note.beforeTurn === index) tell(note.text);
    const turn = turns[index];
    if (!turn) break;
    messages.push(...turnMessages(turn, omittedAt(index, window)));
    tellRules(turn);
  }
  return messages;
}
