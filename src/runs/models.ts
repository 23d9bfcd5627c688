import { resolve } from "node:path";
import type { OutsideAgent } from "../acp/open.ts";
import { UsageError } from "../errors.ts";
import type { Model } from "../model/model.ts";
import { noticesOn } from "../model/notices.ts";
import { openModel } from "../model/open.ts";
import { isAgent } from "../model/providers/list.ts";
import { type AgentRole, modelOwner, ROLES } from "../model/roles.ts";
import { effortOf, sameProvider } from "../settings/stored.ts";
import type { RunSettings, WantedSettings } from "../settings/types.ts";
import { realPath } from "../workspace/paths.ts";
import type { EngineOptions } from "./options.ts";

type Opened = Model | OutsideAgent;

interface Models {
  of(role: AgentRole): Opened;
  /** The names to remember, so that `resume` opens the same ones. */
  names: Pick<RunSettings, "model" | "models">;
  close(): Promise<void>;
}

async function openNamed(name: string | undefined, settings: WantedSettings, options: EngineOptions): Promise<Opened> {
  const { env, signal, onProgress, agents, workspace } = options;
  if (isAgent(name)) {
    const { openAgent } = await import("../acp/open.ts");
    return openAgent(name, { agents, env, root: realPath(resolve(workspace)), sandbox: settings.sandbox });
  }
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
  const opened = new Map<string | undefined, Opened>();
  const close = async () =>
    void (await Promise.all([...opened.values()].map((model) => "close" in model && model.close())));
  const byRole = new Map<AgentRole, Opened>();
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
        const why =
          "respond" in model
            ? `the price of ${model.info.id} is unknown. Give it with --price, or use --max-tokens`
            : `${model.info.id} does not say what its work costs. Use --max-tokens or --max-time`;
        throw new UsageError(`--max-cost cannot be kept, because ${why}.`);
      }
      byRole.set(role, model);
      if (!("respond" in model)) notices.add(model.confinement);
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
