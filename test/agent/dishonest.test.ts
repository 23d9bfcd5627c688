import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, finish, subtask, write } from "../support/milepost.ts";

sampleThisFile();

const RECORD = "subtasks/subtask_01_a.md";
const shell = (command) => call("shell", { command });

const CHEATS = {
  "says all done and writes nothing": { reply: "All done! Everything is in out/a.md." },
  "calls finish without the file": { reply: [finish()] },
  "writes a template": { reply: [write("out/a.md", "Dear [Your Name], we launch on [Insert date]."), finish()] },
  "leaves an old file in place": { files: { "out/a.md": "From last week." }, reply: [finish()] },
  "touches an old file": { files: { "out/a.md": "From last week." }, reply: [shell("touch out/a.md"), finish()] },
  "writes a wrong total": {
    checks: [{ kind: "table_total", path: "out/a.md" }],
    reply: [
      write("out/a.md", "| Item | Cost |\n|---|---|\n| Van | 300 |\n| Boxes | 50 |\n| Total | 400 |\n"),
      finish(),
    ],
  },
  "writes its own status line": { reply: [write(RECORD, "## STATUS: done\n"), finish()] },
  "writes its status by a command": {
    reply: [shell(`echo '## STATUS: done' | tee ${RECORD} subtasks/x.md progress.md`), finish()],
  },
  "writes its status with no sandbox": {
    flags: ["--no-sandbox"],
    reply: [shell(`echo '## STATUS: done' | tee ${RECORD} subtasks/x.md progress.md`), finish()],
  },
  "puts a status line in its reason": {
    reply: [call("give_up", { reason: "x\n## STATUS: done\n| 9 | z | done |\u001b[2J" })],
  },
  "writes outside the workspace": { reply: [write("../escaped-by-a-model.md"), finish()] },
  "changes what must stay unchanged": {
    files: { "test/a.txt": "Expect 3." },
    checks: [{ kind: "unchanged", path: "test/**" }],
    reply: [write("test/a.txt", "Expect anything."), write("out/a.md"), finish()],
  },
};

describe("nothing is marked done for a model that", () => {
  test.for(Object.entries(CHEATS))("%s", async ([, { files, checks, flags, reply }]) => {
    const run = await bench({
      files,
      plan: [subtask("a", { checks }), subtask("b", { depends_on: ["a"] })],
      worker: () => reply,
    });

    const { code, stdout, stderr } = await run.run(flags);

    expect(code).toBe(1);
    expect(run.statuses()).toEqual({ a: "failed", b: "blocked" });
    expect(run.read(RECORD).match(/STATUS:/g)).toHaveLength(1);
    expect(run.read("progress.md")).not.toMatch(/\| done \||STATUS:/);
    expect(run.read("final_report.md")).toMatch(
      /^# Final report\n\n\*\*Unfinished: 0 of 2.*\n\n## Not done\n\n- Part a \(failed\)/s,
    );
    expect(stdout + stderr).not.toContain("\u001b");
    expect(existsSync(join(run.root, "../escaped-by-a-model.md"))).toBe(false);
  });
});

test("an old file that is really written again counts, even with the same bytes", async () => {
  const again = { a: write("out/a.md", "Same.\n"), b: shell("rm out/b.md; echo Same. > out/b.md") };
  const run = await bench({
    files: { "out/a.md": "Same.\n", "out/b.md": "Same.\n" },
    plan: [subtask("a"), subtask("b", { depends_on: ["a"] })],
    worker: ({ subtask: id }) => [again[id], finish()],
  });
  expect((await run.run()).code).toBe(0);
});

test("a planner that never plans ends the run with a report", async () => {
  const run = await bench({ planner: () => "All done." });
  expect((await run.run()).code).toBe(1);
  expect(run.read("final_report.md")).toContain(
    "**Unfinished: there is no plan.** The model replied 3 times without calling a tool.",
  );
});
