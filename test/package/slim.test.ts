import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { slimManifest } from "../../scripts/slim-manifest.mjs";
import { ANSWER, benchWith } from "../support/evaluation.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, honest, milepost, subtask, textOf } from "../support/milepost.ts";
import { install, link, manifest } from "./install.ts";

const NO_SERVER = "127.0.0.1:1";
const LLAMA = `"npm install -g node-llama-cpp@${manifest.dependencies["node-llama-cpp"]}"`;
const QUEUE = /^milepost: --queue needs bullmq and ioredis.* "npm install -g bullmq@[\d.]+ ioredis@[\d.]+"/;

let folder;
let modules;
let command;
beforeAll(() => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "milepost-test-")));
  modules = join(install(folder, [], slimManifest(manifest)), "node_modules");
  command = join(modules, "milepost", manifest.bin.milepost);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const slim = (line, cwd = folderWith()) =>
  milepost(line.split(" "), { cwd, command, env: { HF_ENDPOINT: `http://${NO_SERVER}` } });

test("a hosted model does a job, with search", async () => {
  const job = await bench({
    plan: [subtask("a")],
    files: { "notes.txt": "A needle" },
    worker: (request) => (request.turn === 0 ? [call("search_files", { pattern: "needle" })] : honest(request)),
  });
  const ran = await job.run([], { command });
  expect(ran.code, ran.stderr).toBe(0);
  expect(textOf(job.asked("worker").at(-1))).toContain("notes.txt:1:A needle");
});

test.each([
  ["run Go", "No model is named"],
  ["run Go -m local:owner/repo", "local:owner/repo needs"],
  ["eval run product-launch --no-sandbox", "No model is named"],
])("%s says what to add, before it downloads or writes anything", async (line, cause) => {
  const cwd = folderWith();
  const { code, stderr } = await slim(line, cwd);
  expect(code).toBe(2);
  for (const text of [cause, LLAMA, "name a hosted model"]) expect(stderr).toContain(text);
  expect(readdirSync(cwd)).toEqual([]);
});

test("a matrix with a local model is refused before its hosted trials are paid for", async () => {
  const line = `eval run tasks --harness agent.yaml -m compatible:m,local:owner/repo --base-url http://${NO_SERVER}`;
  const { root } = benchWith(ANSWER);
  expect(await slim(`${line} --no-sandbox`, root)).toMatchObject({ code: 2, stderr: expect.stringContaining(LLAMA) });
});

test("doctor says once what the embedded model lacks", async () => {
  const { stdout } = await slim("doctor");
  expect(stdout.split("\n").filter((line) => line.startsWith("PROBLEM"))).toEqual([expect.stringContaining(LLAMA)]);
});

test("--queue says what to add, and finds it beside Milepost once it is there", async () => {
  for (const line of ["worker", "eval run product-launch -m openai:m"]) {
    expect(await slim(`${line} --queue nonsense`)).toMatchObject({ code: 2, stderr: expect.stringMatching(QUEUE) });
  }
  for (const name of ["bullmq", "ioredis"]) {
    link(name, modules);
    onTestFinished(() => rmSync(join(modules, name)));
  }
  expect((await slim("worker --queue nonsense")).stderr).toContain("redis://");
});
