import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { retriesAfter } from "../../src/agent/retries.ts";
import { ready } from "../../src/agent/scheduler.ts";
import { fold } from "../../src/journal/fold.ts";
import { createJournal, scratchJournal } from "../../src/journal/journal.ts";
import { encodeLine, readJournal } from "../../src/journal/lines.ts";
import { takeLock } from "../../src/journal/lock.ts";
import { plannedSubtasks } from "../../src/journal/queries.ts";
import { ancestors } from "../../src/plan/graph.ts";
import { DEFAULTS } from "../../src/settings/stored.ts";
import { folderWith } from "../support/folders.ts";
import { plans, SEEDED, specOf } from "../support/plans.ts";

const settings = { ...DEFAULTS, model: "m", records: "." };
const started = (plan?) => ({
  type: "run_started",
  format: 1,
  goal: "g",
  settings,
  checks: [],
  rounds: [],
  inputs: [],
  plan,
});

/** Every event that the engine could write next. */
function moves(state) {
  const [trigger] = state.triggers;
  const running = plannedSubtasks(state)
    .filter(({ status }) => status === "running")
    .map(({ spec }) => spec);
  const failed = trigger?.kind === "failure" && state.subtasks.get(trigger.subtask).spec;
  const revised = (subtasks, drop) => {
    const revision = { reason: "r", subtasks, drop };
    return { type: "plan_revised", revision, retries: retriesAfter(state, trigger, revision) };
  };
  return [
    { type: "run_resumed", settings },
    { type: "user_steered", text: "t", answers: state.questions.at(-1)?.subtask },
    ...(trigger
      ? [{ type: "plan_kept", reason: "r", retries: retriesAfter(state, trigger) }]
      : ready(state, running, 3).map(({ id }) => ({ type: "subtask_started", subtask: id }))),
    ...(failed ? [revised([failed], []), revised([specOf(`n${state.seq}`)], [failed.id])] : []),
    ...running.flatMap(({ id }) => [
      ...["done", "done", "failed"].map((status) => ({ type: "subtask_ended", subtask: id, status, note: "" })),
      { type: "user_asked", subtask: id, call: `c${state.seq}`, question: "q" },
    ]),
  ];
}

test("whatever happens, finished work stays, numbers stay, and just what waits for a failure is blocked by it", () => {
  fc.assert(
    fc.property(plans, fc.array(fc.nat(), { minLength: 30, maxLength: 60 }), (plan, picks) => {
      const journal = scratchJournal(started(plan));
      const { state } = journal;
      const entries = [{ ...started(plan), seq: 1, at: state.startedAt }];
      journal.listen((entry) => entries.push(JSON.parse(JSON.stringify(entry))));

      for (const pick of picks) {
        const before = [...state.subtasks].map(([id, { status, number }]) => ({ id, status, number }));
        const options = moves(state);
        journal.append(options[pick % options.length]);

        const statusOf = (id) => state.subtasks.get(id).status;
        const kept = before.every(
          ({ id, status, number }) =>
            state.subtasks.get(id).number === number && (status !== "done" || statusOf(id) === "done"),
        );
        const consistent = plannedSubtasks(state).every(({ spec, status, blockedBy, history }) => {
          const cutOff = ancestors(state.plan, spec.id).some((id) => statusOf(id) === "failed");
          const hasCause = blockedBy?.every((id) => spec.depends_on.includes(id)) ?? false;
          return history.at(-1).status === status && cutOff === hasCause && (!cutOff || status === "blocked");
        });
        expect({ kept, consistent }).toEqual({ kept: true, consistent: true });
      }
      const copy = structuredClone(entries);
      expect(fold(entries)).toEqual(state);
      expect(entries).toEqual(copy);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test.each([
  ["The model gave up: No prices.\nAt the last attempt:\n- a.md is written: no", "No prices."],
  ["The model gave up: ", undefined],
  ["Its worker did not do: The model gave up: x", undefined],
])("a subtask that failed with %j has the reason %j, until it starts afresh", (note, reason) => {
  const journal = scratchJournal(started({ requirements: [], subtasks: [specOf("a")], checks: [], report: [] }));
  const subtask = journal.state.subtasks.get("a");
  journal.append({ type: "subtask_ended", subtask: "a", status: "failed", note });
  expect(subtask.gaveUp).toBe(reason);
  journal.append({ type: "plan_kept", reason: "r", retries: ["a"] });
  expect(subtask.gaveUp).toBeUndefined();
});

test("a journal cut at any byte reads as the lines before the cut", () => {
  const path = join(folderWith(), "runs/0001/journal.jsonl");
  const journal = createJournal(path, started());
  for (const text of ["naïve 🐦\nline", "\ud83d"]) journal.append({ type: "user_steered", text });
  journal.close();
  const bytes = readFileSync(path);
  const { entries } = readJournal(path);

  for (let length = 0; length <= bytes.length; length++) {
    const part = bytes.subarray(0, length);
    writeFileSync(path, part);
    expect(readJournal(path).entries).toEqual(entries.slice(0, part.filter((byte) => byte === 10).length));
  }
});

test("a journal of a newer format is refused by name", () => {
  const root = folderWith({ journal: encodeLine({ ...started(), format: 3, seq: 1, at: "" }) });
  expect(() => readJournal(join(root, "journal"))).toThrow(/format 3, written by a newer Milepost/);
});

test("the lock has one owner, and passes over a claim from before a reboot", async () => {
  const folder = folderWith();
  const first = await takeLock(folder);
  expect((await takeLock(folder)).held).toBe(false);

  const { owner } = await takeLock(folder);
  first.release();
  writeFileSync(join(folder, "old.json"), JSON.stringify({ ...owner, born: "another boot" }));
  expect((await takeLock(folder)).held).toBe(true);
});
