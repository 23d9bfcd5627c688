// Writes src/model/catalog/models.json from LiteLLM's model_prices_and_context_window.json (MIT, (c) Berri AI).
//
//   node scripts/make-catalog.mjs FILE VERSION     FILE is that table, and VERSION the LiteLLM release that it is from
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Our provider for each of the table's. Where two entries have one name, the earlier provider's stands. */
const PROVIDERS = [
  ["openai", "openai"],
  ["anthropic", "anthropic"],
  ["gemini", "google"],
  ["azure", "azure"],
  ["azure_ai", "azure"],
  ["bedrock_converse", "bedrock"],
  ["vertex_ai-anthropic_models", "vertex"],
  ["vertex_ai-language-models", "vertex"],
];

/** A longer conversation is dearer to carry than to trim. */
const MOST_CONTEXT = 272_000;
const YEAR_MS = 365 * 86_400_000;

const perMillion = (dollars) => Number((dollars * 1e6).toPrecision(6));

/** Stops where a higher price begins. */
function contextOf(entry) {
  const tiers = Object.keys(entry).flatMap((key) => /^input_cost_per_token_above_(\d+)k_tokens$/.exec(key)?.[1] ?? []);
  return Math.min(entry.max_input_tokens, MOST_CONTEXT, ...tiers.map((thousands) => thousands * 1000));
}

function effortsOf(name, entry) {
  if (!entry.supports_reasoning) return "";
  const stated = (level) => entry[`supports_${level}_reasoning_effort`];
  const stops = name.includes("claude") ? !entry.thinking_always_on : /gemini-2\.5-flash/.test(name);
  const usual = { none: stops, minimal: false, low: true, medium: true, high: true, xhigh: false, max: false };
  const levels = Object.keys(usual).filter((level) => stated(level) ?? usual[level]);
  return (entry.reasoning_effort_levels ?? levels).join(" ");
}

function rowOf(name, entry, date) {
  const input = entry.input_cost_per_token;
  const cache = [entry.cache_read_input_token_cost ?? input, entry.cache_creation_input_token_cost || input];
  const prices = [input, ...cache, entry.output_cost_per_token].map(perMillion);
  const row = [
    contextOf(entry),
    entry.max_output_tokens,
    ...prices,
    entry.supports_vision ? 1 : 0,
    effortsOf(name, entry),
  ];
  return entry.deprecation_date <= date ? [...row, entry.deprecation_date] : row;
}

/** A priced model that calls tools. One that retired in the last year stays, so that a user can be told. */
function isUsable(entry, date) {
  const known = ["input_cost_per_token", "output_cost_per_token", "max_input_tokens", "max_output_tokens"];
  const longGone = Date.parse(date) - Date.parse(entry.deprecation_date) > YEAR_MS;
  const callsTools = ["chat", "responses"].includes(entry.mode) && entry.supports_function_calling;
  return callsTools && known.every((field) => entry[field] > 0) && !longGone;
}

export function catalogFrom(table, date) {
  const models = {};
  for (const [theirs, ours] of PROVIDERS) {
    const rows = models[ours] ?? {};
    for (const key of Object.keys(table).sort()) {
      const name = key.replace(/^(gemini|azure|azure_ai|vertex_ai)\//, "");
      const entry = table[key];
      if (entry.litellm_provider !== theirs || /\/|^ft:|^us-gov|@default$/.test(name) || !isUsable(entry, date))
        continue;
      const row = rowOf(name, entry, date);
      // A snapshot is found under its model's name, unless it differs.
      const undated = rows[name.replace(/[-@](\d{8}|\d{4}-\d\d-\d\d)$/, "")];
      if (String(undated) !== String(row)) rows[name] ??= row;
    }
    models[ours] = rows;
  }
  return models;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [file, version] = process.argv.slice(2);
  if (!version) throw new Error("usage: node scripts/make-catalog.mjs FILE VERSION");
  const date = new Date().toISOString().slice(0, 10);
  const source = `LiteLLM ${version}, model_prices_and_context_window.json (MIT, (c) 2023 Berri AI)`;
  const models = catalogFrom(JSON.parse(readFileSync(file, "utf8")), date);
  const target = fileURLToPath(new URL("../src/model/catalog/models.json", import.meta.url));
  writeFileSync(target, JSON.stringify({ source, date, models }));
  execFileSync("npx", ["biome", "format", "--write", target], { stdio: "inherit" });
}
