// Runs a task's TypeScript or JavaScript modules for the length of one trial. The protocol is that of host.py.
import { Socket } from "node:net";
import { pathToFileURL } from "node:url";

const ORPHAN_GRACE_MS = 5000;

let jiti;
let hooks;
let pendingCleanup;
let state = {};

async function load(path) {
  if (path.endsWith(".mjs")) return import(pathToFileURL(path).href);
  // No cache on disk: it would hold a copy of the grader where a harness could read it.
  jiti ??= (await import("jiti")).createJiti(import.meta.url, { fsCache: false });
  return jiti.import(path);
}

async function runHook(name, ...args) {
  const returned = await hooks[name]?.(...args);
  if (typeof returned === "object") Object.assign(state, returned);
  const simple = ["string", "number", "boolean"];
  return Object.fromEntries(Object.entries(state).filter(([, value]) => simple.includes(typeof value)));
}

const calls = {
  async prepare({ module, context }) {
    hooks = await load(module);
    state = {};
    pendingCleanup = { module, context };
    return runHook("prepareRuntime", context);
  },

  after_round: ({ context, result }) => runHook("afterRound", context, state, result),

  async cleanup({ module, context, state: lastKnown }) {
    pendingCleanup = undefined;
    if (hooks === undefined) Object.assign(state, lastKnown);
    hooks ??= await load(module);
    await runHook("cleanupRuntime", context, state);
  },

  async solve({ module, context }) {
    const { solveRound } = await load(module);
    if (typeof solveRound !== "function") throw new Error("it must export a function named solveRound");
    await solveRound(context);
  },

  async score({ module, workspace, context }) {
    const { scoreWorkspace } = await load(module);
    if (typeof scoreWorkspace !== "function") throw new Error("it must export a function named scoreWorkspace");
    const window = context.window && { start: new Date(context.window.start), end: new Date(context.window.end) };
    return scoreWorkspace(workspace, { ...context, window });
  },

  async rubric({ module }) {
    const rubric = await load(module);
    const texts = Object.entries(rubric).filter(([, value]) => typeof value === "string");
    const fields = Object.fromEntries(texts.map(([name, text]) => [name.toLowerCase(), text]));
    return { system: rubric.RUBRIC_SYSTEM, template: rubric.USER_TEMPLATE, fields };
  },
};

let interrupt;
process.on("SIGINT", () => interrupt?.(new Error("interrupted")));

async function answer(request) {
  try {
    const interrupted = new Promise((_, reject) => {
      interrupt = reject;
    });
    return JSON.stringify({ value: (await Promise.race([calls[request.call](request), interrupted])) ?? null });
  } catch (error) {
    console.error(error);
    return JSON.stringify({ error: String(error), missing: /MODULE_NOT_FOUND$/.test(error?.code) });
  }
}

/** The channel closes only if the evaluator has died. Then nothing of this trial may outlive it for long. */
async function endAsOrphan() {
  const endProcessGroup = () => process.kill(0, "SIGKILL");
  setTimeout(endProcessGroup, ORPHAN_GRACE_MS);
  if (pendingCleanup) await answer({ call: "cleanup", ...pendingCleanup });
  endProcessGroup();
}

const channel = new Socket({ fd: 3 }).on("close", endAsOrphan);
channel.setEncoding("utf8").on("error", () => channel.destroy());
// Only a line feed ends a request: `readline` may also break at U+2028 and U+2029, which JSON holds unescaped.
let unfinished = "";
channel.on("data", async (piece) => {
  const lines = (unfinished + piece).split("\n");
  unfinished = lines.pop();
  for (const line of lines) channel.write(`${await answer(JSON.parse(line))}\n`);
});
