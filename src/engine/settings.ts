import type { RunSettings } from "../journal/events.ts";
import { splitSpec } from "../model/providers/list.ts";

const MINUTE = 60_000;

/**
 * What a user may choose. `records` is a folder; left out, it is the workspace where that disturbs nothing. `guided`
 * turns guidance on or off; left out, it follows the model.
 */
export type Settings = Partial<Omit<RunSettings, "records" | "unguided" | "guidedRoles">> & { records?: string };

export const DEFAULTS = {
  models: {},
  guided: false,
  attempts: 3,
  maxTokens: 20_000_000,
  maxTime: 8 * 60 * MINUTE,
  silenceTimeout: 10 * MINUTE,
  commandTimeout: 10 * MINUTE,
  subtaskTimeout: 60 * MINUTE,
  answerTimeout: 10 * MINUTE,
  sandbox: true,
  allowNet: false,
  allowRead: [],
  allowWrite: [],
} satisfies Partial<RunSettings>;

/** Applies where the user names no cost limit and the price is known. */
export const DEFAULT_MAX_COST = 20;

/** `base` with whatever `changes` defines. */
export function overlay<Base extends object>(base: Base, changes: Partial<NoInfer<Base>>): Base {
  return { ...base, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

/** A user's settings as a run stores them. There `guided: false` alone leaves it to the model, so "off" needs more. */
export function asStored<Given extends Settings>(settings: Given): Given & Pick<RunSettings, "unguided"> {
  return settings.guided === undefined ? settings : { ...settings, unguided: !settings.guided };
}

export function sameProvider(a: string, b: string): boolean {
  return splitSpec(a)[0] === splitSpec(b)[0];
}

/** A resumed run's settings. What described the earlier model does not pass to another one. */
export function resumedSettings(remembered: RunSettings, { records: _, ...changes }: Settings): RunSettings {
  const base = { ...remembered };
  if (changes.model !== undefined && changes.model !== remembered.model) {
    Object.assign(base, {
      context: undefined,
      price: undefined,
      vision: undefined,
      guided: false,
      unguided: undefined,
    });
    if (!sameProvider(changes.model, remembered.model)) base.baseUrl = undefined;
  }
  return { ...overlay(base, asStored(changes)), models: { ...remembered.models, ...changes.models } };
}
