export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** Undefined for text that is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is { [key: string]: Json } {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function mapValues<A, B>(object: Record<string, A>, change: (value: A, key: string) => B): Record<string, B> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** A copy as it would be stored or sent: without what JSON cannot hold. */
export function asJson(value: unknown): Json {
  return JSON.parse(JSON.stringify(value));
}

/** A copy with every string changed, and every key if `changeKey` is given. Undefined fields are left out. */
export function mapStrings<T>(value: T, change: (text: string) => Json, changeKey = (key: string): string => key): T {
  const within = (item: unknown) => mapStrings(item, change, changeKey);
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map(within) as T;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [changeKey(key), within(item)])) as T;
}

/** JSON with each of the `unsafe` characters written as an escape. */
export function stringifyEscaping(value: unknown, unsafe: RegExp): string {
  return JSON.stringify(value).replace(unsafe, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
