/** The types that follow from the table. */
import type { Effort } from "../model/effort.ts";
import type { Price } from "../model/model.ts";
import type { AgentRole } from "../model/roles.ts";
import type { SETTINGS } from "./table.ts";

/** A value of each kind, once read. Times are in milliseconds, money in US dollars. */
export interface KindValues {
  model: string;
  url: string;
  folder: string;
  host: string;
  glob: string;
  variable: string;
  command: string;
  toggle: boolean;
  count: number;
  effort: Effort;
  duration: number;
  dollars: number;
  price: Price;
}

/** What a program may give for each kind. A time may be text such as `90s`, `30m` or `2h`. */
interface KindOptions extends Omit<KindValues, "duration" | "price"> {
  duration: number | string;
  price: Pick<Price, "input" | "output"> & Partial<Price>;
}

type Table = typeof SETTINGS;

type ValuesAs<Kinds extends Record<keyof KindValues, unknown>> = {
  -readonly [Name in keyof Table]?: Table[Name] extends { list: true }
    ? Kinds[Table[Name]["kind"]][]
    : Kinds[Table[Name]["kind"]];
} & { [Role in AgentRole as `${Role}Effort`]?: Effort };

/** What flags, variables and files give. */
export type Values = ValuesAs<KindValues> & { [Role in AgentRole as `${Role}Model`]?: string };

/** The settings as options of the library, but for the models, which may be objects there, and `passEnv`. */
export type SettingOptions = Omit<ValuesAs<KindOptions>, "model" | "env">;

/** What a user has chosen for a run. `models` are for single roles, in place of `model`. */
export type Settings = Omit<ValuesAs<KindValues>, "stateDir"> & { models?: Partial<Record<AgentRole, string>> };

type HasDefault = { [Name in keyof Table]: Table[Name] extends { default: string } | { list: true } ? Name : never };

export type Defaults = Required<Pick<Settings, HasDefault[keyof Table] | "models">>;

/** What a run remembers for `resume`. It never holds a key. */
export interface RunSettings extends Defaults, Omit<Settings, keyof Defaults | "records"> {
  model: string;
  /** The user turned guidance off. With neither this nor `guided`, each model gets what it needs. */
  unguided?: boolean;
  /** The roles that are guided, as the user and the models decided. Absent in journals of release 0.1. */
  guidedRoles?: AgentRole[];
  /** The folder of the Markdown records, relative to the workspace if it is inside. Null: in the state folder. */
  records: string | null;
}

/** Settings before the model is opened: with none named, opening decides which it is. */
export type WantedSettings = Omit<RunSettings, "model"> & { model?: string };
