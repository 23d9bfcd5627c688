import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { findFence } from "../../src/acp/fence.ts";
import { readJournal } from "../../src/journal/lines.ts";
import { folderWith } from "../support/folders.ts";
import { start, subtask } from "../support/milepost.ts";

const STAND_IN = fileURLToPath(new URL("stand-in.mjs", import.meta.url));

const SETTINGS = ".config/milepost/milepost.yaml";

export const HAS_FENCE = findFence(process.env, "/nowhere") !== undefined;

// The steps of the stand-in's turn.
export const say = (text) => ({ do: "say", text });
/** A command of its own, for which it asks no leave. */
export const run = (command) => ({ do: "run", command });
export const writes = (id) => run(`mkdir -p out && echo "The text of ${id}." > out/${id}.md`);
/** A call to one of Milepost's tools. */
export const calls = (name, input = {}) => ({ do: "call", name, input });
export const asksLeave = (title, kind, more = {}) => ({ do: "ask", call: { title, kind, ...more } });
export const cost = (amount) => ({ do: "cost", amount });
export const fails = (code, message, data?) => ({ do: "error", code, message, data });
export const stops = (reason) => ({ do: "stop", reason });
/** A request to its model, with a context of this size. */
export const reads = (used) => ({ do: "reads", used });
/** Until its turn is cancelled. */
export const WAIT = { do: "wait" };
export const HANG = { do: "hang" };
export const CRASH = { do: "crash" };

const OPENINGS = {
  planner: "You plan",
  worker: "You do one",
  replanner: "You revise",
  reviewer: "You judge",
  auditor: "You audit",
};

/**
 * A workspace, and a home in which `agent:stand-in` is set up. Each role's script gets `{ text, subtask, turn }`, where
 * `turn` counts the prompts of that role and subtask, and gives the steps. `plan` is the user's own; null has none.
 */
export async function agentBench({ plan = [subtask("a")], files = {}, traits = {}, entry = {}, ...scripts } = {}) {
  const roles = { worker: ({ subtask: id }) => [writes(id), calls("finish", { summary: `Wrote ${id}.` })], ...scripts };
  const [prompts, heard] = [[], []];
  function stepsFor({ session, text }) {
    const { role, subtask: id } = prompts.find((each) => each.session === session) ?? {
      role: Object.keys(OPENINGS).find((each) => text.startsWith(OPENINGS[each])) ?? "other",
      subtask: [...text.matchAll(/Write (\w+)\./g)].at(-1)?.[1],
    };
    const turn = prompts.filter((each) => each.role === role && (role !== "worker" || each.subtask === id)).length;
    prompts.push({ session, text, role, subtask: id, turn });
    return roles[role]?.(prompts.at(-1)) ?? [calls("give_up", { reason: "It cannot be done." })];
  }
  const server = createServer(async (request, response) => {
    const message = await json(request);
    heard.push(message);
    response.end(JSON.stringify(message.type === "prompt" ? await stepsFor(message) : traits));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const agent = {
    command: process.execPath,
    args: [STAND_IN],
    env: { DIRECTOR: `http://127.0.0.1:${server.address().port}` },
    ...entry,
  };
  const root = folderWith(files);
  const home = folderWith({
    [SETTINGS]: JSON.stringify({ agents: { "stand-in": agent } }),
    "plan.json": JSON.stringify({ subtasks: plan }),
  });
  const begin = (...args) => start(args, { cwd: root, env: { HOME: home } });
  const job = [
    "run",
    "Do the job.",
    "-m",
    "agent:stand-in",
    ...(plan ? ["--plan", join(home, "plan.json")] : []),
    ...(scripts.auditor ? [] : ["--no-audit"]),
  ];
  const journal = (type?) =>
    readJournal(join(root, ".milepost/runs/0001/journal.jsonl")).entries.filter((each) => !type || each.type === type);
  return {
    root,
    home,
    agent,
    setAgents: (agents) => writeFileSync(join(home, SETTINGS), JSON.stringify({ agents })),
    journal,
    start: (...flags) => begin(...job, ...flags),
    run: (...flags) => begin(...job, ...flags).ended,
    command: (...args) => begin(...args).ended,
    read: (path) => readFileSync(resolve(root, path), "utf8"),
    has: (path) => existsSync(join(root, path)),
    prompts: (role = "worker") => prompts.filter((each) => each.role === role),
    /** What the stand-in has reported: `tools`, `permission` or `result`. */
    heard: (type) => heard.filter((each) => each.type === type),
  };
}
