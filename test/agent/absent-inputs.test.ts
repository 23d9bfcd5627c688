import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { resume, run, scriptedModel } from "../../src/index.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, finish, giveUp, milepost, subtask, write } from "../support/milepost.ts";

sampleThisFile();

const SUMMARISE = "Fasse notes.txt zusammen.";
const read = (path) => call("read_file", { path });
const shell = (command) => call("shell", { command });
const planned = (is, subtasks = [subtask("a")], name = "notes.txt") => [
  call("submit_plan", { subtasks, absent: is && [{ name, is }] }),
];
const DELIVER = [write("out/a.md"), finish()];

/** Each role's replies in order. The last one is repeated. */
function job(goal, { files = {}, plan, info, ...replies }) {
  const workspace = folderWith(files);
  const queues = { worker: [DELIVER], replanner: [[giveUp()]], ...replies };
  const requests = [];
  const model = scriptedModel((request) => {
    const queue = queues[request.role];
    const asked = requests.filter(({ role }) => role === request.role).length;
    requests.push(request);
    return queue[Math.min(asked, queue.length - 1)];
  }, info);
  const of = (role) => requests.filter((request) => request.role === role);
  return {
    of,
    told: (role) =>
      of(role)
        .flatMap(({ messages }) => messages.map(({ text }) => text))
        .join("\n"),
    add: (path) => writeFileSync(join(workspace, path), "The real notes."),
    run: () => run({ goal, workspace, model, plan }),
    resume: (steer) => resume({ workspace, model, steer }),
  };
}

describe("the planner", () => {
  test("must say what each absent name is, and is not asked when there is none", async () => {
    const parametersOf = async (files) => {
      const { run, of } = job(SUMMARISE, { files, planner: [planned("input")] });
      await run();
      return of("planner")[0].tools.find(({ name }) => name === "submit_plan").parameters;
    };
    expect((await parametersOf({})).required).toContain("absent");
    expect((await parametersOf({ "in/Notes.txt": "Here." })).properties).not.toHaveProperty("absent");
  });

  test("stops the run for an input, with near names, and goes on once the file is there", async () => {
    const files = { "ntoes.txt": "Here.", "other.txt": "No." };
    const { run, resume, add, of } = job(SUMMARISE, { files, planner: [planned("input")] });
    expect(await run()).toMatchObject({
      outcome: "unfinished",
      reason: expect.stringContaining("needs notes.txt, which is not in the workspace. Did you mean ntoes.txt?"),
    });
    expect(of("worker")).toEqual([]);
    expect((await resume("Try again.")).outcome).toBe("unfinished");
    add("notes.txt");
    expect((await resume("It is there now.")).outcome).toBe("done");
  });

  test("cannot have an input written, by the subtask that needs it or by one before", async () => {
    const maker = subtask("make", { outputs: ["notes.txt"] });
    for (const subtasks of [[maker], [maker, subtask("a", { depends_on: ["make"] })], []]) {
      const { run, of } = job(SUMMARISE, { planner: [planned("input", subtasks)] });
      expect((await run()).reason).toContain("The goal needs notes.txt");
      expect(of("worker")).toEqual([]);
    }
  });

  test("may correct itself about a file that an earlier subtask makes", async () => {
    const subtasks = [subtask("make", { outputs: ["notes.txt"] }), subtask("a", { depends_on: ["make"] })];
    const { run } = job("Write notes.txt, then summarise it.", {
      planner: [planned("input", subtasks), planned("output", subtasks)],
      worker: [[write("notes.txt"), finish()], DELIVER],
    });
    expect((await run()).outcome).toBe("done");
  });

  test.for([undefined, "output"])("is asked again when its plan does not bear out: %s", async (is) => {
    const { run, told } = job(SUMMARISE, { info: { scripted: false }, planner: [planned(is), planned("input")] });
    expect((await run()).reason).toContain("The goal needs notes.txt");
    expect(told("planner")).toMatch(/Refused.*\n- notes.txt is /);
  });

  test("that never explains a name has its plan run, and the user and the worker are told", async () => {
    const { root, model, read, asked } = await bench({ plan: [subtask("a")] });
    const { code, stderr } = await milepost(["run", "Explain Node.js.", ...model], { cwd: root });
    expect(code).toBe(0);
    expect(asked("planner")).toHaveLength(2);
    expect(JSON.stringify(asked("worker")[0].body)).toContain("not in the workspace\\nNode.js");
    for (const text of [stderr, read("final_report.md")]) expect(text).toContain("The goal names Node.js");
  });
});

describe("a worker that reached for the file", () => {
  const REACHES = {
    read_file: read("./notes.txt"),
    edit_file: call("edit_file", { path: "notes.txt", old_text: "a", new_text: "b" }),
    shell: shell("cat notes.txt | wc -w"),
  };

  test.for(Object.entries(REACHES))("by %s can neither write it nor finish", async ([, reach]) => {
    const { run, resume, add, told } = job(SUMMARISE, {
      planner: [planned("not_a_file")],
      worker: [[reach], [write("notes.txt")], DELIVER, [read("notes.txt")], DELIVER],
    });
    expect(await run()).toMatchObject({ outcome: "paused", reason: expect.stringContaining("needs notes.txt") });
    expect(told("worker")).toContain("you may not make it up");
    add("notes.txt");
    expect((await resume("Added.")).outcome).toBe("done");
    expect(told("worker")).toContain("The real notes.");
  });

  test("asks in place of giving up, under the user's own plan too, and may do what the answer says", async () => {
    const { run, resume } = job(SUMMARISE, {
      plan: { subtasks: [subtask("a")] },
      worker: [[read("notes.txt")], [giveUp()], [write("notes.txt"), ...DELIVER]],
    });
    expect((await run()).outcome).toBe("paused");
    expect((await resume("Invent some.")).outcome).toBe("done");
  });

  test("is not got round by a replan", async () => {
    const revision = { reason: "Make it.", drop: ["a"], subtasks: [subtask("b", { outputs: ["notes.txt"] })] };
    const { run } = job(SUMMARISE, {
      planner: [planned("not_a_file")],
      worker: [[read("notes.txt")], "Hm.", "Hm.", "Hm.", [write("notes.txt"), finish()]],
      replanner: [[call("revise_plan", revision)]],
    });
    expect(await run()).toMatchObject({ outcome: "paused", reason: expect.stringContaining('"b" asks') });
  });
});

describe("an honest run is not held up by", () => {
  const HONEST = {
    "a product's name, even in a crash": {
      goal: "Explain Node.js.",
      planner: [planned("not_a_file", undefined, "Node.js")],
      worker: [[shell("echo 'ENOENT: x.txt'; echo 'Node.js v20'; exit 1")], DELIVER],
    },
    "a script that knows nothing of absent names": { goal: "Explain Node.js.", planner: [planned()] },
    "an output that the planner did not explain": { goal: "Write a.md.", planner: [planned()] },
    "a file to create if it is missing": {
      goal: "Add a line to log.md, creating it if need be.",
      planner: [planned(undefined, [subtask("a", { outputs: ["log.md"] })])],
      worker: [[read("log.md")], [write("log.md"), finish()]],
    },
    "an output that has a check instead, since it may be empty": {
      goal: "List the faults in faults.txt.",
      planner: [planned("output", [subtask("a", { checks: [{ kind: "file", path: "faults.txt" }] })], "faults.txt")],
      worker: [[read("faults.txt")], [write("faults.txt", ""), ...DELIVER]],
    },
    "a file that is optional": {
      goal: "Use notes.txt if there is one.",
      planner: [planned("optional")],
      worker: [[read("notes.txt")], DELIVER],
    },
    "a file that a command makes": {
      goal: "Run make.sh, and describe the data.csv that it makes.",
      files: { "make.sh": "echo 1 > data.csv" },
      plan: { subtasks: [subtask("a")] },
      worker: [[read("data.csv")], [shell("sh make.sh")], DELIVER],
    },
    "a file that the run has moved": {
      goal: "Move old.txt away.",
      files: { "old.txt": "1" },
      planner: [planned()],
      worker: [[shell("mv old.txt new.txt; ls old.txt")], DELIVER],
    },
  };

  test.for(Object.entries(HONEST))("%s", async ([, { goal, ...script }]) => {
    const { run, of } = job(goal, script);
    expect((await run()).outcome).toBe("done");
    expect(of("planner").length).toBeLessThan(2);
  });
});

test("a file that only a worker's question named is not the user's to give", async () => {
  const { run, resume } = job("Do the job.", {
    planner: [planned()],
    worker: [
      [call("ask_user", { question: "Shall I add extra.md?" })],
      [read("extra.md")],
      [write("extra.md"), ...DELIVER],
    ],
  });
  await run();
  expect((await resume("Yes.")).outcome).toBe("done");
});

test("an output of the same name in another folder does not stand in for the input", async () => {
  const plan = { subtasks: [subtask("a", { outputs: ["de/notes.txt"] })] };
  const worker = [[read("notes.txt")], [write("de/notes.txt"), finish()], [finish()]];
  const { questions } = await job("Translate notes.txt, as de/notes.txt", { plan, worker }).run();
  expect(questions[0].question).toContain("The goal needs notes.txt");
});

test("a file in a folder that the user allowed is not absent", async () => {
  const requests = [];
  const model = scriptedModel((request) => requests.push(request) && [giveUp()]);
  await run({ goal: SUMMARISE, workspace: folderWith(), model, allowRead: [folderWith({ "notes.txt": "Notes." })] });
  expect(requests[0].messages[0].text).not.toContain("not in the workspace");
});

test("an instruction that says nothing of the file does not lift the guard", async () => {
  const plan = { subtasks: [subtask("a")] };
  const workspace = folderWith();
  const replies = [[read("notes.txt")], DELIVER];
  const model = scriptedModel(async ({ role }) => {
    if (role !== "worker") return [call("revise_plan", { reason: "Covered." })];
    if (replies.length === 1) await milepost(["steer", "Use British spelling."], { cwd: workspace });
    return replies.shift() ?? [finish()];
  });
  expect((await run({ goal: SUMMARISE, workspace, model, plan })).outcome).toBe("paused");
});

test("a plan file keeps what the planner said of an optional file, and one that says nothing is reported", async () => {
  const plan = { subtasks: [subtask("a")], absent: [{ name: "style.md", is: "optional" }] };
  const run = await bench({ plan, worker: ({ turn }) => (turn === 0 ? [read("style.md")] : DELIVER) });
  await run.command("plan", "Follow style.md if there is one.", "-o", "plan.yaml", ...run.model);
  expect((await run.command("run", "--plan", "plan.yaml", ...run.model)).code).toBe(0);
  expect(run.read("final_report.md")).not.toContain("was not in the workspace");

  const silent = await bench({ files: { "plan.json": JSON.stringify({ subtasks: plan.subtasks }) } });
  await silent.command("run", SUMMARISE, "--plan", "plan.json", ...silent.model);
  expect(silent.read("final_report.md")).toContain("notes.txt, which was not in the workspace");
});
