import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { steer } from "../../src/runs/control.ts";
import { resumeRun } from "../../src/runs/resume.ts";
import { startRun } from "../../src/runs/start.ts";
import { folderWith } from "../support/folders.ts";
import { modelServer } from "../support/model-server.ts";
import { form, guided } from "./support.ts";

const PARTS = form(...["Date", "Poster", "Risks"].map((title) => `${title} | from: - | to: -`));
const NO_CREDIT = { kind: "credit", message: "No credit." };

test("the same seed asks with the same seeds, and another with others", async () => {
  const seeds = async (seed) => (await guided("A fair", { form: PARTS }, { seed })).questions.map((each) => each.seed);
  expect(await seeds(1)).toEqual(await seeds(1));
  expect(await seeds(1)).not.toEqual(await seeds(2));
});

test("a resumed run repeats no answer and no command", async () => {
  const command = ["echo tried >> log; false", NO_CREDIT, "echo fine"];
  const run = await guided("Do it", { form: form("It | from: - | to: -"), kind: "shell", command });
  expect(run.outcome).toBe("paused");
  expect((await resumeRun({ ...run.engine, settings: {} })).outcome).toBe("done");
  expect(run.questions.map(({ topic }) => topic)).toEqual(["form", "kind", "command", "command", "command"]);
  expect(run.read("log")).toBe("tried\n");
});

test("a command that a crash cut short is not run again", async () => {
  const says = { form: form("Pay | from: - | to: -"), kind: "shell", command: "echo paid >> log" };
  const run = await guided("Pay", says, { files: { log: "" } });
  const journal = join(run.root, ".milepost/runs/0001/journal.jsonl");
  const lines = readFileSync(journal, "utf8").split("\n");
  const asked = lines.findIndex((line) => line.includes('"shell"') && line.includes("echo paid"));
  const started = lines.findIndex((line, at) => at > asked && line.includes('"call_started"'));
  writeFileSync(journal, `${lines.slice(0, started + 1).join("\n")}\n`);
  await resumeRun({ ...run.engine, settings: {} });
  expect([run.read("final_report.md"), run.read("log")]).toEqual([
    expect.stringContaining("was interrupted"),
    "paid\n",
  ]);
});

test.each([
  ["change: Date", ["date", "poster", "risks", "date-2"]],
  ["add a new part", ["date", "poster", "risks", "letter"]],
  ["drop: Risks", ["date", "poster"]],
])("an instruction that the model takes for %j changes the plan, and later work hears it", async (steering, ids) => {
  const run = await guided("A fair", {
    form: [PARTS, form("Letter | from: - | to: -")],
    text: ["In May.", NO_CREDIT, "Come along."],
    steering,
  });
  steer({ workspace: run.root }, "Bitte anders.");
  const { outcome, state } = await resumeRun({ ...run.engine, settings: {} });
  expect(state.plan.subtasks.map(({ id }) => id)).toEqual(ids);
  expect(outcome).toBe("done");
  if (ids.length > 2) expect(run.asked("text").at(-1).text).toContain("Bitte anders.");
});

test("an instruction that bears on all the parts does not run a finished command again", async () => {
  const run = await guided("Log a line, then a poster", {
    form: form("Log | from: - | to: -", "Poster | from: - | to: -"),
    kind: ["shell", "writing"],
    command: "echo once >> log",
    text: [NO_CREDIT, "Come along."],
    steering: "change all",
  });
  steer({ workspace: run.root }, "In Dutch, please.");
  expect((await resumeRun({ ...run.engine, settings: {} })).outcome).toBe("done");
  expect(run.read("log")).toBe("once\n");
});

test("--guided works through a server that takes a grammar and echoes the start of its answer", async () => {
  const answers = [
    `Language:${form("Script | from: - | to: a.py")}`,
    "a.py is a new file",
    "writing",
    "```python\nprint(1)\n```",
  ];
  const server = await modelServer(() => answers.shift());
  const workspace = folderWith();
  const settings = { model: "compatible:small", baseUrl: server.url, guided: true, audit: false, sandbox: false };
  const run = await startRun({ goal: "Write a.py" }, { workspace, settings, env: { PATH: process.env.PATH } });
  expect(run.outcome).toBe("done");
  expect(readFileSync(join(workspace, "a.py"), "utf8")).toBe("print(1)\n");
});

test("under the user's own plan, an input that is not there stops the work", async () => {
  const subtasks = [{ id: "a", title: "Summary", objective: "Write the summary.", outputs: ["s.md"] }];
  const job = { plan: { data: { subtasks }, source: "The plan" } };
  const run = await guided("Summarise report.md", { name: " an existing file" }, { job });
  expect(run.outcome).toBe("unfinished");
  expect(run.notes).toContain("The goal needs report.md");
});

test("the report of a run that stops leads with the real cause, and says that nothing was changed", async () => {
  const says = {
    form: form("Summary | from: list.txt | to: s.txt", "Mail | from: s.txt | to: m.txt"),
    kind: "reading",
    relevant: "no",
  };
  const run = await guided("Sum up the lease in s.txt, then m.txt", says, { files: { "list.txt": "milk\n" } });
  const [headline, ...rest] = run.read("final_report.md").split("\n\n").slice(1);
  expect(headline).toContain("list.txt is about something else");
  expect(rest.join("\n")).toMatch(/Nothing\. No file was changed\..*Needs "Summary", which did not finish/s);
});
