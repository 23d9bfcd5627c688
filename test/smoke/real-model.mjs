/** Downloads a real model into an empty cache, imports it, and has it do one subtask. `npm test` leaves this out. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const COMMAND = fileURLToPath(new URL("../../dist/milepost.js", import.meta.url));
const MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct";
// Processors differ in their last bits, and so in the words chosen: the goal and the assertions hold for any words.
// A model this small plans and audits by chance, so it does neither.
const GOAL = "Describe a lighthouse in out/lighthouse.md.";
const SUBTASK = {
  id: "text",
  title: "Lighthouse",
  objective: GOAL,
  steps: ["Write it"],
  outputs: ["out/lighthouse.md"],
};

test("a real model is downloaded and imported, and its subtask passes its checks", (context) => {
  const root = mkdtempSync(join(tmpdir(), "milepost-smoke-"));
  context.after(() => rmSync(root, { recursive: true, force: true }));
  const [cache, workspace] = [join(root, "cache"), join(root, "workspace")];
  const plan = join(root, "plan.json");
  writeFileSync(plan, JSON.stringify({ subtasks: [SUBTASK] }));
  const flags = ["-m", MODEL, "-w", workspace, "--plan", plan, "--no-audit", "--seed", "1", "--max-time", "10m"];

  const { status } = spawnSync(process.execPath, [COMMAND, "run", GOAL, ...flags], {
    env: { ...process.env, MILEPOST_CACHE_DIR: cache },
    stdio: ["ignore", "inherit", "inherit"],
  });

  assert.equal(status, 0);
  assert.ok(readdirSync(cache, { recursive: true }).some((name) => name.endsWith(".gguf")));
  const read = (path) => readFileSync(join(workspace, path), "utf8");
  const [record] = readdirSync(join(workspace, "subtasks"));
  assert.match(read(`subtasks/${record}`), /^## STATUS: done$/m);
  const [firstLine] = read("out/lighthouse.md").split("\n");
  assert.ok(read("final_report.md").includes(firstLine));
  assert.match(read("final_report.md"), /, [1-9][\d,]* out$/m);
});
