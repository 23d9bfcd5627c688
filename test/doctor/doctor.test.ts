import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { getLlama } from "node-llama-cpp";
import { describe, expect, test } from "vitest";
import { examineLlama, examineLocalModel } from "../../src/cli/doctor/embedded.ts";
import { examine } from "../../src/cli/doctor/examine.ts";
import { examineNode } from "../../src/cli/doctor/machine.ts";
import { folderWith } from "../support/folders.ts";
import { milepost } from "../support/milepost.ts";
import { modelServer } from "../support/model-server.ts";
import { refusal, strictServer } from "../support/strict-servers.ts";

const KEY = "sk-test-0123456789abcdef";

const LOOK_UP = [{ name: "look_up", arguments: { key: "colour" } }];

async function findings(flags, env = {}) {
  const all = [];
  for await (const each of examine({ workspace: folderWith(), ...flags }, { HOME: folderWith(), ...env }))
    all.push(each);
  return all;
}

const problems = async (flags, env?) => (await findings(flags, env)).filter(({ status }) => status === "problem");

async function served(answer = () => "Ready.") {
  const server = await modelServer(answer);
  return { server, flags: { model: "compatible:m", baseUrl: server.url } };
}

describe("the command", () => {
  test("exits 0 after one small exchange, shows no key, and writes nothing", async () => {
    const { server } = await served(({ turn }) => (turn === 0 ? LOOK_UP : "Green."));
    const cwd = folderWith();
    const args = ["doctor", "-m", "compatible:m", "--base-url", server.url];
    const { code, stdout, stderr } = await milepost(args, { cwd, env: { MILEPOST_API_KEY: KEY } });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toMatch(/^ok +model +compatible:m answered.*\nok +keys +Set: MILEPOST_API_KEY\.$/m);
    expect(stdout).not.toContain(KEY.slice(-6));
    expect(server.requests).toHaveLength(3);
    expect(JSON.stringify(server.requests[0].body).length).toBeLessThan(600);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("exits 1 on a refused key, which it hides even if the server repeats it", async () => {
    const { server } = await served(() => ({ status: 401, body: { error: { message: `Bad key ${KEY}` } } }));
    const args = ["doctor", "--json", "-m", "compatible:m", "--base-url", server.url];
    const { code, stdout } = await milepost(args, { env: { MILEPOST_API_KEY: KEY } });
    const { ready, findings: all } = JSON.parse(stdout);
    expect({ code, ready }).toEqual({ code: 1, ready: false });
    expect(all).toContainEqual({ name: "model", status: "problem", detail: expect.stringMatching(/MILEPOST_API_KEY/) });
    expect(stdout).not.toContain(KEY);
  });
});

describe("findings", () => {
  test.each([
    ["20.9.0", "problem"],
    ["20.19.0", "ok"],
    ["100.0.0", "ok"],
  ])("Node %s: %s", (version, status) => expect(examineNode(version).status).toBe(status));

  test.each([
    [{ model: "openai:gpt-5", baseUrl: undefined }, "model", /Set OPENAI_API_KEY/],
    [{ model: undefined }, "model", /no model is named/],
    [{ maxCost: "1" }, "model", /--price/],
    [{ workerModel: "nowhere:m" }, "model", /Unknown provider/],
    [{ maxTime: "soon" }, "settings", /--max-time must be/],
    [{ allowRead: ["/no/such/folder"] }, "settings", /does not exist/],
    [{ workspace: import.meta.filename }, "workspace", /is a file/],
    [{ stateDir: join(import.meta.filename, "state") }, "workspace", /is a file|ENOTDIR|not a folder/],
  ])("%j is a problem with the %s", async (wrong, name, detail) => {
    const { flags } = await served();
    expect(await problems({ ...flags, ...wrong })).toMatchObject([{ name, detail: expect.stringMatching(detail) }]);
  });

  test("each role's model is asked once, and a failing one is not asked again", async () => {
    const { server, flags } = await served(({ body }) => (body.model === "big" ? { status: 503 } : "Ready."));
    const found = await problems({ ...flags, plannerModel: "compatible:big" });
    expect(found).toMatchObject([{ detail: expect.stringMatching(/compatible:big did not answer.*503/) }]);
    expect(server.requests.map(({ body }) => body.model)).toEqual(["big", "m"]);
  });

  test("Claude's signed thinking holds through the exchange", async () => {
    const { url, refused } = await strictServer("claude", () => LOOK_UP);
    const all = await findings({ model: "anthropic:claude-opus-5-5", baseUrl: url }, { ANTHROPIC_API_KEY: KEY });
    expect(all).toContainEqual({ name: "model", status: "ok", detail: expect.stringContaining("trimmed history") });
    expect(refused).toEqual([]);
  });

  test("a model that calls no tool is a warning, and a server that refuses a trimmed history is a problem", async () => {
    const mute = await findings((await served()).flags);
    expect(mute).toContainEqual({ name: "model", status: "warning", detail: expect.stringContaining("did not call") });
    const { flags } = await served(({ body }) =>
      JSON.stringify(body).includes("hidden") ? refusal("Changed.") : LOOK_UP,
    );
    expect(await problems(flags)).toMatchObject([
      { detail: expect.stringMatching(/refused a trimmed history.*Changed/) },
    ]);
  });

  test("an untrusted server and a missing sandbox do not stop a run", async () => {
    const { flags } = await served();
    const workspace = folderWith({ ".mcp.json": '{"mcpServers": {"a": {"command": "a"}}}' });
    const all = await findings({ ...flags, workspace, sandbox: false });
    expect(all.filter(({ name }) => ["settings", "sandbox"].includes(name))).toMatchObject([
      { status: "warning", detail: expect.stringContaining("milepost trust") },
      { status: "warning", detail: expect.stringContaining("--no-sandbox") },
    ]);
  });

  test("the embedded model is not fetched, and its binary is tried", async () => {
    let asked = 0;
    const hub = createServer((_, response) => response.writeHead(404).end(String(++asked)));
    await new Promise((resolve) => hub.listen(0, "127.0.0.1", resolve));
    const cache = folderWith();
    const env = { MILEPOST_CACHE_DIR: cache, HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` };
    const all = await findings({}, env).finally(() => hub.close());
    expect(all.find(({ name }) => name === "model").detail).toContain("is not in the cache");
    expect(all.find(({ name }) => name === "llama.cpp").status).toBe("ok");
    expect({ asked, written: readdirSync(cache) }).toEqual({ asked: 0, written: [] });
  });

  test("a GPU is named only if there is a device, whichever build loads", async () => {
    const llama = await getLlama({ build: "never" });
    const devices = await llama.getGpuDeviceNames().finally(() => llama.dispose());
    expect((await examineLlama()).detail).toContain(devices.length > 0 ? "a GPU" : "the CPU");
  });

  test("a local file must be a GGUF file", async () => {
    const folder = folderWith({ "good.gguf": "GGUF....", "bad.gguf": "<html>" });
    expect(await examineLocalModel(join(folder, "good.gguf"), {})).toMatchObject({ status: "ok" });
    await expect(examineLocalModel(join(folder, "bad.gguf"), {})).rejects.toThrow(/not a GGUF file/);
  });
});
