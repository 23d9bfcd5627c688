import { isObject, parseJson } from "../../text/json.ts";

/** Reading what a model wrote, before any schema has vouched for it. */

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return isObject(value);
}

/** What a model puts in a field that it has no use for. */
export function isBlank(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  if (typeof value === "object" && value !== null) return Object.values(value).every(isBlank);
  return value === null || value === undefined;
}

export function without(fields: Fields, drops: (value: unknown, name: string) => boolean): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name, value]) => !drops(value, name)));
}

/** Some models write a nested list as JSON within a string. */
function unwrapped(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*\[\s*["{\]]/.test(value)) return value;
  return parseJson(value) ?? value;
}

/** A list's items that are not blank. A lone item is a list of one. */
export function itemsOf(value: unknown): unknown[] {
  return [unwrapped(value)].flat().filter((item) => !isBlank(item));
}

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}
