import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { checkOn } from "../support/checks.ts";

const CLEAN = "name,unit price\nCafé,1.5\nTea,2.5\n";
const check = (content, fields = {}) => checkOn({ "a.csv": content }, { kind: "csv", path: "a.csv", ...fields });

test.each([
  ["as it is", CLEAN],
  ["with a BOM and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["with old Mac line ends", CLEAN.replaceAll("\n", "\r")],
  ["in Windows-1252", iconv.encode(CLEAN, "windows-1252")],
  ["as Excel's Unicode text", iconv.encode(CLEAN.replaceAll(",", "\t"), "utf-16le", { addBOM: true })],
  ["with semicolons and decimal commas", "name;unit price\nCafé;1,5\nTea;2,5\n"],
  ["with a sep line", "sep=;\r\nname;unit price\r\nCafé;1,5\r\nTea;2,5"],
  ["below a title", `Prices\n\n${CLEAN}`],
  ["below a padded title", `Prices,\n,\n${CLEAN}`],
  ["below a title with commas", `Prices, March, final\n${CLEAN}`],
  ["in other letter case", CLEAN.replace("name,unit price", " NAME , Unit_Price")],
  ["with quoted line ends and quotes", 'name,unit price\n"Café,\n""large""",1.5\n27" tea, "2,5"\n'],
  ["with blank rows, a total and a note", `${CLEAN},\nTotal,4\n\nExported on Monday\n`],
  ["with a row of units", CLEAN.replace("\n", "\n,$\n")],
  ["with trailing delimiters", "name,unit price\nCafé,1.5,\nTea,2.5,\n"],
  ["with an item named Total", CLEAN.replace("Tea", "Total rewards survey")],
])("a file saved %s has the same rows", async (_, content) => {
  const same = { passed: true, found: "2 data rows" };
  expect(await check(content, { columns: ["name", "unit price"], min_rows: 2 })).toEqual(same);
  expect(await check(content)).toEqual(same);
});

test.each([
  [CLEAN, { columns: ["name", "stock"] }, 'no column "stock". Its header, on line 1, has "name", "unit price"'],
  [CLEAN, { columns: ["Tea"] }, 'no column "Tea"'],
  [CLEAN, { min_rows: 3 }, "has 2 data rows; wanted at least 3"],
  ["name,price\nCafé,1,5\nTea,2,5\n", {}, "Line 2 of a.csv has 3 fields, but the header on line 1 has 2"],
  ["a,b,c\n1,2,3\n4,5\n", {}, "Line 3 of a.csv has 2 fields"],
  ['a,b\n"1,2\n3,4\n', {}, "not valid CSV"],
  ["\n\n", {}, "is empty"],
  ["```csv\na,b\n1,2\n```", {}, "code fence"],
  ["| a | b |\n|---|---|\n| 1 | 2 |", {}, "Markdown table"],
])("a failure says what was found: %j", async (content, fields, message) => {
  expect(await check(content, fields)).toEqual({ passed: false, found: expect.stringContaining(message) });
});

test("a file of one column is read", async () => {
  expect(await check("email\na@example.org\n\nb@example.org\n", { columns: ["Email"] })).toMatchObject({
    found: "2 data rows",
  });
});

test.for([
  ["UTF-8 with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", (text) => iconv.encode(text, "utf-16le", { addBOM: true })],
  ["Windows-1250, which shows only at its end", (text) => iconv.encode(text, "windows-1250")],
])("a file that is read in pieces gives the same rows and lines in %s", async ([, saved]) => {
  const rows = `name,price\n${`"${"Tea, ".repeat(60)}\nlarge",2\n`.repeat(4000)}Café,3\nTotal,8003\n`;
  expect(await check(saved(rows), { columns: ["name"] })).toEqual({ passed: true, found: "4001 data rows" });
  expect((await check(saved(`${rows}a,b,c\n`))).found).toContain("Line 8004 of a.csv has 3 fields");
});
