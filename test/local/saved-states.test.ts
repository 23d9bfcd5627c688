import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { promptsFolder } from "../../src/model/local/get/cache.ts";
import { locate } from "../../src/model/local/get/locate.ts";
import { loadContext } from "../../src/model/local/run/load.ts";
import { SavedStates } from "../../src/model/local/run/saved-states.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { tinyModel } from "../support/tiny-model.ts";
import { assistant, envOf, open, user } from "./support.ts";

sampleThisFile();

const EXAMPLE = [user("e".repeat(100)), assistant({ type: "text", text: "f" })];

const asking = (letter, question = "Why?") => ({
  system: letter.repeat(200),
  messages: [...EXAMPLE, user(question)],
  fixedMessages: 2,
  temperature: 1,
});

function place() {
  const [tiny, env] = [tinyModel(), envOf()];
  const folder = promptsFolder(env);
  return {
    env,
    folder,
    run: async () => (await open(tiny, { env })).ask,
    files: () => readdirSync(folder).map((name) => join(folder, name)),
  };
}

test("a second run reads only what follows the fixed prompt, and replies alike", async () => {
  const { run, files, folder } = place();
  const first = await (await run())(asking("a"));
  const second = await (await run())(asking("a"));
  expect(first.usage.cacheRead).toBe(0);
  expect(second.usage.input).toBe("Why?".length + "assistant\n\n".length + 2);
  expect(second.text).toBe(first.text);
  expect([folder, ...files()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("a run switches among more fixed prompts than it has sequences, and saves nothing that varies", async () => {
  const { run, files } = place();
  const ask = await run();
  for (const letter of "abcd") await ask(asking(letter));
  for (const letter of "abcd") expect((await ask(asking(letter, "How?"))).usage.input).toBeLessThan(20);
  const text = "x".repeat(300);
  await ask(asking("a", `${text} One?`));
  await ask(asking("b"));
  expect((await ask(asking("a", `${text} Two?`))).usage.input).toBeLessThan(20);
  expect(files()).toHaveLength(4);
});

test("another model does not take the state", async () => {
  const { run, env } = place();
  await (await run())(asking("a"));
  const { ask } = await open({ config: { rope_theta: 50 } }, { env });
  expect((await ask(asking("a"))).usage.cacheRead).toBe(0);
});

test.each([
  ["empty", () => Buffer.alloc(0)],
  ["cut short", (bytes) => bytes.subarray(0, 5000)],
  ["changed", (bytes) => bytes.fill(0x7f, 9000, 9010)],
])("a file that is %s is read anew and replaced", async (_, damage) => {
  const { run, files } = place();
  const first = await (await run())(asking("a"));
  const [file] = files();
  const whole = readFileSync(file);
  writeFileSync(file, damage(Buffer.from(whole)));
  expect(await (await run())(asking("a"))).toEqual(first);
  expect(readFileSync(file).equals(whole)).toBe(true);
});

test("a cache that cannot be written costs only the reuse", async () => {
  const { run, env } = place();
  writeFileSync(join(env.MILEPOST_CACHE_DIR, "prompts"), "");
  expect(await (await run())(asking("a"))).toMatchObject({ stop: "length" });
});

test("two runs that save the same prompt at once leave one whole file", async () => {
  const { run, files } = place();
  await Promise.all([await run(), await run()].map((ask) => ask(asking("a"))));
  expect(files()).toHaveLength(1);
  expect((await (await run())(asking("a"))).usage.cacheRead).toBeGreaterThan(300);
});

test("the least recently used states, and abandoned files, make room", async () => {
  const options = { env: envOf() };
  const { path } = await locate(tinyModel(), options);
  const context = await loadContext(path, 1, options);
  onTestFinished(() => context.model.llama.dispose());
  const folder = folderWith({ "dead.part": "" });
  const sequence = context.getSequence();
  const saved = new SavedStates(folder, path, context, 35_000);
  const tokens = (token) => Array(100).fill(token);
  async function saveLater(token) {
    for (const file of readdirSync(folder).map((name) => join(folder, name))) {
      utimesSync(file, 0, statSync(file).mtimeMs / 1000 - 7200);
    }
    await sequence.clearHistory();
    await sequence.evaluateWithoutGeneratingNewTokens(tokens(token));
    await saved.save(sequence);
  }
  await saveLater(10);
  await saveLater(11);
  await saved.restore(tokens(10), sequence);
  await saveLater(12);
  expect(readdirSync(folder)).toHaveLength(2);
  expect([await saved.restore(tokens(11), sequence), await saved.restore(tokens(10), sequence)]).toEqual([false, true]);
  expect(sequence.contextTokens).toEqual(tokens(10));
});
