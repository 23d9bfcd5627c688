import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, finish, gate, giveUp, honest, subtask, textOf, until, write } from "../support/milepost.ts";

sampleThisFile();

const shell = (command) => call("shell", { command });
const never = () => new Promise(() => {});

describe("steer", () => {
  test("reaches a running worker before its next request, and the replanner", async () => {
    const held = gate();
    const run = await bench({
      plan: [subtask("a")],
      worker: (request) =>
        request.subtask === "a" && request.turn === 0 ? held.opened.then(() => [call("list_files")]) : honest(request),
      replanner: () => [call("revise_plan", { reason: "The user wants French.", subtasks: [subtask("french")] })],
    });
    const { ended } = run.start();
    await until(() => run.asked("worker").length === 1);
    await run.command("steer", "Add a French version.");
    held.open();

    expect((await ended).code).toBe(0);
    expect(run.asked("worker", "a")[1].body.messages.at(-1)).toMatchObject({
      role: "user",
      content: expect.stringContaining("Add a French version."),
    });
    expect(textOf(run.asked("worker", "french")[0])).toContain("Add a French version.");
    expect(run.read("progress.md")).toContain("Add a French version.");
  });

  test("can withdraw a requirement, which stops its running subtask", async () => {
    const run = await bench({
      plan: {
        requirements: [{ id: "r", text: "A poster" }],
        subtasks: [subtask("a"), subtask("poster", { covers: ["r"] })],
      },
      worker: (request) => (request.subtask === "poster" ? never() : honest(request)),
      replanner: () => [call("revise_plan", { reason: "No poster.", drop: ["poster", "r"] })],
    });
    const { ended } = run.start();
    await until(() => run.asked("worker").length === 2);
    await run.command("steer", "Skip the poster.");

    expect((await ended).code).toBe(0);
    expect(run.read("final_report.md")).toContain("Dropped a requirement at the user's word: A poster");
  });

  test("gives an unfinished run another try, which resume alone does not", async () => {
    const run = await bench({
      plan: [subtask("a"), subtask("b", { depends_on: ["a"] })],
      worker: (request) => (textOf(request).includes("Look in in/") ? honest(request) : [giveUp()]),
      replanner: (request) =>
        textOf(request).includes("Look in in/")
          ? [call("revise_plan", { reason: "A hint.", subtasks: [subtask("a")] })]
          : [giveUp()],
    });
    await run.run();
    const requests = run.server.requests.length;

    expect((await run.command("resume")).code).toBe(1);
    expect(run.server.requests).toHaveLength(requests);
    await run.command("steer", "Look in in/");
    expect((await run.command("resume")).code).toBe(0);
  });

  test("retries a failed subtask even if the plan stays as it is", async () => {
    const run = await bench({
      plan: [subtask("a"), subtask("b", { depends_on: ["a"] })],
      worker: (request) => (textOf(request).includes("It is there now.") ? honest(request) : [giveUp()]),
      replanner: () => [call("revise_plan", { reason: "The plan covers it." })],
    });
    await run.run();
    await run.command("steer", "It is there now.");

    expect((await run.command("resume")).code).toBe(0);
    expect(run.statuses()).toEqual({ a: "done", b: "done" });
  });

  test("gives a planner that gave up another try", async () => {
    const run = await bench({
      planner: (request) =>
        textOf(request).includes("I mean a.") ? [call("submit_plan", { subtasks: [subtask("a")] })] : [giveUp()],
    });
    await run.run();
    await run.command("steer", "I mean a.");

    expect((await run.command("resume")).code).toBe(0);
    expect(run.server.requests.map(({ role }) => role)).toEqual(["planner", "planner", "worker", "auditor"]);
  });

  test("has a finished run checked again before it is called done again", async () => {
    const run = await bench({
      plan: [subtask("a")],
      worker: (request) => (run.asked("worker").length === 1 ? honest(request) : [giveUp()]),
    });
    await run.run();
    writeFileSync(join(run.root, "out/a.md"), "");
    await run.command("steer", "Keep it short.");

    expect((await run.command("resume")).code).toBe(1);
  });

  test("reaches the session's next round if the run is never resumed", async () => {
    const run = await bench({ plan: [subtask("a")] });
    await run.run(["--session", "s"]);
    await run.command("steer", "Always use metres.");
    await run.run(["--session", "s"]);

    expect(textOf(run.asked("planner")[1])).toContain("Always use metres.");
  });

  test("is refused once the run is undone", async () => {
    const run = await bench({ plan: [subtask("a")] });
    await run.run();
    await run.command("undo");

    expect(await run.command("steer", "More.")).toMatchObject({ code: 2, stderr: expect.stringContaining("undone") });
  });
});

test("an answer is not taken for a later question's, though the server reuses its call ids", async () => {
  const sameId = ({ name, arguments: input }) => {
    const tool_calls = [{ index: 0, id: "x", type: "function", function: { name, arguments: JSON.stringify(input) } }];
    const chunk = { choices: [{ index: 0, delta: { tool_calls }, finish_reason: "tool_calls" }] };
    const headers = { "content-type": "text/event-stream" };
    return { status: 200, headers, body: `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n` };
  };
  const run = await bench({
    plan: [subtask("a")],
    worker(request) {
      const count = run.asked("worker").length;
      if (!request.body.tools?.length) return "Notes.";
      if (textOf(request).includes("answer follows") && textOf(request).includes("Notes.")) return [giveUp()];
      if (count === 1) return sameId(call("ask_user", { question: "May I read?" }));
      if (textOf(request).includes("Notes.")) return sameId(call("ask_user", { question: "May I delete?" }));
      return [write(`${count}.md`, `${count} `.repeat(120))];
    },
  });
  await run.run(["--context", "4000"]);
  await run.command("steer", "Yes.");

  expect(await run.command("resume")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("asks: May I delete?"),
  });
});

describe("stopping", () => {
  async function stuckOnSecond() {
    const run = await bench({
      plan: [subtask("a"), subtask("b", { depends_on: ["a"] })],
      worker: (request) => (run.asked("worker").length === 2 ? never() : honest(request)),
    });
    const started = run.start();
    await until(() => run.asked("worker").length === 2);
    return { run, ...started };
  }

  test.for([
    ["pause", 3],
    ["SIGINT", 130],
    ["SIGTERM", 130],
  ])("%s leaves a report and a run that resumes", async ([how, code]) => {
    const { run, child, ended } = await stuckOnSecond();
    if (how === "pause") await run.command("pause");
    else child.kill(how);

    expect((await ended).code).toBe(code);
    expect(run.statuses()).toEqual({ a: "done", b: "pending" });
    expect(run.read("final_report.md")).toContain("The text of out/a.md.");
    expect((await run.command("resume")).code).toBe(0);
    expect(run.asked("worker", "a")).toHaveLength(1);
  });

  test.for(["live", "killed"])("cancel ends a %s run for good", async (how) => {
    const { run, child, ended } = await stuckOnSecond();
    if (how === "killed") await (child.kill("SIGKILL") && ended);

    expect((await run.command("cancel")).code).toBe(0);
    expect((await ended).code).toBe(how === "live" ? 1 : null);
    expect(run.statuses()).toEqual({ a: "done", b: "cancelled" });
    expect((await run.command("resume")).code).toBe(1);
    expect(run.asked("worker")).toHaveLength(2);
  });

  test("a second run with a state folder of its own finds the workspace busy too", async () => {
    const { run } = await stuckOnSecond();

    expect(await run.run(["--state-dir", folderWith()])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("busy"),
    });
    expect(run.statuses()).toEqual({ a: "done", b: "running" });
  });

  test("a second run in a busy workspace exits 2, and status tells a live run from a killed one", async () => {
    const { run, child, ended } = await stuckOnSecond();
    const status = async () => JSON.parse((await run.command("status", "--json")).stdout).status;

    for (const second of [await run.run(), await run.command("resume"), await run.command("undo")]) {
      expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining(`process ${child.pid}`) });
    }
    expect(await status()).toBe("running");
    await (child.kill("SIGKILL") && ended);
    expect(await status()).toBe("interrupted");
  });
});

test("a question waits for its answer while other work goes on, and nothing sent with it runs unapproved", async () => {
  const run = await bench({
    plan: [subtask("send"), subtask("other")],
    worker: (request) =>
      request.subtask === "send" && request.turn === 0
        ? [call("ask_user", { question: "May I send it?" }), write("sent.md")]
        : honest(request),
  });

  const first = await run.run(["--parallel", "1"]);
  expect(first).toMatchObject({ code: 3, stderr: expect.stringContaining("May I send it?") });
  expect(run.statuses()).toEqual({ send: "blocked", other: "done" });
  expect((await run.command("resume")).code).toBe(3);

  await run.command("steer", "No, keep it as a draft.");
  expect((await run.command("resume")).code).toBe(0);
  const { messages } = run.asked("worker", "send")[1].body;
  expect(messages.filter(({ content }) => content?.includes("No, keep it as a draft."))).toEqual([
    { role: "user", content: expect.stringContaining('Asked "May I send it?", the user answered') },
  ]);
  expect(run.has("sent.md")).toBe(false);
});

test("a session's later rounds know the earlier ones, and another session does not", async () => {
  let round = 0;
  const run = await bench({ planner: () => [call("submit_plan", { subtasks: [subtask(`r${++round}`)] })] });
  const say = (goal, session) => run.command("run", goal, "--session", session, ...run.model);

  await say("The code word is heron.", "s");
  await say("Something else.", "other");
  await say("Note the date.", "s");
  await say("Write the code word.", "s");

  expect(textOf(run.asked("planner")[1])).not.toContain("heron");
  for (const request of [run.asked("planner")[3], run.asked("worker")[3]]) {
    expect(textOf(request)).toMatch(/heron.*Wrote r1\..*Note the date\..*Wrote r3\./s);
  }
});

test("a later round can look up what its own session's earlier rounds saw, though the file has changed", async () => {
  const search = (input) => call("search_earlier_rounds", input);
  let calls = [call("read_file", { path: "today.txt" })];
  let round = 0;
  const run = await bench({
    planner: () => [call("submit_plan", { subtasks: [subtask(`r${++round}`)] })],
    worker: (request) => (request.turn === 0 ? calls : honest(request)),
  });
  const say = (today, session) => {
    writeFileSync(join(run.root, "today.txt"), today);
    return run.command("run", "Look.", "--session", session, ...run.model);
  };
  await say("Seen: 3 herons", "s");
  await say("Seen: 4 geese", "other");
  await say("Seen: 5 swans", "s");
  calls = [...calls, search({ text: "SEEN" }), search({ text: "seen", round: 2 }), search({ text: "ducks" })];
  await say("Seen: 6 ducks", "s");

  const { messages } = run.asked("worker", "r4")[1].body;
  const [monday, tuesday] = ["[Round 1, r1]", "[Round 2, r3]"].map((who) => `${who} read_file {"path":"today.txt"}`);
  expect(messages.slice(-3).map(({ content }) => content)).toEqual([
    `${monday}\nSeen: 3 herons\n\n${tuesday}\nSeen: 5 swans`,
    `${tuesday}\nSeen: 5 swans`,
    "No call or result of an earlier round matches.",
  ]);
  expect(messages[1].content).toContain("Round 1. The user: Look.\nWhat came of round 1:\n- Part r1");
  const offered = run.asked("planner").map(({ body }) => JSON.stringify(body.tools).includes("search_earlier_rounds"));
  expect(offered).toEqual([false, false, true, true]);
});

describe("parallel work", () => {
  test("runs four at a time, and one failure cancels no sibling", async () => {
    const ids = ["a", "b", "c", "d", "e", "f"];
    const run = await bench({
      plan: ids.map((id) => subtask(id)),
      async worker(request) {
        await until(() => run.asked("worker").length >= 4);
        return request.subtask === "a" ? [giveUp()] : honest(request);
      },
    });

    expect((await run.run()).code).toBe(1);
    expect(Object.values(run.statuses())).toEqual(["failed", "done", "done", "done", "done", "done"]);
    const types = run.journal().map(({ type }) => type);
    expect(types.slice(0, types.indexOf("subtask_ended")).filter((type) => type === "subtask_started")).toHaveLength(4);
  });

  test("keeps a worker off a file that another running subtask owns", async () => {
    const run = await bench({
      plan: [subtask("a"), subtask("b")],
      async worker(request) {
        if (request.subtask === "b" && request.turn === 0) return [write("out/b.md")];
        if (request.subtask === "b") return until(() => run.asked("worker", "a").length === 2).then(() => [finish()]);
        await until(() => run.has("out/b.md"));
        return request.turn === 0 ? [write("out/b.md", "Mine."), shell("echo Mine. > out/b.md")] : honest(request);
      },
    });

    expect((await run.run()).code).toBe(0);
    expect(textOf(run.asked("worker", "a")[1])).toContain('belongs to subtask "b"');
    expect(run.read("out/b.md")).toBe("The text of out/b.md.\n");
  });
});
