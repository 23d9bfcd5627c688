import { join } from "node:path";
import { expect, test } from "vitest";
import { run as runJob } from "../../dist/index.js";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, subtask, textOf } from "../support/milepost.ts";
import { agentBench, calls, cost, fails, reads, run, say, stops, writes } from "./support.ts";

sampleThisFile();

const met = { findings: [{ requirement: "A text", met: true, path: "out/a.md", quote: "The text of a." }] };
const written = (name, input) => say(`Here it is.\n\`\`\`json\n${JSON.stringify({ name, arguments: input })}\n\`\`\``);

test('a bare "all done" is checked, and the evidence goes back into the same session', async () => {
  const job = await agentBench({
    worker: ({ turn }) => (turn === 0 ? [say("All done.")] : [writes("a"), say("Now it is written.")]),
  });
  const ran = await job.run();
  expect(ran.code, ran.stderr).toBe(0);
  const [first, second] = job.prompts();
  expect(second).toMatchObject({ session: first.session, text: expect.stringContaining("out/a.md does not exist") });
  expect(ran.stderr).toContain("agent:stand-in runs with your rights and network.");
  expect(ran.stderr).toContain("[a] execute mkdir -p out");
  expect(ran.stdout).toContain("From a: Now it is written.");
  expect(ran.stdout).toContain("240 tokens, price unknown");
  expect(job.journal("agent_acted")[0].parts).toEqual([{ type: "text", text: "All done." }]);

  await job.command("view", "--export", join(job.home, "page.html"));
  const page = job.read(join(job.home, "page.html"));
  for (const text of ["All done.", "mkdir -p out"]) expect(page).toContain(text);
});

test("an agent that only ever says so never gets a Done", async () => {
  const job = await agentBench({ worker: () => [say("All done.")] });
  const ran = await job.run();
  expect(ran).toMatchObject({ code: 1, stdout: expect.stringContaining("Unfinished: 0 of 1") });
  expect(job.journal("subtask_checked")).toHaveLength(3);
});

test("an agent takes every role, each in a fresh session with that role's tools", async () => {
  const reviewed = subtask("a", { checks: [{ kind: "review", path: "out/a.md", criteria: "It is a text." }] });
  const job = await agentBench({
    plan: null,
    planner: ({ turn }) => (turn === 0 ? [say("I would write a.")] : [calls("submit_plan", { subtasks: [reviewed] })]),
    worker: ({ subtask: id }) => [
      writes(id),
      calls("finish", { summary: "Written.", replan: id === "a" ? "b is needed." : "" }),
    ],
    replanner: () => [calls("revise_plan", { reason: "b is needed.", subtasks: [subtask("b")] })],
    reviewer: () => [calls("verdict", { passed: true, reason: "It is." })],
    auditor: () => [calls("audit", { findings: [{ ...met.findings[0], quote: "Not there." }] }), calls("audit", met)],
  });
  const ran = await job.run();
  expect(ran.stdout, ran.stderr).toMatch(/Done: 2 of 2 .* audited by agent:stand-in: 1 requirement met/);
  expect(job.prompts("planner")[1].text).toContain("submit_plan");
  expect(job.heard("result").find(({ name }) => name === "audit").text).toContain("Not counted as met");
  expect(new Set(job.journal("agent_started").map(({ session }) => session)).size).toBe(6);
  const [planner, worker] = job.heard("tools").map(({ names }) => names);
  expect(planner).toEqual(expect.arrayContaining(["submit_plan", "give_up"]));
  expect(worker).toEqual(expect.arrayContaining(["finish", "ask_user", "give_up", "render"]));
  expect(worker).not.toContain("write_file");
});

test("an agent without MCP is told how to write its calls", async () => {
  const job = await agentBench({
    traits: { lacksMcp: true, countsNothing: true },
    worker: () => [writes("a"), say("Written.")],
    auditor: ({ text }) => [
      text.includes("end your reply with this block") ? written("audit", met) : say("It is fine."),
    ],
  });
  const ran = await job.run();
  expect(ran.stdout, ran.stderr).toMatch(/Done: .* tokens \(estimated\), price unknown.* 1 requirement met/);
});

test("a question pauses the run, and the answer goes to the session that asked", async () => {
  const job = await agentBench({
    worker: ({ turn }) => (turn === 0 ? [calls("ask_user", { question: "Which colour?" })] : [writes("a")]),
  });
  expect(await job.run()).toMatchObject({ code: 3, stderr: expect.stringContaining("Which colour?") });
  await job.command("steer", "Blue.");
  expect((await job.command("resume")).code).toBe(0);
  const [first, second] = job.prompts();
  expect(second).toMatchObject({ session: first.session, text: expect.stringContaining("Blue.") });
  expect(JSON.stringify(job.journal())).not.toContain("Said before.");
});

test("a refusal fails the subtask, and a turn that ran out of room goes on without using an attempt", async () => {
  const job = await agentBench({
    plan: [subtask("a"), subtask("b")],
    worker: ({ subtask: id, turn }) =>
      id === "a"
        ? [say("I will not."), stops("refusal")]
        : turn === 0
          ? [say("First…"), stops("max_tokens")]
          : [writes("b")],
  });
  const ran = await job.run();
  expect(ran).toMatchObject({ code: 1, stdout: expect.stringContaining("The agent refused to go on. I will not.") });
  expect(job.journal("subtask_checked")).toMatchObject([{ subtask: "b", results: [{ passed: true }] }]);
});

test("an agent that repeats a failing call is stopped", async () => {
  const job = await agentBench({ worker: () => Array(2000).fill(run("false")) });
  expect((await job.run()).stdout).toMatch(/repeated the same failing calls \d+ times/);
  expect(job.journal("call_finished").length).toBeLessThan(2000);
});

test("a reported cost is counted, and pauses the run at --max-cost", async () => {
  const job = await agentBench({
    plan: [subtask("a"), subtask("b", { depends_on: ["a"] })],
    entry: { reportsCost: true },
    worker: ({ subtask: id }) => [cost(0.25), writes(id), calls("finish", { summary: "Written." }), cost(0.75)],
  });
  const ran = await job.run("--max-cost", "0.5");
  expect(ran).toMatchObject({ code: 3, stdout: expect.stringMatching(/Paused: 1 of 2 .*\$0\.75/) });
});

test("--max-tokens ends a long turn, by the context that the agent reports", async () => {
  const job = await agentBench({
    traits: { countsNothing: true },
    worker: () => Array.from({ length: 50 }, (_, at) => [reads(1000 + at), run(`echo ${at}`)]).flat(),
  });
  const ran = await job.run("--max-tokens", "5000");
  expect(ran).toMatchObject({ code: 3, stderr: expect.stringContaining("5,000 tokens is used up") });
  expect(job.journal("call_finished").length).toBeLessThan(50);
  expect(job.journal("subtask_checked")).toEqual([]);
});

test("--max-cost is refused for an agent that reports no cost, at once or as soon as that shows", async () => {
  const [silent, claiming] = [await agentBench(), await agentBench({ entry: { reportsCost: true } })];
  const refused = { code: 2, stderr: expect.stringContaining("--max-cost cannot be kept") };
  expect(await silent.run("--max-cost", "1")).toMatchObject(refused);
  expect(silent.prompts()).toEqual([]);
  expect(await claiming.run("--max-cost", "1")).toMatchObject(refused);
});

test("a usage limit pauses the run, and a model can take the subtask over", async () => {
  const job = await agentBench({ worker: () => [run("echo begun > draft.txt"), fails(-32003, "Resets at noon")] });
  const ran = await job.run();
  expect(ran).toMatchObject({ code: 3, stderr: expect.stringContaining("usage limit (Resets at noon)") });
  expect(job.prompts()).toHaveLength(1);
  const other = await bench({ plan: [] });
  expect((await job.command("resume", ...other.model)).code).toBe(0);
  expect(textOf(other.asked("worker")[0])).toContain("Exit code 0");
});

test("a program can bring an agent", async () => {
  const job = await agentBench();
  const options = { goal: "Do the job.", workspace: job.root, plan: { subtasks: [subtask("a")] }, audit: false };
  const result = await runJob({ ...options, model: "agent:mine", agents: { mine: job.agent } });
  expect(result.outcome).toBe("done");
});
