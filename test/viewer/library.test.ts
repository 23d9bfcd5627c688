import { rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { stateFolder } from "../../src/journal/state-folder.ts";
import { workClock } from "../../src/system/work-clock.ts";
import { fileName } from "../../src/viewer/documents.ts";
import { folderWith } from "../support/folders.ts";
import { chain, libraryOf, reply, startRun, subtask } from "./runs.ts";

/** Time that passes with the machine awake, so the steady clock moves with the date. */
function clock() {
  let uptime = process.uptime();
  const steady = vi.spyOn(process, "uptime").mockImplementation(() => uptime);
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => {
    vi.useRealTimers();
    steady.mockRestore();
  });
  return (seconds) => {
    vi.setSystemTime(Date.now() + seconds * 1000);
    for (let second = 0; second < seconds; second++) {
      uptime += 1;
      workClock();
    }
  };
}

test("a run with no ending is running while its lock is held, and interrupted after", async () => {
  const workspace = folderWith();
  const run = await startRun(workspace, chain(1));
  run.begin("s0");
  const library = libraryOf(workspace);
  const seen = async () => [library.index().runs[0].phase, (await library.get("run", "0001")).subtasks[0].status];
  const { version } = library.index().runs[0];
  expect(await seen()).toEqual(["running", "running"]);
  run.kill();
  expect(await seen()).toEqual(["interrupted", "pending"]);
  expect(library.index().runs[0].version).not.toBe(version);
});

test("an earlier run that was killed does not look alive because a later one is", async () => {
  const workspace = folderWith();
  (await startRun(workspace, chain(1), "# First\n\nMore words.")).kill();
  await startRun(workspace, chain(1), "Second");
  const runs = libraryOf(workspace).index().runs;
  expect(runs.map(({ phase, facts }) => `${facts.title} ${phase}`)).toEqual(["Second running", "First interrupted"]);
});

test("the timeline has overlapping spans for parallel work, and leaves out a pause", async () => {
  const pass = clock();
  const workspace = folderWith();
  const run = await startRun(workspace, [subtask("a"), subtask("b")]);
  run.begin("a");
  pass(1);
  run.begin("b");
  pass(2);
  run.finish("a");
  pass(3600);
  run.resume();
  run.append("subtask_started", { subtask: "b" });
  pass(4);
  run.finish("b");
  const { lanes, milestones } = await libraryOf(workspace).get("run", "0001");
  expect(lanes).toEqual([
    { subtask: "a", spans: [{ from: 0, to: 3000, status: "done" }] },
    {
      subtask: "b",
      spans: [
        { from: 1000, to: 3000, status: "pending" },
        { from: 3000, to: 7000, status: "done" },
      ],
    },
  ]);
  expect(milestones).toMatchObject([{ kind: "resume", workedMs: 3000, lines: [expect.stringContaining("1h")] }]);
});

test("a guided conversation shows the model's answers, and which calls code composed", async () => {
  const workspace = folderWith();
  const run = await startRun(workspace, chain(1));
  run.begin("s0");
  const call = (id) => ({ type: "call", id, name: "write_file", arguments: { content: "Hello", path: "s0.md" } });
  const answer = reply({ type: "text", text: "Hello" });
  run.append("model_answered", { conversation: "s0", key: "k", question: "What goes in s0.md?", reply: answer });
  run.append("calls_composed", { conversation: "s0", parts: [call("1")] });
  run.append("model_replied", { conversation: "s0", reply: reply(call("2")) });
  expect(await libraryOf(workspace).get("conversation", "0001", "s0")).toMatchObject([
    { label: "Brief" },
    { kind: "answer", question: "What goes in s0.md?", text: "Hello" },
    { kind: "call", gist: "s0.md", composed: true },
    { kind: "call", composed: false },
  ]);
});

test("a binary file and a lost version each say so, and the report still shows", async () => {
  const workspace = folderWith();
  const run = await startRun(workspace, chain(1));
  run.begin("s0");
  run.finish("s0", Buffer.from([0, 1, 2, 0, 0, 3, 0xff, 0, 0, 0, 4]));
  const library = libraryOf(workspace);
  const [{ after, path }] = (await library.get("run", "0001")).files;
  const reason = async () => (await library.get("file", "0001", fileName(after, path))).reason;
  expect(await reason()).toBe("A binary file of 11 bytes.");
  rmSync(stateFolder(workspace).versions, { recursive: true });
  expect(await reason()).toContain("missing or damaged");
  expect((await library.get("report", "0001")).join("")).toContain("missing or damaged");
});
