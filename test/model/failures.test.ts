import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { textOf } from "../../src/model/model.ts";
import { delta, events, failureOf, finish, KEY, replyOf, served, stream } from "./support.ts";

const error = (status: number, fields: object, headers = {}) => ({ status, headers, body: { error: fields } });

const SPECS = ["openai:gpt-5", "anthropic:claude-sonnet-4-6", "google:gemini-2.5-pro", "openrouter:a/b"];

describe.each(SPECS)("%s", (spec) => {
  test.each([
    ["overflow", error(400, { code: "context_length_exceeded", message: "Too much." })],
    ["overflow", error(400, { type: "invalid_request_error", message: "prompt is too long: 9 tokens > 8 maximum" })],
    [
      "overflow",
      error(400, { message: "The input token count (9) exceeds the maximum number of tokens allowed (8)." }),
    ],
    ["overflow", error(500, { type: "exceed_context_size_error", message: "Too much." })],
    ["credit", error(429, { code: "insufficient_quota", message: "You exceeded your current quota." })],
    [
      "overflow",
      {
        status: 400,
        body: {
          error:
            "Trying to keep the first 9 tokens when context the overflows. However, the model is loaded with context length of only 8 tokens.",
        },
      },
    ],
    ["overflow", error(400, { message: "Cannot truncate prompt with n_keep (9) >= n_ctx (8)" })],
    ["credit", error(429, { status: "RESOURCE_EXHAUSTED", message: "Your prepayment credits are depleted." })],
    ["credit", error(429, { status: "RESOURCE_EXHAUSTED", message: "Your project has exceeded its spending cap." })],
    ["credit", error(402, { message: "Pay." })],
    ["credit", error(400, { type: "invalid_request_error", message: "Your credit balance is too low." })],
    ["settings", error(401, { message: `Incorrect API key provided: ${KEY}` })],
    ["settings", error(403, { message: "Forbidden" })],
    ["settings", error(404, { message: "No such model" })],
    ["settings", error(400, { message: "The image exceeds the maximum" })],
    ["settings", { status: 308, headers: { location: "/elsewhere" } }],
  ])("reports %s at once, without the key, for %j", async (kind, answer) => {
    const { model, requests, url } = await served([answer], spec);
    const failure = await failureOf(model);
    expect(failure).toMatchObject({ kind, message: expect.stringContaining(url) });
    expect(failure.message).not.toContain(KEY);
    expect(requests).toHaveLength(1);
  });

  test("gives up soon on a server that is down from the start, and names it", async () => {
    const { model, close, url } = await served(["ok"], spec);
    await close();
    const waits: number[] = [];
    const failure = await failureOf(model, {}, { onRetry: (_, waitMs) => waits.push(waitMs) });
    expect(failure).toMatchObject({
      kind: "unavailable",
      message: expect.stringContaining(`${url} cannot be reached`),
    });
    expect(waits).toHaveLength(2);
  });

  test("stops a request under way and closes its connection", async () => {
    const controller = new AbortController();
    let closed: Promise<unknown> | undefined;
    const hang = (response) => {
      closed = once(response, "close");
      response.write(": wait\n\n", () => controller.abort());
    };
    const failure = await failureOf((await served([hang], spec)).model, {}, { signal: controller.signal });
    expect(failure.kind).toBe("aborted");
    await expect(closed).resolves.toBeDefined();
  });
});

test("a refused key names its variable", async () => {
  const { model } = await served([error(400, { message: "Bad.", details: [{ reason: "API_KEY_INVALID" }] })], SPECS[2]);
  expect((await failureOf(model)).message).toContain("GEMINI_API_KEY");
});

test("a server's words cannot put escapes or a key on the screen", async () => {
  const reasons: string[] = [];
  const { model } = await served([{ status: 500, body: `\u001b[2Jbad\n${KEY}` }], "openrouter:a/b");
  const { message } = await failureOf(model, {}, { onRetry: (reason) => reasons.push(reason) });
  expect(reasons).toEqual(Array(5).fill("HTTP 500: bad [key]"));
  expect(message).toContain("(HTTP 500: bad [key])");
});

test("a web page at the base URL is a mistake in the settings", async () => {
  expect((await failureOf((await served([{ status: 200, body: "<!doctype html>" }])).model)).kind).toBe("settings");
});

test.each([
  [[finish("content_filter")]],
  [[delta({ content: "First," }), finish("content_filter")]],
  [[delta({ refusal: "I cannot." }), finish("stop")]],
])("a refusal is called one, and is not asked for again: %j", async (chunks) => {
  const { model, requests } = await served([stream(...chunks)]);
  expect((await failureOf(model)).message).toMatch(/declined.*refused, or a content filter/);
  expect(requests).toHaveLength(1);
});

describe("an outage after a first answer", () => {
  test("is ridden out until the server is back", async () => {
    const { model, close, url } = await served(["ok"]);
    await replyOf(model);
    await close();
    const restarted = createServer((_, response) => response.end(events(delta({ content: "Back." }), "[DONE]")));
    onTestFinished(() => void restarted.close());
    let retries = 0;
    const onRetry = () => ++retries === 8 && restarted.listen(Number(new URL(url).port), "127.0.0.1");
    expect(textOf((await replyOf(model, {}, { onRetry })).parts)).toBe("Back.");
  });

  test("is given up after about 600 times the first wait", async () => {
    const { model } = await served(["ok", error(503, { message: "Overloaded" })]);
    await replyOf(model);
    let waited = 0;
    const failure = await failureOf(model, {}, { onRetry: (_, waitMs) => (waited += waitMs) });
    expect(failure.kind).toBe("unavailable");
    expect(waited).toBeGreaterThan(540);
    expect(waited).toBeLessThan(680);
  });
});

describe("a rate limit", () => {
  const quota = { code: 429, status: "RESOURCE_EXHAUSTED", message: "You exceeded your current quota." };

  test.each([
    [20_000, error(429, { message: "Slow down" }, { "retry-after": "20" })],
    [20_500, error(429, { message: "Slow down" }, { "retry-after-ms": "20500", "retry-after": "21" })],
    [37_500, error(429, { ...quota, details: [{ retryDelay: "37.5s" }] })],
    [37_000, { status: 429, body: [{ error: { ...quota, details: [{ retryDelay: "37s" }] } }] }],
  ])("is waited out for %i ms as asked, unless the caller stops", async (expected, answer) => {
    const controller = new AbortController();
    const onRetry = (_, waitMs) => controller.abort(waitMs);
    const failure = await failureOf((await served([answer])).model, {}, { signal: controller.signal, onRetry });
    expect([failure.kind, controller.signal.reason]).toEqual(["aborted", expected]);
  });

  test("holds back the other callers too", async () => {
    const { model, requests } = await served([error(429, { message: "Slow down" }, { "retry-after": "600" }), "ok"]);
    const first = new AbortController();
    await failureOf(model, {}, { signal: first.signal, onRetry: () => first.abort() });
    expect((await failureOf(model, {}, { signal: AbortSignal.timeout(200) })).kind).toBe("aborted");
    expect(requests).toHaveLength(1);
  });

  test("is followed by the reply", async () => {
    const { model } = await served([error(429, { message: "Slow down" }, { "retry-after": "0.02" }), "ok"]);
    expect(textOf((await replyOf(model)).parts)).toBe("ok");
  });

  test("that lasts for hours is reported instead", async () => {
    const until = new Date(Date.now() + 5 * 3_600_000).toUTCString();
    const { model } = await served([error(429, { message: "Daily limit" }, { "retry-after": until })]);
    expect(await failureOf(model)).toMatchObject({
      kind: "unavailable",
      message: expect.stringMatching(/\d+ minutes/),
    });
  });
});
