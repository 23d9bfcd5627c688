import { expect, test } from "vitest";
import { fileNamesIn } from "../../src/text/file-names.ts";
import { absentNames } from "../../src/workspace/absent-names.ts";
import { workspaceWith } from "../support/workspace.ts";

test.for([
  ["Summarise notes.txt, then data/2024.csv. Keep notes.txt!", ["notes.txt", "data/2024.csv"]],
  ["Run `python3 ./tools/run.py --out=a.json >log.txt`", ["tools/run.py", "a.json", "log.txt"]],
  ["Write $WORKSPACE/out/a.md and run ./configure in $WORKSPACE/out/", ["out/a.md", "configure"]],
  ["Read \"Q3 report.pdf\", 'b.txt' and „mein Plan.docx“", ["Q3 report.pdf", "b.txt", "mein Plan.docx"]],
  ['Open "scan (1).pdf" and say "copy a.txt to b.txt"', ["scan (1).pdf", "a.txt", "b.txt"]],
  ["Don't touch Bob's notes.md, it's l'index.html", ["notes.md", "index.html"]],
  ["**a.md**, _b.md_, [c](docs/c.md), (d.py:12), <e.md>, @f.md", ["a.md", "b.md", "docs/c.md", "d.py", "e.md", "f.md"]],
  ["¿Qué dice año.txt? Прочитай отчёт.docx.", ["año.txt", "отчёт.docx"]],
  ["请总结notes.txt的内容，写入out/摘要.md。", ["notes.txt", "out/摘要.md"]],
  ["Set .env, a.c, x.tar.gz, b.7z, logo@2x.png", [".env", "a.c", "x.tar.gz", "b.7z", "logo@2x.png"]],
  ["See pkg/__init__.py, data\\in.csv and /etc/app.conf", ["pkg/__init__.py", "data/in.csv", "/etc/app.conf"]],
  ["Explain Node.js", ["Node.js"]],
  ["See https://a.org/b.html?c=d.e, www.a.org/x.pdf or ann.lee@mail.example.com", []],
  ["v1.2.3, 2.x, 3.14, 1.5GB, 10.30am, $4.50, 24.12.2026, Qwen3.5B", []],
  ["e.g. this, i.e, z.B. das, d.h. U.S.A. and a Ph.D. at 9 a.m. Wait...then and/or km/h", []],
  ["All *.csv, data/**/*.json, part_<n>.md, {name}.txt and console.log(x)", []],
])("the files in: %s", ([text, names]) => {
  expect(fileNamesIn(text)).toEqual(names);
});

test("a huge text is read to its end", () => {
  for (const unit of ["a", "a.", '"a ', "*a ", "_"])
    expect(fileNamesIn(`${unit.repeat(300_000)} z.md`)).toEqual(["z.md"]);
});

test("a name is absent only if nothing in the workspace answers to it", () => {
  const workspace = workspaceWith({ "docs/Notes.TXT": "", "Q3 report.pdf": "", "run.py": "", "报告.txt": "" });
  const there = 'notes.txt, Q3 report.pdf, "python run.py", 请总结报告.txt, ./docs, known.md';
  const records = "progress.md, final_report.md, subtasks/subtask_01.md";
  const absent = ["port.pdf", "out/run.py", "../above.txt", "Node.js"];
  expect(absentNames(`${there}; ${records}; ${absent.join(" ")}`, workspace, ["far/known.md"])).toEqual(absent);
});
