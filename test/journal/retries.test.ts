import { expect, test } from "vitest";
import { supervise } from "../../src/agent/attempts.ts";
import { scratchJournal } from "../../src/journal/journal.ts";
import { DEFAULTS } from "../../src/settings/stored.ts";
import { specOf } from "../support/plans.ts";

function journalAfter(...events) {
  const plan = { requirements: [], subtasks: [specOf("a")], report: [] };
  const settings = { ...DEFAULTS, model: "m", records: "." };
  const start = { type: "run_started", format: 1, goal: "g", settings, checks: [], rounds: [], inputs: [], plan };
  const journal = scratchJournal(start);
  for (const event of events) journal.append(event);
  return journal;
}

const ended = (status) => [
  { type: "subtask_started", subtask: "a" },
  { type: "subtask_ended", subtask: "a", status, note: "" },
];
const kept = (more = {}) => ({ type: "plan_kept", reason: "r", ...more });

test.for([
  ["names it", { retries: ["a"] }, "pending"],
  ["names none", { retries: [] }, "failed"],
  ["is of the first release, which always did", {}, "pending"],
])("after an instruction, a failed subtask's retry follows a journal that %s", ([, said, status]) => {
  const { state } = journalAfter(...ended("failed"), kept(), { type: "user_steered", text: "t" }, kept(said));
  expect(state.subtasks.get("a").status).toBe(status);
});

test.for([
  ["reopens it", { reopens: ["a"] }, "done", 1],
  ["reopens nothing", { reopens: [] }, "failed", 0],
  ["is of the first release, which reopened once", {}, "done", 1],
])("after failed final checks, the work follows a journal that %s", ([, said, status, triggers]) => {
  const results = [{ subtask: "a", kind: "file", description: "d", passed: false, found: "f" }];
  const { state } = journalAfter(...ended("done"), { type: "run_checked", results, files: {}, ...said });
  expect([state.subtasks.get("a").status, state.triggers.length]).toEqual([status, triggers]);
});

test("a worker that reports its work without handing it in to the checks has failed", async () => {
  const journal = journalAfter();
  const subtask = journal.state.subtasks.get("a");
  const boast = async () => ({ summary: "All done.", replan: "" });
  await supervise({ journal }, { state: journal.state }, { work: boast }, { subtask }, new AbortController().signal);
  expect(subtask).toMatchObject({ status: "failed", note: "The worker ended without passing the checks." });
});
