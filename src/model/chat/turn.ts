import { type Json, parseJson } from "../../text/json.ts";
import { Fault, faultFromBody } from "../remote/fault.ts";
import type { Counts, Listener, RawPart, Turn } from "../remote/wire.ts";
import { CallDeltas } from "./call-deltas.ts";
import { type ChatUsage, Chunk, type Delta } from "./chunk.ts";

const ENDS: Record<string, Turn["end"]> = {
  length: "length",
  max_tokens: "length",
  content_filter: "filtered",
  refusal: "filtered",
};

/** Collects the chunks of one Chat Completions reply. */
export class ChatTurn {
  readonly #listener: Listener;
  readonly #calls = new CallDeltas();
  readonly #details: Record<string, Json>[] = [];
  #text = "";
  #reasoning = "";
  /** Set once the server has sent reasoning, or DeepSeek's field for it with nothing in it. */
  #reasoningField: string | undefined;
  #refused = false;
  #usage: ChatUsage | undefined;
  #end: Turn["end"] = "cut";

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  get hasEnded(): boolean {
    return this.#end !== "cut";
  }

  /** The server said that no more is coming, with or without a reason. */
  end(): void {
    if (!this.hasEnded) this.#end = "stop";
  }

  add(json: string): void {
    const chunk = Chunk.safeParse(parseJson(json)).data;
    // Skipping it could leave a hole in the middle of a file's content.
    if (!chunk) throw new Fault("garbled", `part of the reply was unreadable: ${json}`);
    const choice = chunk.choices?.[0];
    const error = chunk.error || choice?.error;
    if (error) throw faultFromBody(JSON.stringify({ error }));
    if (choice?.finish_reason === "error") throw new Fault("server", "the reply ended in an error");

    this.#usage = chunk.usage ?? this.#usage;
    if (choice?.delta) this.#addDelta(choice.delta);
    else if (choice?.message) {
      this.#addDelta({ ...choice.message, tool_calls: [] });
      // In a reply that was not streamed, each entry is a call of its own.
      for (const call of choice.message.tool_calls ?? []) this.#calls.add({ ...call, index: this.#calls.calls.length });
    }
    if (choice?.finish_reason) this.#end = ENDS[choice.finish_reason] ?? "stop";
  }

  #addDelta(delta: Delta): void {
    const text = (delta.content ?? "") + (delta.refusal ?? "");
    const reasoning = delta.reasoning_content || delta.reasoning || "";
    const details = delta.reasoning_details ?? [];
    const grown = (delta.tool_calls ?? []).filter((call) => this.#calls.add(call));
    this.#text += text;
    this.#reasoning += reasoning;
    if (reasoning) this.#reasoningField = delta.reasoning_content ? "reasoning_content" : "reasoning";
    else if (delta.reasoning_content === "") this.#reasoningField ??= "reasoning_content";
    if (delta.refusal) this.#refused = true;
    for (const detail of details) this.#addDetail(detail);
    if (text || reasoning || details.length > 0 || grown.length > 0) this.#listener.onProgress();
    if (text) this.#listener.onText(text);
  }

  /** OpenRouter streams a signed block of reasoning in pieces, and the signature holds only for the whole. */
  #addDetail(detail: Record<string, Json>): void {
    const last = this.#details.at(-1);
    const field = detail.type === "reasoning.summary" ? "summary" : "text";
    const continues = last && last.type === detail.type && last.index === detail.index && !last.signature;
    if (!continues || detail.type === "reasoning.encrypted") this.#details.push({ ...detail });
    else Object.assign(last, detail, { [field]: `${last[field] ?? ""}${detail[field] ?? ""}` });
  }

  result(): Turn {
    const parts: RawPart[] = [];
    const field = (this.#reasoning || this.#text || this.#calls.calls.length > 0) && this.#reasoningField;
    if (field || this.#details.length > 0) {
      const chat: Record<string, Json> = this.#details.length > 0 ? { details: this.#details } : { field: field || "" };
      parts.push({ type: "reasoning", text: this.#reasoning, providerData: { chat } });
    }
    if (this.#text) parts.push({ type: "text", text: this.#text });
    // A call with no name is kept, so that the calls after it are not taken for the whole reply.
    parts.push(...this.#calls.calls.map((call) => ({ ...call, name: call.name || "unnamed" })));
    const usage = this.#usage;
    const end = this.#refused ? "filtered" : this.#end;
    return { parts, end, counts: usage && countsOf(usage), cost: usage && costOf(usage) };
  }
}

function countsOf(usage: ChatUsage): Counts {
  const prompt = usage.prompt_tokens ?? 0;
  const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0;
  const cacheWrite = usage.prompt_tokens_details?.cache_write_tokens ?? 0;
  // Gemini and Grok count reasoning in the total only.
  const output = Math.max(usage.completion_tokens ?? 0, prompt > 0 ? (usage.total_tokens ?? 0) - prompt : 0);
  return { input: Math.max(0, prompt - cacheRead - cacheWrite), cacheRead, cacheWrite, output };
}

/** With the user's own upstream key, OpenRouter's `cost` is only its fee. */
function costOf({ cost, is_byok, cost_details }: ChatUsage): number | undefined {
  if (cost == null) return undefined;
  return cost + ((is_byok && cost_details?.upstream_inference_cost) || 0);
}
