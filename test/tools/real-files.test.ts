import { linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { readData } from "../../src/cli/user-files.ts";
import { workingTools } from "../../src/tools/builtin.ts";
import { pageText } from "../../src/tools/web/page-text.ts";
import { pdfWith } from "../support/documents.ts";
import { folderWith } from "../support/folders.ts";
import { mailWith } from "../support/office.ts";
import { toolContext, workspaceWith } from "../support/workspace.ts";

function toolsIn(files, options = {}) {
  const context = toolContext(workspaceWith(files, options));
  const { root } = context.workspace;
  const tools = workingTools({ shell: false, net: false });
  const call = async (name, input) => (await tools.find((tool) => tool.name === name).run(input, context)).output;
  return { root, call, bytesOf: (name) => readFileSync(join(root, name)) };
}

describe("search", () => {
  test("finds what read_file would show, however it is stored", async () => {
    const line = "Le bureau est à Orléans.";
    const { call } = toolsIn({
      "1252.txt": iconv.encode(`Début\n${line}`, "windows-1252"),
      "16.txt": iconv.encode(line, "utf-16le"),
      "nfd.txt": line.normalize("NFD"),
      "page.html": "<p>Orl&eacute;ans",
      download: pdfWith(["Orléans"]),
      "mail.eml": mailWith("Hello", { "a.txt": line }),
      "program.bin": Buffer.from("\0\0\0\u0001Orléans"),
    });
    const places = (await call("search_files", { pattern: "Orléans" }))
      .split("\n")
      .map((found) => found.replace(/:\D*$/, ""));
    expect(places.sort()).toEqual([
      "1252.txt:2",
      "16.txt:1",
      "download, p. 1",
      "mail.eml, attachment a.txt:1",
      "nfd.txt:1",
      "page.html",
    ]);
  });

  test.each(["app/(shop)/[id]/*.tsx", "app/**/[id]/*.tsx", "**/(shop)/*/*.TSX", "app/(shop)/[id]"])(
    "looks under %s",
    async (path) => {
      const { call } = toolsIn({ "app/(shop)/[id]/page.tsx": "price", "other.tsx": "price" });
      expect(await call("search_files", { pattern: "price", path })).toBe("app/(shop)/[id]/page.tsx:1:price");
    },
  );

  test("follows links to folders that may be read, once", async () => {
    const [shared, secret] = [folderWith({ "a.txt": "price" }), folderWith({ "b.txt": "price" })];
    const { call, root } = toolsIn({ "own/c.txt": "price" }, { allowRead: [shared] });
    for (const [name, target] of Object.entries({ shared, secret, loop: ".", again: "own" }))
      symlinkSync(target, join(root, name));
    expect(await call("search_files", { pattern: "price" })).toBe("own/c.txt:1:price\nshared/a.txt:1:price");
  });
});

test.each([
  ["Pat’s notes.txt", "Pat's notes.txt"],
  ["Büro/Büro.txt".normalize("NFD"), "Büro/Büro.txt".normalize("NFC")],
  ["Büro.txt".normalize("NFC"), "Büro.txt".normalize("NFD")],
  ["Shot 9.41\u202fAM – 1.txt", "Shot 9.41 AM - 1.txt"],
])("%s is found as it is typed, and gets no twin", async (onDisk, typed) => {
  const { call, root, bytesOf } = toolsIn({ [onDisk]: "old" });
  const before = readdirSync(root, { recursive: true });
  expect(await call("read_file", { path: typed })).toBe("old");
  await call("write_file", { path: typed, content: "new" });
  expect([String(bytesOf(onDisk)), readdirSync(root, { recursive: true })]).toEqual(["new", before]);
});

describe("rewriting a file", () => {
  test.each([
    ["utf-8", true],
    ["utf-16le", true],
    ["windows-1252", false],
  ])("keeps %s, its mark and CRLF", async (encoding, addBOM) => {
    const { call, bytesOf } = toolsIn({ "a.csv": iconv.encode("Le café est prêt\r\n", encoding, { addBOM }) });
    await call("write_file", { path: "a.csv", content: "thé\nlait\n" });
    expect(bytesOf("a.csv")).toEqual(iconv.encode("thé\r\nlait\r\n", encoding, { addBOM }));
  });

  test("says so when its encoding cannot hold the new text", async () => {
    const { call, bytesOf } = toolsIn({ "a.txt": iconv.encode("Le café est prêt", "windows-1252") });
    expect(await call("write_file", { path: "a.txt", content: "茶" })).toContain("is now in UTF-8");
    expect(String(bytesOf("a.txt"))).toBe("茶");
  });

  test("keeps its links", async () => {
    const { call, root, bytesOf } = toolsIn({ a: "a longer text" });
    linkSync(join(root, "a"), join(root, "hard"));
    symlinkSync("a", join(root, "soft"));
    await call("write_file", { path: "soft", content: "new" });
    expect(["a", "hard", "soft"].map((name) => String(bytesOf(name)))).toEqual(["new", "new", "new"]);
  });
});

test("a pasted settings file may have spaces that do not break, and keeps those within its values", async () => {
  const yaml =
    'max-cost:_5_\nmcpServers:\n__my-files:_{command:_npx,_args:_[a,_"b:_c"]}\ngoal:_Prix_:_5_€\nlist:\n__-_one'.replaceAll(
      "_",
      "\u00a0",
    );
  expect(await readData(join(folderWith({ "a.yaml": yaml }), "a.yaml"), "settings")).toEqual({
    "max-cost": 5,
    mcpServers: { "my-files": { command: "npx", args: ["a", "b:\u00a0c"] } },
    goal: "Prix\u00a0:\u00a05\u00a0€",
    list: ["one"],
  });
});

test.each([
  ['<title>Shop</title><div id="root"></div><script src="/app.js"></script>', true],
  ["<p>Loading<script>document.body.innerHTML = 'Prices'</script>", true],
  [`<p>${"A long article. ".repeat(40)}<script src="/count.js"></script>`, false],
  ["<p>Short and plain.", false],
])("a fetched page is said to be drawn by script, or not: %#", async (html, drawn) => {
  expect((await pageText({ bytes: Buffer.from(html), contentType: "text/html" })).includes("drawn by script")).toBe(
    drawn,
  );
});
