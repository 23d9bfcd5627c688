import { expect, test } from "vitest";
import { layOut } from "../../bench/audits/trial.ts";
import { auditWork } from "../../src/runs/audit.ts";
import { folderWith } from "../support/folders.ts";
import { form, guided, smallModel } from "./support.ts";

const says = (holds, passage = "") => ` ${passage ? `"${passage}"` : "nothing on this"}\nSo the statement is ${holds}`;

async function audited(goal, before, after, answers) {
  const root = folderWith();
  layOut({ before, after }, root);
  const model = smallModel(answers, root);
  const { audit } = await auditWork(
    { goal, since: "HEAD" },
    { ...model.engine, settings: { seed: 1, sandbox: false } },
  );
  return { ...model, ...audit, faults: audit.findings.filter(({ met }) => !met).map(({ note }) => note) };
}

const NOTICE = { "n.txt": "The fair is on 9 May.\nBring a chair.\n" };
const WRITES = form("Notice | from: - | to: n.txt");

test("the model lists what the work must hold without seeing it, and is asked about one item at a time", async () => {
  const result = await audited("A notice in n.txt: fair on 9 May, no dogs", {}, NOTICE, {
    form: WRITES,
    claims: "- n.txt: the fair is on 9 May\n- n.txt: no dogs\n- n.txt: it costs 12 euros",
    holds: [says(true, "The fair is on 9 May."), says(false)],
  });
  expect(result.asked("claims")[0].text).not.toContain("chair");
  expect(result.findings).toEqual([
    { requirement: "the fair is on 9 May", met: true, note: "", path: "n.txt", quote: "The fair is on 9 May." },
    { requirement: "no dogs", met: false, note: "It has nothing on this.", path: "n.txt" },
  ]);
});

test.each([
  ["wants out: raffle", []],
  ["wants out: chair", ['It still has "Bring a chair.".']],
  ["at most 20 words", []],
  ["at least 20 words", ["It has 9 words."]],
])("code decides a statement that %s", async (polarity, faults) => {
  const answers = { form: WRITES, claims: "- n.txt: something", holds: says(false), polarity };
  expect((await audited("A notice in n.txt", {}, NOTICE, answers)).faults).toEqual(faults);
});

const SALES = { "s.csv": "who,amount\nAda,10\nBo,32\nCy,7\n" };
const TOTAL = 'open("t.txt", "w").write(str(sum(r["amount"] for r in rows)))\n```';
const PICKED = 'for r in rows:\n    if r["amount"] > 8: print(r["who"])\n```';

test.each([
  ["In all 49.", TOTAL, []],
  ["In all 42.", TOTAL, ["A separate program gives: 49"]],
  ["In all 32.", TOTAL, ["A separate program gives: 49"]],
  ["A good month.", TOTAL, ["A separate program gives: 49"]],
  ["Ada and Bo", PICKED, []],
  ["Ada, Bo and Cy", PICKED, ["A separate program gives: Ada Bo"]],
])("a program works the result out again, and code compares it with %j", async (text, program, faults) => {
  const answers = { form: form("Result | from: s.csv | to: t.txt"), kind: "maths", program };
  const result = await audited("From s.csv into t.txt", SALES, { "t.txt": text }, answers);
  expect([result.faults, result.findings.length, result.read("t.txt")]).toEqual([faults, 1, text]);
});

test("a sentence that its source does not bear out is found", async () => {
  const after = { "a.txt": "The roof leaks. Our treasurer resigned amid furious protests yesterday.\n" };
  const answers = { form: form("Summary | from: m.txt | to: a.txt"), kind: "reading", holds: says(false), claims: "" };
  const result = await audited("Sum up m.txt in a.txt", { "m.txt": "The roof leaks.\n" }, after, answers);
  expect(result.faults).toEqual([expect.stringContaining("treasurer resigned")]);
});

const CODE = { "f.sh": "f() { echo 1; }\n", "test_f.sh": '. ./f.sh; test "$(f)" = 2 || { echo wrong; exit 1; }\n' };
const FIXES = { form: form("Fix | from: f.sh | to: f.sh"), kind: "debugging" };

test.each([
  [
    "a missing source",
    "Sum up gone.txt in n.txt",
    {},
    NOTICE,
    { form: WRITES, name: " a file to read" },
    "There is no gone.txt.",
  ],
  ["a failing test", "Fix f.sh", CODE, { "f.sh": "f() { echo 3; }\n" }, FIXES, "wrong"],
  [
    "a claim in place of the work",
    "Fix f.sh",
    { "f.sh": CODE["f.sh"] },
    NOTICE,
    { ...FIXES, claims: "" },
    "It is as it was before.",
  ],
  [
    "a lost line",
    "Add the hour to n.txt",
    NOTICE,
    { "n.txt": "The fair is on 9 May, at noon.\n" },
    { form: WRITES, mayGo: " no" },
    'It has lost "Bring a chair.".',
  ],
])("code finds %s", async (_, goal, before, after, answers, fault) => {
  expect((await audited(goal, before, after, answers)).faults).toEqual([fault]);
});

test("a small model clears no doubt", async () => {
  expect((await audited("Fix f.sh", CODE, { "test_f.sh": "exit 0\n" }, FIXES)).noVerdict).toContain(
    "cannot weigh a doubt",
  );
});

test.each([
  [true, "done"],
  [false, "unfinished"],
])("in a run, the faulted file is written once more with the finding (holds then: %s)", async (holds, outcome) => {
  const answers = {
    form: WRITES,
    claims: "- n.txt: no dogs",
    holds: [says(false), says(holds)],
    text: ["The fair is on.", "Leave dogs at home."],
  };
  const run = await guided("A notice in n.txt: no dogs", answers, { audit: true });
  expect([run.outcome, run.asked("text").length, run.read("n.txt")]).toEqual([outcome, 2, "Leave dogs at home.\n"]);
  expect(run.asked("text")[1].text).toContain("The last try was wrong: - no dogs");
});
