import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { workingTools } from "../../src/tools/builtin.ts";
import { findMatches, replaceMatches } from "../../src/tools/replace.ts";
import { docxWith, pdfWith, xlsxWith } from "../support/documents.ts";
import { folderWith } from "../support/folders.ts";
import { toolContext, workspaceWith } from "../support/workspace.ts";

const tools = workingTools({ shell: true, net: false });

function toolsIn(files) {
  const context = toolContext(workspaceWith(files));
  const { root } = context.workspace;
  const run = (name, input) => tools.find((tool) => tool.name === name).run(input, context);
  const call = async (name, input) => (await run(name, input)).output;
  return { root, run, call, reads: context.reads, bytesOf: (name) => readFileSync(join(root, name)) };
}

test("the definitions for a small model are short, and only the shell is not repeatable", () => {
  const specs = tools.map(({ name, short }) => ({ name, ...short }));
  expect(JSON.stringify(specs).length).toBeLessThan(1600);
  expect(tools.filter((tool) => !tool.repeatable).map((tool) => tool.name)).toEqual(["shell"]);
});

describe("read_file", () => {
  test("a long file comes in parts that fit and say how to go on", async () => {
    const { call, reads } = toolsIn({ log: `${"line\n".repeat(1000)}last` });
    const first = await call("read_file", { path: "log" });
    expect(first.length).toBeLessThanOrEqual(4000);
    expect(first).toContain("page: 2");
    expect(await call("read_file", { path: "log", page: "2" })).toMatch(/last\n\[Part 2 of 2/);
    expect(reads[0]).toEqual(["log"]);
  });

  test("documents come as text, and HTML as source on request", async () => {
    const { call } = toolsIn({ "a.pdf": pdfWith(["Price list"]), "a.html": "<p>Hi</p>" });
    expect(await call("read_file", { path: "a.pdf" })).toContain("Price list");
    expect(await call("read_file", { path: "a.html" })).toBe("Hi");
    expect(await call("read_file", { path: "a.html", raw: true })).toBe("<p>Hi</p>");
  });

  test("a folder is listed, and a missing file gets a suggestion", async () => {
    const { call } = toolsIn({ "in/Data.csv": "a,b" });
    expect(await call("read_file", { path: "in" })).toBe("in is a folder:\nin/Data.csv (3 B)");
    await expect(call("read_file", { path: "data.csv" })).rejects.toThrow("Did you mean in/Data.csv?");
  });
});

describe("writing and editing", () => {
  test.each([
    ["UTF-8 with a BOM", (text) => Buffer.from(`\ufeff${text}`)],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["Windows-1252", (text) => Buffer.from(text, "latin1")],
  ])("%s and CRLF are kept", async (_, encode) => {
    const { call, bytesOf } = toolsIn({ a: encode("Le café est très bon\r\nold\r\n") });
    await call("edit_file", { path: "a", old_text: "bon\nold", new_text: "bon\n$& né" });
    await call("write_file", { path: "a", content: "fin\n", append: true });
    expect(bytesOf("a")).toEqual(encode("Le café est très bon\r\n$& né\r\nfin\r\n"));
  });

  test("a near miss shows the closest text, and changes nothing", async () => {
    const source = "let a;\nfunction sum(a, b) {\n\treturn a - b;\n}\n";
    const { call, bytesOf } = toolsIn({ a: source });
    const edit = call("edit_file", { path: "a", old_text: "function sum(a,b) {\n  return a - b;", new_text: "" });
    await expect(edit).rejects.toThrow(/line 2.*\nfunction sum\(a, b\) {\n\treturn a - b;$/);
    expect(bytesOf("a").toString()).toBe(source);
  });

  test("repeated text needs all: true", async () => {
    const { call, bytesOf } = toolsIn({ a: "x\ny\r\nx" });
    const edit = { path: "a", old_text: "x", new_text: "z" };
    await expect(call("edit_file", edit)).rejects.toThrow("2 times in a (lines 1, 3)");
    await call("edit_file", { ...edit, all: true });
    expect(bytesOf("a").toString()).toBe("z\ny\r\nz");
  });

  test("on LF text, replacing agrees with split and join", () => {
    const text = (minLength) => fc.string({ unit: fc.constantFrom("a", "b", "\n", "😀"), minLength });
    fc.assert(
      fc.property(text(0), text(1), text(0), (file, from, to) => {
        expect(replaceMatches(file, findMatches(file, from), to)).toBe(file.split(from).join(to));
      }),
      { seed: 1 },
    );
  });

  test.each([
    ["dir", "is a folder"],
    ["file/a", "file is a file"],
    ["progress.md", "Milepost keeps"],
  ])("writing %s is refused with the reason", async (path, reason) => {
    await expect(toolsIn({ "dir/": "", file: "" }).call("write_file", { path, content: "" })).rejects.toThrow(reason);
  });
});

test("list_files folds a large tree into counts", async () => {
  const many = Array.from({ length: 250 }, (_, index) => [`data/${index}.txt`, ""]);
  const { call } = toolsIn({ ...Object.fromEntries(many), "z.md": "" });
  expect(await call("list_files", {})).toMatch(/^data\/ \(250 files\)\nz\.md\n\[251 files in all/);
});

test("a glob's extension matches in any case", async () => {
  const { call } = toolsIn({ "in/A.PDF": pdfWith(["surcharge"]), "in/b.TXT": "surcharge", "in/c.md": "surcharge" });
  expect(await call("list_files", { path: "in/*.pdf" })).toMatch(/^in\/A\.PDF \(.*\)$/);
  expect(await call("list_files", { path: "in/*.csv" })).toBe("No files match in/*.csv.");
  expect(await call("search_files", { pattern: "surcharge", path: "in/*.{pdf,txt}" })).toBe(
    "in/b.TXT:1:surcharge\nin/A.PDF, p. 1: surcharge",
  );
});

describe("search_files", () => {
  test("finds lines, but none in records, state, packages or through links", async () => {
    const hidden = ["progress.md", "subtasks/1.md", ".milepost/journal", "node_modules/a.js"];
    const { call, root } = toolsIn({
      ...Object.fromEntries(hidden.map((name) => [name, "needle"])),
      "src/a.js": "\r\nNeedle(--x\r\n",
      "b.md": "needle",
    });
    symlinkSync(folderWith({ a: "needle" }), join(root, "link"));
    expect(await call("search_files", { pattern: "ne+dle" })).toMatch(
      /^b.md:1:needle\nsrc.a.js:2:Needle\(--x\n\[Skipped.*: node_modules\/\. .*$/,
    );
    expect(await call("search_files", { pattern: "needle", path: "*.js" })).toMatch(
      /^src.a.js:2:Needle\(--x\n\[Skipped.*$/,
    );
    expect(await call("search_files", { pattern: "(--x", path: "src" })).toMatch(/a\.js:2.*\n.*plain text/);
    expect(await call("search_files", { pattern: "--x$", path: "b.md" })).toContain("No matches");
    await expect(call("search_files", { pattern: "needle", path: "link" })).rejects.toThrow("outside");
  });

  test("finds lines in documents by page and sheet, and names what it could not search", async () => {
    const { call } = toolsIn({
      "in/a.pdf": pdfWith(["Offer", "Terms\nWarranty: 3 years"]),
      "in/b.docx": docxWith(["No warranty."]),
      "in/c.xlsx": xlsxWith({ Needs: [["Price"], ["Warranty", 4]] }),
      "in/scan.pdf": pdfWith([{ scan: "bilevel" }]),
    });
    expect((await call("search_files", { pattern: "warranty" })).split("\n")).toEqual([
      "in/a.pdf, p. 2: Warranty: 3 years",
      "in/b.docx: No warranty.",
      "in/c.xlsx, Needs: | 2 | Warranty | 4 |",
      "[Scanned or unreadable pages were not searched, in in/scan.pdf.]",
    ]);
    expect(await call("search_files", { pattern: "warranty", path: "*.docx" })).toBe("in/b.docx: No warranty.");
    expect(await call("search_files", { pattern: "endobj", path: "in/a.pdf" })).toBe("No matches.");
  });

  test("an empty workspace has no matches", async () => {
    expect(await toolsIn({}).call("search_files", { pattern: "a" })).toContain("No matches");
  });

  test("stops at what can be shown", async () => {
    const output = await toolsIn({ a: "needle\n".repeat(50_000) }).call("search_files", { pattern: "needle" });
    expect(output.split("\n")).toHaveLength(101);
    expect(output).toContain("more matches");
  });
});

test("shell gives a failed result with the exit code", async () => {
  const { run } = toolsIn({});
  expect(await run("shell", { command: "printf '\\e[31mno'; exit 3" })).toMatchObject({
    output: "no\n[Exit code 3.]",
    failed: true,
  });
  expect(await run("shell", { command: "true" })).toEqual({
    output: "(exit code 0, no output)",
    closingLine: "[Files: none changed.]",
  });
});

test("read_file goes to a PDF's own page, and tells that from a part of the text", async () => {
  const pages = Array.from({ length: 40 }, (_, at) => `Clause ${at + 1}\n${"Some terms apply here.\n".repeat(40)}`);
  const { call } = toolsIn({ "long.pdf": pdfWith(pages), "short.pdf": pdfWith(["One", "Two"]) });
  expect(await call("read_file", { path: "long.pdf" })).not.toContain("Clause 39");
  expect(await call("read_file", { path: "long.pdf", pdf_page: 39 })).toContain("[Page 39 of 40]\nClause 39");
  await expect(call("read_file", { path: "short.pdf", page: 2 })).rejects.toThrow(/whole PDF.*pdf_page/);
  await expect(call("read_file", { path: "short.pdf", pdf_page: 3 })).rejects.toThrow("its last is page 2");
});
