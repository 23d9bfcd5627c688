import type { Effort } from "../model/effort.ts";
import { splitSpec } from "../model/providers/list.ts";
import { type AgentRole, modelOwner } from "../model/roles.ts";
import { defaultOf, SETTING_LIST, type Setting } from "./list.ts";
import type { Defaults, RunSettings, Settings, WantedSettings } from "./types.ts";
import { withoutValues } from "./variables.ts";

const defaultsOf = (settings: Setting[]) => Object.fromEntries(settings.map((each) => [each.name, defaultOf(each)]));

export const DEFAULTS = overlay<object>({ models: {} }, defaultsOf(SETTING_LIST)) as Defaults;

/** `base` with whatever `changes` defines. */
export function overlay<Base extends object>(base: Base, changes: Partial<NoInfer<Base>>): Base {
  return { ...base, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

/** A user's settings as a run stores them. There `guided: false` alone leaves it to the model, so "off" needs more. */
function asStored<Given extends Settings>(settings: Given): Given & Pick<RunSettings, "unguided"> {
  return settings.guided === undefined ? settings : { ...settings, unguided: !settings.guided };
}

/** A new run's settings. `records` is in its stored form. */
export function newSettings(chosen: Settings, records: string | null): WantedSettings {
  return {
    ...overlay<Omit<WantedSettings, "records">>(DEFAULTS, asStored(chosen)),
    records,
    env: withoutValues(chosen.env ?? []),
  };
}

export function effortOf(settings: Omit<Settings, "records">, role: AgentRole): Effort | undefined {
  const owner = modelOwner(role, (each) => settings[`${each}Effort`] !== undefined);
  return owner ? settings[`${owner}Effort`] : settings.effort;
}

/** A list of hosts narrows `allowNet` too, so that the stricter of two settings wins. */
export function networkOf({
  allowNet,
  allowHost = [],
}: Pick<Settings, "allowNet" | "allowHost">): "none" | "hosts" | "all" {
  return allowHost.length > 0 ? "hosts" : allowNet ? "all" : "none";
}

export function sameProvider(a: string, b: string): boolean {
  return splitSpec(a)[0] === splitSpec(b)[0];
}

/** A resumed run's settings. What described the earlier model does not pass to another one. */
export function resumedSettings(remembered: RunSettings, { records: _, ...changes }: Settings): RunSettings {
  // An earlier release did not store the settings that have come since, and its runs have no audit.
  const base = { ...DEFAULTS, audit: false, ...remembered };
  if (changes.allowNet) base.allowHost = [];
  if (changes.model !== undefined && changes.model !== remembered.model) {
    Object.assign(base, defaultsOf(SETTING_LIST.filter(({ ofModel }) => ofModel)), { unguided: undefined });
    if (!sameProvider(changes.model, remembered.model)) base.baseUrl = undefined;
  }
  const env = withoutValues([...base.env, ...(changes.env ?? [])]);
  return { ...overlay(base, asStored(changes)), env, models: { ...remembered.models, ...changes.models } };
}
