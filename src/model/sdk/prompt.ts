import type { LanguageModelV3Message, LanguageModelV3Prompt, LanguageModelV3ToolResultOutput } from "@ai-sdk/provider";
import type { Message, ReplyPart } from "../model.ts";
import type { WireRequest } from "../remote/wire.ts";

export type AssistantPart = Extract<LanguageModelV3Message, { role: "assistant" }>["content"][number];

/**
 * A search that the provider ran itself must be sent back as it came, and is nothing for the engine to act on. So it
 * is kept as reasoning without text, under this name in the part's provider data.
 */
export const PROVIDER_RAN = "providerRan";

export function sdkPrompt({ system, messages }: WireRequest, version: "v2" | "v3"): LanguageModelV3Prompt {
  const prompt: LanguageModelV3Prompt = system ? [{ role: "system", content: system }] : [];
  for (const message of messages) {
    if (message.role === "user") {
      const images = (message.images ?? []).map((image) => ({ type: "file" as const, ...image }));
      prompt.push({ role: "user", content: [...images, { type: "text", text: message.text }] });
    } else if (message.role === "assistant")
      prompt.push({ role: "assistant", content: message.parts.flatMap(sdkPart) });
    else {
      const call = { toolCallId: safeId(message.callId), toolName: message.name };
      const result = { type: "tool-result" as const, ...call, output: outputOf(message, version) };
      // Gemini wants all the results of a turn in one message.
      const last = prompt.at(-1);
      if (last?.role === "tool") last.content.push(result);
      else prompt.push({ role: "tool", content: [result] });
    }
  }
  return prompt;
}

/** A run may be resumed on another model, and Anthropic refuses the punctuation in some providers' ids. */
function safeId(id: string): string {
  return id.replace(/[^\w-]/g, "_");
}

function sdkPart(part: ReplyPart): AssistantPart[] {
  const providerOptions = part.providerData;
  const kept = providerOptions?.[PROVIDER_RAN];
  if (kept) return [kept as unknown as AssistantPart];
  if (part.type === "call") {
    return [
      { type: "tool-call", toolCallId: safeId(part.id), toolName: part.name, input: part.arguments, providerOptions },
    ];
  }
  // Anthropic refuses a text block of white space.
  if (part.type === "text" && part.text.trim() === "" && !providerOptions) return [];
  return [{ type: part.type, text: part.text, providerOptions }];
}

function outputOf(result: Extract<Message, { role: "tool" }>, version: "v2" | "v3"): LanguageModelV3ToolResultOutput {
  const text = result.text || "(no output)";
  if (!result.images?.length) return { type: result.failed ? "error-text" : "text", value: text };
  // The two versions differ only in the name of this part.
  const type = (version === "v2" ? "media" : "image-data") as "image-data";
  return { type: "content", value: [{ type: "text", text }, ...result.images.map((image) => ({ type, ...image }))] };
}
