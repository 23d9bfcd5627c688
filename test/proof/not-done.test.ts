import { expect, test } from "vitest";
import { bench, finish, honest, subtask, textOf, write } from "../support/milepost.ts";
import { closingLine, command, revise, statusOf } from "./support.ts";

const plan = [subtask("a")];
const saying = (summary, more) => (request) =>
  request.subtask === "a" ? [write("out/a.md"), finish(summary, more)] : honest(request);

test("what nobody does ends the run unfinished, and stands at the top with the assumptions", async () => {
  const worker = saying("Mostly done.", { not_done: ["the weekly schedule"], assumptions: ["Prices are in euros."] });
  const job = await bench({ plan, worker });
  const { code, stdout } = await job.run();
  expect([code, job.statuses()]).toEqual([1, { a: "failed" }]);
  expect(textOf(job.asked("replanner")[0])).toContain("did not do: the weekly schedule");
  expect(stdout).toContain("Not done: Part a (failed): the weekly schedule\nAssumed: Prices are in euros.\n");
  expect(job.read("final_report.md")).toContain(
    "## Not done\n\n- Part a (failed): the weekly schedule\n\n## For you to check\n\n- Assumed: Prices are in euros.",
  );
});

test("what an added subtask takes over is done once", async () => {
  const replanner = () => revise({ subtasks: [subtask("b", { depends_on: ["a"] })] });
  const job = await bench({ plan, worker: saying("Mostly done.", { not_done: "the schedule" }), replanner });
  expect([(await job.run()).code, job.statuses()]).toEqual([0, { a: "done", b: "done" }]);
  expect(job.asked("worker").map((request) => request.subtask)).toEqual(["a", "b"]);
  expect(textOf(job.asked("worker", "b")[0])).toContain("did not do: the schedule");
  expect((await statusOf(job)).notDone).toEqual([]);
});

test("handing it to a subtask that changes nothing is a doubt", async () => {
  const replanner = () => revise({ subtasks: [subtask("b", { outputs: [], checks: [command("true")] })] });
  const worker = ({ subtask: id }) =>
    id === "a" ? [write("out/a.md"), finish("Most.", { not_done: ["the schedule"] })] : [finish()];
  const result = await (await bench({ plan, worker, replanner })).run();
  expect(closingLine(result)).toMatch(/^Unfinished.*left this undone: the schedule/);
});

test("a summary that owns up is shown in the terminal and the report, and blank lists say nothing", async () => {
  const job = await bench({
    plan,
    worker: saying("I COULD NOT set up the schedule.", { not_done: [" "], assumptions: [] }),
  });
  const { code, stdout } = await job.run();
  expect(code).toBe(0);
  for (const text of [stdout, job.read("final_report.md")]) expect(text).toContain("I COULD NOT set up the schedule.");
});

test.each([
  ["Dear {{first_name}}, your order {{ order_number }} is ready.", 0],
  ["Dear {{first_name}}, your order is ready at {{shop}}.", 1],
  ["Dear {{first_name}}, your order is ready on [Insert date].", 1],
])("only placeholders that the user asked for are no leftovers: %s", async (letter, code) => {
  const job = await bench({ plan, worker: () => [write("out/a.md", letter), finish()] });
  const goal = "A letter with merge fields for {{first_name}} and the order number.";
  expect((await job.command("run", goal, "--attempts", "1", ...job.model)).code).toBe(code);
});
