import { once } from "node:events";
import { onTestFinished } from "vitest";
import { createJournal } from "../../src/journal/journal.ts";
import { takeLock } from "../../src/journal/lock.ts";
import { nextRun, stateFolder } from "../../src/journal/state-folder.ts";
import { openLibrary } from "../../src/viewer/library.ts";
import { serveViewer } from "../../src/viewer/server.ts";
import { openVersions } from "../../src/workspace/versions.ts";
import { start } from "../support/milepost.ts";

const SETTINGS = {
  model: "scripted:script",
  models: {},
  guided: false,
  attempts: 3,
  maxTokens: 100_000,
  maxCost: 2,
  maxTime: 3_600_000,
  sandbox: true,
  allowNet: false,
  allowRead: [],
  allowWrite: [],
  records: ".",
};
const USAGE = { input: 1000, cacheRead: 0, cacheWrite: 0, output: 200, cost: 0.01, estimated: false };

export function reply(...parts) {
  return { parts, stop: "end", usage: USAGE };
}

export function subtask(id, depends_on = [], more = {}) {
  const outputs = [`${id}.md`];
  return {
    id,
    title: `Write ${id}`,
    objective: `Do ${id}.`,
    steps: [],
    depends_on,
    outputs,
    covers: [],
    checks: [],
    ...more,
  };
}

export function chain(length) {
  return Array.from({ length }, (_, n) => subtask(`s${n}`, n === 0 ? [] : [`s${n - 1}`]));
}

export function fan(size) {
  const middle = Array.from({ length: size - 2 }, (_, n) => subtask(`s${n + 1}`, ["s0"]));
  return [
    subtask("s0"),
    ...middle,
    subtask(
      `s${size - 1}`,
      middle.map(({ id }) => id),
    ),
  ];
}

/** A live run whose journal the test writes, event by event. `kill` lets go of its lock and records no ending. */
export async function startRun(workspace, subtasks, goal = "Write the notes") {
  const folder = stateFolder(workspace);
  const lock = await takeLock(folder.lock);
  const path = folder.journalOf(nextRun(folder));
  const opening = { type: "run_started", format: 1, goal, settings: SETTINGS, checks: [], rounds: [], inputs: [] };
  const journal = createJournal(path, opening);
  onTestFinished(() => journal.close());
  const append = (type, fields = {}) => journal.append({ type, ...fields });
  append("plan_set", { plan: { requirements: [], subtasks, report: [] } });
  return {
    path,
    append,
    kill: () => lock.release(),
    resume: () => append("run_resumed", { settings: SETTINGS }),
    begin(id) {
      append("subtask_started", { subtask: id });
      append("conversation_opened", {
        conversation: id,
        role: "worker",
        subtask: id,
        heard: 0,
        brief: `The brief of ${id}`,
      });
    },
    say: (id, text) => append("model_replied", { conversation: id, reply: reply({ type: "text", text }) }),
    finish(id, text = `The text of ${id}.`) {
      const file = `${id}.md`;
      const hash = openVersions(folder.versions).save(Buffer.from(text));
      append("file_written", { conversation: id, call: "c", change: { path: file, before: null, after: hash } });
      const results = [{ subtask: id, kind: "output", description: `${file} is written`, passed: true }];
      append("subtask_checked", { subtask: id, call: "c", results, files: { [file]: hash } });
      append("subtask_ended", { subtask: id, status: "done", note: `Wrote ${id}.` });
    },
    end(outcome = "done", reason = "") {
      append("run_ended", { outcome, reason });
      lock.release();
    },
  };
}

export function libraryOf(workspace) {
  return openLibrary(workspace, stateFolder(workspace));
}

export async function serve(workspace, control = false) {
  const viewer = await serveViewer(libraryOf(workspace), 0, control);
  onTestFinished(viewer.close);
  return viewer;
}

/** Starts the built command's page. */
export async function addressOf(workspace, ...flags) {
  const [line] = await once(start(["view", "-w", workspace, ...flags]).child.stdout, "data");
  return line.trim();
}
