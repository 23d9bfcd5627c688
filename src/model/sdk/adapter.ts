import type { LanguageModelV2, LanguageModelV3 } from "@ai-sdk/provider";
import { UsageError } from "../../errors.ts";
import { knownModel } from "../catalog/catalog.ts";
import { UNKNOWN_MODEL } from "../catalog/unknown.ts";
import { claudeWire } from "../claude/claude-wire.ts";
import type { Model, ModelInfo } from "../model.ts";
import { remoteModel } from "../remote/remote-model.ts";
import { levelOf, type Wire } from "../remote/wire.ts";
import { geminiWire } from "./gemini-wire.ts";
import { sdkWire } from "./sdk-wire.ts";

/**
 * Any AI SDK language model (versions 5 and 6 of the SDK), with Milepost's retries and repairs. Give its context size
 * and price in `info` unless it is a well-known model of OpenAI, Anthropic or Google.
 */
export function fromAiSdk(model: LanguageModelV2 | LanguageModelV3, info: Partial<ModelInfo> = {}): Model {
  if (!["v2", "v3"].includes(model?.specificationVersion)) {
    throw new UsageError(
      'fromAiSdk needs a language model of specification v2 or v3 (AI SDK 5 or 6), such as openai("gpt-5").',
    );
  }
  const provider = model.provider.replace(/\..*/, "");
  // The caller may have set reasoning and an output limit on the model, so neither gets a default here.
  const { reasons: _, maxOutputTokens: __, ...known } = knownModel(provider, model.modelId);
  const stated = { ...(info.price && { priceIsBound: false }), ...info };
  const fullInfo = { id: `${provider}:${model.modelId}`, ...UNKNOWN_MODEL, ...known, ...stated };
  return remoteModel(fullInfo, wireFor(provider, model));
}

function wireFor(provider: string, model: LanguageModelV2 | LanguageModelV3): Wire {
  if (model.provider.split(".").includes("anthropic")) return claudeWire(model, false);
  if (provider === "google") return geminiWire(model, false);
  return sdkWire(model, (options, request) =>
    request.effort ? { ...options, providerOptions: { [provider]: { reasoningEffort: levelOf(request) } } } : options,
  );
}
