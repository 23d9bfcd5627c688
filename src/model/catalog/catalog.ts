import type { Effort } from "../effort.ts";
import type { ModelInfo, Price } from "../model.ts";
import table from "./models.json" with { type: "json" };

/** As scripts/make-catalog.mjs writes it. Prices are US dollars for a million tokens. */
type Row = [
  contextTokens: number,
  maxOutputTokens: number,
  input: number,
  cacheRead: number,
  cacheWrite: number,
  output: number,
  seesImages: 0 | 1,
  efforts: string,
  retired?: string,
];

const MODELS = table.models as unknown as Record<string, Record<string, Row>>;

export const CATALOG_DATE: string = table.date;

const SNAPSHOT = /[-@](\d{8}|\d{4}-\d\d-\d\d|default)$/;
const BEDROCK_REGIONS = /^(us|us-gov|eu|apac|jp|au|ca|in|global)\./;

const priceOf = ([, , input, cacheRead, cacheWrite, output]: Row): Price => ({ input, cacheRead, cacheWrite, output });

function listed(row: Row): Partial<ModelInfo> {
  const [contextTokens, maxOutputTokens, , , , , sees, levels, retired] = row;
  const efforts = levels ? (levels.split(" ") as Effort[]) : [];
  const reasons = efforts.length > 0;
  return { contextTokens, maxOutputTokens, price: priceOf(row), seesImages: sees === 1, reasons, efforts, retired };
}

/** A name without its version, such as `claude` and `opus`. OpenAI's `o3` and the like count as GPT models, and its open ones do not. */
function wordsOf(name: string): string[] {
  const parts = name
    .toLowerCase()
    .replace(BEDROCK_REGIONS, "")
    .replace(/^o\d+/, "gpt")
    .replace("gpt-oss", "oss")
    .split(/[-.:@_]/);
  return parts.filter((part) => /^[a-z]{2}/.test(part));
}

/** The models in service that share the name's first word, and then each later word that any of them has. */
function familyOf(name: string, rows: Record<string, Row>): Row[] {
  const [first, ...others] = wordsOf(name);
  const all = Object.entries(rows).map(([each, row]) => ({ words: wordsOf(each), row }));
  let family = all.filter(({ words, row }) => first && words[0] === first && row[8] === undefined);
  for (const word of others) {
    const nearer = family.filter(({ words }) => words.includes(word));
    // An unheard-of word may mark a dearer kind of model, so those after it narrow nothing.
    if (nearer.length === 0) break;
    family = nearer;
  }
  return family.map(({ row }) => row);
}

function bounded(family: Row[]): Partial<ModelInfo> {
  const highest = (kind: keyof Price) => Math.max(...family.map((row) => priceOf(row)[kind]));
  const price = {
    input: highest("input"),
    cacheRead: highest("cacheRead"),
    cacheWrite: highest("cacheWrite"),
    output: highest("output"),
  };
  const usually = (has: (row: Row) => unknown) => family.filter(has).length * 2 > family.length;
  return { price, priceIsBound: true, seesImages: usually((row) => row[6]), reasons: usually((row) => row[7]) };
}

/**
 * What the table says of this name, or of the model that it is a snapshot of. A similar name can cost ten times as
 * much, so any other gets the highest prices of its family, marked as a bound.
 */
export function knownModel(provider: string, name: string): Partial<ModelInfo> {
  const rows = (Object.hasOwn(MODELS, provider) && MODELS[provider]) || {};
  const row = [rows[name], rows[name.replace(SNAPSHOT, "")]].find(Array.isArray);
  if (row) return listed(row);
  const family = familyOf(name, rows);
  return family.length > 0 ? bounded(family) : {};
}
