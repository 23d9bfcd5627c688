import { z } from "zod";
import type { Json } from "../../model/model.ts";
import { isObject, parseJson } from "../../text/json.ts";

/** A field that may be absent, null or of another type: the proxy observes traffic, and must not refuse it. */
export function maybe<T extends z.ZodType>(schema: T) {
  return schema.optional().catch(undefined);
}

/** A list from which entries of another shape are left out. */
export function listOf<T extends z.ZodType>(schema: T) {
  return z
    .array(maybe(schema))
    .catch([])
    .transform((entries) => entries.filter((entry) => entry !== undefined));
}

/** A tool call's arguments, if their text is a JSON object. No text at all is an empty one. */
export function argumentObject(text: string): Record<string, Json> | undefined {
  const value = text.trim() === "" ? {} : parseJson(text);
  return isObject(value) ? value : undefined;
}
