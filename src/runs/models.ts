import { UsageError } from "../errors.ts";
import type { Model } from "../model/model.ts";
import { noticesOn } from "../model/notices.ts";
import { openModel } from "../model/open.ts";
import { type AgentRole, modelOwner, ROLES } from "../model/roles.ts";
import { effortOf, sameProvider } from "../settings/stored.ts";
import type { RunSettings, WantedSettings } from "../settings/types.ts";
import type { EngineOptions } from "./options.ts";

interface Models {
  of(role: AgentRole): Model;
  /** The names to remember, so that `resume` opens the same ones. */
  names: Pick<RunSettings, "model" | "models">;
  close(): Promise<void>;
}

function openNamed(name: string | undefined, settings: WantedSettings, options: EngineOptions): Promise<Model> {
  const { env, signal, onProgress } = options;
  const { baseUrl, context, price, vision, silenceTimeout } = settings;
  const common = { env, signal, onProgress, silenceMs: silenceTimeout };
  if (name === settings.model) {
    return openModel(name, { ...common, baseUrl, contextTokens: context, price, seesImages: vision });
  }
  // The address is the main model's. Another provider's key must not follow it there.
  const shared = name !== undefined && [settings.model ?? "", "compatible:"].some((other) => sameProvider(name, other));
  return openModel(name, { ...common, baseUrl: shared ? baseUrl : undefined });
}

/** Opens each model that a role needs, once. */
export async function openModels(settings: WantedSettings, options: EngineOptions, roles = ROLES): Promise<Models> {
  const own = options.ownModels ?? {};
  const opened = new Map<string | undefined, Model>();
  const close = async () => void (await Promise.all([...opened.values()].map((model) => model.close())));
  const byRole = new Map<AgentRole, Model>();
  const names: Models["names"] = { model: own.main?.info.id ?? settings.model ?? "", models: { ...settings.models } };

  const notices = new Set<string>();

  try {
    for (const role of roles) {
      const owner = modelOwner(role, (each) => own[each] !== undefined || settings.models[each] !== undefined);
      const name = (owner && settings.models[owner]) ?? settings.model;
      let model = own[owner ?? "main"] ?? opened.get(name);
      if (!model) {
        model = await openNamed(name, settings, options);
        opened.set(name, model);
      }
      if (settings.maxCost !== undefined && !model.info.price && !model.info.reportsCost) {
        throw new UsageError(
          `--max-cost cannot be kept, because the price of ${model.info.id} is unknown. Give it with --price, or use --max-tokens.`,
        );
      }
      byRole.set(role, model);
      for (const text of await noticesOn(model.info, effortOf(settings, role))) notices.add(text);
      if (owner) names.models[owner] = model.info.id;
      else names.model = model.info.id;
    }
    if (settings.guided && roles.length > 0 && ![...byRole.values()].some(({ info }) => info.takesGrammar)) {
      throw new UsageError("--guided needs a model that takes a grammar: a local: one, or a compatible: llama-server.");
    }
  } catch (error) {
    await close();
    throw error;
  }
  for (const text of notices) options.onProgress?.({ type: "notice", text });
  const of = (role: AgentRole) => {
    const model = byRole.get(role);
    if (!model) throw new Error(`No model was opened for the ${role}.`);
    return model;
  };
  return { of, names, close };
}
