import type { LanguageModelV2, LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { z } from "zod";
import { asFault, Fault, faultFromBody } from "../remote/fault.ts";
import { attribution } from "../remote/http.ts";
import type { Wire, WireRequest } from "../remote/wire.ts";
import { sdkPrompt } from "./prompt.ts";
import { SdkTurn } from "./turn.ts";

export type CallOptions = LanguageModelV3CallOptions & Required<Pick<LanguageModelV3CallOptions, "tools">>;

/** Streams from an AI SDK language model. `extend` adds one provider's own options and tools. */
export function sdkWire(
  model: LanguageModelV2 | LanguageModelV3,
  extend: (options: CallOptions, request: WireRequest) => CallOptions = (options) => options,
): Wire {
  return async (request, listener) => {
    const options: CallOptions = {
      prompt: sdkPrompt(request, model.specificationVersion),
      tools: request.tools.map(({ parameters, ...tool }) => ({ type: "function", ...tool, inputSchema: parameters })),
      maxOutputTokens: request.maxOutputTokens,
      temperature: request.temperature,
      seed: request.seed,
      headers: attribution(request),
      abortSignal: listener.signal,
    };
    try {
      // What is sent is valid in both versions, and SdkTurn reads both.
      const { stream } = await (model as LanguageModelV3).doStream(extend(options, request));
      const turn = new SdkTurn(listener);
      const reader = stream.getReader();
      for (;;) {
        const read = await reader.read().catch(endIfDropped);
        if (!read || read.done) return turn.result();
        turn.add(read.value);
      }
    } catch (error) {
      throw faultOf(error);
    }
  };
}

function endIfDropped(error: unknown): undefined {
  if (asFault(error).kind !== "server") throw error;
}

const CallError = z.object({
  message: z.string(),
  statusCode: z.number().min(300),
  responseBody: z.string().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
});

function faultOf(error: unknown): Fault {
  if (!(error instanceof Error)) return faultFromBody(typeof error === "string" ? error : JSON.stringify(error));
  const failed = CallError.safeParse(error).data;
  if (error.cause instanceof Fault) return error.cause;
  if (failed) return faultFromBody(failed.responseBody || failed.message, failed.statusCode, failed.responseHeaders);
  if (error.name === "AI_LoadAPIKeyError") return new Fault("bad_key", error.message);
  if (/^AI_(Unsupported|InvalidPrompt|InvalidArgument|LoadSetting)/.test(error.name)) {
    return new Fault("rejected", error.message);
  }
  return asFault(error);
}
