import { randomInt } from "node:crypto";
import { expect, test } from "vitest";
import { processesMarked } from "../support/evaluation.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { until } from "../support/milepost.ts";
import { agentBench, CRASH, calls, HANG, HAS_FENCE, run, say, WAIT, writes } from "./support.ts";

sampleThisFile();

/** A command that marks its process, so that it can be told from any other. */
const longSleep = () => `env MARK=${randomInt(1e9)} sleep 600`;
const isRunning = (command) => processesMarked(command.split(" ")[1]).length > 0;

test.each([
  ["loads its session", {}, "Your session was interrupted."],
  ["starts afresh, and is told what is there", { forgets: true }, "What it did is still there: draft.txt (created)."],
])("after a kill, the agent %s", async (_, traits, told) => {
  const job = await agentBench({
    traits,
    worker: ({ turn }) => (turn === 0 ? [run("echo x > draft.txt"), WAIT] : [writes("a")]),
  });
  const { child, ended } = job.start();
  await until(() => job.has("draft.txt") && job.journal("files_changed").length > 0);
  child.kill("SIGKILL");
  await ended;
  expect((await job.command("resume")).code).toBe(0);
  const [first, second] = job.prompts();
  expect(second.text).toContain(told);
  expect(second.session === first.session).toBe(!traits.forgets);
  await job.command("undo");
  expect(job.has("draft.txt")).toBe(false);
});

test.each([
  ["pause", 3, []],
  ["cancel", 1, ["--no-sandbox"]],
])("%s ends an agent that is deaf to it, with all that it started", async (command, code, flags) => {
  const sleep = longSleep();
  const job = await agentBench({ worker: () => [run(sleep)] });
  const { ended } = job.start(...flags);
  await until(() => isRunning(sleep));
  await job.command(command);
  expect((await ended).code).toBe(code);
  await until(() => !isRunning(sleep));
  expect(job.journal("call_finished")).toMatchObject([{ result: { failed: true } }]);
});

test.skipIf(!HAS_FENCE)("not even a daemon outlives a killed Milepost", async () => {
  const sleep = longSleep();
  const job = await agentBench({ worker: () => [run(`setsid ${sleep} &`), WAIT] });
  const { child, ended } = job.start();
  await until(() => isRunning(sleep));
  child.kill("SIGKILL");
  expect((await ended).signal).toBe("SIGKILL");
  await until(() => !isRunning(sleep));
});

test("the user's words end the turn and go into the same session, and use no attempt", async () => {
  const job = await agentBench({
    worker: ({ turn }) => (turn === 0 ? [say("Thinking."), WAIT] : [writes("a")]),
    replanner: () => [calls("revise_plan", { reason: "The plan holds." })],
  });
  const { ended } = job.start();
  await until(() => job.prompts().length > 0);
  await job.command("steer", "Use pears.");
  expect((await ended).code).toBe(0);
  const [first, second] = job.prompts();
  expect(second).toMatchObject({ session: first.session, text: "From the user, just now: Use pears." });
  expect(job.journal("subtask_checked")).toHaveLength(1);
});

test.each([
  ["crashes", CRASH, "ended without warning (exit code 7): The stand-in has crashed."],
  ["hangs", HANG, "made no progress for"],
])("an agent that %s is started again", async (_, step, said) => {
  const job = await agentBench({ worker: ({ turn }) => (turn === 0 ? [say("Starting."), step] : [writes("a")]) });
  expect(await job.run("--silence-timeout", "8s")).toMatchObject({ code: 0, stderr: expect.stringContaining(said) });
});

test("one that keeps crashing pauses the run", async () => {
  const job = await agentBench({ worker: () => [say("Starting."), CRASH] });
  expect(await job.run()).toMatchObject({ code: 3, stdout: expect.stringContaining("Paused") });
  expect(job.prompts()).toHaveLength(3);
});

test("a turn in which nothing at all came is a fault of the agent, and no finish", async () => {
  const job = await agentBench({ worker: () => [] });
  expect(await job.run()).toMatchObject({ code: 3, stderr: expect.stringContaining("without a word") });
  expect(job.journal("subtask_checked")).toEqual([]);
});

test("a subtask's deadline ends its agent", async () => {
  const job = await agentBench({ worker: () => [WAIT] });
  const ran = await job.run("--subtask-timeout", "2s");
  expect(ran).toMatchObject({ code: 1, stdout: expect.stringContaining("past its deadline") });
});
