import { isObject } from "../../../text/json.ts";
import type { JsonSchema } from "../../model.ts";

/** Rules for any JSON. White space is bounded, or a small model can write it for ever. */
const JSON_RULES = String.raw`
ws ::= | " " | "\n" [ \t]{0,16}
char ::= [^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
string ::= "\"" char* "\""
natural ::= "0" | [1-9] [0-9]{0,15}
integer ::= "-"? natural
number ::= integer ("." [0-9]{1,16})? ([eE] [-+]? [0-9]{1,2})?
boolean ::= "true" | "false"
null ::= "null"
member ::= string ":" ws value
object ::= "{" ws (member ("," ws member)* ws)? "}"
array ::= "[" ws (value ("," ws value)* ws)? "]"
value ::= string | number | boolean | null | object | array`;

/** llama.cpp unrolls a counted repetition, and refuses a long one. */
const MAX_COUNT = 32;

/** GBNF that matches exactly this text. */
export function literal(text: string): string {
  const escaped = text.replace(/["\\]|\p{Cc}/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return `"${escaped}"`;
}

/**
 * Turns JSON Schemas into GBNF rules. It holds a value to its types, enums, fields and required fields, and leaves
 * open whatever it does not know (patterns, bounds, formats), so no schema is an error and the caller still validates.
 */
export class SchemaGrammar {
  readonly #rules: string[] = [];

  /** An expression for a call's arguments, which are an object whatever the schema says. */
  argumentsOf(root: JsonSchema): string {
    const scope: Scope = { root, named: new Map(), entered: [] };
    const { allOf, anyOf, oneOf, ...own } = resolved(root, root);
    const shared = listOf(allOf).reduce<JsonSchema>((all, part) => merged(all, resolved(part, root)), own);
    const forms = listOf(anyOf ?? oneOf)
      .map((choice) => merged(shared, resolved(choice, root)))
      .filter(({ type = "object" }) => type === "object");
    return either((forms.length > 0 ? forms : [shared]).map((form) => this.#object(form, scope)));
  }

  /** Every rule that the expressions so far refer to. */
  get rules(): string {
    return [JSON_RULES, ...this.#rules.map((body, index) => `r${index} ::= ${body}`)].join("\n");
  }

  #rule(body: string): string {
    return `r${this.#rules.push(body) - 1}`;
  }

  #value(schema: unknown, scope: Scope): string {
    if (!isObject(schema)) return "value";
    if (typeof schema.$ref === "string") return this.#reference(schema.$ref, scope);
    if ("const" in schema) return literal(JSON.stringify(schema.const));
    if (listOf(schema.enum).length > 0) return either(listOf(schema.enum).map((item) => literal(JSON.stringify(item))));
    const { allOf, anyOf, oneOf, ...rest } = schema;
    const merge = (parts: unknown[]) => parts.map((part) => resolved(part, scope.root)).reduce(merged, rest);
    if (listOf(allOf).length === 1 && !rest.properties) return this.#value(listOf(allOf)[0], scope);
    if (listOf(allOf).length > 0) return this.#inlined(schema, () => [merge(listOf(allOf))], scope);
    const choices = listOf(anyOf ?? oneOf);
    if (choices.length > 0) {
      const shared = rest.properties !== undefined || rest.type !== undefined;
      return this.#inlined(schema, () => choices.map((choice) => (shared ? merge([choice]) : choice)), scope);
    }
    const types = [schema.type ?? (schema.properties ? "object" : schema.items ? "array" : "value")].flat();
    if (schema.nullable === true) types.push("null");
    return either(types.map((type) => this.#typed(type, schema, { ...scope, entered: [] })));
  }

  #inlined(schema: JsonSchema, choices: () => unknown[], scope: Scope): string {
    const key = JSON.stringify(schema);
    return this.#once(key, scope, (inner) => either(choices().map((choice) => this.#value(choice, inner))));
  }

  #reference(pointer: string, scope: Scope): string {
    return this.#once(pointer, scope, (inner) => this.#value(lookUp(pointer, scope.root), inner));
  }

  /** One rule for each key, so that a schema may contain itself. */
  #once(key: string, scope: Scope, body: (scope: Scope) => string): string {
    // A rule that starts with itself would be left recursion, which llama.cpp refuses.
    if (scope.entered.includes(key)) return "value";
    const known = scope.named.get(key);
    if (known) return known;
    const index = this.#rules.push("") - 1;
    scope.named.set(key, `r${index}`);
    this.#rules[index] = body({ ...scope, entered: [...scope.entered, key] });
    return `r${index}`;
  }

  #typed(type: unknown, schema: JsonSchema, scope: Scope): string {
    if (type === "object") return this.#object(schema, scope);
    if (type === "array") return this.#array(schema, scope);
    if (type === "string" && Number(schema.minLength) > 0) return String.raw`"\"" char+ "\""`;
    if (type === "integer" && Number(schema.minimum ?? schema.exclusiveMinimum) >= 0) return "natural";
    return ["string", "integer", "number", "boolean", "null"].find((name) => name === type) ?? "value";
  }

  #array(schema: JsonSchema, scope: Scope): string {
    if (schema.prefixItems) return "array";
    if (schema.maxItems === 0) return '"[]"';
    const item = this.#rule(this.#value(schema.items, scope));
    const least = Math.min(countOf(schema.minItems) ?? 0, MAX_COUNT);
    const most = Math.max(least, countOf(schema.maxItems) ?? Number.POSITIVE_INFINITY);
    const more = `{${Math.max(0, least - 1)},${most > MAX_COUNT ? "" : most - 1}}`;
    return this.#rule(`"[" ws (${item} ("," ws ${item})${more} ws)${least > 0 ? "" : "?"} "]"`);
  }

  /** Fields come in the schema's order, and an optional one may be left out. */
  #object(schema: JsonSchema, scope: Scope): string {
    if (!isObject(schema.properties)) {
      if (schema.additionalProperties === false) return '"{}"';
      const member = this.#rule(`string ":" ws ${this.#value(schema.additionalProperties, scope)}`);
      return this.#rule(`"{" ws (${member} ("," ws ${member})* ws)? "}"`);
    }
    const open = Object.keys(schema.properties).length === 0 && Boolean(schema.additionalProperties);
    if (open) return "object";
    // Built from the last field back: what may follow the brace, and what may follow an earlier field.
    let asFirst = '""';
    let asLater = '""';
    for (const [name, field] of Object.entries(schema.properties).reverse()) {
      const member = this.#rule(`${literal(`${JSON.stringify(name)}:`)} ws ${this.#value(field, scope)}`);
      const required = listOf(schema.required).includes(name);
      asFirst = this.#rule(`ws ${member} ${asLater}${required ? "" : ` | ${asFirst}`}`);
      asLater = this.#rule(`("," ws ${member})${required ? "" : "?"} ${asLater}`);
    }
    return this.#rule(`"{" ${asFirst} ws "}"`);
  }
}

interface Scope {
  root: JsonSchema;
  /** The rules made for references and unions. */
  named: Map<string, string>;
  /** Those entered since the last bracket. */
  entered: string[];
}

export function either(choices: string[]): string {
  return choices.length === 0 ? "value" : `(${choices.join(" | ")})`;
}

function lookUp(pointer: string, root: JsonSchema): unknown {
  if (!pointer.startsWith("#")) return undefined;
  const keys = pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return keys.slice(1).reduce<unknown>((node, key) => Object(node)[key], root);
}

function resolved(schema: unknown, root: JsonSchema): JsonSchema {
  const target = isObject(schema) && typeof schema.$ref === "string" ? lookUp(schema.$ref, root) : schema;
  return isObject(target) ? target : {};
}

function merged(a: JsonSchema, b: JsonSchema): JsonSchema {
  const both = { ...a, ...b, required: [...new Set([...listOf(a.required), ...listOf(b.required)])] };
  if (!isObject(a.properties) || !isObject(b.properties)) return both;
  return { ...both, properties: { ...a.properties, ...b.properties } };
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function countOf(value: unknown): number | undefined {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 ? value : undefined;
}
