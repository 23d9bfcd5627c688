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
  ["wants it in", ["It has nothing on this."]],
  ["wants out: dogs", []],
])('a "true" with no passage stands only for an absence: %s', async (polarity, faults) => {
  const answers = { form: WRITES, claims: "- n.txt: dogs", holds: says(true), polarity };
  expect((await audited("A notice in n.txt on dogs", {}, NOTICE, answers)).faults).toEqual(faults);
});

test.each([
  [{ polarity: "wants out: raffle" }, []],
  [{ polarity: "wants out: chair" }, ['It still has "Bring a chair.".']],
  [{ length: "words, at most" }, []],
  [{ length: "words, at least" }, ["It has 9 words."]],
  [{ polarity: "its form", appeal: " is in order.\nAnswer: yes" }, []],
  [{ polarity: "its form" }, ["The model finds it not so."]],
])("a statement that no passage can show is decided by itself: %j", async (more, faults) => {
  const answers = { form: WRITES, claims: "- n.txt: 20 of something", holds: says(false), ...more };
  expect((await audited("A notice in n.txt, 20", {}, NOTICE, answers)).faults).toEqual(faults);
});

test.each([
  ["English", []],
  ["French", ["It is written in English."]],
])("the language is asked for by itself, and code compares it with %s", async (wanted, faults) => {
  const answers = { form: WRITES, claims: "- n.txt: x", holds: says(false), polarity: `language: ${wanted}` };
  expect((await audited("A notice in n.txt", {}, NOTICE, { ...answers, language: " English." })).faults).toEqual(
    faults,
  );
});

test.each([
  ["people bring a chair", "", true],
  ["no dogs", "", false],
  ["the fair is on 8 May", "The fair is on 9 May.", false],
])("a second look can clear %j only as far as code finds it in the file", async (claim, passage, met) => {
  const answers = {
    form: WRITES,
    claims: `- n.txt: ${claim}`,
    holds: says(false, passage),
    appeal: " has it.\nAnswer: yes",
  };
  const result = await audited(`A notice in n.txt: ${claim}`, {}, NOTICE, answers);
  expect(result.findings).toMatchObject([{ met }]);
});

test("the auditor finds an answer for itself, in the files beside the one that it picked too", async () => {
  const before = { "flat/lease.txt": "Notice: 60 days\n", "flat/later.txt": "Notice is now 45 days\n" };
  const answers = {
    form: form("Notice | from: flat/lease.txt | to: a.txt"),
    kind: "reading",
    notes: " So it is 45 days.",
    text: "45 days.",
    claims: "- a.txt: the notice is 45 days",
    holds: says(false, "60 days"),
  };
  const result = await audited("How long is the notice? Into a.txt", before, { "a.txt": "60 days\n" }, answers);
  expect(result.asked("notes")[0].text).toContain("now 45 days");
  expect(result.asked("text")[0].text).toContain("So it is 45 days.");
  expect(result.asked("claims")[0].text).toContain("The right answer:\n```\n45 days.");
  expect(result.faults).toEqual(['It has "60 days".']);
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
  ["Ada and Bo", 'print("Names:")\n```', ["A separate program gives: Names:"]],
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
    { ...FIXES, kind: ({ grammar }) => (grammar.includes("debugging") ? "debugging" : "writing"), claims: "" },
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
    holds: [says(false), says(holds, holds ? "Leave dogs at home." : "")],
    text: ["The fair is on.", "Leave dogs at home."],
  };
  const run = await guided("A notice in n.txt: no dogs", answers, { audit: true });
  expect([run.outcome, run.asked("text").length, run.read("n.txt")]).toEqual([outcome, 2, "Leave dogs at home.\n"]);
  expect(run.asked("text")[1].text).toContain("The last try was wrong: - no dogs");
});

test("an answer that the audit faults stays as it is, and is never copied from the auditor", async () => {
  const answers = {
    form: form("Cheapest | from: q.txt | to: a.txt"),
    kind: "reading",
    claims: "- a.txt: Bo is cheapest",
    holds: says(false),
    text: "It is Al.",
  };
  const run = await guided("Who is cheapest in q.txt? Into a.txt", answers, {
    audit: true,
    files: { "q.txt": "Al: 4\nBo: 5\n" },
  });
  expect([run.outcome, run.subtasks.length, run.read("a.txt")]).toEqual(["unfinished", 1, "It is Al.\n"]);
});

test("work whose second try fails is not listed as done", async () => {
  const answers = { form: WRITES, claims: "- n.txt: no dogs", holds: says(false), text: ["The fair is on.", ""] };
  const [top] = (await guided("A notice in n.txt: no dogs", answers, { audit: true }))
    .read("final_report.md")
    .split("---");
  expect(top).toContain("The audit found missing: no dogs");
  expect(top).not.toContain("What was done");
});

test("of what a command gave, only figures are asked about", async () => {
  const answers = {
    form: form("Sorted | from: a.txt | to: b.txt"),
    kind: "shell",
    claims: "- b.txt: it is sorted\n- b.txt: it has 7",
    holds: says(true, "7"),
  };
  const result = await audited("Sort a.txt into b.txt", { "a.txt": "9\n7\n" }, { "b.txt": "7\n9\n" }, answers);
  expect(result.findings.map(({ requirement }) => requirement)).toEqual(["it has 7"]);
});

test.each([
  ["Bo", true],
  ["Al is cheapest, Bo is dearest.", false],
])("a denied answer stands only if it is all of its line: %s", async (line, met) => {
  const answers = { form: WRITES, claims: "- n.txt: Bo is cheapest", holds: says(false, line) };
  expect((await audited("Who is cheapest? Into n.txt", {}, { "n.txt": line }, answers)).findings).toMatchObject([
    { met },
  ]);
});

test("a total that is only one of the jotted figures is found", async () => {
  const answers = {
    form: form("Total | from: c.txt | to: t.txt"),
    kind: "maths",
    notes: " 45 + 30 = 75",
    program: "print(75)",
  };
  const result = await audited(
    "Add up c.txt in t.txt",
    { "c.txt": "taxi 45, lunch 30\n" },
    { "t.txt": "Total: 45" },
    answers,
  );
  expect(result.faults).toEqual(["Separate sums give: 75"]);
});

test("of a command's output only figures are judged, and digits in a name are none", async () => {
  const result = await audited("Decode a.b64 into n.txt, all 9 lines", { "a.b64": "VGhl\n" }, NOTICE, {
    form: form("Decode | from: a.b64 | to: n.txt"),
    kind: "shell",
    claims: "- n.txt: it is decoded from a.b64\n- n.txt: it has 9",
    holds: says(true, "The fair is on 9 May."),
  });
  expect(result.findings.map(({ requirement }) => requirement)).toEqual(["it has 9"]);
});
