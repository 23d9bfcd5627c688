/** Reading what an agent reports of a call to one of its own tools. */
import type { ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { isObject, type Json } from "../text/json.ts";

export const inputOf = ({ rawInput }: ToolCallUpdate): Record<string, Json> => (isObject(rawInput) ? rawInput : {});

export function commandOf(call: ToolCallUpdate): string | undefined {
  const { command } = inputOf(call);
  return Array.isArray(command) ? command.join(" ") : typeof command === "string" ? command : undefined;
}

export function pathsOf({ locations, content }: ToolCallUpdate): string[] {
  const diffs = (content ?? []).flatMap((each) => (each.type === "diff" ? [each] : []));
  return [...new Set([...(locations ?? []), ...diffs].map(({ path }) => path))];
}

function textIn(piece: ToolCallContent): string[] {
  if (piece.type === "diff") return [`${piece.path} now has:\n${piece.newText}`];
  return piece.type === "content" && piece.content.type === "text" ? [piece.content.text] : [];
}

export function outputOf({ content, rawOutput }: ToolCallUpdate): string {
  const raw = typeof rawOutput === "string" ? rawOutput : rawOutput ? JSON.stringify(rawOutput) : "";
  return (content ?? []).flatMap(textIn).join("\n") || raw;
}

/** Codex and pi send a command's output in pieces, under a convention that is not in the protocol. */
export function outputPieceOf({ _meta }: ToolCallUpdate): string {
  const { data } = Object(_meta?.terminal_output_delta ?? _meta?.terminal_output);
  return typeof data === "string" ? data : "";
}
