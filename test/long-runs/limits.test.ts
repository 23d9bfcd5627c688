import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EXHAUSTIVE, sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, finish, honest, subtask, textOf, write } from "../support/milepost.ts";

sampleThisFile();

const shell = (command) => call("shell", { command });
const never = () => new Promise(() => {});
const chain = [subtask("a"), subtask("b", { depends_on: ["a"] }), subtask("c", { depends_on: ["b"] })];

describe("the budget", () => {
  // The scripted server charges 100 tokens in and 20 out for each request.
  test.for([
    [
      ["--max-tokens", "240"],
      ["--max-tokens", "1000"],
    ],
    [
      ["--max-cost", "0.2", "--price", "1000/1000"],
      ["--max-cost", "1"],
    ],
  ])("%s pauses with a partial report, and is kept across resume", async ([low, high]) => {
    const run = await bench({ plan: chain });

    expect(await run.run(low)).toMatchObject({ code: 3, stderr: expect.stringContaining(`higher ${low[0]}`) });
    expect(run.read("final_report.md")).toMatch(/Paused: 1 of 3.*The text of out\/a\.md.*Not shown: out\/b\.md/s);
    expect((await run.command("resume")).code).toBe(3);
    expect(run.server.requests).toHaveLength(2);
    expect((await run.command("resume", ...high)).code).toBe(0);
    expect(run.server.requests).toHaveLength(5);
  });

  test("of time ends a request that is under way", async () => {
    const run = await bench({ planner: never });
    expect(await run.run(["--max-time", "0.3s"])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("--max-time"),
    });
    const requests = run.server.requests.length;
    expect((await run.command("resume")).code).toBe(3);
    expect(run.server.requests).toHaveLength(requests);
  });
});

describe("a loop", () => {
  const again = () => [call("read_file", { path: "missing.txt" })];
  const retry = () => [call("revise_plan", { reason: "Again.", subtasks: [subtask("s0")] })];
  const many = Array.from({ length: 12 }, (_, n) => subtask(`s${n}`));

  test.for([
    ["in every role", { planner: again }],
    ["in the worker and the replanner", { plan: many.slice(0, 1), worker: again, replanner: again }],
    ["that the replanner keeps retrying", { plan: many.slice(0, 1), worker: again, replanner: retry }],
    ["in each of twelve subtasks", { plan: many, worker: again, replanner: again }],
    ["whose output has the time in it", { plan: many.slice(0, 1), worker: () => [shell("date +%N; false")] }],
    [
      "of three calls",
      { plan: many.slice(0, 1), worker: ({ turn }) => [[write("x.md")], [call("list_files")], again()][turn % 3] },
    ],
    ["of a call that succeeds", { plan: many.slice(0, 1), worker: () => [call("list_files")] }],
  ])("%s ends the run within 20 requests", async ([, scripts]) => {
    const run = await bench(scripts);
    expect((await run.run()).code).toBe(1);
    expect(run.server.requests.length).toBeLessThanOrEqual(20);
    expect(run.read("final_report.md")).toMatch(/repeat/);
  });

  test("is not what waiting for a file is", async () => {
    const run = await bench({
      plan: [subtask("a")],
      worker(request) {
        if (request.turn === 15) writeFileSync(join(run.root, "ready"), "");
        return textOf(request).includes("it is here")
          ? honest(request)
          : [shell("sleep 0.06; test -f ready && echo it is here")];
      },
    });
    expect((await run.run()).code).toBe(0);
  });
});

describe("a deadline", () => {
  test("ends a command, and the worker goes on", async () => {
    const run = await bench({
      plan: [subtask("a")],
      worker: (request) => (request.turn === 0 ? [shell("sleep 600")] : honest(request)),
    });
    expect((await run.run(["--command-timeout", "0.2s"])).code).toBe(0);
    expect(run.asked("worker")[1].body.messages.at(-1).content).toMatch(/time/i);
  });

  test("fails a subtask", async () => {
    const run = await bench({ plan: [subtask("a")], worker: never });
    expect((await run.run(["--subtask-timeout", "0.2s"])).code).toBe(1);
    expect(run.read("progress.md")).toContain("past its deadline of 0.2s");
  });

  test("retries a silent stream", async () => {
    const run = await bench({
      plan: [subtask("a")],
      worker: (request) => (run.asked("worker").length === 1 ? never() : honest(request)),
    });
    expect(await run.run(["--silence-timeout", "1s"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("Trying again"),
    });
  });
});

describe("the context", () => {
  const size = ({ body }) => JSON.stringify([body.messages, body.tools]).length;

  test.runIf(EXHAUSTIVE)(
    "of 8,000 tokens holds a subtask of 300 turns, with its goal, instruction and checks",
    async () => {
      let turns = 0;
      const run = await bench({
        files: Object.fromEntries(
          Array.from({ length: 300 }, (_, n) => [`in/${n}.txt`, `Page ${n}. ${"Words of a page. ".repeat(80)}`]),
        ),
        plan: [subtask("a", { checks: [{ kind: "file", path: "out/a.md", min_words: 3 }] })],
        async worker(request) {
          if (!request.body.tools) return `Read ${turns} pages so far.`;
          if (turns === 2) await run.command("steer", "Use British spelling.");
          return turns < 300 ? [call("read_file", { path: `in/${turns++}.txt` })] : honest(request);
        },
      });

      expect((await run.run(["--context", "8000"])).code).toBe(0);
      const requests = run.asked("worker");
      expect(Math.max(...requests.map(size))).toBeLessThan(8000 * 3.3);
      expect(textOf(requests.at(-1))).toMatch(
        /Do the job\..*# Checks\n.*3.*Use British spelling\..*Read \d+ pages so far.*Page 299/s,
      );
      const shrinks = run.journal().filter(({ type }) => type === "context_shrunk");
      expect(shrinks[0].summary).toBeUndefined();
      expect(requests.length).toBeLessThan(345);
    },
  );

  test("shrinks when the server says that it overflowed", async () => {
    const overflow = { status: 400, body: { error: { code: "context_length_exceeded", message: "Too long." } } };
    let turns = 0;
    const run = await bench({
      files: { "big.txt": "Words of a page.\n".repeat(300) },
      plan: [subtask("a")],
      worker(request) {
        if (size(request) > 20_000) return overflow;
        return turns++ < 6 ? [write(`${turns}.md`), call("read_file", { path: "big.txt" })] : honest(request);
      },
    });
    expect((await run.run()).code).toBe(0);
    expect(run.asked("worker").some((request) => size(request) > 20_000)).toBe(true);
  });

  test("that cannot hold the brief is named as the cause", async () => {
    const run = await bench({ planner: () => ({ status: 400, body: { error: { message: "prompt is too long" } } }) });
    expect(await run.run()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("does not fit the model's context"),
    });
  });

  test("gets the head and tail of a large output, and a file with all of it", async () => {
    const run = await bench({
      plan: [subtask("a")],
      worker(request) {
        const saved = /\.milepost\/output\/\w+\.txt/.exec(textOf(request))?.[0];
        return [[shell("seq 100000")], [shell(`grep -cx 50000 ${saved}`)], honest(request)][request.turn];
      },
    });
    await run.run();
    const [, first, second] = run.asked("worker").map(({ body }) => body.messages.at(-1).content);
    expect(first).toMatch(/^1\n2\n.*characters left out.*99999\n100000/s);
    expect(first.length).toBeLessThan(20_000);
    expect(second).toMatch(/^1\b/);
  });
});

describe("a model's server", () => {
  test("that is out of credit pauses the run without a retry", async () => {
    const broke = {
      status: 429,
      body: { error: { code: "insufficient_quota", message: "You exceeded your current quota." } },
    };
    const run = await bench({
      plan: chain,
      worker: (request) => (run.asked("worker").length === 2 ? broke : honest(request)),
    });

    expect((await run.run()).code).toBe(3);
    expect(run.asked("worker")).toHaveLength(2);
    expect((await run.command("resume")).code).toBe(0);
  });

  test("that cuts a call off is asked for smaller pieces, and the call is not run", async () => {
    const cut = {
      index: 0,
      id: "c",
      type: "function",
      function: { name: "write_file", arguments: '{"path":"cut.md","content":"Hal' },
    };
    const reply = { status: 200, body: { choices: [{ message: { tool_calls: [cut] }, finish_reason: "length" }] } };
    const run = await bench({
      plan: [subtask("a")],
      worker: (request) => (request.turn === 0 ? reply : [write("out/a.md"), finish()]),
    });

    expect((await run.run()).code).toBe(0);
    expect(run.asked("worker")[1].body.messages.at(-1).content).toMatch(/smaller pieces.*append/);
    expect(run.has("cut.md")).toBe(false);
  });

  test("gets its reasoning back after a resume, and never sees its key stored", async () => {
    const calls = [{ index: 0, id: "c", type: "function", function: { name: "list_files", arguments: "{}" } }];
    const reply = {
      status: 200,
      body: {
        choices: [{ message: { reasoning_content: "Let me look.", tool_calls: calls }, finish_reason: "tool_calls" }],
      },
    };
    const run = await bench({
      plan: [subtask("a")],
      worker: (request) => (request.turn === 0 ? reply : honest(request)),
    });

    expect((await run.run(["--max-tokens", "121"], { env: { MILEPOST_API_KEY: "secret-key" } })).code).toBe(3);
    expect((await run.command("resume", "--max-tokens", "1M")).code).toBe(0);
    expect(run.asked("worker")[1].body.messages[2].reasoning_content).toBe("Let me look.");
    expect(JSON.stringify(run.journal())).not.toContain("secret-key");
  });
});
