import { isObject, mapValues, parseJson } from "../../text/json.ts";
import type { Json, JsonSchema } from "../model.ts";
import { resolve } from "./schemas.ts";

/**
 * Some models send a list, an object or a number as a string of JSON. This decodes a string wherever the schema has no
 * place for one and does have a place for what it holds. A parameter that may be a string is never touched.
 */
export function decodeBySchema(value: Json, schema: JsonSchema): Json {
  return decode(value, [schema], schema);
}

function decode(value: Json, schemas: unknown[], root: JsonSchema): Json {
  const shapes = schemas.flatMap((schema) => shapesOf(schema, root));
  const decoded = typeof value === "string" ? fromString(value, shapes) : value;
  const within = (child: Json, schemaIn: (shape: JsonSchema) => unknown) => decode(child, shapes.map(schemaIn), root);
  if (Array.isArray(decoded)) return decoded.map((item) => within(item, (shape) => shape.items));
  if (isObject(decoded)) return mapValues(decoded, (child, key) => within(child, (shape) => propertyOf(shape, key)));
  return decoded;
}

function fromString(text: string, shapes: JsonSchema[]): Json {
  const types = shapes.flatMap((shape) => shape.type ?? "string");
  if (types.length === 0 || types.includes("string")) return text;
  const parsed = parseJson(text);
  return parsed !== undefined && typesOf(parsed).some((type) => types.includes(type)) ? parsed : text;
}

function typesOf(value: Json): string[] {
  if (value === null) return ["null"];
  if (Array.isArray(value)) return ["array"];
  return Number.isInteger(value) ? ["integer", "number"] : [typeof value];
}

function propertyOf({ properties, additionalProperties }: JsonSchema, key: string): unknown {
  return isObject(properties) && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
}

const MAX_DEPTH = 8;

/** The plain schemas that this one stands for, with unions spread out and local references followed. */
function shapesOf(schema: unknown, root: JsonSchema, depth = 0): JsonSchema[] {
  if (!isObject(schema) || depth > MAX_DEPTH) return [];
  const members: unknown[] = [schema.anyOf, schema.oneOf, schema.allOf].flatMap((union) => union ?? []);
  if (typeof schema.$ref === "string") members.push(resolve(schema.$ref, root));
  const shapes = members.flatMap((member) => shapesOf(member, root, depth + 1));
  return members.length > 0 && !schema.type ? shapes : [schema, ...shapes];
}
