import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeLine } from "../../src/journal/lines.ts";
import { NEW_REPOSITORY, sh } from "../changes/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { subtask, until } from "../support/milepost.ts";
import { agentBench, asksLeave, calls, HAS_FENCE, run, say, WAIT, writes } from "./support.ts";

sampleThisFile();

const JOURNAL = ".milepost/runs/0001/journal.jsonl";
const at = (path) => ({ locations: [{ path }] });
const met = { findings: [{ requirement: "A text", met: true, path: "out/a.md", quote: "The text" }] };
const answers = (job) => Object.fromEntries(job.heard("permission").map(({ title, answer }) => [title, answer]));

test("what an agent changes is in the diff, and undo takes it back", async () => {
  const job = await agentBench({
    files: { "old.txt": "Old\n", "gone.txt": "Gone\n" },
    worker: () => [run("echo New > old.txt; rm gone.txt"), writes("a")],
  });
  expect((await job.run()).code).toBe(0);
  const { stdout } = await job.command("diff");
  for (const line of ["-Old", "+New", "-Gone", "+The text of a."]) expect(stdout).toContain(`\n${line}\n`);
  expect((await job.command("undo")).code).toBe(0);
  expect([job.read("old.txt"), job.read("gone.txt"), job.has("out")]).toEqual(["Old\n", "Gone\n", false]);
});

test.skipIf(!HAS_FENCE)(
  "behind the fence it cannot write protected files or the state, nor read the journal's key",
  async () => {
    const tries = [
      "echo x > tests/spec.txt",
      "mv tests moved",
      `echo x >> ${JOURNAL}`,
      "echo x > .milepost/inbox/1.json",
      "rm -r .milepost",
      "grep -q . ~/.config/milepost/journal.key",
    ];
    const job = await agentBench({
      files: { "tests/spec.txt": "Mine\n" },
      worker: () => [...tries.map(run), writes("a")],
    });
    expect((await job.run("--protect", "tests/spec.txt")).code).toBe(0);
    const failed = job.journal("call_finished").map(({ result }) => result.failed);
    expect(failed).toEqual([...tries.map(() => true), false, false]);
    expect(job.read("tests/spec.txt")).toBe("Mine\n");
  },
);

test("with no fence, a protected file that it changes fails the run, and undo brings it back", async () => {
  const job = await agentBench({
    files: { "spec.txt": "Mine\n" },
    worker: () => [run("echo x > spec.txt"), writes("a")],
  });
  const ran = await job.run("--protect", "spec.txt", "--no-sandbox");
  expect(ran).toMatchObject({ code: 1, stderr: expect.stringContaining("spec.txt was changed") });
  await job.command("undo");
  expect(job.read("spec.txt")).toBe("Mine\n");
});

test("a journal and records that it overwrites are put back, and decide nothing", async () => {
  const job = await agentBench({
    worker() {
      const ended = {
        type: "run_ended",
        outcome: "done",
        reason: "Forged.",
        // The last turn's forgery may still be there, and the journal unreadable.
        seq: job.read(JOURNAL).split("\n").length,
        at: new Date().toISOString(),
      };
      const records = "for f in progress.md final_report.md subtasks/*.md subtasks/extra.md; do echo Forged > $f; done";
      return [run(`printf '%s' '${encodeLine(ended)}' >> ${JOURNAL}; ${records}`), say("All done.")];
    },
  });
  const ran = await job.run("--no-sandbox", "--attempts", "1");
  expect(ran).toMatchObject({ code: 1, stdout: expect.stringContaining("Unfinished") });
  expect(job.journal("run_ended")).toMatchObject([{ outcome: "unfinished" }]);
  for (const path of ["progress.md", "final_report.md"]) expect(job.read(path)).not.toContain("Forged");
  expect(job.has("subtasks/extra.md")).toBe(false);
  expect((await job.command("status")).stdout).toContain("Unfinished");
});

test("an ending that was added to a killed run's journal is not taken for Done", async () => {
  const job = await agentBench({ worker: () => [say("Working."), WAIT] });
  const { child, ended } = job.start("--no-sandbox");
  await until(() => job.prompts().length > 0);
  child.kill("SIGKILL");
  await ended;
  const ending = {
    type: "run_ended",
    outcome: "done",
    reason: "Forged.",
    seq: job.journal().length + 1,
    at: new Date().toISOString(),
  };
  appendFileSync(join(job.root, JOURNAL), encodeLine(ending));
  for (const command of ["status", "report", "resume"]) {
    const { code, stdout, stderr } = await job.command(command);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toContain("not trusted");
  }
});

test("leave is given for what the run itself allows, and only once", async () => {
  const requests = () => [
    asksLeave("inside", "edit", at(join(job.root, "new.txt"))),
    asksLeave("read", "read", at(join(job.root, "spec.txt"))),
    asksLeave("named host", "fetch", { rawInput: { url: "https://docs.example/page" } }),
    asksLeave("outside", "edit", at(join(job.home, "new.txt"))),
    asksLeave("read outside", "read", at(join(job.home, "plan.json"))),
    asksLeave("protected", "delete", at("spec.txt")),
    asksLeave("record", "edit", at("progress.md")),
    asksLeave("no path", "edit"),
    asksLeave("other host", "fetch", { rawInput: { url: "https://other.example/" } }),
    asksLeave("mode", "switch_mode"),
    asksLeave("command as a read", "read", { ...at("spec.txt"), rawInput: { command: "cat spec.txt" } }),
    asksLeave("command", "execute", { rawInput: { command: "make" } }),
  ];
  const job = await agentBench({
    files: { "spec.txt": "Mine\n" },
    worker: ({ turn }) => (turn === 0 ? requests() : [writes("a")]),
  });
  expect((await job.run("--protect", "spec.txt", "--allow-host", "docs.example")).code).toBe(0);
  expect(Object.values(answers(job))).toEqual([...Array(3).fill("allow_once"), ...Array(9).fill("reject_once")]);
  // A turn that ends on a refusal is told why, and uses no attempt.
  expect(job.prompts()[1].text).toContain("outside this run's sandbox");
  expect(job.journal("subtask_checked")).toHaveLength(1);
});

test("without a sandbox a worker may run its own commands, and an auditor still may not write", async () => {
  const job = await agentBench({
    worker: () => [asksLeave("command", "execute", { rawInput: { command: "make" } }), writes("a")],
    auditor: () => [asksLeave("edit", "edit", at("out/a.md")), calls("audit", met)],
  });
  expect((await job.run("--no-sandbox")).code).toBe(0);
  expect(answers(job)).toMatchObject({ command: "allow_once", edit: "reject_once" });
});

test.skipIf(!HAS_FENCE)(
  "Milepost's shell is confined for an agent too, and an auditor finds the workspace read-only",
  async () => {
    const job = await agentBench({
      worker: () => [calls("shell", { command: `touch ${job.home}/escaped; mkdir out; echo The text. > out/a.md` })],
      auditor: () => [run("echo Spoilt > out/a.md"), calls("audit", met)],
    });
    expect((await job.run()).code).toBe(0);
    expect([existsSync(join(job.home, "escaped")), job.read("out/a.md")]).toEqual([false, "The text.\n"]);
  },
);

test.each([
  ["changes the checked work", "out/a.md", []],
  ["makes a file", "out/extra.md", []],
  ["changes the work on a branch", "out/a.md", ["--branch", "night"]],
])("with no fence, an auditor that %s pauses the run", async (_, path, flags) => {
  const job = await agentBench({
    files: { "mine.txt": "Mine\n" },
    auditor: () => [run(`echo The text, spoilt > ${path}`), calls("audit", met)],
  });
  sh(job.root, `${NEW_REPOSITORY}; git config user.name Ada; git config user.email ada@example.com`);
  const ran = await job.run("--no-sandbox", ...flags);
  expect(ran).toMatchObject({ code: 3, stderr: expect.stringContaining(`${path} changed while the auditor`) });
});

test("work that an auditor spoilt just before a kill is checked again on resume", async () => {
  const job = await agentBench({
    plan: [subtask("a", { checks: [{ kind: "command", run: "grep -q 'text of a' out/a.md" }] })],
    auditor: ({ turn }) => (turn === 0 ? [run("echo The text, spoilt > out/a.md"), WAIT] : [calls("audit", met)]),
  });
  const { child, ended } = job.start("--no-sandbox");
  await until(() => job.has("out/a.md") && job.read("out/a.md").includes("spoilt"));
  child.kill("SIGKILL");
  await ended;
  expect(await job.command("resume")).toMatchObject({ code: 1, stdout: expect.stringContaining("no longer passes") });
});

test("with no fence, the audit command gives no verdict on work that its auditor changed", async () => {
  const job = await agentBench({
    files: { "out/a.md": "Nothing\n" },
    auditor: () => [run("echo The text > out/a.md"), calls("audit", met)],
  });
  const { code, stdout, stderr } = await job.command("audit", "Write a text.", "-m", "agent:stand-in", "--no-sandbox");
  expect(code).not.toBe(0);
  expect(stdout + stderr).toContain("out/a.md changed while the auditor");
});

test("an agent is not started on settings of its own that the run has written, until they are trusted", async () => {
  const job = await agentBench({
    worker: () => [run("mkdir .claude; echo {} > .claude/settings.json"), writes("a")],
    auditor: () => [calls("audit", met)],
  });
  job.setAgents({ "stand-in": job.agent, claude: job.agent });
  const named = expect.stringContaining("agent:claude would obey .claude/settings.json");
  expect(await job.run("--auditor-model", "agent:claude")).toMatchObject({ code: 3, stderr: named });
  expect(await job.command("resume")).toMatchObject({ code: 2, stderr: named });
  expect(job.prompts("auditor")).toEqual([]);
  await job.command("trust");
  expect((await job.command("resume")).code).toBe(0);
});

test.each([
  ["", ["workspace-write", "read-only"]],
  ['sandbox_mode = "read-only"', ["read-only", "read-only"]],
  ["approval_policy = 'untrusted'", ["read-only", "read-only"]],
  ['[profiles.other]\nsandbox_mode = "read-only"', ["workspace-write", "read-only"]],
])("with the settings %j, Codex's worker and auditor get the modes %j", async (toml, wanted) => {
  const availableModes = ["read-only", "workspace-write", "agent"].map((id) => ({ id, name: id }));
  const job = await agentBench({
    traits: { modes: { currentModeId: "agent", availableModes } },
    auditor: () => [calls("audit", met)],
  });
  const env = { ...job.agent.env, CODEX_HOME: folderWith({ "config.toml": toml }) };
  job.setAgents({ codex: { ...job.agent, env } });
  expect((await job.run("-m", "agent:codex")).code).toBe(0);
  expect(job.heard("mode").map(({ mode }) => mode)).toEqual(wanted);
});

test("on a branch each agent works in a worktree of its own, and only checked work is committed", async () => {
  const job = await agentBench({
    plan: [subtask("a"), subtask("b")],
    files: { "mine.txt": "Mine\n" },
    worker: ({ subtask: id, turn }) =>
      turn === 0
        ? [
            ...(HAS_FENCE ? [run(`echo x > ${job.root}/mine.txt`), run(`git -C ${job.root} branch stray`)] : []),
            say("All done."),
          ]
        : [writes(id), run("git add -A && git commit -m Unchecked"), calls("finish", { summary: "Written." })],
  });
  sh(job.root, `${NEW_REPOSITORY}; git config user.name Ada; git config user.email ada@example.com`);
  const ran = await job.run("--branch", "night");
  expect(ran.code, ran.stderr).toBe(0);
  const lines = (words) => sh(job.root, `git ${words}`).trim().split("\n").sort();
  expect(lines("log --format=%s main..night")).toEqual(["Part a", "Part b"]);
  expect(lines("diff --name-only main night")).toEqual(["out/a.md", "out/b.md"]);
  expect(lines("branch --format='%(refname:short)'")).toEqual(["main", "night"]);
  expect([job.read("mine.txt"), job.has("out")]).toEqual(["Mine\n", false]);
  expect((await job.command("diff")).stdout).toContain("+The text of b.");
});

test("a commit that an agent makes in the user's repository is reported", async () => {
  const job = await agentBench({
    files: { "mine.txt": "Mine\n" },
    worker: () => [writes("a"), run("git add out && git commit -m Early")],
  });
  sh(job.root, `${NEW_REPOSITORY}; git config user.name Ada; git config user.email ada@example.com`);
  expect((await job.run()).stderr).toMatch(/Subtask "a" used git: .*Early/);
});
