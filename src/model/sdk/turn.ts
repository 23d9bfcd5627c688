import type { LanguageModelV2StreamPart, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { asJson, parseJson } from "../../text/json.ts";
import type { ProviderData } from "../model.ts";
import { Fault } from "../remote/fault.ts";
import type { Counts, Listener, RawPart, Turn } from "../remote/wire.ts";
import { type AssistantPart, PROVIDER_RAN } from "./prompt.ts";

type StreamPart = LanguageModelV2StreamPart | LanguageModelV3StreamPart;
type PartOf<Type> = Extract<StreamPart, { type: Type }>;

/** Collects the stream parts of one AI SDK reply. */
export class SdkTurn {
  readonly #listener: Listener;
  readonly #parts: RawPart[] = [];
  /** Parts that are still arriving, by their type and id. */
  readonly #open = new Map<string, RawPart>();
  readonly #providerCalls = new Map<string, AssistantPart>();
  #finish: PartOf<"finish"> | undefined;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  add(event: StreamPart): void {
    this.#listener.onProgress();
    switch (event.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
        this.#addProse("text", event);
        break;
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        this.#addProse("reasoning", event);
        break;
      case "tool-input-start":
        if (!event.providerExecuted)
          this.#part(event.id, { type: "call", id: event.id, name: event.toolName, input: "" });
        break;
      case "tool-input-delta": {
        const call = this.#open.get(`call ${event.id}`);
        if (call?.type === "call") call.input += event.delta;
        break;
      }
      case "tool-call":
        this.#addCall(event);
        break;
      case "tool-result":
        this.#addProviderResult(event);
        break;
      case "finish":
        this.#finish = event;
        break;
      case "error":
        throw event.error;
    }
  }

  /** The open part of this type and id; `fresh` becomes it if there is none. */
  #part<Part extends RawPart>(id: string, fresh: Part): Part {
    const key = `${fresh.type} ${id}`;
    if (!this.#open.has(key)) {
      this.#open.set(key, fresh);
      this.#parts.push(fresh);
    }
    return this.#open.get(key) as Part;
  }

  #addProse(type: "text" | "reasoning", event: PartOf<`${typeof type}-${"start" | "delta" | "end"}`>): void {
    const part = this.#part(event.id, { type, text: "" });
    attach(part, event.providerMetadata);
    if ("delta" in event) part.text += event.delta;
    if (event.type === "text-delta" && event.delta) this.#listener.onText(event.delta);
    if (event.type.endsWith("-end")) this.#open.delete(`${type} ${event.id}`);
  }

  #addCall({ toolCallId, toolName, input, providerExecuted, providerMetadata }: PartOf<"tool-call">): void {
    if (providerExecuted) {
      const call = { toolCallId, toolName, input: parseJson(input) ?? {}, providerExecuted };
      this.#providerCalls.set(toolCallId, { type: "tool-call", ...call, providerOptions: providerMetadata });
      return;
    }
    const call = this.#part(toolCallId, { type: "call", id: toolCallId, name: toolName, input });
    call.input = input;
    attach(call, providerMetadata);
    this.#open.delete(`call ${toolCallId}`);
  }

  /** A provider's own call is kept only with its result, since one without would be refused when sent back. */
  #addProviderResult({ toolCallId, toolName, result, isError, providerMetadata }: PartOf<"tool-result">): void {
    const call = this.#providerCalls.get(toolCallId);
    if (!call) return;
    const output = { type: isError ? "error-json" : "json", value: result };
    const answer = { type: "tool-result", toolCallId, toolName, output, providerOptions: providerMetadata };
    for (const kept of [call, answer]) {
      this.#parts.push({ type: "reasoning", text: "", providerData: asStored({ [PROVIDER_RAN]: kept }) });
    }
  }

  result(): Turn {
    const finish = this.#finish;
    return { parts: this.#parts, end: finish ? endOf(finish) : "cut", counts: finish && countsOf(finish) };
  }
}

/** As it will be after a trip through the journal, so that a resumed run sends the same bytes. */
function asStored(data: object): ProviderData {
  return asJson(data) as ProviderData;
}

function attach(part: RawPart, metadata: object | undefined): void {
  for (const [provider, data] of Object.entries(metadata ? asStored(metadata) : {})) {
    part.providerData = { ...part.providerData, [provider]: { ...part.providerData?.[provider], ...data } };
  }
}

function endOf({ finishReason }: PartOf<"finish">): Turn["end"] {
  const { unified, raw } =
    typeof finishReason === "string" ? { unified: finishReason, raw: finishReason } : finishReason;
  if (unified === "error") throw new Fault("garbled", `the reply ended in an error: ${raw ?? "no reason given"}`);
  if (unified === "length") return "length";
  if (unified === "content-filter") return "filtered";
  // Providers report a finish even when the stream just stopped, but then they have no reason to give.
  return unified === "unknown" || (unified === "other" && !raw) ? "cut" : "stop";
}

function countsOf({ usage }: PartOf<"finish">): Counts {
  const { inputTokens, outputTokens } = usage;
  const cached = "cachedInputTokens" in usage ? usage.cachedInputTokens : 0;
  const prompt =
    typeof inputTokens === "object" ? inputTokens : { total: inputTokens, cacheRead: cached, cacheWrite: 0 };
  const { total = 0, cacheRead = 0, cacheWrite = 0 } = prompt;
  const output = (typeof outputTokens === "object" ? outputTokens.total : outputTokens) ?? 0;
  return { input: Math.max(0, total - cacheRead - cacheWrite), cacheRead, cacheWrite, output };
}
