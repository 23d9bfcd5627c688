import { z } from "zod";
import { isObject, type Json, parseJson } from "../../text/json.ts";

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

export const string = z.string().catch("");
export const count = z.number().nonnegative().catch(0);
export const jsonSchema = z.record(z.string(), z.unknown()).catch({ type: "object", properties: {} });

/** Tool arguments as text; some servers send an object. */
export const argumentText = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === "string" ? value : value == null ? "" : JSON.stringify(value)));

export const errorText = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);

export const tokenLimit = maybe(z.number().int().positive());

/** A tool call's arguments, if their text is a JSON object. No text at all is an empty one. */
export function argumentObject(text: string): Record<string, Json> | undefined {
  const value = text.trim() === "" ? {} : parseJson(text);
  return isObject(value) ? value : undefined;
}
