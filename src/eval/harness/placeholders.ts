import type { Json } from "../../model/model.ts";
import { mapStrings } from "../../text/json.ts";

export type Placeholders = ReadonlyMap<string, string | number>;

/** Fills in each known `{name}`, once. Other braces stay, a shell's `${name}` included. */
export function fill(text: string, values: Placeholders): string {
  return text.replace(/(?<!\$)\{(\w+)\}/g, (whole, name: string) => String(values.get(name) ?? whole));
}

/** {@link fill} for every key and string. A string that is only a placeholder for a number becomes that number. */
export function fillJson(value: Json, values: Placeholders): Json {
  const filled = (text: string) => fill(text, values);
  return mapStrings(value, (text) => values.get(/^\{(\w+)\}$/.exec(text)?.[1] ?? "") ?? filled(text), filled);
}
