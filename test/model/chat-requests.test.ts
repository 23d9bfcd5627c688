import { describe, expect, test } from "vitest";
import type { Message } from "../../src/model/model.ts";
import { after, call, delta, failureOf, finish, GO, KEY, PICTURE, replyOf, served, stream } from "./support.ts";

const refuse = (message: string) => ({ status: 400, body: { error: { message } } });
const TWO_CALLS = [{ name: "list" }, { name: "list" }];
const roles = (body) => body.messages.map(({ role }) => role);

test("a request is attributed, and holds no needless parameter and no provider's key", async () => {
  const { model, requests } = await served(["ok"]);
  await replyOf(model);
  await replyOf(model, { role: "planner", subtask: undefined, tools: [] });
  expect(requests).toMatchObject([
    { path: "/v1/chat/completions", role: "worker", subtask: "costs" },
    { role: "planner", subtask: undefined },
  ]);
  expect(Object.keys(requests[0].body)).toEqual(["model", "messages", "tools", "stream", "stream_options"]);
  expect(requests[1].body).not.toHaveProperty("tools");
  expect(JSON.stringify(requests)).not.toMatch(new RegExp(`${KEY}|\\$schema|authorization`));
});

test("a compatible server gets its own key, a grammar, sampling settings and a prefill as it is", async () => {
  const { model, requests } = await served([""], "compatible:m", { env: { MILEPOST_API_KEY: " mine\n" } });
  const messages: Message[] = [GO, { role: "assistant", parts: [{ type: "text", text: "# Title " }] }];
  await replyOf(model, { messages, grammar: 'root ::= "a"', seed: 0, temperature: 0, maxOutputTokens: 9 });
  expect(requests).toHaveLength(1);
  expect(requests[0].headers.authorization).toBe("Bearer mine");
  expect(requests[0].body).toMatchObject({ grammar: 'root ::= "a"', seed: 0, temperature: 0, max_tokens: 9 });
  expect(requests[0].body.messages.at(-1)).toEqual({ role: "assistant", content: "# Title " });
});

test("roles take turns after one system message, and no assistant message is empty", async () => {
  const { model, requests } = await served(["ok"]);
  await replyOf(model, { messages: [GO, { role: "user", text: "Now." }, { role: "assistant", parts: [] }, GO] });
  expect(requests[0].body.messages).toEqual([
    { role: "system", content: "Work." },
    { role: "user", content: "Go.\n\nNow." },
    { role: "assistant", content: "(no reply)" },
    { role: "user", content: "Go." },
  ]);
});

test("half an emoji is never sent, in text or in arguments", async () => {
  const half = "🎉".slice(0, 1);
  const { model, requests } = await served([[{ name: "write_file", arguments: { path: half } }]]);
  await replyOf(model, { system: `🎉${half}`, messages: after(await replyOf(model), { text: half }) });
  expect(JSON.stringify(requests[1].body)).not.toContain("ud83c");
  expect(requests[1].body.messages[0].content).toBe("🎉\ufffd");
});

test("images follow the last result of their turn, for a model that sees", async () => {
  const { model, requests } = await served([TWO_CALLS], "compatible:m", { seesImages: true });
  await replyOf(model, { messages: after(await replyOf(model), { images: [PICTURE] }) });
  expect(roles(requests[1].body)).toEqual(["system", "user", "assistant", "tool", "tool", "user"]);
  const urls = requests[1].body.messages.at(-1).content.flatMap((part) => part.image_url?.url ?? []);
  expect(urls).toEqual(Array(2).fill("data:image/png;base64,aGVsbG8="));
});

test("a model that cannot see is told so instead", async () => {
  const { model, requests } = await served([TWO_CALLS]);
  await replyOf(model, { messages: after(await replyOf(model), { images: [PICTURE] }) });
  expect(requests[1].body.messages.at(-1)).toMatchObject({
    role: "tool",
    content: "ok\n[This model cannot see images.]",
  });
});

describe("what a server refuses", () => {
  test("is left out from then on", async () => {
    const { model, requests } = await served([
      refuse("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
      refuse("Unsupported value: 'temperature' does not support 0 with this model."),
      { status: 422, body: { detail: [{ type: "extra_forbidden", loc: ["body", "stream_options"] }] } },
      "ok",
    ]);
    await replyOf(model, { maxOutputTokens: 9, temperature: 0, seed: 1, tools: [] });
    await replyOf(model, { maxOutputTokens: 9, temperature: 0, seed: 1, tools: [] });
    expect(requests).toHaveLength(5);
    expect(Object.keys(requests[4].body).sort()).toEqual([
      "max_completion_tokens",
      "messages",
      "model",
      "seed",
      "stream",
    ]);
  });

  test("in a schema gives way to basic keywords", async () => {
    const { model, requests } = await served([refuse('Unknown name "additionalProperties"'), "ok"]);
    await replyOf(model);
    expect(requests[1].body.tools[0].function.parameters).toEqual({
      type: "object",
      properties: { path: { type: "string" }, content: { type: "string" }, line: { type: "integer" } },
      required: ["path"],
    });
  });

  test("as a user message after a result joins that result", async () => {
    const { model, requests } = await served([TWO_CALLS, refuse("Unexpected role 'user' after role 'tool'"), "ok"]);
    await replyOf(model, { messages: [...after(await replyOf(model)), GO] });
    expect(requests[2].body.messages.at(-1)).toMatchObject({ role: "tool", content: "ok\n\nFrom the user: Go." });
  });

  test("is reported when nothing plainer helps", async () => {
    const { model, requests } = await served([refuse("Bad seed or schema")]);
    expect(await failureOf(model, { seed: 1 })).toMatchObject({ kind: "settings" });
    expect(requests.at(-1).body).not.toHaveProperty("seed");
  });
});

describe("OpenRouter", () => {
  test("marks cache breakpoints for Claude, returns signed reasoning whole, and reports what was charged", async () => {
    const block = { type: "reasoning.text", index: 0, format: "anthropic-claude-v1" };
    const answer = stream(
      delta({ reasoning: "Let me ", reasoning_details: [{ ...block, text: "Let me " }] }),
      delta({ reasoning: "look.", reasoning_details: [{ ...block, text: "look." }] }),
      delta({ reasoning_details: [{ ...block, signature: "c2ln" }] }),
      call({ index: 0, id: "x" }, "list", "{}"),
      finish("tool_calls", { prompt_tokens: 9, completion_tokens: 2, cost: 0.25 }),
      "[DONE]",
    );
    const { model, requests } = await served([answer], "openrouter:anthropic/claude-sonnet-4.6");
    const reply = await replyOf(model);
    await replyOf(model, { messages: after(reply) });
    const { body, headers } = requests[1];
    expect(reply.usage.cost).toBe(0.25);
    expect(headers.authorization).toBe(`Bearer ${KEY}`);
    expect(body.messages[2].reasoning_details).toEqual([{ ...block, text: "Let me look.", signature: "c2ln" }]);
    const marks = body.messages.map(({ content }) => content[0]?.cache_control?.type);
    expect(marks).toEqual(["ephemeral", "ephemeral", undefined, "ephemeral"]);
  });

  test("offers its search when asked, and marks nothing for other models", async () => {
    const { model, requests } = await served(["ok"], "openrouter:qwen/qwen3");
    await replyOf(model, { webSearch: true, grammar: "root ::= x" });
    expect(requests[0].body.tools.at(-1)).toEqual({ type: "openrouter:web_search" });
    expect(JSON.stringify(requests[0].body)).not.toMatch(/cache_control|grammar/);
  });
});
