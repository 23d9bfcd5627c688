import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run as runInProcess, scriptedModel } from "../../src/index.ts";
import { loadState } from "../../src/journal/journal.ts";
import { NEW_REPOSITORY, runOf, sh, shell } from "../changes/support.ts";
import { sampled } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { call, gate, honest, subtask, until, write } from "../support/milepost.ts";

const JOURNAL = ".milepost/runs/0001/journal.jsonl";

const UPSETS = [
  ["an editor replaces the journal", `head -2 ${JOURNAL} > j; mv j ${JOURNAL}`],
  ["git clean deletes the state folder", "git clean -qfdx"],
  ["an editor writes over the journal", `echo Oops > ${JOURNAL}`],
];

test.for(sampled(UPSETS, 1))(
  "when %s, the run writes it again, and can be paused, resumed and undone",
  async ([, upset]) => {
    let waiting = true;
    const run = await runOf({ "a.txt": "Before.", "b.txt": "Before." }, [write("a.txt"), shell("rm b.txt")], () =>
      waiting ? new Promise(() => {}) : undefined,
    );
    sh(run.root, NEW_REPOSITORY);
    const { ended } = run.start();
    await until(() => run.asked("worker").length === 2);
    const whole = run.read(JOURNAL);
    sh(run.root, upset);
    await until(() => run.has(JOURNAL) && run.read(JOURNAL) === whole);

    expect((await run.command("pause")).stdout).toContain("Paused");
    expect((await ended).code).toBe(3);
    waiting = false;
    expect((await run.command("resume")).code).toBe(0);
    expect((await run.command("undo")).code).toBe(0);
    expect(["a.txt", "b.txt"].map(run.read)).toEqual(["Before.", "Before."]);
  },
);

test("a run under nohup goes on when the terminal closes", async () => {
  const held = gate();
  const run = await runOf({}, () => held.opened);
  const { child, ended } = run.start([], { before: ["nohup", process.execPath] });
  await until(() => run.asked("worker").length === 1);
  child.kill("SIGHUP");
  held.open();

  expect((await ended).code).toBe(0);
});

test.for([10, -10])("when the clock jumps by %i hours, only the time worked counts", async (hours) => {
  const run = await runOf({}, [shell("touch shift")]);
  const before = [process.execPath, "--import", join(import.meta.dirname, "../support/shift-clock.mjs")];
  const { code, stdout } = await run.run([], { before, env: { SHIFT_MS: String(hours * 3_600_000) } });

  expect(code).toBe(0);
  expect(stdout).not.toMatch(/ -\d| \d+h\b/);
  expect(loadState(join(run.root, JOURNAL)).workedMs).toBeLessThan(600_000);
});

test("a session's journals do not grow with its rounds, and each round is told of all before it", async () => {
  const workspace = folderWith();
  const briefs = [];
  const model = scriptedModel((request) => {
    briefs.push(request.messages[0].text);
    return request.role === "worker" ? honest(request) : [call("give_up", { reason: "No." })];
  });
  for (let round = 1; round <= 6; round++) {
    const goal = `Round number ${round}. ${"Words. ".repeat(300)}`;
    await runInProcess({ workspace, goal, model, session: "s", audit: false, plan: { subtasks: [subtask("a")] } });
  }

  const journals = readdirSync(join(workspace, ".milepost/runs")).map((run) =>
    join(workspace, JOURNAL.replace("0001", run)),
  );
  expect(statSync(journals[5]).size - statSync(journals[1]).size).toBeLessThan(200);
  expect(briefs.at(-1).match(/Round number \d/g)).toHaveLength(6);
  expect([...loadState(journals[5]).conversations.values()][0].brief).toBe(briefs.at(-1));
});
