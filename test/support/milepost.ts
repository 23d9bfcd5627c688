import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { readJournal } from "../../src/journal/lines.ts";
import { folderWith } from "./folders.ts";
import { modelServer } from "./model-server.ts";

const COMMAND = fileURLToPath(new URL("../../dist/milepost.js", import.meta.url));

/** Holds nothing but the key that journals are signed with, which vitest.config.ts gives the library too. */
const HOME = dirname(process.env.XDG_CONFIG_HOME);

/** Starts the built command with no keys, no settings and no terminal. An `input` of null stays open. */
export function start(
  args,
  { cwd = folderWith(), env = {}, input = "", before = [process.execPath], command = COMMAND } = {},
) {
  const [program, ...rest] = before;
  const child = spawn(program, [...rest, command, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...output })));
  return { child, ended, output };
}

export const milepost = (args, options?) => start(args, options).ended;

export async function until(condition) {
  while (!(await condition())) await sleep(20);
}

/** A promise with its resolver, to hold a reply back. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

export const call = (name, input = {}) => ({ name, arguments: input });
export const write = (path, content = `The text of ${path}.\n`) => call("write_file", { path, content });
export const finish = (summary = "Written.", more = {}) => call("finish", { summary, ...more });
export const giveUp = (reason = "It cannot be done.") => call("give_up", { reason });

/** A subtask that writes `out/ID.md`. */
export const subtask = (id, more = {}) => ({
  id,
  title: `Part ${id}`,
  objective: `Write ${id}.`,
  outputs: [`out/${id}.md`],
  ...more,
});

/** What a good worker replies for such a subtask. */
export const honest = ({ subtask: id }) => [write(`out/${id}.md`), finish(`Wrote ${id}.`)];

/** All the text that a request showed the model. */
export const textOf = (request) =>
  request.body.messages
    .map(({ content }) => (typeof content === "string" ? content : JSON.stringify(content)))
    .join("\n");

/** A workspace and a scripted server. `plan` answers the planner; a role with no script gives up. */
export async function bench({ plan, files = {}, ...scripts }) {
  const root = folderWith(files);
  const roles = {
    planner: () => [call("submit_plan", Array.isArray(plan) ? { subtasks: plan } : plan)],
    worker: honest,
    ...scripts,
  };
  const server = await modelServer((request) => roles[request.role]?.(request) ?? [giveUp()]);
  const model = ["-m", "compatible:scripted", "--base-url", server.url];
  const read = (path) => readFileSync(join(root, path), "utf8");
  return {
    root,
    server,
    model,
    read,
    has: (path) => existsSync(join(root, path)),
    start: (flags = [], options = {}) => start(["run", "Do the job.", ...model, ...flags], { cwd: root, ...options }),
    run: (flags = [], options = {}) => milepost(["run", "Do the job.", ...model, ...flags], { cwd: root, ...options }),
    command: (...args) => milepost(args, { cwd: root }),
    asked: (role, id?) =>
      server.requests.filter((each) => each.role === role && (id === undefined || each.subtask === id)),
    journal: (run = "0001") => readJournal(join(root, ".milepost/runs", run, "journal.jsonl")).entries,
    /** By id, from the subtask records' status lines. */
    statuses: (folder = "subtasks") =>
      Object.fromEntries(
        readdirSync(join(root, folder))
          .filter((name) => name.endsWith(".md"))
          .map((name) => [name.slice(11, -3), /^## STATUS: (.*)$/m.exec(read(`${folder}/${name}`))[1]]),
      ),
  };
}
