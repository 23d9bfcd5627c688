import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, finish, subtask, write } from "../support/milepost.ts";

sampleThisFile();

const briefOf = (request) => request.body.messages[1].content;
const ids = (count) => Array.from({ length: count }, (_, at) => `s${at + 10}`);

test.each([
  ["200000", 2500],
  ["8192", 900],
])("with a context of %s, a worker's first request on a small goal is at most %i tokens", async (context, most) => {
  const run = await bench({ plan: [subtask("a", { checks: [{ kind: "file", path: "out/a.md", min_words: 2 }] })] });
  expect((await run.run(["--context", context])).code).toBe(0);
  const { messages, tools } = run.asked("worker")[0].body;
  expect(tools.map((tool) => tool.function.name)).toContain("shell");
  expect(countTokens(JSON.stringify({ messages, tools }))).toBeLessThanOrEqual(most);
});

test("along a chain, workers share one system prompt and tool list, and briefs stop growing", async () => {
  const chain = ids(12).map((id, at, all) => subtask(id, { depends_on: all.slice(Math.max(0, at - 1), at) }));
  const run = await bench({ plan: chain });
  await run.run();
  const requests = run.asked("worker");
  expect(new Set(requests.map(({ body }) => JSON.stringify([body.messages[0], body.tools]))).size).toBe(1);
  expect(briefOf(requests[11]).length).toBe(briefOf(requests[7]).length);
});

test("a subtask with more dependencies than fit is told how many are left out", async () => {
  const run = await bench({ plan: [...ids(26).map((id) => subtask(id)), subtask("all", { depends_on: ids(26) })] });
  await run.run(["--context", "8000"]);
  expect(briefOf(run.asked("worker", "all")[0])).toContain("2 more that you depend on");
});

test("citations refuses what the run wrote, by tool or by command, and takes the user's file", async () => {
  const replies = [
    [
      write("by-tool.txt", "It costs 301."),
      call("shell", { command: "sleep 0.1; echo 'It costs 301.' > by-command.txt" }),
      write("out/a.md", "It costs 301 [by-tool.txt]. It is 301 [by-command.txt]. Yes, 301 [quote.txt]."),
      finish(),
    ],
    [write("out/a.md", "It costs 301 [quote.txt]."), finish()],
  ];
  const run = await bench({
    files: { "quote.txt": "It costs 301." },
    plan: {
      subtasks: [subtask("a", { checks: [{ kind: "citations", path: "out/a.md" }] })],
      report: [{ title: "Prices", from: "out/a.md" }],
    },
    worker: () => replies.shift(),
  });
  expect((await run.run(["--no-sandbox"])).code).toBe(0);
  const [first, second] = run.asked("worker");
  expect(briefOf(first)).toMatch(/under "Prices".*Cite originals/s);
  expect(second.body.messages.at(-1).content.match(/\S+(?= was written by this run)/g)).toEqual([
    "by-tool.txt",
    "by-command.txt",
  ]);
});

test("a reviewer hears all that the user has said, and judges the same text again after a new instruction", async () => {
  const run = await bench({
    plan: [subtask("a", { checks: [{ kind: "review", path: "out/a.md", criteria: "It is as the user wants." }] })],
    reviewer: () => [call("verdict", { passed: true, reason: "It is." })],
    replanner: () => [call("revise_plan", { reason: "The plan covers it." })],
  });
  await run.command("run", "Write for children.", "--session", "s", ...run.model);
  await run.run(["--session", "s"]);
  await run.command("steer", "Use metres.");
  expect((await run.command("resume")).code).toBe(0);

  const briefs = run.asked("reviewer").map(briefOf);
  expect(briefs).toHaveLength(3);
  expect(briefs[2]).toMatch(/Write for children\..*Do the job\..*Use metres\..*The text of out\/a\.md/s);
  expect(briefs[2]).not.toContain("Wrote a.");
});

test("a plan can guard what a shared folder and its log hold while the worker adds to both", async () => {
  const checks = [{ kind: "unchanged", path: "out", allow_new: true, allow_append: true }];
  const replies = [
    [write("out/new.json", "{}"), write("out/log.csv", "id\nnew\n"), finish()],
    [write("out/log.csv", "id\nold\nnew\n"), finish()],
  ];
  const run = await bench({
    files: { "out/old.json": "{}", "out/log.csv": "id\nold\n" },
    plan: [subtask("a", { outputs: ["out"], checks })],
    worker: () => replies.shift(),
  });
  expect((await run.run()).code).toBe(0);
  const [first, second] = run.asked("worker");
  expect(briefOf(first)).toContain("(apart from new files and appended lines)");
  expect(second.body.messages.at(-1).content).toContain("these were changed: out/log.csv.");
});

test("a round of one subtask hands a long summary whole to the next", async () => {
  const summary = `${"A detail worth keeping. ".repeat(60)}The last one.`;
  const run = await bench({
    plan: [subtask("a")],
    worker: () => [write("out/a.md", "Some text."), call("finish", { summary })],
  });
  await run.run(["--session", "s"]);
  await run.run(["--session", "s"]);
  expect(briefOf(run.asked("planner")[1])).toContain(summary);
});
