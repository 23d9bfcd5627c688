import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { AGENTS } from "./agents.mjs";
import { scriptedModel } from "./model.mjs";

const COMMAND = fileURLToPath(new URL("../../dist/milepost.js", import.meta.url));

/** A step is a text, `[tool, input]`, or an answer as model.mjs takes it. A tool that the agent lacks is called in text. */
function answerTo(step, tools, written) {
  if (!Array.isArray(step)) return typeof step === "string" ? { text: step } : step;
  const [name, input] = step;
  const tool = tools.find(
    (each) => each.name === name || each.name.endsWith(`milepost_${name}`) || each.name.endsWith(`milepost__${name}`),
  );
  if (!tool) written.push(name);
  return tool ? { tool, input } : { text: `\`\`\`json\n${JSON.stringify({ name, arguments: input })}\n\`\`\`` };
}

/** A throw-away home and workspace, in which an agent's model is a script. */
export async function openLab(name, programs) {
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "A real agent runs only where there is no network.");
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "milepost-test-")));
  const [home, root] = ["home", "work"].map((each) => join(folder, each));
  const [requests, written] = [[], []];
  let steps = {};
  const model = await scriptedModel(({ sent, tools }) => {
    // Agents also ask for a title, with no tools.
    if (tools.length === 0) return { text: "A title" };
    requests.push(sent);
    const next = Object.entries(steps)
      .find(([mark]) => sent.includes(mark))?.[1]
      .shift();
    return answerTo(next ?? "That is all.", tools, written);
  });
  for (const each of [home, root]) mkdirSync(each);
  for (const [path, text] of Object.entries(AGENTS[name].files(model.url))) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const PATH = [programs, dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  const env = { PATH, HOME: home, DO_NOT_TRACK: "1", ...AGENTS[name].env(model.url) };
  function start(...args) {
    const child = spawn(process.execPath, [COMMAND, ...args], {
      cwd: root,
      env,
      stdio: ["ignore", "pipe", "pipe"],
      timeout: 300_000,
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
    return { child, ended: once(child, "close").then(([code]) => ({ code, output })) };
  }
  return {
    root,
    home,
    env,
    requests,
    written,
    start,
    milepost: (...args) => start(...args).ended,
    /** By a text that marks a conversation's requests, its model's replies in order. The first mark that is found counts. */
    script: (given) => (steps = given),
    journal: () =>
      readFileSync(join(root, ".milepost/runs/0001/journal.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    close() {
      model.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
