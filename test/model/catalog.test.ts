import { expect, test } from "vitest";
import { catalogFrom } from "../../scripts/make-catalog.mjs";
import { knownModel } from "../../src/model/catalog/catalog.ts";
import table from "../../src/model/catalog/models.json" with { type: "json" };
import { noticesOn } from "../../src/model/notices.ts";

test("the script keeps a context within its price, marks what has retired, and leaves out what cannot work", () => {
  const entry = (more) => ({
    ...{ litellm_provider: "gemini", mode: "chat", supports_function_calling: true },
    ...{ max_input_tokens: 1e6, max_output_tokens: 8000, input_cost_per_token: 1e-7, output_cost_per_token: 4e-7 },
    ...more,
  });
  const { google } = catalogFrom(
    {
      "gemini/tiered": entry({ input_cost_per_token_above_200k_tokens: 2e-7, supports_reasoning: true }),
      "gemini/old": entry({ deprecation_date: "2030-01-01" }),
      "gemini/old-20290101": entry({ deprecation_date: "2030-01-01" }),
      "gemini/older": entry({ deprecation_date: "2028-01-01" }),
      "gemini/no-tools": entry({ supports_function_calling: false }),
    },
    "2030-06-01",
  );
  expect(google).toEqual({
    tiered: [200_000, 8000, 0.1, 0.1, 0.1, 0.4, 0, "low medium high"],
    old: [272_000, 8000, 0.1, 0.1, 0.1, 0.4, 0, "", "2030-01-01"],
  });
});

test.each([
  ["anthropic", "claude-sonnet-99", /^claude-sonnet/],
  ["anthropic", "claude-epic-1", /^claude/],
  ["openai", "gpt-99", /^gpt/],
  ["openai", "gpt-99-ultra-nano", /^gpt/],
  ["openai", "o99-pro", /^gpt.*pro/],
  ["google", "gemini-99-flash", /^gemini.*flash/],
  ["bedrock", "eu.anthropic.claude-opus-99", /anthropic.claude-opus/],
])("%s's unknown %s is bounded by the dearest of %s", (provider, name, family) => {
  const rows = Object.entries(table.models[provider]).filter(([each, row]) => family.test(each) && !row[8]);
  const output = Math.max(...rows.map(([, row]) => row[5]));
  expect(knownModel(provider, name)).toMatchObject({ priceIsBound: true, price: { output } });
});

test.each(["qwen3", "gpt-oss-20b", "constructor"])("%s is of no family of OpenAI's", (name) => {
  expect(knownModel("openai", name)).toEqual({});
});

test("a user is told of a retired model, and of an effort that it lacks", async () => {
  expect(await noticesOn({ id: "a:b", retired: "2030-01-01", efforts: ["low", "high"] }, "max")).toEqual([
    expect.stringContaining("retired since 2030-01-01"),
    'a:b has no effort "max", and gets "high".',
  ]);
});
