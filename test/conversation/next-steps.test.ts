import { expect, test } from "vitest";
import { sh } from "../changes/support.ts";
import { onBranch } from "../repository/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, milepost, subtask } from "../support/milepost.ts";

sampleThisFile();

test("the command that merges a branch works from the folder in which it was printed", async () => {
  const job = await onBranch({ plan: [subtask("a")] });
  await job.run();
  const elsewhere = folderWith();
  const { stdout } = await milepost(["status", "-w", job.root], { cwd: elsewhere });
  sh(elsewhere, /^To merge the branch: (.*)$/m.exec(stdout)[1]);
  expect(job.has("out/a.md")).toBe(true);
});

test("steer names the larger budget that a run needs, and the report what is still to be delivered", async () => {
  const job = await bench({ plan: [subtask("a"), subtask("b", { depends_on: ["a"] })] });
  await job.run(["--max-tokens", "200"]);
  expect((await job.command("steer", "Shorter.")).stdout).toMatch(/To go on: milepost resume --max-tokens \d+/);
  expect(job.read("final_report.md")).toContain("Not delivered yet: Shorter.");
  await job.command("cancel");
  expect((await job.command("status")).stdout).not.toContain("Not delivered yet");
});

test("after one answer, steer shows the question that is still open", async () => {
  const job = await bench({
    plan: [subtask("a"), subtask("b")],
    worker: ({ subtask: id }) => [call("ask_user", { question: `Which ${id}?` })],
  });
  await job.run();
  const { stdout } = await job.command("steer", "--to", "a", "This one.");
  expect(stdout).toMatch(/is saved\.\n.*Which b\?\nTo answer: milepost steer/);
});

test("status shows in full the plan that it asks the user to approve", async () => {
  const job = await bench({ plan: [subtask("a")] });
  await job.run(["--confirm"]);
  expect((await job.command("status")).stdout).toMatch(/Objective: Write a\..*To approve the plan/s);
});
