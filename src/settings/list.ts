import { ROLE_MODELS, ROLES } from "../model/roles.ts";
import { countFrom, KINDS, type Kind } from "./kinds.ts";
import { SETTINGS } from "./table.ts";
import type { KindValues, Values } from "./types.ts";

export interface Setting {
  name: keyof Values;
  kind: Kind<unknown>;
  /** The help of its flag and, for a toggle, of its `--no-` flag. A flag without help does not exist. */
  help?: string;
  offHelp?: string;
  short?: string;
  /** As a user would type it. A list is empty by default. */
  default?: string;
  list?: true;
  /** It describes the main model, and is forgotten when a run is resumed with another. */
  ofModel?: true;
  /** A file in the workspace may have come with a download, so it cannot move this from its default. */
  guarded?: true;
}

type Entry = Omit<Setting, "name" | "kind"> & { kind: keyof KindValues; least?: number };

const { model, baseUrl, effort, ...others } = SETTINGS;
const roleModels = Object.fromEntries(
  ROLES.map((role): [string, Entry] => [`${role}Model`, { kind: "model", help: ROLE_MODELS[role].help }]),
);
const roleEfforts = Object.fromEntries(
  ROLES.map((role): [string, Entry] => [`${role}Effort`, { kind: "effort", help: `the ${role}'s effort` }]),
);

/** The table, and a model and an effort for each role, in the order of `--help`. */
export const SETTING_LIST = Object.entries<Entry>({
  model,
  baseUrl,
  ...roleModels,
  effort,
  ...roleEfforts,
  ...others,
}).map(
  ([name, { kind, least, ...entry }]): Setting => ({
    ...entry,
    name: name as keyof Values,
    kind: least === undefined ? KINDS[kind] : countFrom(least),
  }),
);

export function defaultOf({ kind, list, default: text }: Setting): unknown {
  return list ? [] : text && kind.parse(text, ".");
}

export function dashed(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
