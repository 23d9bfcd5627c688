import type { Options, ValidateFunction } from "ajv";
import { load } from "../system/load.ts";
import { isObject } from "../text/json.ts";

type Schema = Record<string, unknown>;
type Validator = import("ajv").Ajv;

/** Draft 4 spells `$id` as `id`, and makes a bound exclusive with a flag. */
function fromDraft4(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  const schema: Schema = { ...value };
  if (typeof schema.id === "string") delete schema.id;
  for (const [flag, bound] of Object.entries({ exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" })) {
    if (typeof schema[flag] === "boolean") schema[flag] = schema[flag] ? schema[bound] : undefined;
  }
  return schema;
}

/** Falls back from Unicode mode, which refuses needless escapes such as `\-`. */
function lenientRegExp(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch {
    return new RegExp(source);
  }
}

function compileWith(build: string, schema: Schema, declaresDraft: boolean): ValidateFunction {
  // With no `$schema`, an unknown keyword is likely a slip such as "requird", which would let anything pass.
  const warn = (message: unknown) => {
    const keyword = /unknown keyword: "(.*)"/.exec(String(message))?.[1];
    if (keyword && !declaresDraft && !/^(x-|example$)/.test(keyword)) throw new Error(`unknown keyword "${keyword}"`);
  };
  const Ajv = load<new (options: Options) => Validator>(build);
  const ajv = new Ajv({
    allErrors: true,
    strict: false,
    strictSchema: "log",
    multipleOfPrecision: 8,
    logger: { log() {}, warn, error() {} },
    code: { regExp: Object.assign(lenientRegExp, { code: "lenientRegExp" }) },
  });
  load<(ajv: Validator) => void>("ajv-formats")(ajv);
  return ajv.compile(schema);
}

/** Takes drafts 4, 6, 7, 2019-09 and 2020-12. Throws if the schema is not valid. */
export function compileSchema({ $schema, $async: _, ...schema }: Schema): ValidateFunction {
  const draft = typeof $schema === "string" ? $schema : "";
  if (/draft-0[34]/.test(draft)) return compileWith("ajv", JSON.parse(JSON.stringify(schema, fromDraft4)), true);
  if (draft.includes("draft-0")) return compileWith("ajv", schema, true);
  if (draft.includes("2020-12")) return compileWith("ajv/dist/2020.js", schema, true);
  // 2019-09 reads older schemas too; only the newest draft has `prefixItems`.
  const newest = draft === "" && JSON.stringify(schema).includes('"prefixItems"');
  return compileWith(`ajv/dist/${newest ? 2020 : 2019}.js`, schema, draft !== "");
}
