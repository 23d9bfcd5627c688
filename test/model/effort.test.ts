import { describe, expect, test } from "vitest";
import { refusal, strictServer } from "../support/strict-servers.ts";
import { after, delta, failureOf, finish, replyOf, served, stream } from "./support.ts";

async function sent(spec, request = {}) {
  const { model, requests } = await served([refusal("Pay.", 402)], spec);
  await failureOf(model, request);
  return requests[0].body;
}

const adaptive = { type: "adaptive", display: "summarized" };
const thinks = (thinkingConfig) => ({ generationConfig: { thinkingConfig } });

test.each([
  ["openai:gpt-5.4", undefined, { reasoning: { effort: "medium" }, max_output_tokens: 32_000 }],
  ["openai:gpt-5.4", "max", { reasoning: { effort: "xhigh" }, max_output_tokens: 64_000 }],
  ["openai:gpt-5.4", "minimal", { reasoning: { effort: "low" } }],
  ["openai:gpt-6-astra", "none", { reasoning: { effort: "low" } }],
  ["openai:gpt-9", undefined, { reasoning: { effort: "medium" } }],
  ["anthropic:claude-sonnet-4-6", undefined, { thinking: adaptive, max_tokens: 32_000 }],
  ["anthropic:claude-opus-5-5", "xhigh", { thinking: adaptive, output_config: { effort: "xhigh" } }],
  ["anthropic:claude-opus-5-5", "none", { thinking: adaptive, output_config: { effort: "low" } }],
  ["anthropic:claude-sonnet-5", "none", { thinking: { type: "disabled" } }],
  ["anthropic:claude-haiku-4-5-20251001", "high", { thinking: { budget_tokens: 16_000 }, max_tokens: 32_000 }],
  ["google:gemini-3.8-flash", "minimal", thinks({ thinkingLevel: "low" })],
  ["google:gemini-3.5-flash-lite", undefined, thinks({ thinkingLevel: "medium" })],
  ["google:gemini-2.5-flash-lite", undefined, thinks({ thinkingBudget: -1 })],
  ["openrouter:some/model", undefined, { reasoning: { enabled: true }, max_tokens: 32_000 }],
  ["openrouter:some/model", "high", { reasoning: { effort: "high" } }],
  ["compatible:m", "high", { reasoning_effort: "high" }],
  ["compatible:gpt-5.4", undefined, { reasoning_effort: "medium" }],
  ["ollama:m", "none", { think: false, truncate: false, options: { num_ctx: 32_768 } }],
])("%s at effort %s is sent %j", async (spec, effort, fields) => {
  expect(await sent(spec, { effort })).toMatchObject(fields);
});

test("a model that does not reason is not asked to, nor for more than it can write", async () => {
  const body = await sent("openai:gpt-4o", { effort: "high", maxOutputTokens: 50_000 });
  expect([body.reasoning, body.max_output_tokens]).toEqual([undefined, 16_384]);
});

test("the user's output limit is not raised when reasoning uses it up: the effort is lowered", async () => {
  const { model, requests } = await served([stream(delta({ reasoning: "Hmm" }), finish("length")), "Done."]);
  await replyOf(model, { maxOutputTokens: 500, outputIsCapped: true });
  expect(requests[1].body).toMatchObject({ max_tokens: 500, reasoning_effort: "low" });
});

describe("a setting that the server refuses", () => {
  async function conceding(messages, spec, request) {
    const { model, requests } = await served([...messages.map((each) => refusal(each)), "ok"], spec);
    const remedies = [];
    await replyOf(model, request, { onConcession: (_, remedy) => remedies.push(remedy) });
    await replyOf(model, request);
    return { remedies, body: requests.at(-1).body };
  }

  test.each([
    "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for m",
    "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
    "max_tokens is too large: 32000. This model supports at most 8192 completion tokens.",
    "It has a maxOutputTokens value of 32000 but the supported range is from 1 (inclusive) to 8193 (exclusive).",
  ])("gives way to the limit in %j", async (message) => {
    const { remedies, body } = await conceding([message], "openrouter:some/model");
    expect([remedies, body.max_tokens]).toEqual([["replies are limited to 8,192 tokens"], 8192]);
  });

  test("as too much output for the context is lowered for that request alone", async () => {
    const message =
      "The maximum context length is 32768 tokens. You requested 33000 (1000 of input, 32000 in the output).";
    const { remedies, body } = await conceding([message], "openrouter:some/model");
    expect([remedies, body.max_tokens]).toEqual([["replies are limited to 8,000 tokens"], 32_000]);
  });

  test("as an effort steps down to one that it takes, or to none", async () => {
    const unknown = "Unsupported value for reasoning_effort.";
    expect((await conceding([unknown, unknown], "compatible:m", { effort: "max" })).body.reasoning_effort).toBe("high");
    const { body } = await conceding(['"m" does not support thinking'], "ollama:m", { effort: "high" });
    expect(body).not.toHaveProperty("think");
  });

  test("as web search is no longer offered", async () => {
    const { body } = await conceding(["Web search is disabled."], "openrouter:some/model", { webSearch: true });
    expect(body.tools).toHaveLength(2);
  });

  test("as an MCP tool's schema simplifies that tool, and then leaves it out", async () => {
    const tool = (name) => ({
      name,
      description: "",
      parameters: { properties: { a: { type: "string", format: "x" } } },
    });
    const refusals = Array(2).fill("Invalid schema for function 'crm__find'.");
    const { remedies, body } = await conceding(refusals, "compatible:m", { tools: [tool("own"), tool("crm__find")] });
    expect(remedies).toEqual(["the schema of crm__find is simplified", "the tool crm__find is left out"]);
    expect(body.tools).toMatchObject([{ function: tool("own") }]);
  });
});

test("DeepSeek gets its reasoning field in replies that another model gave", async () => {
  const { url, requests } = await strictServer("deepseek", () => [{ name: "list", arguments: {} }]);
  const { model } = await served([], "compatible:m", { baseUrl: url });
  await replyOf(model, { messages: after({ parts: [{ type: "call", id: "a", name: "list", arguments: {} }] }) });
  expect(requests.at(-1).body.messages[2].reasoning_content).toBe("");
});

test("a union at the top of a schema becomes one object that says which fields go together", async () => {
  const form = (kind, field) => ({
    properties: { kind: { const: kind }, [field]: { type: "string" } },
    required: ["kind", field],
  });
  const parameters = { anyOf: [{ $ref: "#/$defs/page" }, form("table", "name")], $defs: { page: form("page", "id") } };
  const { tools } = await sent("anthropic:claude-opus-5-5", { tools: [{ name: "a__b", description: "", parameters }] });
  expect(tools[0].input_schema).toEqual({
    type: "object",
    description: "Give one of: kind and id; kind and name.",
    properties: {
      kind: { anyOf: [{ const: "page" }, { const: "table" }] },
      id: { type: "string" },
      name: { type: "string" },
    },
    required: ["kind"],
    $defs: parameters.$defs,
  });
});

test("Gemini is asked for a free-form object as text, which the tool gets as an object", async () => {
  const { url } = await strictServer("gemini", () => [{ name: "find", arguments: { filter: '{"a":1}' } }]);
  const { model } = await served([], "google:gemini-3.8-flash", { baseUrl: url });
  const tools = [{ name: "find", description: "", parameters: { properties: { filter: { type: "object" } } } }];
  expect((await replyOf(model, { tools })).parts).toMatchObject([{ arguments: { filter: { a: 1 } } }]);
});
