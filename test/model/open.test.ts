import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { UsageError } from "../../src/errors.ts";
import { textOf } from "../../src/model/model.ts";
import { openModel } from "../../src/model/open.ts";
import { endpointOf, KEY_VARIABLES } from "../../src/model/providers/list.ts";
import { proxyFor } from "../../src/model/remote/proxy.ts";
import { modelServer } from "../support/model-server.ts";
import { replyOf, served } from "./support.ts";

const baseUrl = "http://127.0.0.1:1/v1";

test.each([
  ["gpt-5", {}, /No provider is named.*provider:name/],
  ["", {}, /No provider is named/],
  ["opnai:gpt-5", {}, /Unknown provider "opnai".*openai, anthropic/],
  ["anthropic:", {}, /names no model.*anthropic:claude/],
  ["openai:gpt-5", { env: { OPENAI_API_KEY: " " } }, /Set OPENAI_API_KEY/],
  ["openai:gpt-5", { env: { OPENAI_API_KEY: "secret\nsecret" } }, /OPENAI_API_KEY holds a line break/],
  ["compatible:m", {}, /--base-url/],
  ["compatible:m", { baseUrl: "localhost:8080" }, /"localhost:8080" is not an http/],
  ["compatible:m", { baseUrl: "http://me:secret@localhost/v1" }, /MILEPOST_API_KEY/],
  [undefined, { baseUrl }, /no model is named.*compatible:/],
  ["local:m.gguf", { baseUrl }, /runs without a server/],
])("%j with %j is refused with the cause and the cure", async (spec, options, message) => {
  const error = await openModel(spec, { env: {}, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("secret");
});

test.each([
  ["compatible:m", { baseUrl: "http://host:8080/v1/" }, "http://host:8080/v1"],
  ["compatible:m", { baseUrl: "http://host/v1/chat/completions?version=2" }, "http://host/v1?version=2"],
  ["compatible:m", { baseUrl: "http://host" }, "http://host"],
  ["ollama:m", { baseUrl: "http://host:11434" }, "http://host:11434/v1"],
  ["ollama:m", {}, "http://127.0.0.1:11434/v1"],
  ["ollama:m", { env: { OLLAMA_HOST: "0.0.0.0" } }, "http://127.0.0.1:11434/v1"],
  ["ollama:m", { env: { OLLAMA_HOST: "box:8000" } }, "http://box:8000/v1"],
])("%s with %j is served at %s", (spec, options, expected) => {
  expect(endpointOf(spec, { env: {}, ...options }).baseUrl).toBe(expected);
});

test("an endpoint says how to be let in", () => {
  expect(endpointOf("Google:gemini-2.5-pro", { env: { GOOGLE_API_KEY: "k" } })).toMatchObject({
    wire: "google",
    keyVariable: "GOOGLE_API_KEY",
    authHeaders: { "x-goog-api-key": "k" },
  });
  expect(KEY_VARIABLES).toEqual(expect.arrayContaining(["GOOGLE_API_KEY", "MILEPOST_API_KEY", "OPENAI_API_KEY"]));
});

test.each([
  ["openai:gpt-5-mini-2025-08-07", { price: { input: 0.25, output: 2 }, seesImages: true, parallel: 4 }],
  ["openai:gpt-99-pro", { priceIsBound: true }],
  ["openai:constructor", { price: undefined }],
  ["openrouter:anthropic/claude-haiku-4.5", { price: { input: 1, cacheWrite: 1.25 }, takesGrammar: false }],
  ["ollama:qwen3:8b", { price: { input: 0, output: 0 }, parallel: 1, seesImages: false }],
  ["compatible:gpt-5", { price: undefined, takesGrammar: true, callsTools: true }],
])("%s is described without a request", async (spec, info) => {
  const { model, requests } = await served(["ok"], spec);
  expect(model.info).toMatchObject({ id: spec, ...info });
  expect(requests).toEqual([]);
});

test("a remote server is reached through the proxy that the environment names, and a loopback one is not", async () => {
  const { url } = await modelServer(() => "ok");
  const tunnels: string[] = [];
  const proxy = createServer().on("connect", (request, client) => {
    tunnels.push(request.url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    const upstream = connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [client, upstream]) socket.on("error", () => {});
    client.pipe(upstream).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const env = { HTTP_PROXY: `127.0.0.1:${proxy.address().port}` };
  for (const address of ["http://models.invalid:8080/v1", url]) {
    expect(textOf((await replyOf(await openModel("compatible:m", { env, baseUrl: address }))).parts)).toBe("ok");
  }
  expect(tunnels).toEqual(["models.invalid:8080"]);
});

test.each([
  ["other.invalid, .models.invalid", undefined],
  ["api.models.invalid", undefined],
  ["*", undefined],
  ["els.invalid", "http://proxy.invalid:3128"],
  ["", "http://proxy.invalid:3128"],
])("with NO_PROXY=%j the proxy is %s", (NO_PROXY, expected) => {
  expect(proxyFor(new URL("https://api.models.invalid"), { HTTPS_PROXY: "proxy.invalid:3128", NO_PROXY })).toBe(
    expected,
  );
});
