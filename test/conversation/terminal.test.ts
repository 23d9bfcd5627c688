import { expect, test } from "vitest";
import { revise } from "../proof/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, gate, honest, milepost, subtask, textOf, until } from "../support/milepost.ts";

sampleThisFile();

const IN_A_TERMINAL = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

function atTerminal(job, flags = []) {
  const before = ["python3", "-c", IN_A_TERMINAL, process.execPath];
  const { child, ended, output } = job.start(flags, { before, input: null, env: { TERM: "xterm" } });
  let read = 0;
  async function after(text, keys) {
    await until(() =>
      text instanceof RegExp ? text.test(output.stdout.slice(read)) : output.stdout.includes(text, read),
    );
    read = output.stdout.length;
    child.stdin.write(keys);
  }
  return { after, ended };
}

test("a typed line steers the run, with its corrections, and Ctrl-C still interrupts", async () => {
  const job = await bench({ plan: [subtask("a")], worker: () => gate().opened, replanner: () => revise({}) });
  const { after, ended } = atTerminal(job);
  await until(() => job.asked("worker").length > 0);
  await after("Type to steer", "Keep it shoo");
  await after("Keep it shoo", "\x7frt\r");
  await after("From you: Keep it short", "\x03");
  expect((await ended).code).toBe(130);
  expect(job.journal().filter(({ type }) => type === "user_steered")).toMatchObject([{ text: "Keep it short" }]);
});

test("the planner's question and the plan are put at the terminal, and work starts only at a yes", async () => {
  const plan = [call("submit_plan", { subtasks: [subtask("a")] })];
  const job = await bench({
    planner: ({ turn }) => (turn === 0 ? [call("ask_user", { question: "Which city?" })] : plan),
    replanner: () => revise({ subtasks: [subtask("b")] }),
    worker: honest,
  });
  const { after, ended } = atTerminal(job, ["--confirm"]);
  await after("Which city?", "Lyon\r");
  await after("Type yes to start", "Add b\r");
  await until(() => job.asked("replanner").length > 0);
  expect(job.asked("worker")).toEqual([]);
  await after("2. Part b", "y\r");
  expect([(await ended).code, job.statuses()]).toEqual([0, { a: "done", b: "done" }]);
  expect(textOf(job.asked("worker")[0])).toMatch(/Lyon.*Add b/s);
});

test("a question waits for a half-typed instruction, no part of which becomes its answer", async () => {
  const typing = gate();
  const job = await bench({
    plan: [subtask("a")],
    worker: (request) =>
      request.turn === 0 ? typing.opened.then(() => [call("ask_user", { question: "Delete it?" })]) : honest(request),
    replanner: () => revise({}),
  });
  const { after, ended } = atTerminal(job);
  await until(() => job.asked("worker").length > 0);
  await after("Type to steer", "Never just say ");
  await after("Never just say", "");
  typing.open();
  await after(/A question is waiting.*\r\n› Never just say/, "yes\r");
  await after("Delete it?\r\n> ", "no\r");
  expect((await ended).code).toBe(0);
  const said = job.journal().filter(({ type }) => type === "user_steered");
  expect(Object.fromEntries(said.map(({ text, answers }) => [text, answers]))).toEqual({
    "Never just say yes": undefined,
    no: "a",
  });
});

test("a line that the run's end cuts short is shown as not sent", async () => {
  const typing = gate();
  const job = await bench({ plan: [subtask("a")], worker: (request) => typing.opened.then(() => honest(request)) });
  const { after, ended } = atTerminal(job);
  await until(() => job.asked("worker").length > 0);
  await after("Type to steer", "Keep it");
  await after("Keep it", "");
  typing.open();
  expect((await ended).stdout).toContain("Not sent, since the run stopped first: Keep it");
});

test("in a narrow terminal a row keeps what tells its subtask apart, and its time", async () => {
  const title = (city) => `Summarise the long interview that was held in ${city}`;
  const job = await bench({
    plan: ["Lyon", "Graz"].map((city) => subtask(city.toLowerCase(), { title: title(city) })),
  });
  await job.run();
  const narrow = ["sh", "-c", 'stty cols 40 && exec "$@"', "sh", process.execPath];
  const { stdout } = await milepost(["status"], { cwd: job.root, before: ["python3", "-c", IN_A_TERMINAL, ...narrow] });
  const starts = stdout.match(/^✓.{39}/gm);
  expect(starts).toEqual([expect.stringMatching(/Lyon +[\d.]+s/), expect.stringMatching(/Graz +[\d.]+s/)]);
});
