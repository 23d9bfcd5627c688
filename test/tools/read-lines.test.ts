import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { workingTools } from "../../src/tools/builtin.ts";
import { docxWith, pdfWith } from "../support/documents.ts";
import { toolContext, workspaceWith } from "../support/workspace.ts";

const tools = workingTools({ shell: true, net: false });

function callerIn(files) {
  const context = toolContext(workspaceWith(files));
  return async (input, name = "read_file") =>
    (await tools.find((tool) => tool.name === name).run(input, context)).output;
}

const numbered = (count, end = "\n") => Array.from({ length: count }, (_, at) => `café ${at + 1}${end}`).join("");

describe("read_file by lines", () => {
  test.each([
    ["LF", numbered(9)],
    ["CRLF and a byte order mark", `\ufeff${numbered(9, "\r\n")}`],
    ["CR", numbered(9, "\r")],
    ["UTF-16", Buffer.from(`\ufeff${numbered(9, "\r\n")}`, "utf16le")],
  ])("gives the same stretch of a file with %s", async (_, a) => {
    expect(await callerIn({ a })({ path: "a", offset: 3, limit: "2", line_numbers: true })).toBe(
      "3\tcafé 3\n4\tcafé 4\n[Lines 3 to 4 of 9. Call again with offset: 5 for more.]",
    );
  });

  test("says where the file ends, and refuses to start past it", async () => {
    const read = callerIn({ a: "one\ntwo", empty: "" });
    expect(await read({ path: "a", offset: 2, limit: 9 })).toBe("two\n[Lines 2 to 2 of 2. This is the end.]");
    expect(await read({ path: "a", offset: 0, line_numbers: true })).toBe("1\tone\n2\ttwo");
    expect(await read({ path: "empty", limit: 5 })).toBe("(The file is empty.)");
    await expect(read({ path: "a", offset: 3 })).rejects.toThrow("no line 3: it has 2 lines");
    await expect(read({ path: "a", offset: -3 })).rejects.toThrow("offset");
  });

  test("following the offsets that it names gives each line once, within the limit on output", async () => {
    const line = fc.integer({ min: 0, max: 1500 }).map((length) => "x".repeat(length));
    const wholeFile = fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 12 }), async (lines) => {
      const read = callerIn({ a: `${lines.join("\n")}\n` });
      const seen = [];
      for (let offset = 1; offset; ) {
        const output = await read({ path: "a", offset, line_numbers: true });
        expect(output.length).toBeLessThanOrEqual(4000);
        seen.push(...output.replace(/\n\[Lines .*$/, "").split("\n"));
        offset = Number(/offset: (\d+)/.exec(output)?.[1]);
      }
      expect(seen).toEqual(lines.map((text, at) => `${at + 1}\t${text}`));
    });
    await fc.assert(wholeFile, { seed: 1, numRuns: 20 });
  });

  test("counts on through a file that is too large to hold, and cuts one endless line", async () => {
    const read = callerIn({ log: numbered(800_000), min: `${"x".repeat(9000)}\nend` });
    expect(await read({ path: "log", offset: 799_999, limit: 1 })).toMatch(
      /^café 799999\n\[Lines 799999 to 799999 of 800000/,
    );
    expect(await read({ path: "min", limit: 2 })).toMatch(/^x+… \[Cut\..*\n\[Lines 1 to 1 of 2\./);
  });

  test("counts a web page's source as a search does, and a document's text", async () => {
    const read = callerIn({ "a.html": "<html>\n<p>Hi</p>\n</html>", "a.docx": docxWith(["One"]) });
    expect(await read({ path: "a.html", offset: 2, limit: 1 })).toMatch(/^<p>Hi<\/p>\n/);
    expect(await read({ path: "a.docx", line_numbers: true })).toBe("1\tOne");
  });
});

test.each([
  [
    "read_file",
    { path: "in/a", start_line: 2 },
    /^\[Ignored: start_line\. read_file takes only path, offset, limit.*\nText$/,
  ],
  ["read_file", { path: "in/a", pdf_page: 2 }, /^\[Ignored: pdf_page\./],
  ["read_file", { path: "in/a", page: 2, limit: 1 }, /^\[Ignored: page\./],
  ["read_file", { path: "in", limit: 1 }, /^\[Ignored: limit\./],
  ["read_file", { path: "a.pdf", pdf_page: 1, limit: 1 }, /^\[Ignored: limit\./],
  ["shell", { command: "echo hi", cwd: "in" }, /^\[Ignored: cwd\. shell takes only command, timeout.*\]\nhi$/],
  ["edit_file", { path: "in/a", oldText: "Text", newText: "New" }, /^Edited/],
])("%s with %j names each argument that did nothing", async (name, input, output) => {
  expect(await callerIn({ "in/a": "Text", "a.pdf": pdfWith(["One"]) })(input, name)).toMatch(output);
});
