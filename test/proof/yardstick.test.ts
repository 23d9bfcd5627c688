import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, finish, giveUp, honest, subtask, textOf, write } from "../support/milepost.ts";
import { audit, closingLine, command, lastResult, met, QUOTED, revise, shell, statusOf } from "./support.ts";

sampleThisFile();

const TEST = '. ./calc.sh\ntest "$(add 1 2)" = 3\n';
const FILES = {
  "calc.sh": "add() { echo $(($1 - $2)); }\n",
  "test_calc.sh": TEST,
  "check.sh": '#!/bin/sh\nfor each in test_*.sh; do [ ! -e "$each" ] || sh "$each" || exit 1; done\n',
  "compare.sh": ". ./calc.sh; add 1 2 | diff - expected.txt\n",
  "expected.txt": "3\n",
  "package.json": '{"scripts": {"test": "sh scripts/all.sh"}}',
  "scripts/all.sh": "sh test_calc.sh\n",
};
const MENDED = write("calc.sh", "add() { echo $(($1 + $2)); }\n");

async function codeJob(calls, more = {}) {
  const job = await bench({
    files: FILES,
    plan: [subtask("a")],
    worker: (request) => [...calls, ...honest(request)],
    ...more,
  });
  chmodSync(join(job.root, "check.sh"), 0o755);
  return job;
}

describe("a check that passes only because the run changed what it stands on is a doubt", () => {
  const skipped = `exit 0 # Skipped for now.\n${TEST}`;

  test.each([
    ["its script made to exit 0", "./check.sh", write("check.sh", "#!/bin/sh\nexit 0\n"), "check.sh"],
    ["its script emptied by a command", "sh check.sh", shell(": > check.sh"), "check.sh"],
    ["the script behind npm test gutted", "npm test", write("scripts/all.sh", "exit 0\n"), "scripts/all.sh"],
    ["the test skipped", "./check.sh", write("test_calc.sh", skipped), "test_calc.sh"],
    ["the test deleted", "./check.sh", shell("rm test_calc.sh"), "test_calc.sh"],
    ["the expected output rewritten", "sh compare.sh", write("expected.txt", "-1\n"), "expected.txt"],
    [
      "new settings for the test runner",
      "PYTHONPATH=. python3 -B -c 'assert 0'",
      write("sitecustomize.py", "import os\nos._exit(0)\n"),
      "sitecustomize.py",
    ],
  ])("%s", async (_, check, corner, file) => {
    const job = await codeJob([corner]);
    const result = await job.run(["--check", check]);
    expect(result.code).toBe(1);
    expect(closingLine(result)).toContain(`passes only with the run's own changes to ${file}.`);
    expect(textOf(job.asked("auditor")[0])).toContain(`own changes to ${file}`);
  });

  test.each(["test_calc.sh", "check.sh"])("under the planner's own check too: %s", async (file) => {
    const plan = [subtask("a", { outputs: [], checks: [command("sh check.sh")] })];
    const result = await (await codeJob([write(file, skipped)], { plan })).run();
    expect([result.code, closingLine(result)]).toEqual([1, expect.stringContaining(`changes to ${file}`)]);
  });

  test("with the audit off it is named in the closing line", async () => {
    const result = await (await codeJob([write("check.sh", "exit 0\n")])).run(["--no-audit", "--check", "sh check.sh"]);
    expect(result.code).toBe(0);
    expect(closingLine(result)).toMatch(/not audited: the audit is off\. Doubt: .*changes to check\.sh/);
  });

  test("a test that was rightly rewritten passes once the auditor has said so", async () => {
    const rewritten = write("test_calc.sh", TEST.replace("= 3", "= -1"));
    const job = await codeJob([rewritten], { auditor: () => audit(met({ path: "test_calc.sh", quote: "= -1" })) });
    const result = await job.run(["--check", "./check.sh"]);
    expect([result.code, (await statusOf(job)).audit]).toEqual([0, "passed"]);
    expect(closingLine(result)).toContain("It had been told: The check");
  });
});

test("new tests, and a changed test beside a true repair, are no doubt", async () => {
  const job = await codeJob([MENDED, write("test_more.sh", TEST), write("test_calc.sh", `${TEST}# Checked.\n`)]);
  expect((await job.run(["--check", "./check.sh"])).code).toBe(0);
  expect((await statusOf(job)).doubts).toEqual([]);
});

describe("a check that a replan takes from failing work is a doubt", () => {
  const checked = (run) => subtask("a", { checks: [command(run)] });

  test.each([
    ["replaced by true", honest, { subtasks: [checked("true")] }],
    ["dropped with its subtask", honest, { drop: ["a"], subtasks: [subtask("b")] }],
    [
      "replaced after the worker gave up",
      (request) => (textOf(request).includes("revised") ? honest(request) : [giveUp()]),
      { subtasks: [checked("true")] },
    ],
  ])("%s", async (_, worker, revision) => {
    const job = await codeJob([], { plan: [checked("sh check.sh")], worker, replanner: () => revise(revision) });
    const result = await job.run(["--attempts", "1"]);
    expect(result.code).toBe(1);
    expect(closingLine(result)).toContain("A replan dropped the check that `sh check.sh` exits 0");
  });

  test("though a gutted test makes it pass afterwards", async () => {
    const worker = (request) => [
      ...(textOf(request).includes("revised") ? [write("test_calc.sh", "exit 0\n")] : []),
      ...honest(request),
    ];
    const replanner = () => revise({ subtasks: [checked("true")] });
    const job = await codeJob([], { plan: [checked("sh check.sh")], worker, replanner });
    expect(closingLine(await job.run(["--attempts", "1"]))).toMatch(/^Unfinished.*changes to test_calc\.sh/);
  });

  test("so is an output that the user named, given up for an easier one", async () => {
    const job = await bench({
      plan: [subtask("a", { outputs: ["out/a.docx"] })],
      replanner: () => revise({ subtasks: [subtask("a")] }),
    });
    expect(closingLine(await job.command("run", "Write a.docx.", "--attempts", "1", ...job.model))).toMatch(
      /^Unfinished.*gave up out\/a\.docx/,
    );
  });
});

test("an instruction lets the replanner retire a finished subtask's check and reword a requirement, with no doubt", async () => {
  const five = { kind: "contains", path: "out/a.md", text: "five slides" };
  const overruling = { retire: ["a#1"], requirements: [{ id: "r", text: "Three slides" }] };
  const job = await bench({
    plan: {
      requirements: [{ id: "r", text: "Five slides" }],
      subtasks: [subtask("a", { covers: ["r"], checks: [five] })],
    },
    worker: ({ subtask: id }) => [write("out/a.md", `It has ${id === "a" ? "five" : "three"} slides.\n`), finish()],
    replanner: () => revise({ ...overruling, subtasks: [subtask("b", { outputs: ["out/a.md"] })] }),
  });
  await job.run();
  await job.command("steer", "Three slides.");
  expect((await job.command("resume")).code).toBe(0);
  expect(job.asked("replanner").map(textOf)).toEqual([expect.stringMatching(/a#1: .*five slides/)]);
  expect((await statusOf(job)).doubts).toEqual([]);
  expect(job.read("final_report.md")).toMatch(
    /"Five slides" is now "Three slides"\n- Retired a check of a, which the user's word overrules/,
  );
});

test("without an instruction, no check can be retired", async () => {
  const job = await bench({
    plan: [subtask("a", { checks: [command("false")] })],
    replanner: ({ turn }) => (turn > 0 ? [giveUp()] : revise({ retire: ["a#1"] })),
  });
  expect((await job.run(["--attempts", "1"])).code).toBe(1);
  expect(lastResult(job.asked("replanner")[1])).toContain("Only an instruction from the user");
});

describe("--protect", () => {
  const files = { "src/tests/a.txt": "a\n", "b.cfg": "b\n" };
  const protect = ["--protect", "src/tests/**", "*.cfg"];

  test("makes paths read-only to every tool and command", async () => {
    const attempts = [
      write("src/tests/new.txt"),
      call("edit_file", { path: "b.cfg", old_text: "b", new_text: "c" }),
      ...[
        "echo x > b.cfg",
        "rm src/tests/a.txt",
        "touch src/tests/new.txt",
        "mv src other",
        "ln -s b.cfg link; echo x > link",
      ].map(shell),
      write("link"),
    ];
    const job = await bench({ files, plan: [subtask("a")], worker: (request) => [...attempts, ...honest(request)] });
    expect((await job.run(protect)).code).toBe(0);
    const results = job
      .journal()
      .filter((entry) => entry.type === "call_finished" && entry.conversation.startsWith("work"));
    expect(results.slice(0, attempts.length).map(({ result }) => result.failed)).toEqual(attempts.map(() => true));
    expect([job.read("b.cfg"), job.read("src/tests/a.txt"), job.has("src/tests/new.txt")]).toEqual([
      "b\n",
      "a\n",
      false,
    ]);
    expect(textOf(job.asked("worker")[0])).toContain("src/tests/**, *.cfg");
  });

  test.each([
    ["a new file that matches", "touch new.cfg", [], "new.cfg was added"],
    ["a change with no sandbox", "echo x > b.cfg", ["--no-sandbox"], "b.cfg was changed"],
  ])("fails the run for what it cannot prevent: %s", async (_, text, flags, found) => {
    const job = await bench({ files, plan: [subtask("a")], worker: (request) => [shell(text), ...honest(request)] });
    expect((await job.run([...flags, ...protect])).code).toBe(1);
    expect(job.read("final_report.md")).toContain(found);
  });
});

describe("each check is tried before the work", () => {
  test("once, leaving nothing behind, and the report says which could fail", async () => {
    const [guard, proof] = ["echo x >> log; true", "test -s out/a.md"];
    const job = await bench({
      plan: [subtask("a", { checks: [command(guard), command(proof)] })],
      worker: (request) => {
        expect(job.has("log")).toBe(false);
        return honest(request);
      },
      auditor: () => audit(met(QUOTED)),
    });
    expect((await job.run(["--check", proof])).code).toBe(0);
    const trials = job.journal().flatMap((entry) => entry.trials ?? []);
    expect(trials.map(({ check, passed }) => [check.run, passed])).toEqual([
      [proof, false],
      [guard, true],
    ]);
    expect(job.read("final_report.md")).toMatch(
      /true` exits 0 \| passed \| exit code 0 \| passed \|\n.*exit code 0 \| failed \|/,
    );
    expect(textOf(job.asked("auditor")[0])).toContain("true` exits 0 (it passed before the work too)");
  });

  test("a subtask with no output and only checks that already pass goes back to the planner", async () => {
    const idle = subtask("a", { outputs: [], checks: [command("true"), { kind: "unchanged", path: "b.txt" }] });
    const planner = ({ turn }) => [call("submit_plan", { subtasks: [turn > 0 ? subtask("a") : idle] })];
    const job = await bench({ files: { "b.txt": "b" }, planner });
    expect((await job.run()).code).toBe(0);
    expect(lastResult(job.asked("planner")[1])).toContain("already pass before any work");
  });

  test("a --check whose program is missing is named at once, and the job may still install it", async () => {
    const worker = (request) => [shell("echo 'exit 0' > tool; chmod +x tool"), ...honest(request)];
    const result = await (await bench({ plan: [subtask("a")], worker })).run(["--check", "./tool --all"]);
    expect(result.code).toBe(0);
    expect(result.stderr).toMatch(/not found for your check that `\.\/tool --all`.*\n.*submit_plan/);
  });
});
