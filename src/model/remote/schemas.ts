/** Tools' schemas in the forms that servers take. Nothing is lost, since arguments are checked before a tool runs. */
import { isObject, mapValues } from "../../text/json.ts";
import type { JsonSchema } from "../model.ts";

const UNIONS = ["anyOf", "oneOf", "allOf"];
const REFUSED_AT_THE_TOP = [...UNIONS, "$schema", "$ref", "enum", "const", "not", "if", "then", "else"];
const MAX_DEPTH = 8;

/** What a local `$ref` points to. */
export function resolve(reference: string, root: JsonSchema): unknown {
  const [, ...path] = reference.split("/");
  return path.reduce<unknown>((parent, key) => (isObject(parent) ? parent[key] : undefined), root);
}

/** A copy with `change` applied to each schema inside this one, innermost first. */
function mapInner(schema: JsonSchema, change: (inner: JsonSchema) => JsonSchema): JsonSchema {
  const visit = (inner: unknown) => (isObject(inner) ? change(mapInner(inner, change)) : inner);
  return mapValues(schema, (value, keyword) => {
    if (["properties", "$defs", "definitions"].includes(keyword) && isObject(value)) return mapValues(value, visit);
    if (UNIONS.includes(keyword) && Array.isArray(value)) return value.map(visit);
    return keyword === "items" || keyword === "additionalProperties" ? visit(value) : value;
  });
}

interface Fields {
  /** Each field's schemas, one for each form that has it. */
  properties: [string, unknown][];
  required: string[];
}

/** The fields of all the forms that a schema allows. One is required if no form does without it. */
function fieldsOf(schema: unknown, root: JsonSchema, depth = 0): Fields {
  if (!isObject(schema) || depth > MAX_DEPTH) return { properties: [], required: [] };
  const within = (members: unknown) =>
    (Array.isArray(members) ? members : []).map((member) => fieldsOf(member, root, depth + 1));
  const always = [...within(schema.allOf), ...within(typeof schema.$ref === "string" && [resolve(schema.$ref, root)])];
  const either = [within(schema.anyOf), within(schema.oneOf)];
  const shared = (forms: Fields[]) =>
    forms[0]?.required.filter((name) => forms.every(({ required }) => required.includes(name))) ?? [];
  return {
    properties: [
      ...Object.entries(isObject(schema.properties) ? schema.properties : {}),
      ...[...always, ...either.flat()].flatMap(({ properties }) => properties),
    ],
    required: [
      ...(Array.isArray(schema.required) ? schema.required.map(String) : []),
      ...always.flatMap(({ required }) => required),
      ...either.flatMap(shared),
    ],
  };
}

/** Which fields go together, which one flat object cannot say. */
function choicesIn(schema: JsonSchema): string | undefined {
  const forms = [schema.oneOf, schema.anyOf].find(Array.isArray) ?? [];
  const choices = new Set(forms.map((form) => fieldsOf(form, schema).required.join(" and ") || "none of these"));
  return choices.size > 1 ? `Give one of: ${[...choices].join("; ")}.` : undefined;
}

function flattened(schema: JsonSchema): JsonSchema {
  const fields = fieldsOf(schema, schema);
  const properties = mapValues(Object.fromEntries(fields.properties), (_, name) => {
    const all = fields.properties.flatMap(([each, form]) => (each === name ? JSON.stringify(form) : []));
    const forms = [...new Set(all)].map((form): unknown => JSON.parse(form));
    return forms.length === 1 ? forms[0] : { anyOf: forms };
  });
  const required = [...new Set(fields.required)].filter((name) => name in properties);
  const description = [schema.description, choicesIn(schema)].filter(Boolean).join(" ");
  return { ...schema, properties, ...(required.length > 0 && { required }), ...(description && { description }) };
}

/** One plain object at the top, which Anthropic and OpenAI insist on, and no array without `items`. */
export function portable(schema: JsonSchema): JsonSchema {
  const flat = [...UNIONS, "$ref"].some((keyword) => keyword in schema) ? flattened(schema) : schema;
  const top = Object.fromEntries(Object.entries(flat).filter(([keyword]) => !REFUSED_AT_THE_TOP.includes(keyword)));
  return mapInner({ ...top, type: "object", properties: top.properties ?? {} }, (inner) =>
    [inner.type].flat().includes("array") && inner.items === undefined ? { ...inner, items: {} } : inner,
  );
}

/**
 * Gemini refuses an object with no properties, or leaves it empty. It is asked for as text, which is decoded later. Items
 * of any type, which it also refuses, are asked for as strings.
 */
export function withObjectsAsText(schema: JsonSchema): JsonSchema {
  return mapInner(schema, (inner) => {
    if (isObject(inner.items) && Object.keys(inner.items).length === 0) return { ...inner, items: { type: "string" } };
    const hasFields = isObject(inner.properties) && Object.keys(inner.properties).length > 0;
    if (hasFields || ![inner.type].flat().includes("object")) return inner;
    return { type: "string", description: `${inner.description ?? ""} A JSON object, as text.`.trim() };
  });
}

/** Only the keywords that every server knows. */
export function basic(schema: unknown, root = schema, depth = 0): JsonSchema {
  if (!isObject(schema) || !isObject(root) || depth > MAX_DEPTH) return {};
  const within = (inner: unknown) => basic(inner, root, depth + 1);
  if (typeof schema.$ref === "string") return basic(resolve(schema.$ref, root), root, depth + 3);
  const { type, description, required, properties, items } = schema;
  const union = schema.anyOf ?? schema.oneOf;
  const kept = {
    type: Array.isArray(type) ? type.find((each) => each !== "null") : type,
    description,
    properties: isObject(properties) ? mapValues(properties, within) : undefined,
    required: Array.isArray(required) ? required : undefined,
    items: items === undefined ? undefined : within(items),
    enum: schema.const === undefined ? schema.enum : [schema.const],
    anyOf: Array.isArray(union) ? union.map(within) : undefined,
  };
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined));
}
