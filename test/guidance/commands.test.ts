import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sampleThisFile } from "../support/exhaustive.ts";
import { guided, one } from "./support.ts";

sampleThisFile();

const SCRIPT = { files: { "r.sh": "echo 42\n" } };

test.each(["sh r.sh", "sh r.sh > o.txt"])("after `%s`, the named file holds what was printed", async (command) => {
  const run = await guided("Run r.sh into o.txt", { ...one("r.sh", "o.txt", "shell"), command }, SCRIPT);
  expect(run.read("o.txt")).toBe("42\n");
  expect(run.outcome).toBe("done");
});

test.each([
  [" yes", "Mine.\n\n42\n"],
  [" no", "Mine.\n"],
])("a result goes into the user's own file only if asked (%s), and then after their text", async (confirm, wanted) => {
  const says = { ...one("r.sh", "n.txt", "shell"), command: "sh r.sh", confirm };
  const run = await guided("Run r.sh, see n.txt", says, { files: { ...SCRIPT.files, "n.txt": "Mine.\n" } });
  expect(run.read("n.txt")).toBe(wanted);
});

test.each(["n.md", "n.log"])("a long %s loses nothing to a result that is added to it", async (path) => {
  const text = `## Part\r\n${Array.from({ length: 2000 }, (_, at) => `Line ${at} of mine.\r\n`).join("")}`;
  const says = { ...one("r.sh", path, "shell"), command: "sh r.sh" };
  const run = await guided(`Add what r.sh says to ${path}`, says, { files: { ...SCRIPT.files, [path]: text } });
  expect(run.read(path).startsWith(text)).toBe(true);
  expect(run.read(path).endsWith("\r\n42\r\n")).toBe(true);
});

test("a subtask of the user's own plan is understood once, whatever its command does to the files", async () => {
  const data = { subtasks: [{ id: "a", title: "Rename", objective: "Rename r.sh to s.sh", outputs: ["s.sh"] }] };
  const says = { ...one("r.sh", "s.sh", "shell"), command: "mv r.sh s.sh" };
  const run = await guided("Tidy", says, { ...SCRIPT, job: { plan: { data, source: "plan" } } });
  expect(run.outcome).toBe("done");
  expect(run.questions.map(({ topic }) => topic)).toEqual(["form", "kind", "command"]);
});

test("a command that the user quotes for a new program has to work", async () => {
  const says = { ...one("-", "d.py", "writing"), text: ["print(input())", "import sys\nprint(sys.argv[1])"] };
  const run = await guided("Write d.py so that `python3 d.py 4` prints 4", says);
  expect(run.asked("text")[1].text).toContain("EOFError");
  expect(run.outcome).toBe("done");
});

test("output too long to show is not saved in part", async () => {
  const command = ["seq 9000", "seq 9000 > o.txt"];
  const run = await guided("Count into o.txt", { ...one("-", "o.txt", "shell"), command });
  expect(run.read("o.txt").split("\n")).toHaveLength(9001);
});

test("what a command prints beside its file reaches the report", async () => {
  const says = { ...one("r.sh", "o.txt", "shell"), command: "sh r.sh > o.txt; echo $((6 * 9)) lines" };
  expect((await guided("Run r.sh into o.txt", says, SCRIPT)).read("final_report.md")).toContain("54 lines");
});

test("a command's record says what it changed", async () => {
  const run = await guided("Rename r.sh", { ...one("r.sh", "-", "shell"), command: "mv r.sh s.sh" }, SCRIPT);
  expect(run.read("final_report.md")).toContain("r.sh (deleted), s.sh (created)");
});

test.each(["true", "false", "cat absent | wc -l", "false\necho fine"])(
  "the command %j is no work done",
  async (command) => {
    const run = await guided("Tidy up", { ...one("-", "-", "shell"), command });
    expect(run.outcome).toBe("unfinished");
    expect(existsSync(join(run.root, "out"))).toBe(false);
  },
);

test("a command that fails after it has moved a file is not followed by another", async () => {
  const says = { ...one("a.txt", "-", "shell"), command: "mv a.txt b.txt; false" };
  const run = await guided("Rename a.txt", says, { files: { "a.txt": "A" } });
  expect(run.asked("command")).toHaveLength(1);
  expect(run.notes).toContain("failed part-way. It changed: a.txt (deleted), b.txt (created)");
});

const PAY = { "pay.sh": "echo -10 >> ledger.txt; echo 10 paid\n", "ledger.txt": "100\n" };

test.each([
  ["has not made the output", "sh pay.sh > other.txt", {}],
  ["fails its check", "sh pay.sh", {}],
  ["fails the user's check", "sh pay.sh > /dev/null; echo 1 > r.json", { checkCommands: ["false"] }],
])("a command that has changed a file, and %s, is not run again", async (_, command, job) => {
  const run = await guided(
    "Run pay.sh into r.json",
    { ...one("pay.sh", "r.json", "shell"), command },
    { files: PAY, job },
  );
  expect([run.outcome, run.read("ledger.txt")]).toEqual(["unfinished", "100\n-10\n"]);
});

test("a command that has changed nothing but its own output is tried again", async () => {
  const says = { ...one("-", "r.json", "shell"), command: ["echo a > r.json", "echo b > r.json", "echo 1 > r.json"] };
  expect((await guided("A 1 into r.json", says)).outcome).toBe("done");
});

test("a script's message does not stand in for the file that it should have made", async () => {
  const says = { ...one("e.sh", "data.txt", "shell"), command: "sh e.sh", printed: "only a message" };
  const run = await guided("Run e.sh to make data.txt", says, { files: { "e.sh": "echo nothing to export\n" } });
  expect([run.outcome, existsSync(join(run.root, "data.txt"))]).toEqual(["unfinished", false]);
  expect(run.notes).toContain("did not make data.txt");
});

test.each([
  ["sort n.txt", "it is added", "Cy\nAnn\n", "done", "Ann\nCy\n"],
  ["grep A n.txt", "it replaces the old", "Cy\nAnn\n", "done", "Ann\n"],
  ["echo Sum: 42", "it replaces the old", "Sum: 41\n", "done", "Sum: 42\n"],
  ["sort n.txt", "it is added", "Cy\r\nAnn\r\n", "done", "Ann\r\nCy\r\n"],
  ["echo ok", "it is added", "ok\nok\n", "done", "ok\nok\n\nok\n"],
  ["echo Day 3", "it replaces the old", "Day 1\nDay 2\n", "unfinished", "Day 1\nDay 2\n"],
  ["echo May: 42", "it replaces the old", "April: 41\n", "unfinished", "April: 41\n"],
])("what `%s` prints replaces the user's text only if code bears that out", async (command, placing, old, ...end) => {
  const says = { ...one("n.txt", "n.txt", "shell"), command, placing };
  const run = await guided("Renew n.txt", says, { files: { "n.txt": old } });
  expect([run.outcome, run.read("n.txt")]).toEqual(end);
});

test("a later attempt is held against what the user had, too", async () => {
  const says = { ...one("n.txt", "n.txt", "shell"), command: ["sort n.txt", "echo Zoe"] };
  const run = await guided("Sort n.txt", says, {
    files: { "n.txt": "Cy\nAnn\n" },
    job: { checkCommands: ["grep Zoe n.txt"] },
  });
  expect([run.outcome, run.read("n.txt")]).toEqual(["unfinished", "Ann\nCy\n"]);
});

test("a script that has begun a file of its own is not run again", async () => {
  const says = { ...one("pay.sh", "r.txt", "shell"), command: "sh pay.sh", printed: "only a message" };
  const run = await guided("Run pay.sh for r.txt", says, { files: { "pay.sh": PAY["pay.sh"] } });
  expect([run.outcome, run.read("ledger.txt")]).toEqual(["unfinished", "-10\n"]);
});
