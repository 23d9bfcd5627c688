import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { availableParallelism } from "node:os";
import { dirname, join, relative } from "node:path";
import { pipeline } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { UsageError } from "../../src/errors.ts";
import { modelsFolder, requireSpace } from "../../src/model/local/get/cache.ts";
import { chooseGguf } from "../../src/model/local/get/choose.ts";
import { locate, locateDefault } from "../../src/model/local/get/locate.ts";
import { threadsSetting, usableCores } from "../../src/model/local/machine.ts";
import { folderWith } from "../support/folders.ts";
import { tinyModel, tinyModelFiles } from "../support/tiny-model.ts";
import { hubWith } from "./hub.ts";

const WEIGHTS = Buffer.from(Array.from({ length: 5000 }, (_, n) => n).join());
const REPOS = { "acme/m": { "m-Q4_K_M.gguf": WEIGHTS, "m-Q8_0.gguf": Buffer.from("eight") } };

function cutAfterHalf({ bytes, response }) {
  response.writeHead(200, { "content-length": bytes.length });
  response.write(bytes.subarray(0, bytes.length >> 1));
  return true;
}

describe("downloading", () => {
  test("a model is fetched once, with the token and with progress, and then opens offline", async () => {
    const hub = await hubWith(REPOS);
    hub.options.env.HF_TOKEN = "hf_test\n";
    const first = await locate("acme/m", hub.options);
    expect(readFileSync(first.path)).toEqual(WEIGHTS);
    expect(hub.requests.map((request) => request.authorization)).toEqual(["Bearer hf_test", "Bearer hf_test"]);
    expect(hub.events.at(-1)).toMatchObject({ doneBytes: WEIGHTS.length, totalBytes: WEIGHTS.length });
    hub.stop();
    expect(await locate("https://huggingface.co/acme/m", hub.options)).toEqual(first);
  });

  test("an interrupted download continues where it stopped, in the next run", async () => {
    const hub = await hubWith(REPOS, (download) => download.from === 0 && cutAfterHalf(download));
    const stop = new AbortController();
    const stopped = locate("acme/m", { ...hub.options, signal: stop.signal });
    const folder = join(modelsFolder(hub.options.env), "hub/acme/m");
    const parts = () => readdirSync(folder).filter((name) => name.endsWith(".part"));
    await expect
      .poll(() => readFileSync(join(folder, parts()[0])).length, { timeout: 20_000 })
      .toBe(WEIGHTS.length >> 1);
    stop.abort();
    await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
    expect(readFileSync((await locate("acme/m", hub.options)).path)).toEqual(WEIGHTS);
    expect(hub.requests.at(-1).range).toBe(`bytes=${WEIGHTS.length >> 1}-`);
  });

  test("a download that goes silent is tried again, even from a server that ignores ranges", async () => {
    let tries = 0;
    const hub = await hubWith(REPOS, (download) =>
      tries++ === 0 ? cutAfterHalf(download) : download.response.end(download.bytes),
    );
    expect(readFileSync((await locate("acme/m", { ...hub.options, silenceMs: 1000 })).path)).toEqual(WEIGHTS);
  });

  test("a redirect to another server is followed without the token", async () => {
    const store = await hubWith(REPOS);
    const location = `${store.options.env.HF_ENDPOINT}acme/m/resolve/main/m-Q4_K_M.gguf`;
    const hub = await hubWith(REPOS, ({ response }) => response.writeHead(302, { location }).end());
    hub.options.env.HF_TOKEN = "hf_test";
    expect(readFileSync((await locate("acme/m", hub.options)).path)).toEqual(WEIGHTS);
    expect(store.requests.map((request) => request.authorization)).toEqual([undefined]);
  });

  test("the hub is reached through the user's proxy", async () => {
    const hub = await hubWith(REPOS);
    const proxy = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void proxy.close());
    proxy.on("connect", (_request, client) => {
      const upstream = connect(Number(new URL(hub.options.env.HF_ENDPOINT).port), "127.0.0.1");
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      pipeline(client, upstream, client, () => {});
    });
    await once(proxy, "listening");
    const env = {
      ...hub.options.env,
      HF_ENDPOINT: "http://hub.invalid",
      HTTP_PROXY: `127.0.0.1:${proxy.address().port}`,
    };
    expect(readFileSync((await locate("acme/m", { env })).path)).toEqual(WEIGHTS);
  });

  test("a damaged download is discarded", async () => {
    const hub = await hubWith(REPOS, ({ bytes, response }) => response.end(Buffer.alloc(bytes.length)));
    await expect(locate("acme/m", hub.options)).rejects.toThrow(/wrong checksum/);
    expect(readdirSync(join(modelsFolder(hub.options.env), "hub/acme/m"))).toEqual([]);
  });

  test("two openers at once download and import only once, and the source is not kept", async () => {
    const hub = await hubWith({ "acme/tiny": tinyModelFiles({ shards: 2 }) });
    const [a, b] = await Promise.all([locate("acme/tiny", hub.options), locate("acme/tiny", hub.options)]);
    expect(a).toEqual(b);
    expect(hub.downloads().filter((name) => name.endsWith(".safetensors"))).toHaveLength(2);
    expect(readdirSync(dirname(a.path)).sort()).toEqual(["Q4_0.gguf", "default.json"]);
  });

  test("another architecture is refused before its weights are fetched", async () => {
    const hub = await hubWith({ "acme/g": tinyModelFiles({ config: { architectures: ["GPT2LMHeadModel"] } }) });
    await expect(locate("acme/g", hub.options)).rejects.toThrow(/GPT2LMHeadModel; only Llama/);
    expect(hub.downloads()).not.toContain("model.safetensors");
  });

  test("each fault names its cause and its cure", async () => {
    const hub = await hubWith(REPOS);
    await expect(locate("acme/other", hub.options)).rejects.toThrow(/refused acme\/other \(HTTP 403\).*HF_TOKEN/);
    await expect(locate("acme/m:Q2_K", hub.options)).rejects.toThrow(/no Q2_K file. It has m-Q8_0, m-Q4_K_M/);
    await expect(locate("models/lost.gguf", hub.options)).rejects.toThrow(/There is no model at .*lost.gguf/);
    const env = { ...hub.options.env, MILEPOST_CACHE_DIR: join(folderWith({ file: "" }), "file") };
    await expect(locate("acme/m", { env })).rejects.toThrow(/Cannot put the model in .*MILEPOST_CACHE_DIR/);
    await expect(requireSpace(folderWith(), 1e18)).rejects.toThrow(/free. Make room/);
    hub.stop();
    await expect(locate("acme/m", hub.options)).rejects.toThrow(/Cannot get acme\/m .*HF_ENDPOINT/);
  });
});

test.each([
  [["a-Q8_0.gguf", "a-Q4_K_M.gguf", "mmproj-Q4_K_M.gguf"], undefined, ["a-Q4_K_M.gguf"]],
  [["a-BF16.gguf", "a.f16.gguf"], "F16", ["a.f16.gguf"]],
  [["only.gguf"], undefined, ["only.gguf"]],
  [
    ["x/a-Q6_K-00002-of-00002.gguf", "x/a-Q6_K-00001-of-00002.gguf", "a-Q4_0.gguf"],
    "q6_k",
    [1, 2].map((n) => `x/a-Q6_K-0000${n}-of-00002.gguf`),
  ],
  [["model.safetensors"], "Q8_0", []],
])("among %j, %s means %j", (paths, quant, chosen) => {
  expect(chooseGguf(paths, quant, "here")).toEqual(chosen);
});

test("a folder's id is absolute, and it is imported again only when it changes", async () => {
  const options = { env: { MILEPOST_CACHE_DIR: folderWith() } };
  const folder = tinyModel();
  const first = await locate(relative(".", folder), options);
  expect(first.id).toBe(`local:${folder}`);
  expect(await locate(folder, options)).toEqual(first);
  writeFileSync(join(folder, "chat_template.jinja"), "{{ messages[0].content }}");
  const { path } = await locate(folder, options);
  expect(path !== first.path && existsSync(path)).toBe(true);
});

describe("with no model named", () => {
  const DEFAULT = { "unsloth/Qwen3.5-4B-GGUF": REPOS["acme/m"] };
  const SMOLLM2 = { "HuggingFaceTB/SmolLM2-1.7B-Instruct": tinyModelFiles() };
  const FALLBACK = { "HuggingFaceTB/SmolLM3-3B": tinyModelFiles(), ...SMOLLM2 };
  const SMALL = "local:HuggingFaceTB/SmolLM3-3B";
  const SMALLEST = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct";
  const notices = (hub) => hub.events.flatMap((event) => event.text ?? []);

  test("the default is taken without a notice, even once the fallback is cached too", async () => {
    const hub = await hubWith({ ...DEFAULT, ...FALLBACK });
    const first = await locateDefault(16e9, hub.options);
    expect(first.id).toBe("local:unsloth/Qwen3.5-4B-GGUF:Q4_K_M");
    await locate(SMALL.slice("local:".length), hub.options);
    expect(await locateDefault(16e9, hub.options)).toEqual(first);
    expect(notices(hub)).toEqual([]);
  });

  test("a refused default gives the fallback, and every such run says so", async () => {
    const hub = await hubWith(FALLBACK);
    expect((await locateDefault(16e9, hub.options)).id).toBe(SMALL);
    hub.stop();
    expect((await locateDefault(16e9, hub.options)).id).toBe(SMALL);
    expect(notices(hub)).toEqual([expect.stringMatching(/hub refused/), expect.stringMatching(/-m local:unsloth/)]);
  });

  test("a hub that refuses the fallback too gives the smallest model", async () => {
    const hub = await hubWith(SMOLLM2);
    expect((await locateDefault(16e9, hub.options)).id).toBe(SMALLEST);
    expect(notices(hub).at(-1)).toMatch(/refused HuggingFaceTB.SmolLM3/);
  });

  test("the smallest model is taken while it is the only one cached", async () => {
    const hub = await hubWith({ ...DEFAULT, ...FALLBACK });
    await locate(SMALLEST.slice("local:".length), hub.options);
    expect((await locateDefault(16e9, hub.options)).id).toBe(SMALLEST);
    expect(notices(hub)).toEqual([expect.stringContaining(`-m ${SMALL}`)]);
    await locate(SMALL.slice("local:".length), hub.options);
    expect((await locateDefault(16e9, hub.options)).id).toBe(SMALL);
  });

  test("too little memory gives the smallest model", async () => {
    const hub = await hubWith({ ...DEFAULT, ...FALLBACK });
    expect((await locateDefault(4e9, hub.options)).id).toBe(SMALLEST);
    expect(notices(hub)).toEqual([expect.stringMatching(/4.0 GB of memory/)]);
  });

  test("a hub that is down is an error, not a reason for a worse model", async () => {
    const hub = await hubWith(FALLBACK);
    hub.stop();
    await expect(locateDefault(16e9, hub.options)).rejects.toThrow(UsageError);
    expect(notices(hub)).toEqual([]);
  });
});

test.each([
  ["linux", { HOME: "/h" }, "/h/.cache/milepost"],
  ["linux", { XDG_CACHE_HOME: "/x" }, "/x/milepost"],
  ["darwin", { HOME: "/h" }, "/h/Library/Caches/milepost"],
  ["win32", { LOCALAPPDATA: "/l" }, "/l/milepost"],
  ["linux", { MILEPOST_CACHE_DIR: "/m", XDG_CACHE_HOME: "/x" }, "/m"],
])("on %s with %j the cache is %s", (platform, env, folder) => {
  expect(modelsFolder(env, platform)).toBe(`${folder}/models/v1`);
});

test("threads keep within the tightest CPU quota", () => {
  const nested = { "proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/cpu.max": "max 100000\n" };
  expect(usableCores(folderWith(nested))).toBe(availableParallelism());
  expect(usableCores(folderWith({ ...nested, "sys/fs/cgroup/a/cpu.max": "150000 100000\n" }))).toBe(1);
  const old = { "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "50000\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n" };
  expect(usableCores(folderWith(old))).toBe(1);
  expect(threadsSetting({ MILEPOST_THREADS: "3" })).toBe(3);
  expect(() => threadsSetting({ MILEPOST_THREADS: "many" })).toThrow(/whole number/);
});
