import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { ANSWER, benchWith, CALL_MODEL } from "../support/evaluation.ts";
import { bench, call, giveUp, honest, milepost, subtask, write } from "../support/milepost.ts";
import { filesIn, names, store } from "./fixtures.ts";
import { evaluated, printed, resumed, verified } from "./observe.ts";

/** Makes the fixtures that are missing, when this names the `dist/milepost.js` of a built checkout of the release. */
const command = process.env.MILEPOST_TEST_RELEASE;

const NO_CREDIT = { status: 402, body: { error: { message: "No credit." } } };
const revise = (reason, change = {}) => [call("revise_plan", { reason, ...change })];
const checked = (id, more = {}) =>
  subtask(id, { checks: [{ kind: "command", run: `grep -q text out/${id}.md` }], ...more });
const plan = [checked("a"), checked("b", { depends_on: ["a"] })];
const spoiling = (other) => (request) => [write(`out/${other}.md`, "Spoilt.\n"), ...honest(request)];

/** Answers each request with the next of `replies`, which may be a function of the request. */
function inTurn(...replies) {
  let next = 0;
  return (request) => {
    const reply = replies[next++];
    return typeof reply === "function" ? reply(request) : reply;
  };
}

const STEER = [["steer", "Try once more."], ["resume"]];

/** Work that is taken up again. Each is stored twice: paused just after that, and finished. */
const SETBACKS = {
  replanned: {
    worker: [[giveUp()]],
    replanner: [revise("Split it.", { subtasks: [checked("c"), checked("b", { depends_on: ["c"] })], drop: ["a"] })],
  },
  "steered-plan-kept": { worker: [[giveUp()]], replanner: [[giveUp()], revise("It covers that.")], after: STEER },
  "steered-plan-revised": {
    worker: [[giveUp()]],
    replanner: [[giveUp()], revise("Add a part.", { subtasks: [checked("c", { depends_on: ["b"] })] })],
    after: STEER,
  },
  reopened: { worker: [honest, spoiling("a")], replanner: [revise("Do it again.")] },
};

/** `after` has the commands that follow `run`. */
const RUNS = {
  finished: { outcome: "done" },
  paused: { outcome: "paused", worker: inTurn(honest, [write("out/b.md")], NO_CREDIT) },
  undone: { outcome: "done", files: { "out/a.md": "Mine.\n" }, after: [["undo"]] },
  "in-git": {
    outcome: "paused",
    git: true,
    files: { ".gitignore": "*.log\n", "notes.txt": "Mine.\n", "old.log": "Ignored.\n" },
    worker: inTurn([call("shell", { command: "echo More. >> notes.txt; echo New. > new.txt" })], honest, NO_CREDIT),
  },
  guided: {
    outcome: "done",
    goal: "Write a short welcome note to note.md.",
    flags: ["--guided"],
    worker: ({ body: { messages } }) =>
      `${messages.at(-1).role === "assistant" ? messages.at(-1).content : ""} Welcome to the team, and enjoy your first week with us. Your desk is by the window, and lunch is at noon in the hall. Ask anyone for help with the printer, the door codes or the coffee machine. We are glad that you have joined, and look forward to working together.`,
  },
  "final-checks-failed-twice": {
    outcome: "unfinished",
    worker: inTurn(honest, spoiling("a"), spoiling("b")),
    replanner: inTurn(revise("Do it again.")),
  },
  ...Object.fromEntries(
    Object.entries(SETBACKS).flatMap(([name, { worker, replanner, after }]) => {
      const ending = (outcome, ...rest) => ({
        outcome,
        after,
        worker: inTurn(...worker, ...rest),
        replanner: inTurn(...replanner),
      });
      return [
        [name, ending("done", honest, honest, honest)],
        [`${name}-paused`, ending("paused", [call("list_files")], NO_CREDIT)],
      ];
    }),
  ),
};

function commitAll(cwd) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const settings = ["user.name=Test", "user.email=test@example.com", "core.logAllRefUpdates=false"];
  for (const line of ["init -q --template= -b main", "add .", "commit -qm Start"]) {
    execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...line.split(" ")], { cwd, env });
  }
}

describe.runIf(command)("the release writes", () => {
  test.for(Object.keys(RUNS))("%s", async (name, { skip }) => {
    skip(names.includes(name));
    const { outcome, goal = "Do the job.", flags = [], after = [], git, ...scripts } = RUNS[name];
    const { root, model } = await bench({ plan, ...scripts });
    if (git) commitAll(root);
    for (const args of [["run", goal, ...model, "--no-sandbox", ...flags], ...after]) {
      await milepost(args, { cwd: root, command });
    }
    const files = filesIn(root);
    const status = await printed("status", root, command);
    expect(status.status, JSON.stringify(status)).toBe(outcome);
    const said = { status, resume: await resumed(root, command), verify: await verified(root, command) };
    store(name, root, { said, files });
  });

  test.skipIf(names.includes("evaluation"))("evaluation", async () => {
    const { root } = benchWith(`${CALL_MODEL}\n${ANSWER}\n`);
    expect(await evaluated(root, [], command)).toMatchObject({ code: 0 });
    // The reports are made anew from the trials.
    const files = Object.entries(filesIn(root)).filter(([path]) => !path.startsWith("results/report."));
    const said = { report: await printed("eval report results", root, command) };
    store("evaluation", root, { said, files: Object.fromEntries(files) });
  });
});
