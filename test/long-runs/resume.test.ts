import { appendFileSync, readdirSync, readFileSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { audit, met, revise, unmet } from "../proof/support.ts";
import { sampled, sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, finish, giveUp, honest, milepost, subtask, textOf, until, write } from "../support/milepost.ts";

sampleThisFile();

const JOURNAL = ".milepost/runs/0001/journal.jsonl";
const faulty = (env) => ({
  env,
  before: [process.execPath, "--import", join(import.meta.dirname, "../support/fail-at.mjs")],
});
const append = (content) => call("write_file", { path: "out/a.md", content, append: true });
const count = call("shell", { command: "echo ran >> ran.log" });

/** Two subtasks side by side, with appends, an edit, a command and a failed check; one fails and is split, and the first audit wants more. */
function eventfulRun(seed) {
  const delays = fc.sample(fc.nat(8), { seed, numRuns: 50 });
  const turns = {
    a: [
      [append("One.\n"), finish()],
      [append("Two.\n"), call("edit_file", { path: "out/a.md", old_text: "One", new_text: "One, once" }), finish()],
    ],
    b: [[count], [giveUp()]],
  };
  return bench({
    plan: [
      subtask("a", { checks: [{ kind: "contains", path: "out/a.md", text: "Two" }] }),
      subtask("b"),
      subtask("c", { depends_on: ["a", "b"] }),
    ],
    async worker(request) {
      await sleep(delays.pop());
      return turns[request.subtask]?.[request.turn] ?? honest(request);
    },
    replanner: (request) =>
      textOf(request).includes("An independent audit")
        ? revise({ subtasks: [subtask("d")] })
        : revise({ subtasks: [subtask("b1"), subtask("b2")], drop: ["b"] }),
    auditor: (request) =>
      request.turn === 0
        ? [count]
        : audit(textOf(request).includes("An earlier audit") ? met({ command: "test -s out/d.md" }) : unmet("Part d")),
  });
}

function outcomeOf(run) {
  const journal = run.journal();
  const tally = (type) => journal.filter((entry) => entry.type === type).length;
  return {
    files: Object.fromEntries(
      readdirSync(join(run.root, "out"))
        .filter((name) => !name.endsWith(".tmp"))
        .map((name) => [name, run.read(`out/${name}`)]),
    ),
    statuses: [run.statuses(), run.statuses("subtasks/superseded")],
    answer: run.read("final_report.md").split("\n---\n")[0],
    events: [
      "model_replied",
      "subtask_checked",
      "subtask_ended",
      "plan_set",
      "plan_revised",
      "run_checked",
      "run_audited",
    ].map(tally),
  };
}

/** A conversation is known by its brief, since a role may have several. */
const turnOf = (brief, turn) => `${turn} ${brief}`;

/** The requests whose replies a journal holds. */
function answered(journal) {
  const opened = journal.filter(({ type }) => type === "conversation_opened");
  return opened.flatMap((start) =>
    journal
      .filter(({ type, conversation }) => type === "model_replied" && conversation === start.conversation)
      .map((_, turn) => turnOf(start.brief, turn)),
  );
}

test("a process killed at any journal event resumes with nothing lost and nothing repeated", {
  timeout: 900_000,
}, async () => {
  const undisturbed = await eventfulRun(0);
  expect((await undisturbed.run()).code).toBe(0);
  const expected = outcomeOf(undisturbed);
  const events = undisturbed.journal().length;
  expect(expected.files["a.md"]).toBe("One, once.\nTwo.\n");

  async function killAt(event) {
    const run = await eventfulRun(event);
    expect((await run.run([], faulty({ KILL_AT: event }))).signal).toBe("SIGKILL");
    const paid = answered(run.journal());

    const resumed = await milepost(["resume"], { cwd: run.root, env: { MILEPOST_API_KEY: "resumed" } });

    expect(resumed.code, `event ${event}: ${resumed.stderr}`).toBe(0);
    expect(outcomeOf(run), `event ${event}`).toEqual(expected);
    const again = run.server.requests.filter(({ headers }) => headers.authorization?.includes("resumed"));
    expect(
      again.map(({ body, turn }) => turnOf(body.messages[1].content, turn)).filter((turn) => paid.includes(turn)),
      `event ${event}`,
    ).toEqual([]);
    const reported = JSON.stringify(run.journal()).includes("was interrupted");
    expect(reported ? ["", "ran\n"] : ["ran\n"], `event ${event}`).toContain(
      run.has("ran.log") ? run.read("ran.log") : "",
    );
  }
  const everyEvent = Array.from({ length: events }, (_, at) => at + 1);
  for (const event of sampled(everyEvent, 3)) await killAt(event);
});

test("a command that was running is reported as interrupted, and not run again", async () => {
  const run = await bench({
    plan: [subtask("a")],
    worker: (request) =>
      request.turn === 0 ? [call("shell", { command: "echo ran >> ran.log; sleep 600" }), finish()] : honest(request),
  });
  const { child, ended } = run.start();
  await until(() => run.has("ran.log") && run.read("ran.log") !== "");
  await (child.kill("SIGKILL") && ended);

  expect((await run.command("resume")).code).toBe(0);
  expect(textOf(run.asked("worker")[1])).toMatch(/was interrupted.*Not run/s);
  expect(run.read("ran.log")).toBe("ran\n");
});

test("an append that reached the file just before the kill is not doubled", async () => {
  const run = await bench({ plan: [subtask("a")], worker: () => [append("Once.\n"), finish()] });
  await run.run();
  const lines = run.read(JOURNAL).split("\n");
  writeFileSync(
    join(run.root, JOURNAL),
    `${lines.slice(0, lines.findIndex((line) => line.includes("file_written")) + 1).join("\n")}\n`,
  );

  expect((await run.command("resume")).code).toBe(0);
  expect(run.read("out/a.md")).toBe("Once.\n");
});

test("a write that a kill cut short is not taken back once a later worker has finished the file", async () => {
  const run = await bench({
    plan: [subtask("a"), subtask("b", { depends_on: ["a"] })],
    worker: (request) =>
      request.subtask === "b" && run.asked("replanner").length > 0 && request.turn === 0
        ? [call("ask_user", { question: "Go on?" })]
        : [write(`out/${request.subtask}.md`), finish()],
    replanner: () => [call("revise_plan", { reason: "Again.", subtasks: [subtask("a")] })],
  });
  await run.run();
  const lines = run.read(JOURNAL).split("\n");
  const kept = lines.slice(0, lines.findIndex((line) => line.includes("file_written")) + 1);
  writeFileSync(join(run.root, JOURNAL), `${kept.join("\n")}\n`);
  await run.command("steer", "Start again.");

  expect((await run.command("resume")).code).toBe(3);
  expect((await run.command("resume")).code).toBe(3);
  expect(run.read("out/a.md")).toBe("The text of out/a.md.\n");
});

test("a reply that meets a full disk is stored in the reserve, with the ending and the report", async () => {
  const script = { plan: [subtask("a")] };
  const undisturbed = await bench(script);
  await undisturbed.run();
  const { seq } = undisturbed.journal().findLast(({ type }) => type === "model_replied");
  const run = await bench(script);

  expect((await run.run([], faulty({ FULL_AT: seq, RESERVE_HELPS: 1 }))).code).toBe(3);
  expect(run.read("final_report.md")).toContain("The disk is full.");
  expect((await run.command("resume")).code).toBe(0);
  expect(run.asked("worker")).toHaveLength(1);
});

test("a full disk pauses the run, and it resumes once there is room", async () => {
  for (const event of sampled([4, 12, 30], 1)) {
    const run = await eventfulRun(event);
    expect(await run.run([], faulty({ FULL_AT: event }))).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("disk is full"),
    });
    expect((await run.command("resume")).code).toBe(0);
    expect(run.read("out/a.md")).toBe("One, once.\nTwo.\n");
  }
});

describe("a paused run", () => {
  async function paused() {
    const run = await bench({
      plan: [subtask("a"), subtask("b", { depends_on: ["a"] })],
      worker: (request) => [write(`out/${request.subtask}.md`), finish()],
    });
    await run.command("run", "Work in $WORKSPACE.", ...run.model, "--max-tokens", "240");
    return {
      run,
      journal: join(run.root, JOURNAL),
      resume: (root = run.root) => milepost(["resume", "-w", root, "--max-tokens", "1M"]),
    };
  }

  test("resumes after its workspace has moved", async () => {
    const { run, resume } = await paused();
    const moved = join(folderWith(), "moved");
    renameSync(run.root, moved);

    expect((await resume(moved)).code).toBe(0);
    expect(textOf(run.asked("worker", "b")[0])).toContain(`Work in ${moved}.`);
    expect(readFileSync(join(moved, "final_report.md"), "utf8")).toContain("Done: 2 of 2");
  });

  test.for([
    ["cut short", (path) => truncateSync(path, readFileSync(path).length - 9)],
    ["followed by half a line", (path) => appendFileSync(path, '{"seq":99,"at":"20')],
    ["followed by zeros", (path) => appendFileSync(path, "\0\0\0\0\n")],
  ])("mends a last line that is %s", async ([, tear]) => {
    const { run, journal, resume } = await paused();
    tear(journal);
    expect((await resume()).code).toBe(0);
    expect(run.journal()).toHaveLength(run.read(JOURNAL).trimEnd().split("\n").length);
  });

  test.for([
    ["a changed letter", (lines) => lines.with(2, lines[2].replace("Write a", "Wrote a"))],
    ["a missing line", (lines) => lines.toSpliced(2, 1)],
  ])("refuses %s by its line, and keeps the file", async ([, damage]) => {
    const { run, journal, resume } = await paused();
    const damaged = damage(run.read(JOURNAL).split("\n")).join("\n");
    writeFileSync(journal, damaged);

    expect(await resume()).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${journal} is damaged at line 3`),
    });
    expect(run.read(JOURNAL)).toBe(damaged);
  });
});
