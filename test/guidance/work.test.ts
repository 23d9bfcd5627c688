import { expect, test } from "vitest";
import { lacked } from "../../src/guidance/work/details.ts";
import { isOverlooked } from "../../src/guidance/work/overlooked.ts";
import { provenSums } from "../../src/guidance/work/sums.ts";
import { EXHAUSTIVE, sampleThisFile } from "../support/exhaustive.ts";
import { form, guided, one } from "./support.ts";

sampleThisFile();

test("words that a check wants are never pasted in", async () => {
  const checks = [{ kind: "contains", path: "a.md", text: "bunting" }];
  const data = { subtasks: [{ id: "a", title: "Poster", objective: "Write a poster", outputs: ["a.md"], checks }] };
  const run = await guided("A fair", one("-", "a.md", "writing"), { job: { plan: { data, source: "plan" } } });
  expect(run.asked("text")[0].text).toContain('a.md contains "bunting"');
  expect(run.outcome).toBe("unfinished");
  expect(run.read("a.md")).toBe("The fair opens on the green.\n");
});

test("a failed --check goes back to the model with its evidence", async () => {
  const text = ({ text }) => (text.includes("no bunting") ? "Red bunting." : "Blue tents.");
  const job = { checkCommands: ["grep -q bunting a.md || { echo no bunting; exit 1; }"] };
  const run = await guided("Describe the fair in a.md", { ...one("-", "a.md", "writing"), text }, { job });
  expect(run.outcome).toBe("done");
  expect(run.read("a.md")).toBe("Red bunting.\n");
});

test("a draft that leaves out a detail of the user's is written once more, and the note names what still lacks", async () => {
  const says = { ...one("-", "-", "writing"), details: "Jo; 7pm; 4 May; Paris", text: ["Hello.", "Jo, come at 7 PM."] };
  const run = await guided("Invite Jo for 4 May at 7pm", says);
  expect(run.asked("text")[1].text).toContain("It left out: Jo; 7pm; 4 May.");
  expect(run.read("out/part.md")).toBe("Jo, come at 7 PM.\n");
  expect(run.notes).toContain("It does not mention: 4 May.");
});

const LEASE = { files: { "lease.txt": "The rent is 1.250,50 a month." } };

test("an answer with a figure that its files do not have is written again", async () => {
  const text = ["It is 900.", "It is 1,250.50."];
  const run = await guided("What is the rent in lease.txt?", { ...one("lease.txt", "-", "reading"), text }, LEASE);
  expect(run.asked("text")[1].text).toContain("do not have: 900");
  expect(run.read("out/part.md")).toBe("It is 1,250.50.\n");
});

test("a figure that is not in the files, and is no sum, ends the work", async () => {
  const says = { ...one("lease.txt", "-", "reading"), text: "It is 900.", confirm: " no" };
  expect((await guided("Translate lease.txt", says, LEASE)).outcome).toBe("unfinished");
});

test("an answer is written from the model's own notes on the files", async () => {
  const says = { ...one("lease.txt", "-", "reading"), notes: " The rent is named once." };
  const run = await guided("What is the rent in lease.txt?", says, LEASE);
  expect(run.asked("text")[0].text).toContain("- The rent is named once.");
});

test("a question that the files do not answer is an honest stop", async () => {
  const says = { ...one("lease.txt", "-", "reading"), notes: " No deposit is named.", conclusion: "unknown" };
  const run = await guided("What is the deposit in lease.txt?", says, LEASE);
  expect([run.outcome, run.asked("text")]).toEqual(["unfinished", []]);
  expect(run.notes).toContain("No deposit is named.");
});

test.each([
  ["Used: 3 + 1 + 10 = 14\nLeft: 23 - 14 = 9 days", ["14", "9"]],
  ["Left = 23 - (3 + 1 + 10) = 23 - 14 = 9.", ["9"]],
  ["- Tip: $186.50 * 0.12 = $22.38\n2. Total = 186.50 + 22.38 = **208.88**", ["22.38", "208.88"]],
  ["23 horas x 186,50 €/hora = 4.289,50 €", ["4.289,50"]],
  ["Used: 3 + 1 + 10 = 15\nLeft: 23 - 15 = 8", []],
  ["Left: 30 - 10 = 20", []],
  ["Left = 19", []],
  ["186.50 + 10 = 50", []],
  ["10 - 23 = 13 left", []],
  ["-10 + 23 = 33", []],
])("code proves the sums in %j", async (notes, results) => {
  expect(await provenSums(notes, "3, 1, 10, 23, 186.50 and 12%")).toEqual(results);
});

test.each([
  ["23 - 10 = 13", "13 days.", "13 days.\n"],
  ["23 - 10 = 12", "12 days.", "Left: 13\n"],
  ["23 - 10 = 13", "10 days.", "Left: 13\n"],
])("a sum over jotted figures stands if code bears it out: %s", async (notes, text, wanted) => {
  const says = { ...one("d.txt", "-", "maths"), notes, text, program: 'print("Left:", 23 - 10)' };
  const run = await guided("How many of 23 days are left? See d.txt", says, {
    files: { "d.txt": "August: 10 days\n" },
  });
  expect(run.read("out/part.md")).toBe(wanted);
});

test("a file that the user did not name is used only if the model finds the matter in it", async () => {
  const run = await guided("Sum up the survey", { ...one("lease.txt", "-", "reading"), relevant: "no" }, LEASE);
  expect(run.outcome).toBe("unfinished");
  expect(run.notes).toContain("Name the file");
});

test("of a long file, the passages nearest to the request are read, and the note says so", async () => {
  const filler = "The weather was mild and nothing happened at all.\n".repeat(600);
  const files = { "log.txt": `${filler}The boiler was serviced on 14 March.\n${filler}` };
  const says = { ...one("log.txt", "-", "reading"), text: "On 14 March." };
  const run = await guided("When was the boiler serviced? See log.txt", says, { files });
  expect(run.asked("text")[0].text).toContain("serviced on 14 March");
  expect(run.notes).toContain("only the passages nearest");
});

const TOTAL = 'print("Total:", sum(row["Betrag"] for row in rows))\n```';
const sum = (content, says = {}) =>
  guided(
    "Add up k.csv",
    { ...one("k.csv", "-", "maths"), program: TOTAL, text: "It comes to 1,200.80.", ...says },
    { files: { "k.csv": content } },
  );

test.each([
  ["plain", "Ort,Betrag\nKöln,1200.1\nBonn,0.7\n"],
  [
    "from a German spreadsheet",
    Buffer.from("Ort;Betrag\r\nKöln;1.200,10\r\nBonn;0,70\r\nSumme;1.200,80\r\n", "latin1"),
  ],
  ["with a mark, a title and currency", '\ufeffKasse,\nOrt,Betrag\nKöln,"$1,200.10"\nBonn,$0.70\n'],
  ...(EXHAUSTIVE
    ? [["too long for one command", `Ort,Betrag\n${"Köln am Rhein und Umgebung,0.1\n".repeat(12_008)}`]]
    : []),
])("a program adds up a table that is %s", async (_, content) => {
  const run = await sum(content);
  expect(run.notes).toContain("Total: 1200.8");
  expect(run.read("out/part.md")).toBe("It comes to 1,200.80.\n");
});

test.each(["It comes to 12.", "I have added it up."])("%j gives way to the program's own result", async (text) => {
  expect((await sum("Ort,Betrag\nA,4\nB,3\n", { text })).read("out/part.md")).toBe("Total: 7\n");
});

test.each([
  [["Dear Jo, it is a lot.", "Dear Jo, it is 7."], "done"],
  [["Dear Jo, it is 12."], "unfinished"],
])("the bare result never stands in for a letter: %j", async (text, outcome) => {
  const run = await sum("Ort,Betrag\nA,4\nB,3\n", { letter: "a text with the result in it", text });
  expect(run.outcome).toBe(outcome);
  expect(run.asked("program")[0].text).toContain("only this part: Print the total.");
  if (outcome === "done") expect(run.read("out/part.md")).toBe("Dear Jo, it is 7.\n");
});

test("a program's error goes back to the model, and three failures end the work", async () => {
  const run = await sum("Ort,Summe\nA,4\n");
  expect(run.asked("program").map(({ text }) => text.includes("KeyError"))).toEqual([false, true, true]);
  expect(run.outcome).toBe("unfinished");
});

test.each(["name,paid\nAnn,10\nBob,\n", ",paid\nAnn,10\nBob,5\n\nA note,\n"])("%j has two rows", async (content) => {
  expect((await sum(content, { program: "print(len(rows))" })).read("out/part.md")).toBe("2\n");
});

test("a program that types in the rows that it was shown is not run", async () => {
  const run = await sum("Ort,Betrag\nA,4\nB,3\n", { program: [`rows = [{"Betrag": 4}]\n${TOTAL}`, TOTAL] });
  expect(run.notes).toContain("Total: 7");
});

test("a figure of the request that the program passed over is pointed out once", async () => {
  const says = { ...one("-", "-", "maths"), program: ["print(90 / 3)", "print(90 / 6)"], text: "15 each." };
  const run = await guided("90 euros among 6 of us, on 2 May", says);
  expect(run.asked("program")[1].text).toContain("did not use these figures of the request: 6; 2");
  expect(run.read("out/part.md")).toBe("15 each.\n");
});

test("a figure that the model made up from a table is worked out by a program instead", async () => {
  const run = await sum("Ort,Betrag\nA,4\nB,3\n", {
    kind: "writing",
    confirm: " no",
    text: ["We raised 8.", "We raised 7."],
  });
  expect(run.read("out/part.md")).toBe("We raised 7.\n");
});

test("a text that must compare a table's figures gets them from a program, though each is in the table", async () => {
  const run = await sum("Ort,Betrag\nA,4\nB,3\n", { kind: "writing", text: "We raised 4." });
  expect(run.read("out/part.md")).toBe("Total: 7\n");
});

test("code adds up a budget, drops the model's own total, and holds it to the user's limit", async () => {
  const budget = [" Tent: 1.100 €\n- Band: 100 €", " Tent: 200 €\n- Band: 150 €\n- In all: 350 €"];
  const run = await guided("Costs, 400 at most", { ...one("-", "-", "budget"), limit: " 400", budget });
  expect(run.asked("budget")[1].text).toContain("came to 1200");
  expect(run.read("out/part.md")).toContain("| Band | €150 |\n| **Total** | **€350** |");
  expect(run.outcome).toBe("done");
});

const INI = "\ufeff[scan]\r\ndpi = 150\r\nmode = grey\r\n";

test.each(["editing", "writing"])("%s in the user's file keeps its mark and line ends", async (kind) => {
  const says = { ...one("-", "s.ini", kind), rewrite: "[scan]\ndpi = 600\nmode = grey\n```" };
  const run = await guided("600 dpi in s.ini", says, { files: { "s.ini": INI } });
  expect(run.read("s.ini")).toBe(INI.replace("150", "600"));
});

test.each([
  ["dropped", "[scan]\nmode = colour\n```", " no", "[scan]\n; why\ndpi = 150\nmode = colour\n"],
  ["dropped", "[scan]\nmode = colour\n```", " yes", "[scan]\nmode = colour\n"],
  ["moved", "[scan]\ndpi = 150\nmode = grey\n; why\n```", " yes", "[scan]\ndpi = 150\nmode = grey\n"],
  ["moved", "[scan]\ndpi = 150\nmode = grey\n; why\n```", " no", "[scan]\ndpi = 150\nmode = grey\n; why\n"],
])("a line that the model %s goes only if it says that it should", async (_, rewrite, mayGo, wanted) => {
  const files = { "s.ini": "[scan]\n; why\ndpi = 150\nmode = grey\n" };
  const run = await guided(
    "Change s.ini",
    { ...one("s.ini", "s.ini", "editing"), rewrite, mayGo, line: "delete it" },
    { files },
  );
  expect(run.read("s.ini")).toBe(wanted);
});

test("a dropped line that the request has no word of stays, unless the model would delete it on its own", async () => {
  const says = { ...one("l.md", "l.md", "editing"), rewrite: "- rice\n```", mayGo: " yes", line: "leave it" };
  const run = await guided("No milk in l.md", says, { files: { "l.md": "- milk\n- butter\n- rice\n" } });
  expect(run.read("l.md")).toBe("- butter\n- rice\n");
});

test("changes that jumble a file when made at once are made one by one", async () => {
  const says = {
    ...one("l.md", "l.md", "editing"),
    changes: " no milk; add tea",
    rewrite: ["- rice\n- butter\n- rice\n- tea\n```", "- butter\n- rice\n```", "- butter\n- rice\n- tea\n```"],
    mayGo: ({ text }) => (text.endsWith("- milk\n```") ? " yes" : " no"),
  };
  const run = await guided("l.md: no milk, add tea", says, { files: { "l.md": "- milk\n- butter\n- rice\n" } });
  expect(run.read("l.md")).toBe("- butter\n- rice\n- tea\n");
});

test("an edit that changes nothing is not done", async () => {
  const says = { ...one("s.ini", "s.ini", "editing"), rewrite: "[scan]\ndpi = 150\nmode = grey\n```" };
  expect((await guided("600 dpi in s.ini", says, { files: { "s.ini": INI } })).outcome).toBe("unfinished");
});

test("in a long file only the passage with the change is written again", async () => {
  const lines = Array.from({ length: 900 }, (_, at) => (at === 700 ? "timeout = 5\n" : `key${at} = on\n`)).join("");
  const rewrite = ({ text }) => /```ini\n([\s\S]*?```)/.exec(text)[1].replace("timeout = 5", "timeout = 9");
  const says = { ...one("s.ini", "s.ini", "editing"), rewrite };
  const run = await guided("The timeout in s.ini must be 9", says, { files: { "s.ini": lines } });
  expect(run.read("s.ini")).toBe(lines.replace("timeout = 5", "timeout = 9"));
});

test("a change that is wanted all through a long file is made in every passage", async () => {
  const lines = Array.from({ length: 900 }, (_, at) => (at % 90 === 0 ? `Acme ${at}\n` : `key${at} = on\n`)).join("");
  const rewrite = ({ text }) => /```ini\n([\s\S]*?```)/.exec(text)[1].replaceAll("Acme", "Apex");
  const says = { ...one("s.ini", "s.ini", "editing"), rewrite };
  const run = await guided("Acme is Apex now, in s.ini", says, { files: { "s.ini": lines } });
  expect(run.read("s.ini")).toBe(lines.replaceAll("Acme", "Apex"));
});

const CODE = "export function half(n) {\r\n  return n / 3;\r\n}\r\n";
const PROOF = 'import { half } from "./half.mjs";\nprocess.exit(half(4) === 2 ? 0 : 1);\n';
const dividing = (by) => `export function half(n) {\n  return n / ${by};\n}\n\`\`\``;
const repair = (rewrite, { proof = "half.test.mjs", code = CODE } = {}) =>
  guided(
    `Fix half.mjs, see ${proof}`,
    { ...one("half.mjs", "-", "debugging"), testFile: ` ${proof}`, testCommand: "jest`", rewrite },
    { files: { "half.mjs": code, [proof]: PROOF } },
  );

test.each(["half.test.mjs", "prueba.mjs"])("a repair keeps only the change that makes %s pass", async (proof) => {
  const run = await repair([dividing(4), dividing(2)], { proof });
  expect(run.subtasks[0].checks).toEqual([
    { kind: "command", run: `node ${proof}` },
    { kind: "unchanged", path: proof },
  ]);
  expect(run.outcome).toBe("done");
  expect(run.read("half.mjs")).toBe(CODE.replace("3", "2"));
});

test("making the test pass is no second repair", async () => {
  const says = {
    form: form("Fix it | from: half.mjs | to: half.mjs", "Pass the test | from: half.test.mjs | to: half.test.mjs"),
    kind: "debugging",
    testCommand: "jest`",
    rewrite: dividing(2),
  };
  const run = await guided("Fix half.mjs", says, { files: { "half.mjs": CODE, "half.test.mjs": PROOF } });
  expect([run.outcome, run.subtasks.length]).toEqual(["done", 1]);
});

test("a repair keeps the code that the model left out", async () => {
  const code = `${CODE}\r\nexport const one = 1;\r\n`;
  expect((await repair(dividing(2), { code })).read("half.mjs")).toBe(code.replace("3", "2"));
});

test("a repair that never passes leaves the code as it was", async () => {
  const run = await repair([4, 5, 6, 7, 8, 9].map(dividing));
  expect(run.notes).toContain("the code is as it was");
  expect(run.read("half.mjs")).toBe(CODE);
});

test("a test that passes before any change proves no repair", async () => {
  const run = await repair(dividing(2), { code: CODE.replace("3", "2") });
  expect(run.outcome).toBe("unfinished");
  expect(run.reason).toContain("already pass before any work");
});

const DATES = "Rehearsals\n05.11. hall\n12.11. hall\n26.11. school\n03.12. church\n";
const twoChanges = (more) =>
  guided(
    "dates.txt: 12.11. is in the barn, and 26.11. is off",
    {
      ...one("dates.txt", "dates.txt", "editing"),
      changes: " 12.11. is in the barn; 26.11. is off",
      rewrite: DATES.replace("12.11. hall", "12.11. barn"),
      ...more,
    },
    { files: { "dates.txt": DATES } },
  );

test("a change that the model overlooked is put to it with the one line that it names", async () => {
  const run = await twoChanges({ line: "delete it" });
  expect(run.asked("line").map(({ text }) => text)).toEqual(["Line: 26.11. school\nWanted: 26.11. is off"]);
  expect(run.read("dates.txt")).toBe("Rehearsals\n05.11. hall\n12.11. barn\n03.12. church\n");
  expect(run.outcome).toBe("done");
});

test("an edit with a change that the model will not make is not done", async () => {
  const run = await twoChanges({ line: "add a line" });
  expect(run.outcome).toBe("unfinished");
  expect(run.notes).toContain("did not make this change to dates.txt: 26.11. is off");
});

test("a detail in digits of any script is looked for", () => {
  expect([lacked("الساعة ٧", "٧"), lacked("الساعة ٨", "٧"), lacked("at 07", "7")]).toEqual([[], ["٧"], []]);
});

test("repairs of two files stay two", async () => {
  const says = {
    form: form("A | from: a.py | to: a.py", "B | from: b.py | to: b.py"),
    kind: "debugging",
    testCommand: "x`",
    rewrite: "n = 2\n```",
  };
  const run = await guided("Fix a.py and b.py", says, { files: { "a.py": "n = 1\n", "b.py": "n = 1\n" } });
  expect([run.read("a.py"), run.read("b.py")]).toEqual(["n = 2\n", "n = 2\n"]);
});

test("a word that another change has brought is no trace of this one", () => {
  const after = "Carla\nErik\nDana from Leeds";
  expect(isOverlooked("remove Carla from the list", "Carla\nErik", after, ["add Dana from Leeds"])).toBe(true);
});

test("a change is not left out while the file lacks its figure", async () => {
  const says = {
    ...one("a.conf", "a.conf", "editing"),
    rewrite: "retries = 5\ntimeout = 10",
    changes: " retries to 5; timeout to 30",
    line: "leave it",
  };
  const run = await guided("a.conf: retries to 5, timeout to 30", says, {
    files: { "a.conf": "retries = 2\ntimeout = 10\n" },
  });
  expect([run.outcome, run.notes]).toEqual(["unfinished", expect.stringContaining("a.conf: timeout to 30")]);
});

test("the note names a change that the model saw no need for", async () => {
  expect((await twoChanges({ line: "leave it" })).notes).toContain("nothing to change for: 26.11. is off");
});

test.each([
  [" Food: $300\n- Gesamtkoordination: $150\n- Tent: $120", "$570"],
  [" Food: $300\n- Drink: $200\n- Total catering: $500\n- Tent: $120", "$620"],
  [" Food: $300\n- Tent: $120\n- Total for the fair: $450", "$420"],
])("a budget's line is a total only if its figure could be one: %j", async (budget, total) => {
  expect((await guided("Costs", { ...one("-", "-", "budget"), budget })).notes).toContain(`added up to ${total}`);
});

test.each([
  ['Put "Hello world" into h.txt', "done"],
  ["A Hello world in h.txt", "unfinished"],
])("a text with no more than its title's words stands only if the user dictated it: %s", async (goal, outcome) => {
  const says = { form: form("Write Hello world | from: - | to: h.txt"), text: "Hello world" };
  expect((await guided(goal, says)).outcome).toBe(outcome);
});

const CONFIG = { "c.json": '{"n":1}\n', "test_c.py": "import json\nassert json.load(open('c.json'))['n'] == 2\n" };

test("a repair may change the data file that the model names", async () => {
  const says = { ...one("c.json", "c.json", "debugging"), testCommand: "x`", rewrite: '{"n":2}' };
  expect((await guided("Make test_c.py pass", says, { files: CONFIG })).outcome).toBe("done");
});

test("the model is not blamed for a repair that it was never asked for", async () => {
  const run = await guided(
    "Make test_c.py pass",
    { ...one("test_c.py", "-", "debugging"), testCommand: "x`" },
    { files: CONFIG },
  );
  expect(run.read("final_report.md")).toContain("there is no code to change");
  expect(run.read("final_report.md")).not.toMatch(/the model (gave|tried)/i);
});
