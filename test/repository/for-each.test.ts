import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { checkFor } from "../../src/plan/items.ts";
import { revise } from "../proof/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, finish, giveUp, honest, subtask, textOf, write } from "../support/milepost.ts";
import { command } from "./support.ts";

sampleThisFile();

const entry = (more = {}) => ({
  id: "sum",
  title: "Sum up {stem}",
  objective: "Sum up {item}.",
  for_each: "in/**/*.txt",
  outputs: ["out/{stem}.md"],
  ...more,
});
const stemOf = ({ subtask: id }) => id.slice("sum-".length);
const inputs = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`in/n${at + 10}.txt`, "Text.\n"]));

test("an entry becomes a subtask for each file that is there when it is due, and one failure stops no other", async () => {
  const checks = [{ kind: "contains", path: "out/{stem}.md", text: "{item}" }];
  const plan = [
    subtask("make", { outputs: ["in/late.txt"] }),
    entry({ depends_on: ["make"], checks }),
    subtask("index", { depends_on: ["sum"] }),
  ];
  const run = await bench({
    files: { ...inputs(12), "plan.json": JSON.stringify({ subtasks: plan }) },
    worker(request) {
      if (request.subtask === "make") return [write("in/late.txt"), finish()];
      const stem = stemOf(request);
      return [write(`out/${stem}.md`, `It is about ${stem === "n11" ? "nothing" : `in/${stem}.txt`}.`), finish()];
    },
  });
  const { code, stdout } = await run.run(["--plan", "plan.json", "--attempts", "1"]);
  expect(code).toBe(1);
  expect(run.statuses()).toMatchObject({
    "sum-late": "done",
    "sum-n11": "failed",
    "sum-n21": "done",
    index: "blocked",
  });
  expect(stdout).toMatch(/Sum up … .* 12 of 13 subtasks checked\n.*Sum up n11/);
  expect(stdout).not.toContain("Sum up n12");
  expect(run.read("final_report.md")).not.toContain("sum-n12");
  expect(textOf(run.asked("replanner")[0])).toMatch(/sum-n11 \(failed\).*"depends_on":\["sum"\]/s);
  expect(textOf(run.asked("replanner")[0])).not.toContain("sum-n20");
});

test("a file's name stays a word in a command, whatever quotes stand around it", () => {
  const item = `in/a b'c"d$(echo no)\`echo no\`\\;$&.txt`;
  const printed = (run) => execFileSync("bash", ["-c", checkFor(command(run), item).run], { encoding: "utf8" });
  for (const word of ["{item}", "'{item}'", '"{item}"', '"$(printf %s {item})"', `"$(printf %s "{item}")"`])
    expect(printed(`: "it's" \\'; printf %s ${word}`), word).toBe(item);
  expect(checkFor({ kind: "contains", pattern: "^{stem}$" }, "a+b.txt").pattern).toBe("^a\\+b$");
});

test.each([
  [{}, "it matches no file"],
  [{ "in/a/x.txt": "1", "in/b/x.txt": "2" }, "in/a/x.txt and in/b/x.txt would both write out/x.md"],
  [inputs(2001), "more than the 2,000 files"],
])("an entry that cannot be expanded fails with the cause (%#)", async (files, cause) => {
  const run = await bench({ files, plan: [entry()] });
  expect(await run.run()).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(run.asked("worker")).toEqual([]);
});

test("a replanner can name all the items by their entry", async () => {
  const run = await bench({
    files: inputs(2),
    plan: [entry()],
    worker(request) {
      if (request.subtask === "index") return honest(request);
      return [
        write(`out/${stemOf(request)}.md`),
        finish("Done.", stemOf(request) === "n10" && { replan: "Index them." }),
      ];
    },
    replanner: ({ turn }) =>
      turn > 0 ? [giveUp()] : revise({ subtasks: [subtask("index", { depends_on: ["sum"] })] }),
  });
  expect((await run.run()).code).toBe(0);
  expect(run.read("subtasks/subtask_04_index.md")).toContain("Depends on: sum-n10, sum-n11");
});
