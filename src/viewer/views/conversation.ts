import type { Conversation, RunState, Turn } from "../../journal/state.ts";
import { type ToolCall, textOf } from "../../model/model.ts";
import { usageInWords } from "../../records/summary.ts";
import { formatDuration, plural } from "../../text/amounts.ts";
import { clip, headAndTail } from "../../text/clip.ts";
import { isObject, type Json } from "../../text/json.ts";
import { oneLine } from "../../text/plain.ts";
import type { CallView, ConversationBrief, Step } from "../documents.ts";
import type { History } from "../history.ts";
import { renderMarkdown } from "../markdown.ts";

const MAX_TEXT_CHARS = 20_000;

function shown(text: string): string {
  return headAndTail(text, MAX_TEXT_CHARS, "; the journal has them");
}

/** Every conversation of the run, or those of one subtask, oldest first. */
export function conversationBriefs(state: RunState, history: History, only?: string): ConversationBrief[] {
  return [...state.conversations.values()]
    .filter(({ subtask }) => only === undefined || subtask === only)
    .map(({ id, role, subtask, usage }) => ({
      id,
      version: history.touched.get(id) ?? 0,
      role,
      title: state.subtasks.get(subtask ?? "")?.spec.title ?? (role === "replanner" ? "Revising the plan" : "The run"),
      usage: usageInWords(usage),
    }));
}

function fieldsOf(call: ToolCall): CallView["fields"] {
  if (call.broken) return [[call.broken.reason === "cut_off" ? "cut off" : "not JSON", shown(call.broken.raw)]];
  const given = call.arguments;
  const named = isObject(given) ? given : { arguments: given };
  const asText = (value: Json) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
  return Object.entries(named).map(([name, value]) => [name, shown(asText(value))]);
}

function gistOf(fields: CallView["fields"]): string {
  const main =
    fields.find(([name]) => name === "path") ?? fields.find(([, value]) => !/^([[{]|true$|false$)/.test(value));
  return clip(oneLine(main?.[1].slice(0, 400) ?? ""), 160);
}

function resultOf(turn: Turn, call: ToolCall): CallView["result"] {
  const { startedAt, endedAt, result } = turn.calls.get(call.id) ?? {};
  if (!result || !startedAt || !endedAt) return undefined;
  const images = result.images?.length ? `\n[${plural(result.images.length, "image")} went to the model]` : "";
  const took = formatDuration(Date.parse(endedAt) - Date.parse(startedAt));
  return { output: shown(result.output) + images, failed: result.failed, took };
}

function stepsOfTurn(turn: Turn, index: number): Step[] {
  return turn.parts.flatMap((part, place): Step[] => {
    const key = `turn ${index} ${place}`;
    if (part.type === "call") {
      const fields = fieldsOf(part);
      const result = resultOf(turn, part);
      return [{ key, kind: "call", name: part.name, gist: gistOf(fields), fields, composed: turn.composed, result }];
    }
    if (part.text.trim() === "") return [];
    if (part.type === "reasoning") return [{ key, kind: "note", label: "Reasoning", text: shown(part.text) }];
    return [{ key, kind: "said", blocks: renderMarkdown(shown(part.text)) }];
  });
}

export function conversationSteps(conversation: Conversation, history: History): Step[] {
  const { id, brief, turns, notes, answers } = conversation;
  const before = Array.from({ length: turns.length + 1 }, (): Step[] => []);
  for (const [index, { beforeTurn, text, instruction }] of notes.entries()) {
    const label = instruction ? "From the user" : "From Milepost";
    before[beforeTurn]?.push({ key: `note ${index}`, kind: "note", label, text: shown(text) });
  }
  for (const [index, { beforeTurn, message }] of (history.failures.get(id) ?? []).entries()) {
    before[beforeTurn]?.push({ key: `failure ${index}`, kind: "failure", text: shown(message) });
  }
  for (const [key, { beforeTurn, question, reply }] of answers) {
    const text = shown(textOf(reply.parts));
    before[beforeTurn]?.push({ key: `answer ${key}`, kind: "answer", question: shown(question), text });
  }
  const steps = before.flatMap((asides, index) => {
    const turn = turns[index];
    return turn ? [...asides, ...stepsOfTurn(turn, index)] : asides;
  });
  return [{ key: "brief", kind: "note", label: "Brief", text: shown(brief) }, ...steps];
}
