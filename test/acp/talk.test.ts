import { join } from "node:path";
import { expect, test } from "vitest";
import { sampleThisFile } from "../support/exhaustive.ts";
import { subtask } from "../support/milepost.ts";
import { agentBench, calls } from "./support.ts";

sampleThisFile();

const plans = (id) => calls("submit_plan", { subtasks: [subtask(id)] });

test("a planner's question is announced, and the answer goes to the session that asked", async () => {
  const job = await agentBench({
    plan: null,
    planner: ({ turn }) => [turn === 0 ? calls("ask_user", { question: "Which colour?" }) : plans("a")],
  });
  const told = join(job.home, "told");
  const ran = await job.run("--notify", `touch ${told}`);
  expect(ran).toMatchObject({ code: 3, stderr: expect.stringContaining("A question for you: Which colour?") });
  expect(job.read(told)).toBe("");
  await job.command("steer", "Blue.");
  expect((await job.command("resume")).code).toBe(0);
  const [first, second] = job.prompts("planner");
  expect(second).toMatchObject({ session: first.session, text: expect.stringContaining("Blue.") });
});

test("a planner answers a question, which is no Done, and cannot answer a job away", async () => {
  const job = await agentBench({
    plan: null,
    planner: () => [calls("answer", { text: "Forty-two." }), plans("a")],
  });
  const asked = await job.command("run", "What is six times seven?", "-m", "agent:stand-in", "--no-audit");
  expect(asked.stdout).toContain("Forty-two.");
  expect(asked.stdout).not.toContain("Done");
  expect(job.prompts()).toEqual([]);
  expect((await job.run()).stdout).toContain("Done: 1 of 1");
});

test("--continue keeps the agent, and tells its planner what came before", async () => {
  const job = await agentBench({ plan: null, planner: ({ turn }) => [plans(turn === 0 ? "a" : "b")] });
  expect((await job.run()).code).toBe(0);
  expect((await job.command("run", "--continue", "Add another.")).code).toBe(0);
  expect(job.prompts("planner")[1].text).toContain("Do the job.");
  expect(job.read("out/b.md")).toBe("The text of b.\n");
});
