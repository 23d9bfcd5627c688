import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseJob } from "../../src/eval/queue/job.ts";
import { parseAddress } from "../../src/eval/queue/redis.ts";
import { ANSWER, benchWith } from "../support/evaluation.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { milepost } from "../support/milepost.ts";
import { modelServer } from "../support/model-server.ts";

sampleThisFile();

/** What needs no Redis. The rest is in test/cluster. */

async function notRedis(onConnection = (_socket) => {}) {
  const server = createServer((socket) => onConnection(socket.on("error", () => {}))).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { server, address: `127.0.0.1:${server.address().port}` };
}

async function evaluate(flags, options = {}) {
  const { root, out } = benchWith(ANSWER);
  const { url } = await modelServer(() => "Hello.");
  const line = `eval run tasks --harness agent.yaml -m compatible:m --base-url ${url} --out results --no-sandbox`;
  return { out, ...(await milepost([...line.split(" "), ...flags(url)], { cwd: root, ...options })) };
}

test("BullMQ and ioredis are loaded only with --queue", async () => {
  const dir = folderWith({
    "spy.cjs": `process.on("exit", () => require("node:fs").writeFileSync(__dirname + "/loaded", Object.keys(require.cache).join()));`,
  });
  const before = [process.execPath, "--require", join(dir, "spy.cjs")];
  expect((await evaluate(() => [], { before })).code).toBe(0);
  expect(readFileSync(join(dir, "loaded"), "utf8")).not.toMatch(/bullmq|ioredis/);
  await evaluate(() => ["--queue", "nonsense"], { before });
  expect(readFileSync(join(dir, "loaded"), "utf8")).toMatch(/bullmq/);
});

test.each([
  ["nothing listens", "ECONNREFUSED", undefined],
  ["the server is silent", "does not answer as Redis does", () => {}],
  ["it is a web server", "The queue at", (socket) => socket.end("HTTP/1.1 400 Bad Request\r\n\r\n")],
])("if %s, both commands give up and name the address, less its password", async (_, cause, onConnection) => {
  const { server, address } = await notRedis(onConnection);
  if (!onConnection) server.close();
  const flags = ["--queue", `redis://me:sesame@${address}/2`, "--verbose"];
  for (const { code, stderr } of await Promise.all([evaluate(() => flags), milepost(["worker", ...flags])])) {
    expect([code, stderr]).toEqual([2, expect.stringContaining(`The queue at redis://${address}/2 `)]);
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain("sesame");
  }
});

test("an address is read with its user, password, database and TLS", () => {
  expect(parseAddress("rediss://me:a%2Fb@[::1]:7000/3", { MILEPOST_QUEUE_PASSWORD: "other" })).toEqual({
    shown: "rediss://[::1]:7000/3",
    options: { host: "::1", port: 7000, db: 3, username: "me", password: "a/b", tls: {} },
  });
  expect(parseAddress("redis://queue.example", { MILEPOST_QUEUE_PASSWORD: "p" }).options).toEqual({
    host: "queue.example",
    port: 6379,
    db: 0,
    password: "p",
  });
});

test.each([
  "",
  "redis://",
  "sesame:6379",
  "http://:sesame@h",
  "redis://:sesame/x@h",
  "redis://me:12#sesame@h",
  "redis://:sesame%@h",
  "redis://h?password=sesame",
])("the address %j is refused, and not repeated", (text) => {
  expect(() => parseAddress(text, {})).toThrow(/^--queue takes(?!.*sesame)/);
});

test.each([
  ["may hold a key", (url) => ["--base-url", `${url}?key=sesame`]],
  ["holds a user name or password", (url) => ["--base-url", url.replace("//", "//me:sesame@")]],
  ["may hold a key", (url) => ["--judge", "compatible:j", "--judge-base-url", `${url}?key=sesame`]],
  ["Unknown provider", () => ["--judge", "nobody:j"]],
])("a model that workers cannot be told of is refused before anything is stored: %s", async (cause, flags) => {
  const { address } = await notRedis();
  const { code, stderr, out } = await evaluate((url) => ["--queue", `redis://${address}`, ...flags(url)]);
  expect([code, stderr, existsSync(out)]).toEqual([2, expect.stringContaining(cause), false]);
  expect(stderr).not.toContain("sesame");
});

test.each([[["--model-jobs", "2"]], [["--cancel"]]])("%j needs --queue", async (flags) => {
  expect(await evaluate(() => flags)).toMatchObject({ code: 2, stderr: expect.stringContaining("--queue") });
});

test("a job of version 1 is read, and a later one is refused", () => {
  const job = { version: 1, out: "/shared/r", order: "0f", task: "t", harness: "h", model: "openai:m", repeat: 1 };
  expect(parseJob(job)).toEqual(job);
  expect(() => parseJob({ ...job, version: 2 })).toThrow("later Milepost");
});

test("a result that was copied back from superseded/ is superseded again", async () => {
  const bench = benchWith(ANSWER, { "missing.yaml": "name: agent\ncommand: no-such-program" });
  const [failed] = await bench.run({ harnesses: [join(bench.root, "missing.yaml")] });
  const copy = folderWith();
  cpSync(failed.dir, copy, { recursive: true });
  await bench.run();
  cpSync(copy, failed.dir, { recursive: true });
  expect(await bench.run()).toMatchObject([{ grade: { outcome: 1 } }]);
  expect(readdirSync(join(bench.out, "superseded"))).toHaveLength(2);
});
