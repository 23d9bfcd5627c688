import { describe, expect, test } from "vitest";
import { openUpstream } from "../../src/eval/proxy/upstream.ts";
import { scriptedModel } from "../../src/model/scripted.ts";
import { call } from "../support/milepost.ts";
import { modelServer } from "../support/model-server.ts";
import { pngOfSize } from "../support/pictures.ts";
import { proxiedTrial } from "../support/proxy.ts";
import { strictServer } from "../support/strict-servers.ts";

const [ASKED, SHOWN] = [4, 6].map((size) => pngOfSize(size, size).toString("base64"));
const urlOf = (data) => `data:image/png;base64,${data}`;
const block = (data) => ({ type: "image", source: { type: "base64", media_type: "image/png", data } });
const chatImage = (url) => ({ type: "image_url", image_url: { url } });

/** One image from the user, and one from a tool. */
const REQUESTS = {
  "/chat/completions": {
    messages: [
      { role: "user", content: [{ type: "text", text: "Look." }, chatImage(urlOf(ASKED))] },
      { role: "assistant", tool_calls: [{ id: "c", function: { name: "read", arguments: "{}" } }] },
      { role: "tool", tool_call_id: "c", content: [chatImage(urlOf(SHOWN))] },
    ],
  },
  "/responses": {
    input: [
      { role: "user", content: [{ type: "input_image", image_url: urlOf(ASKED) }] },
      { type: "function_call", call_id: "c", name: "read", arguments: "{}" },
      { type: "function_call_output", call_id: "c", output: [{ type: "input_image", image_url: urlOf(SHOWN) }] },
    ],
  },
  "/messages": {
    messages: [
      { role: "user", content: [block(ASKED), { type: "text", text: "Look." }] },
      { role: "assistant", content: [{ type: "tool_use", id: "c", name: "read", input: { type: "file" } }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: [block(SHOWN)] }] },
    ],
  },
};

const KEYS = { OPENAI_API_KEY: "k", ANTHROPIC_API_KEY: "k", GEMINI_API_KEY: "k" };

describe.each(Object.entries(REQUESTS))("the images of a request to %s", (path, body) => {
  test.each([
    ["anthropic:claude-sonnet-4-5", "claude"],
    ["openai:gpt-5.4", "responses"],
    ["google:gemini-2.5-flash", "gemini"],
    ["ollama:llava", "ollama"],
    ["openrouter:a/gpt-4o", "openrouter"],
  ])("reach %s when translated, and are in the trace", async (spec, dialect) => {
    const server = await strictServer(dialect, () => [call("read")]);
    const baseUrl = dialect === "ollama" ? server.origin : server.url;
    const { model, name } = await openUpstream(spec, { env: { ...KEYS, OPENROUTER_API_KEY: "k" }, baseUrl });
    const { post, finish } = await proxiedTrial({ model, name });
    await (await post(path, body)).text();
    const sent = JSON.stringify(server.requests.at(-1).body);
    expect([ASKED, SHOWN].filter((data) => !sent.includes(data))).toEqual([]);
    const { calls } = await finish();
    expect(calls[0].added.flatMap(({ images = [] }) => images.map(({ data }) => data))).toEqual([ASKED, SHOWN]);
  });

  test("make the trial an error if the model cannot see, even when later calls are answered", async () => {
    const { post, finish } = await proxiedTrial({
      model: scriptedModel(() => "Hi.", { seesImages: false }),
      name: "m",
    });
    const later = { messages: [{ role: "user", content: "hi" }], input: "hi" };
    expect([(await post(path, body)).status, (await post(path, later)).status]).toEqual([400, 200]);
    expect((await finish()).totals.fault).toMatch(/sent an image, and .* cannot see images/);
  });
});

test("an image that is only named cannot be translated, and the trial says so", async () => {
  const { post, finish } = await proxiedTrial({ model: scriptedModel(() => "Hi.", { seesImages: true }), name: "m" });
  await post("/chat/completions", {
    messages: [{ role: "user", content: [chatImage("https://example.invalid/a.png")] }],
  });
  expect((await finish()).totals.fault).toContain("an image by its address or id");
});

test.each([
  ["takes them", "Seen.", undefined],
  [
    "refuses them",
    { status: 400, body: { error: { message: "image input is not supported" } } },
    expect.stringContaining("refused a request with an image"),
  ],
])("a self-hosted model of unknown sight is sent the images, and %s", async (_, answer, fault) => {
  const server = await modelServer(({ path }) => (path.endsWith("/chat/completions") ? answer : { status: 404 }));
  const { post, finish } = await proxiedTrial(await openUpstream("compatible:m", { env: {}, baseUrl: server.url }));
  await (await post("/messages", REQUESTS["/messages"])).text();
  expect(JSON.stringify(server.requests.at(-1).body)).toContain(SHOWN);
  expect((await finish()).totals.fault).toEqual(fault);
});
