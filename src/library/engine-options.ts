import { UsageError } from "../errors.ts";
import type { Model, ModelInfo } from "../model/model.ts";
import { ROLES } from "../model/roles.ts";
import type { AskPerson, EngineOptions } from "../runs/index.ts";
import { overlay } from "../settings/stored.ts";
import type { Settings } from "../settings/types.ts";
import { untilAborted } from "../system/abort.ts";
import { fromAiSdk } from "./ai-sdk.ts";
import { engineCheck } from "./check.ts";
import type { ModelChoice, RunEvent } from "./options.ts";
import type { ParsedOptions } from "./parse-options.ts";
import { engineTool } from "./tool.ts";

function asModel(choice: Exclude<ModelChoice, string>, stated: Partial<ModelInfo> = {}): Model {
  const info = overlay<Partial<ModelInfo>>({}, stated);
  if (!("respond" in choice)) return fromAiSdk(choice, info);
  if (Object.keys(info).length === 0) return choice;
  throw new UsageError("This model states its own context, price and vision. Give them where you make it.");
}

/** Names go into the settings, for the engine to open and remember. Objects stay the caller's. */
function sortModels({ model, models = {}, context, price, vision }: ParsedOptions) {
  const ownModels: EngineOptions["ownModels"] = {};
  const names: Settings["models"] = {};
  if (typeof model === "object") ownModels.main = asModel(model, { contextTokens: context, price, seesImages: vision });
  for (const role of ROLES) {
    const choice = models[role];
    if (typeof choice === "string") names[role] = choice;
    else if (choice) ownModels[role] = asModel(choice);
  }
  return { ownModels, named: { model: typeof model === "string" ? model : undefined, models: names } };
}

/** The caller's callbacks, made safe: they get copies, and what they throw goes to `fail` and not into the engine. */
function listeners({ onEvent, askUser }: ParsedOptions, fail: (error: unknown) => void) {
  const tell = (event: RunEvent) => {
    try {
      Promise.resolve(onEvent?.(structuredClone(event))).catch(fail);
    } catch (error) {
      fail(error);
    }
  };
  const ask: AskPerson = async (question, signal) => {
    try {
      const answer = await untilAborted(signal, () => askUser?.(question, signal));
      return typeof answer === "string" && answer.trim() !== "" ? answer : undefined;
    } catch (error) {
      if (!signal.aborted) fail(error);
      return undefined;
    }
  };
  return { onEntry: onEvent && tell, onProgress: onEvent && tell, askPerson: askUser && ask };
}

/** Connects the engine to the calling program for the length of `action`. */
export async function withEngineOptions<T>(
  options: ParsedOptions & { records?: string },
  action: (options: EngineOptions) => Promise<T>,
): Promise<T> {
  const { workspace, stateDir, env = process.env, mcpServers, agents, skillFolders, passEnv, ...rest } = options;
  const { tools = [], checkKinds = [], signal, onEvent: _onEvent, askUser: _askUser, ...settings } = rest;
  const { ownModels, named } = sortModels(options);
  const broken = new AbortController();
  const result = await action({
    workspace,
    stateDir,
    env,
    mcpServers,
    agents,
    skillFolders,
    ownModels,
    settings: { ...settings, ...named, env: passEnv },
    tools: tools.map(engineTool),
    checkKinds: checkKinds.map(engineCheck),
    signal: signal ? AbortSignal.any([signal, broken.signal]) : broken.signal,
    ...listeners(options, (error) => broken.abort(error)),
  });
  broken.signal.throwIfAborted();
  return result;
}
