import { expect, test } from "vitest";
import { form, guided } from "./support.ts";

const outputsOf = (run) => run.subtasks.flatMap(({ outputs }) => outputs);

test("each part that the model lists is a subtask, and a section of the report", async () => {
  const run = await guided("A poster and the risks for our fair", {
    form: form("Poster | from: - | to: -", "Risks | from: - | to: -"),
    text: ["Come to the green.", "It may rain."],
  });
  expect(run.outcome).toBe("done");
  expect(outputsOf(run)).toEqual(["out/poster.md", "out/risks.md"]);
  expect(run.read("final_report.md")).toContain("## Poster\n\nCome to the green.\n\n## Risks\n\nIt may rain.");
  expect(run.asked("text")[1].text).toContain("Poster: Come to the green.");
});

const REPORT = {
  report: " English\nfinal_report.md must contain:\n- a poster\n- the risks",
  subject: " Plan a fair.",
  form: form("Log | from: - | to: progress.md", "Poster | from: - | to: -"),
};

test("what the report must contain is the work, and no writer hears of the records", async () => {
  const run = await guided("Plan a fair. Keep progress.md. final_report.md needs a poster and the risks.", REPORT);
  expect(run.subtasks.map(({ title }) => title)).toEqual(["A poster", "The risks"]);
  for (const { text } of run.asked("text")) expect(text).toMatch(/^Request:\nPlan a fair\.\n(?![\s\S]*progress)/);
  expect(run.outcome).toBe("done");
});

test("work on files is kept beside what the report must contain", async () => {
  const lines = [
    "Log | from: - | to: progress.md",
    "Run it | from: r.sh | to: o.txt",
    "All | from: - | to: final_report.md",
  ];
  const says = { ...REPORT, form: form(...lines), kind: ["shell", "writing"], command: "sh r.sh" };
  const run = await guided("Run r.sh into o.txt, then write final_report.md", says, { files: { "r.sh": "echo 1" } });
  expect(outputsOf(run)).toEqual(["o.txt", "out/a-poster.md", "out/the-risks.md"]);
});

test("a part outside the report is done too, from the user's own words", async () => {
  const says = { ...REPORT, form: form("Toast | from: - | to: -") };
  const run = await guided("A toast for Ann. final_report.md needs a poster and the risks.", says);
  expect(run.subtasks.map(({ title }) => title)).toEqual(["Toast", "A poster", "The risks"]);
  expect(run.asked("text")[0].text).toContain("A toast for Ann.");
});

test("house rules that name the report ask for nothing in it", async () => {
  const files = { "AGENTS.md": "Never commit final_report.md.\n" };
  const run = await guided("A note to Sam", { ...REPORT, form: form("Note | from: - | to: -") }, { files });
  expect(outputsOf(run)).toEqual(["out/note.md"]);
});

test("a part that would go into a record is not dropped in silence", async () => {
  const says = { form: form("Note | from: - | to: n.txt", "Progress | from: - | to: progress.md") };
  const run = await guided("A note in n.txt, and my progress in progress.md", says);
  expect(run.read("final_report.md")).toContain("progress.md means Milepost's record of this run");
});

test.each([
  "A leaflet about replanting oak trees",
  "Book club meets on Friday. Write an invitation",
  "Schreibe einen Plan für ein Sommerfest.",
  "夏祭りの計画を書いてください",
])("%j reaches the model whole, and only its answers decide", async (goal) => {
  const run = await guided(goal, { form: form("Text | from: - | to: -") });
  expect(run.outcome).toBe("done");
  expect(run.questions.map(({ topic }) => topic)).toEqual(["form", "kind", "details", "text"]);
  for (const { text } of run.questions) expect(text).toContain(goal);
});

test("the writer is told the language that the model found", async () => {
  const run = await guided("Ein Plakat, bitte", { form: " German\n- Plakat für Köln | from: - | to: -" });
  expect(run.asked("text")[0].text).toContain("Write in German");
  expect(outputsOf(run)).toEqual(["out/plakat-fur-koln.md"]);
});

test.each([
  ["a name of the model's own", "Write a poster", "poster.txt", "out/poster.md"],
  ["something that is no path", "A poster, tel 600 123", "600 123", "out/poster.md"],
  ["a folder of the model's own", "A poster in p.txt", "docs/p.txt", "p.txt"],
  ["the user's folder, left out", "A poster in $WORKSPACE/print/p.txt", "p.txt", "print/p.txt"],
  ["the user's folder, named apart", "A poster as p.txt, in the folder print", "print/p.txt", "print/p.txt"],
  ["no file, where the user named one", "A poster in p.txt", "-", "p.txt"],
])("an output is where the user said, given %s", async (_, goal, to, path) => {
  expect(outputsOf(await guided(goal, { form: form(`Poster | from: - | to: ${to}`) }))).toEqual([path]);
});

test("a named file that the model's list left out is made too", async () => {
  const run = await guided("A poster in a.txt and a cheer in b.txt", { form: form("Poster | from: - | to: a.txt") });
  expect(outputsOf(run)).toEqual(["a.txt", "b.txt"]);
});

test("parts that fill one file are written at one go, and a budget is added as its own section", async () => {
  const run = await guided("Slogan, terms and costs in a.md", {
    form: form(...["Slogan", "Terms", "Costs"].map((title) => `${title} | from: - | to: a.md`)),
    kind: ["writing", "writing", "budget"],
    budget: " Lead: $10\n- Bags: $5",
  });
  expect(run.subtasks.map(({ title }) => title)).toEqual(["Slogan; Terms", "Costs"]);
  expect(run.read("a.md")).toMatch(/^The fair opens on the green\.\n\n## Costs\n\n\|[\s\S]*\*\*\$15\*\* \|\n$/);
});

test.each([
  ["lists it as a source", { form: form("Summary | from: audit.txt | to: -") }],
  [
    "passes over it, and then says that it should exist",
    { form: form("Summary | from: - | to: -"), name: " an existing file" },
  ],
  ["would write it from nothing", { form: form("Typos | from: - | to: audit.txt"), name: " an existing file" }],
  ["has it only in a title", { form: form("Sum up audit.txt | from: audit.md | to: -"), name: " an existing file" }],
  ["would change it", { form: form("Typos | from: audit.txt | to: audit.txt"), name: " an existing file" }],
])("a missing input stops the run before any work, if the model %s", async (_, says) => {
  const run = await guided("Summarise audit.txt", says, { files: { "audit.md": "Fine." } });
  expect(run.outcome).toBe("unfinished");
  expect(run.reason).toContain("audit.txt, which is not in the workspace. Did you mean audit.md?");
  expect(run.asked("text")).toEqual([]);
});

test("a missing file whose name starts with a dot is not made up either", async () => {
  const says = { form: form("Port | from: - | to: .env"), name: " an existing file" };
  expect((await guided("Change PORT to 9090 in .env", says)).reason).toContain(".env, which is not in the workspace");
});

test("a name that is no file stops nothing", async () => {
  const run = await guided("Explain Node.js", { form: form("Text | from: - | to: -"), name: " not a file" });
  expect(run.outcome).toBe("done");
  expect(outputsOf(run)).toEqual(["out/text.md"]);
});

test.each([
  ["an act in the world", "Ring the dentist", "-", "outside", "cannot be done"],
  ["an answer from no file", "Sum up the survey", "-", "reading", "needs a file to work from"],
  ["a sum with no figures", "What did we sell in all?", "-", "maths", "needs a file to work from"],
  ["a format that is not text", "A letter in a.docx", "a.docx", "writing", "cannot make a.docx"],
])("%s is an honest stop", async (_, goal, to, kind, reason) => {
  const run = await guided(goal, { form: form(`Part | from: - | to: ${to}`), kind });
  expect(run).toMatchObject({ outcome: "unfinished", reason: expect.stringContaining(reason), subtasks: [] });
});

test("a length that the model finds in the goal becomes a check", async () => {
  const run = await guided("A bike for 180 euros, in under 10 words", {
    form: form("Advert | from: - | to: -"),
    length: ["a price", "words, at most"],
    text: ["One two three four five six seven eight nine ten eleven.", "A bike."],
  });
  expect(run.subtasks[0].checks).toEqual([{ kind: "file", path: "out/advert.md", max_words: 10 }]);
  expect(run.asked("text")[1].text).toContain("has 11 words");
  expect(run.outcome).toBe("done");
});

test.each(["All done!", ""])("a model that answers %j ends the run at once, with nothing done", async (text) => {
  const run = await guided("Plan a fair", { form: text });
  expect(run).toMatchObject({ outcome: "unfinished", subtasks: [] });
  expect(run.questions).toHaveLength(2);
});

test("the answer to a question on a file does not go into that file", async () => {
  const says = { form: form("Deposit | from: - | to: house.md"), kind: "reading", text: "It is 375." };
  const run = await guided("What is the deposit? It is all in house.md", says, {
    files: { "house.md": "Deposit: 375\n" },
  });
  expect(outputsOf(run)).toEqual(["out/deposit.md"]);
  expect(run.read("house.md")).toBe("Deposit: 375\n");
});

test("a new file that only a line's title names is that line's result", async () => {
  const says = { form: form("Coming.txt with the names | from: replies.txt | to: replies.txt"), kind: "reading" };
  const run = await guided("Make coming.txt from replies.txt", says, { files: { "replies.txt": "Ana: yes\n" } });
  expect(outputsOf(run)).toEqual(["coming.txt"]);
});

test("a script that the user only wants run is not taken for code to repair", async () => {
  const says = {
    form: form("Report | from: r.sh | to: -"),
    kind: "debugging",
    wants: " a program run",
    command: "sh r.sh",
  };
  const run = await guided("What does r.sh complain of?", says, { files: { "r.sh": "echo no disk\n" } });
  expect(run.read("out/report.md")).toContain("no disk");
});

test("a line for each file of a folder is one job", async () => {
  const names = ["p/A.txt", "p/B.txt", "p/C.txt"];
  const says = {
    form: form(...names.map((name) => `File | from: ${name} | to: ${name}.old`)),
    kind: "shell",
    command: "ls p",
  };
  const run = await guided("Mark them as old", says, { files: Object.fromEntries(names.map((name) => [name, "x"])) });
  expect(run.subtasks.map(({ title }) => title)).toEqual(["Mark them as old"]);
});

test("a change to each file of a folder stays an edit of each", async () => {
  const names = ["p/A.txt", "p/B.txt", "p/C.txt"];
  const says = {
    form: form(...names.map((name) => `Tel | from: ${name} | to: ${name}`)),
    kind: "editing",
    rewrite: "Call 2",
  };
  const files = Object.fromEntries(names.map((name) => [name, "Call 1\n"]));
  const run = await guided("Our number in p is 2 now", says, { files });
  expect(names.map(run.read)).toEqual(["Call 2\n", "Call 2\n", "Call 2\n"]);
});

test("a question that names no file is also answered from those beside the one that the model picked", async () => {
  const files = { "flat/lease.txt": "Notice: 60 days\n", "flat/pets.txt": "Cat: 275\n" };
  const run = await guided(
    "Notice and cat fee? See flat",
    { form: form("Both | from: flat/lease.txt | to: -"), kind: "reading" },
    { files },
  );
  expect(run.asked("text")[0].text).toContain("Cat: 275");
});

test.for(["docs/progress.md", "Print/p.txt"])("the user's own %s is written where they said", async (path) => {
  const to = path.startsWith("docs") ? path : "p.txt";
  const run = await guided(`Write a note in ${path}`, { form: form(`Note | from: - | to: ${to}`) });
  expect(outputsOf(run)).toEqual([path]);
});

test.each([
  ["a separate result", "Reply by May", ["Letter", "Reply by May"]],
  ["belongs in the first", "Reply by May", ["Letter; Reply by May"]],
  ["not asked for", "Reply by May", ["Letter; Reply by May"]],
  ["not asked for", "Next steps", ["Letter"]],
])(
  "a line with no file that the model calls %j is lost only if it is not the user's: %s",
  async (loose, title, titles) => {
    const says = { form: form("Letter | from: - | to: l.txt", `${title} | from: - | to: -`), loose };
    const run = await guided("A letter in l.txt. Reply by May", says);
    expect(run.subtasks.map(({ title }) => title)).toEqual(titles);
  },
);

test("a question that the model gave no file is about what was just made", async () => {
  const says = {
    form: form("Sort | from: a.txt | to: b.txt", "First name | from: - | to: -"),
    kind: ["shell", "reading"],
    command: "sort a.txt > b.txt",
  };
  const run = await guided("Sort a.txt into b.txt. Who is first?", says, { files: { "a.txt": "Bo\nAl\n" } });
  expect(run.asked("text")[0].text).toContain("b.txt:\n```\nAl\nBo");
});

test("a question on texts is never offered as code to repair", async () => {
  const says = { form: form("Cheapest | from: a.txt | to: -"), kind: "reading" };
  const run = await guided("Who is cheapest in a.txt?", says, { files: { "a.txt": "Al: 4\n" } });
  expect(run.asked("kind")[0].grammar).not.toContain("debugging");
});
