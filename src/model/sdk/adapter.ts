import type { LanguageModelV2, LanguageModelV3 } from "@ai-sdk/provider";
import { UsageError } from "../../errors.ts";
import { knownModel, UNKNOWN_MODEL } from "../catalog.ts";
import type { Model, ModelInfo } from "../model.ts";
import { withCacheBreakpoints } from "../providers/anthropic.ts";
import { remoteModel } from "../remote/remote-model.ts";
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
  const id = `${provider}:${model.modelId}`;
  const fullInfo = { id, ...UNKNOWN_MODEL, ...knownModel(provider, model.modelId), ...info };
  return remoteModel(fullInfo, sdkWire(model, provider === "anthropic" ? withCacheBreakpoints : undefined));
}
