import MarkdownIt from "markdown-it";
import footnotes from "markdown-it-footnote";
import { expect, test } from "vitest";
import { onBranch } from "../repository/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, finish, giveUp, honest, subtask, write } from "../support/milepost.ts";
import { libraryOf } from "../viewer/runs.ts";

sampleThisFile();

const topOf = (report) => report.split("\n---\n")[0];

test.each([
  ["by default", {}],
  ["even if the plan lists it", { report: [{ title: "Readme", from: "README.md" }] }],
])("an edited README is a summary, a size and a link, %s", async (_, more) => {
  const job = await bench({
    files: { "README.md": Array.from({ length: 300 }, (_, n) => `Line ${n} of the manual.\n`).join("") },
    plan: { subtasks: [subtask("a", { outputs: ["README.md"] })], ...more },
    worker: () => [
      call("write_file", { path: "README.md", content: "More.\n", append: true }),
      finish("Added a line."),
    ],
  });
  await job.run();
  const report = job.read("final_report.md");
  expect(report).not.toContain("of the manual");
  expect(topOf(report)).toMatch(
    /`milepost diff`.*\(1 file, \+1 −0\): Added a line\..*\[README\.md\]\(README\.md\) \(changed/s,
  );
});

test("a document is linked beside what it says, without its source or the helper script", async () => {
  const job = await bench({
    plan: [subtask("a", { outputs: ["out/memo.md", "out/the memo.docx", "out/memo.pdf"] })],
    worker: () => [
      write("helper.py", "print(1)\n"),
      write("out/memo.md", "# Memo\n\nSales rose.\n"),
      ...["out/the memo.docx", "out/memo.pdf"].map((to) => call("render", { from: "out/memo.md", to })),
      finish("Sales are up 7%."),
    ],
  });
  await job.run(["--records", "records"]);
  const top = topOf(job.read("records/final_report.md"));
  expect(top).toMatch(/Sales are up 7%.*## Deliverables\n\n- \[out\/the memo\.docx\]\(\.\.\/out\/the%20memo\.docx\)/s);
  expect(top).not.toMatch(/helper|Sales rose/);
});

test("each section keeps its own footnotes and link labels, and its links lead to the files", async () => {
  const text = (id) =>
    `Figure ${id}[^1], from [a site][1], [notes](research.md#top), [in](in/data.csv) and \`[x](y.md)[^1]\`.\n\n[^1]: Source ${id}.\n\n[1]: https://example.org/${id}\n`;
  const job = await bench({
    files: { "out/research.md": "Notes.\n", "in/data.csv": "a\n1\n" },
    plan: [subtask("a"), subtask("b")],
    worker: ({ subtask: id }) => [write(`out/${id}.md`, text(id)), finish()],
  });
  await job.run();
  const html = new MarkdownIt().use(footnotes).render(job.read("final_report.md"));
  expect(html).toMatch(
    /Figure a<sup.*?#fn1.*?example.org\/a".*Figure b<sup.*?#fn2.*?example.org\/b".*"fn1".*Source a.*"fn2".*Source b/s,
  );
  for (const part of ['href="out/research.md#top"', 'href="in/data.csv"', "<code>[x](y.md)[^1]</code>"])
    expect(html).toContain(part);
});

test("the first screen of a large run stays one screen, and leads with the subtask that sums it up", async () => {
  const parts = Array.from({ length: 40 }, (_, n) => subtask(`s${n}`));
  const job = await bench({
    plan: [...parts, subtask("sum", { depends_on: parts.map(({ id }) => id) })],
    worker: ({ subtask: id }) => [write(`out/${id}.md`), finish(`Wrote ${id}.`, { assumptions: [`About ${id}.`] })],
  });
  const { stdout } = await job.run();
  const report = job.read("final_report.md");
  expect(topOf(report).split("\n").length).toBeLessThan(50);
  expect(topOf(report)).toMatch(/## What was done\n\n- \*\*Part sum.*The text of out\/sum\.md/s);
  expect(report).toContain("Assumed: About s39.");
  expect(stdout.split("\n").length).toBeLessThan(32);
});

test.each([
  ["the planner's word", "Do the job.", { language: "fr" }, "Rapport final"],
  ["a detector", "Schreibe einen kurzen Bericht über das Sommerfest.", {}, "Abschlussbericht"],
  ["its script", "为夏季聚会写一份简短的报告", {}, "最终报告"],
])("the records follow the goal's language, by %s, but for their status lines", async (_, goal, stated, heading) => {
  const job = await bench({
    plan: { subtasks: [subtask("a", { title: "1" })], ...stated },
    worker: () => [giveUp("0")],
  });
  await job.command("run", goal, ...job.model);
  expect(job.read("final_report.md").split("\n")[0]).toBe(`# ${heading}`);
  expect(job.statuses()).toEqual({ a: "failed" });
  for (const name of ["final_report.md", "progress.md", "subtasks/subtask_01_a.md"])
    expect(job.read(name)).not.toMatch(
      /^#+ (Not done|Goal|Progress|Subtask|Run record|Objective|Checks)|Unfinished|To try/m,
    );
});

test("a question is put once, and the user's answer is then shown in the report's language, however long it was", async () => {
  const question = `Welche Stadt? ${"Das ist wichtig. ".repeat(30)}`;
  const job = await bench({
    plan: { subtasks: [subtask("a")], language: "de" },
    worker: (request) => (request.turn === 0 ? [call("ask_user", { question })] : honest(request)),
  });
  await job.run();
  expect(topOf(job.read("final_report.md")).match(/Welche Stadt/g)).toHaveLength(1);
  await job.command("steer", "Graz");
  await job.command("resume");
  expect(topOf(job.read("final_report.md"))).toContain("Ihre Antwort „Graz“ auf: Welche Stadt?");
  expect(job.read("final_report.md") + job.read("progress.md")).not.toContain("the user answered");
});

test("a follow-up's report says what it follows", async () => {
  const job = await bench({ plan: [subtask("a")] });
  await job.run();
  await job.command("run", "--continue", "Make it shorter.");
  expect(job.read("final_report.md")).toMatch(/> Earlier goal: Do the job\. +\n> Goal: Make it shorter\./);
});

test("the report of a run on a branch has no links to the user's files, which lack the work, but the page's has", async () => {
  const job = await onBranch({ plan: [subtask("a")] });
  await job.run();
  const report = job.read(".milepost/records/final_report.md");
  expect(report).toContain("## Deliverables\n\n- out/a.md\n");
  expect(report).not.toContain("](");
  expect((await libraryOf(job.root).get("report", "0001")).join("")).toMatch(/<a [^>]*>out\/a\.md<\/a>/);
});
