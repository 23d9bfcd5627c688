import { createHash, createHmac, generateKeyPairSync, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openModel } from "../../src/model/open.ts";
import { endpointOf } from "../../src/model/providers/list.ts";
import { folderWith } from "../support/folders.ts";
import { modelServer } from "../support/model-server.ts";
import { eventStream, strictServer } from "../support/strict-servers.ts";
import { failureOf, KEY, replyOf, served } from "./support.ts";

const LIST = [{ name: "list", arguments: {} }];

/** The requests of one turn, at a loopback address with this path. */
async function asked(dialect, spec, path, env) {
  const { origin, requests } = await strictServer(dialect, () => LIST);
  const model = await openModel(spec, { env: { HOME: folderWith(), ...env }, baseUrl: origin + path });
  expect((await replyOf(model)).parts.at(-1)).toMatchObject({ name: "list" });
  return requests;
}

test.each([
  ["azure:d", { AZURE_RESOURCE_NAME: "r", AZURE_API_KEY: KEY }, "https://r.openai.azure.com"],
  ["bedrock:m", { AWS_REGION: "eu-west-1" }, "https://bedrock-runtime.eu-west-1.amazonaws.com"],
  ["vertex:m", {}, "https://aiplatform.googleapis.com/v1"],
  ["vertex:m", { GOOGLE_CLOUD_LOCATION: "us-east5" }, "https://us-east5-aiplatform.googleapis.com/v1"],
])("%s with %j is served at %s", (spec, env, expected) => {
  expect(endpointOf(spec, { env }).baseUrl).toBe(expected);
});

test.each([
  ["azure:d", {}, /AZURE_OPENAI_API_KEY/],
  ["bedrock:m", {}, /AWS_REGION/],
  ["bedrock:m", { AWS_REGION: "us-east-1" }, /needs credentials.*AWS_BEARER_TOKEN_BEDROCK/],
  ["vertex:m", {}, /needs credentials.*gcloud auth/],
  ["vertex:m", { GOOGLE_OAUTH_ACCESS_TOKEN: KEY }, /GOOGLE_CLOUD_PROJECT/],
])("%s with %j says what is missing", async (spec, env, message) => {
  const options = { env: { HOME: folderWith(), ...env }, baseUrl: "http://127.0.0.1:1" };
  await expect(openModel(spec, options)).rejects.toThrow(message);
});

describe("Azure", () => {
  const key = { AZURE_OPENAI_API_KEY: KEY, OPENAI_API_KEY: KEY };

  test.each([
    ["responses", "azure:gpt-5.4", "/", "/openai/v1/responses"],
    ["responses", "azure:gpt-5.4", "/openai/responses?api-version=preview", "/openai/responses?api-version=preview"],
    ["responses", "openai:gpt-5.4", "/openai/v1/?api-version=preview", "/openai/v1/responses?api-version=preview"],
    [
      "deepseek",
      "azure:d",
      "/openai/deployments/d/chat/completions?api-version=1",
      "/openai/deployments/d/chat/completions?api-version=1",
    ],
    ["claude", "azure:claude-sonnet-5-5", "/openai/v1/", "/anthropic/v1/messages"],
    ["claude", "azure:mine", "/anthropic", "/anthropic/v1/messages"],
  ])("%s for %s at %s is asked at %s", async (dialect, spec, path, expected) => {
    expect((await asked(dialect, spec, path, key)).at(-1).path).toBe(expected);
  });

  test("takes a key in its own header, and an Entra token as a bearer", async () => {
    const [[byKey], [byToken]] = await Promise.all(
      [key, { AZURE_OPENAI_AD_TOKEN: "t" }].map((env) => asked("responses", "azure:gpt-5.4", "", env)),
    );
    expect([byKey.headers["api-key"], byKey.headers.authorization]).toEqual([KEY, undefined]);
    expect([byToken.headers["api-key"], byToken.headers.authorization]).toEqual([undefined, "Bearer t"]);
  });

  test("a deployment that turns out not to reason is asked without", async () => {
    expect((await asked("responses", "azure:prod", "", key)).map(({ body }) => body.reasoning?.effort)).toEqual([
      "medium",
      undefined,
    ]);
  });
});

describe("Bedrock", () => {
  const SPEC = "bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0";

  /** Signature Version 4, worked out from the request as it arrived. */
  function signatureOf({ path, headers, body }, secret) {
    const [, scope, names] = /Credential=\w+\/(.*?), SignedHeaders=(.*?),/.exec(headers.authorization);
    const hash = (text) => createHash("sha256").update(text).digest("hex");
    const sign = (key, text) => createHmac("sha256", key).update(text).digest();
    const listed = names.split(";").map((name) => `${name}:${headers[name]}\n`);
    const canonical = ["POST", path.replaceAll("%", "%25"), "", listed.join(""), names, hash(JSON.stringify(body))];
    const text = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, hash(canonical.join("\n"))].join("\n");
    return sign(scope.split("/").reduce(sign, `AWS4${secret}`), text).toString("hex");
  }

  test("signs with the keys in the environment", async () => {
    const env = {
      AWS_REGION: "eu-west-1",
      AWS_ACCESS_KEY_ID: "ID",
      AWS_SECRET_ACCESS_KEY: KEY,
      AWS_SESSION_TOKEN: "t",
    };
    const [request] = await asked("claude", SPEC, "", env);
    expect(request.path).toBe("/model/us.anthropic.claude-haiku-4-5-20251001-v1%3A0/invoke-with-response-stream");
    expect(request.headers.authorization).toMatch(/Credential=ID\/\d+\/eu-west-1\/bedrock\//);
    expect(request.headers.authorization).toContain(signatureOf(request, KEY));
    expect(request.headers["x-amz-security-token"]).toBe("t");
  });

  test("signs with a profile's keys, and names a profile that is not there", async () => {
    const HOME = folderWith({ ".aws/credentials": `[work]\naws_access_key_id = ID\naws_secret_access_key = ${KEY}\n` });
    const env = { HOME, AWS_REGION: "us-east-1", AWS_PROFILE: "work" };
    const [request] = await asked("claude", SPEC, "", env);
    expect(request.headers.authorization).toContain(signatureOf(request, KEY));
    const { model } = await served([], SPEC, { env: { ...env, AWS_PROFILE: "other" } });
    expect(await failureOf(model)).toMatchObject({
      kind: "settings",
      message: expect.stringContaining('profile "other"'),
    });
  });

  test("asks other models through Converse", async () => {
    const at = { contentBlockIndex: 0 };
    const answer = eventStream([
      ["contentBlockStart", { ...at, start: { toolUse: { toolUseId: "t1", name: "write_file" } } }],
      ["contentBlockDelta", { ...at, delta: { toolUse: { input: '{"path":"a"}' } } }],
      ["contentBlockStop", at],
      ["messageStop", { stopReason: "tool_use" }],
      ["metadata", { usage: { inputTokens: 1e6, outputTokens: 1, totalTokens: 1e6 + 1 } }],
    ]);
    const env = { AWS_BEARER_TOKEN_BEDROCK: KEY };
    const { model, requests } = await served([answer], "bedrock:amazon.nova-pro-v1:0", { env });
    expect(await replyOf(model)).toMatchObject({
      parts: [{ arguments: { path: "a" } }],
      usage: { cost: expect.closeTo(0.8) },
    });
    expect(requests[0]).toMatchObject({
      path: expect.stringMatching(/converse-stream$/),
      headers: { authorization: `Bearer ${KEY}` },
    });
  });
});

describe("Vertex", () => {
  test("a service account's file gives the project and a signed token", async () => {
    const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const private_key = privateKey.export({ type: "pkcs8", format: "pem" });
    const account = { type: "service_account", project_id: "p", client_email: "a@p.invalid", private_key };
    const GOOGLE_APPLICATION_CREDENTIALS = join(folderWith({ "key.json": JSON.stringify(account) }), "key.json");
    const [{ path, headers }] = await asked("claude", "vertex:claude-opus-5-5", "", { GOOGLE_APPLICATION_CREDENTIALS });
    expect(path).toBe("/v1/projects/p/locations/global/publishers/anthropic/models/claude-opus-5-5:streamRawPredict");
    const [, signed, signature] = /^Bearer (.*)\.(.*)$/.exec(headers.authorization);
    expect(verify("sha256", Buffer.from(signed), publicKey, Buffer.from(signature, "base64url"))).toBe(true);
    expect(headers["x-api-key"]).toBeUndefined();
  });

  test("an API key needs no project", async () => {
    expect(await asked("gemini", "vertex:gemini-3.8-flash", "", { GOOGLE_VERTEX_API_KEY: KEY })).toMatchObject([
      {
        path: "/v1/publishers/google/models/gemini-3.8-flash:streamGenerateContent?alt=sse",
        headers: { "x-goog-api-key": KEY },
      },
    ]);
  });
});

describe("Ollama", () => {
  test("says what an installed model can do", async () => {
    const models = [
      { name: "m:latest", capabilities: ["vision"], details: { parameter_size: "1.7B", context_length: 8192 } },
    ];
    const server = createServer((_, response) => response.end(JSON.stringify({ models }))).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { info } = await openModel("ollama:m", { env: { OLLAMA_HOST: `127.0.0.1:${server.address().port}` } });
    expect(info).toMatchObject({ contextTokens: 8192, parameters: 1.7e9, seesImages: true, efforts: [] });
  });

  test("behind a gateway without its own API is asked through Chat Completions", async () => {
    const { url, requests } = await modelServer(({ path }) => (path.startsWith("/api") ? { status: 404 } : "ok"));
    const model = await openModel("ollama:m", { env: {}, baseUrl: url });
    for (let n = 0; n < 2; n++) await replyOf(model);
    expect(requests.map(({ path }) => path)).toEqual(["/api/chat", "/v1/chat/completions", "/v1/chat/completions"]);
  });

  test.each([
    ["is cut", '{"message":{"content":"Hel"}}\n{"message":{"con'],
    ["holds an error", '{"message":{"content":"Hel"}}\n{"error":"the runner stopped"}\n'],
  ])("a stream that %s is asked for again", async (_, body) => {
    const whole = '{"message":{"content":"Hello"},"done":true,"done_reason":"length"}';
    const { model } = await served(
      [body, whole].map((each) => ({ status: 200, body: each })),
      "ollama:m",
    );
    expect(await replyOf(model)).toMatchObject({ parts: [{ text: "Hello" }], stop: "length" });
  });
});
