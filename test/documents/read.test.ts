import { truncateSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { zipSync } from "fflate";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { htmlToText } from "../../src/documents/html.ts";
import { pageOfLargeText } from "../../src/documents/pages.ts";
import { documentText, readDocument } from "../../src/documents/read.ts";
import { docxWith, pdfWith, xlsxWith, zipWith } from "../support/documents.ts";
import { folderWith } from "../support/folders.ts";

const saved = (name, content) => join(folderWith({ [name]: content }), name);
const read = (name, content, options = {}) => readDocument(saved(name, content), { pageChars: 4000, ...options });

async function allPages(readPage) {
  const first = await readPage(1);
  const pages = [first.text];
  for (let page = 2; page <= first.pages; page++) pages.push((await readPage(page)).text);
  return pages;
}

describe("text", () => {
  const text = `${"line with 你好\n".repeat(60)}${"😀".repeat(300)}\nend`;

  test("pages end at line ends, split no character and join to the whole", async () => {
    const path = saved("a.log", text);
    const pages = await allPages((page) => readDocument(path, { page, pageChars: 101 }));
    expect(pages.join("")).toBe(text);
    expect(pages[0]).toMatch(/\n$/);
    expect(pages.filter((page) => page.length > 101 || !page.isWellFormed())).toEqual([]);
  });

  test.each(["utf-8", "utf-16le", "utf-16be"])(
    "so do the pages of a large %s file, each read alone",
    async (encoding) => {
      const bytes = iconv.encode(text, encoding, { addBOM: true });
      const path = saved("a.log", bytes);
      const pages = await allPages((page) => pageOfLargeText(path, bytes.length, page, 101));
      expect(pages.join("")).toBe(text);
      expect(pages.filter((page) => page.length > 101 || !page.isWellFormed())).toEqual([]);
    },
  );

  test("a file of a gigabyte can be paged, and is refused whole", async () => {
    const path = saved("a.log", "a line\n".repeat(10_000));
    truncateSync(path, 2 ** 30);
    expect(await readDocument(path, { page: 2, pageChars: 4000 })).toMatchObject({
      text: expect.stringMatching(/^(a line\n)+$/),
    });
    await expect(documentText(path)).rejects.toThrow("is 1024 MB; the limit is 100 MB");
  });

  test("a log that runs into unused space is still text", async () => {
    const path = saved("a.log", "started\n");
    truncateSync(path, 2 ** 24);
    expect((await readDocument(path, { pageChars: 4000 })).text).toMatch(/^started\n\[\d+ zero bytes\]$/);
  });

  test("an empty file has one page, and no second", async () => {
    expect(await read("a.txt", "")).toEqual({ text: "", page: 1, pages: 1 });
    await expect(read("a.txt", "", { page: 2 })).rejects.toThrow("no page 2");
  });
});

describe("PDF", () => {
  test("pages are marked and columns kept apart, whatever the file is called", async () => {
    expect((await read("download", pdfWith(["Offer\nDesk\t1\t200", "Café"]))).text).toBe(
      "[Page 1 of 2]\nOffer\nDesk\t1\t200\n\n[Page 2 of 2]\nCafé",
    );
  });

  test("Japanese in a font that is not embedded is read", async () => {
    const font = `/Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /90ms-RKSJ-H /DescendantFonts [<< /Type /Font
      /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /FontDescriptor << /FontName /HeiseiMin-W3 /Flags 6 >>
      /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>]`;
    expect((await read("a.pdf", pdfWith(["\x8d\x87\x8cv"], { font }))).text).toBe("[Page 1 of 1]\n合計");
  });

  test("a page that continues is marked again", async () => {
    const { text } = await read("a.pdf", pdfWith(["a line of the offer\n".repeat(20)]), { page: 2, pageChars: 200 });
    expect(text).toMatch(/^\[Page 1 of 1\]\na line/);
  });

  test.each(["grey", "bilevel"])("a %s scan goes to a model that can see", async (scan) => {
    const { images } = await read("a.pdf", pdfWith([{ scan }]), { seesImages: true });
    const png = Buffer.from(images[0].data, "base64");
    const pixels = inflateSync(png.subarray(png.indexOf("IDAT") + 4));
    expect([images[0].mediaType, png.readUInt32BE(16), pixels[1], pixels[400]]).toEqual(["image/png", 400, 0, 255]);
  });

  test("a scan among pages of text is pointed out", async () => {
    expect((await read("a.pdf", pdfWith(["Text", { scan: "grey" }]))).text).toMatch(
      /Page 2 of 2\]\n\(This page is a scan/,
    );
  });
});

test("a Word document keeps its headings, lists and tables", async () => {
  const file = docxWith([
    "# Plan",
    "R&D first.",
    "- one",
    "- two",
    [
      ["Item", "Cost"],
      ["a|b", "5"],
    ],
  ]);
  expect((await read("a.docx", file)).text).toBe(
    "# Plan\n\nR&D first.\n\n- one\n- two\n\n| Item | Cost |\n| --- | --- |\n| a\\|b | 5 |",
  );
});

test("a Word document's letterhead is read too", async () => {
  expect((await read("a.docx", docxWith(["Offer"], { header: "A & B Ltd" }))).text).toBe(
    "Offer\n\n(Page header: A & B Ltd)",
  );
});

describe("XLSX", () => {
  test("every sheet is shown with the row numbers and column letters of Excel", async () => {
    const file = xlsxWith({
      Sales: [[], [null, "Day", "Sum"], [], [null, new Date("2025-03-05"), { formula: "0.1+0.2", value: 0.1 + 0.2 }]],
      Blank: [],
    });
    expect((await read("a.xlsx", file)).text).toBe(
      "## Sheet: Sales\n| row | B | C |\n|---|---|---|\n| 2 | Day | Sum |\n| 4 | 2025-03-05 | 0.3 |\n\n## Sheet: Blank\n(empty)",
    );
  });

  test.each([
    [new Date("2025-03-05T14:30:00Z"), "2025-03-05 14:30"],
    [{ value: 0.5, format: "h:mm" }, "12:00"],
    [{ value: 1.5, format: "[h]:mm" }, "36:00"],
    [{ value: 0.125, format: "0.0%" }, "12.5%"],
    [{ value: 1200, format: '[Red]#,##0 "days"' }, "1200 days"],
    [{ value: -5, format: '#,##0.00 "EUR";-#,##0.00 "EUR"' }, "-5 EUR"],
    [{ value: 5, format: '"CHF "0.00' }, "CHF 5"],
    [{ value: 12000, format: '#,##0,"k"' }, "12000"],
    [{ value: -12, format: "$#,##0_);($#,##0)" }, "-$12"],
    [{ value: 1200.5, format: "#,##0.00 [$€-407]" }, "€1200.5"],
    [{ value: 42, format: "00000" }, "00042"],
    [{ formula: "1/0", value: "#DIV/0!" }, "#DIV/0!"],
    [{ formula: "SUM(B1:B2)+2", format: "0%" }, "200%"],
    [{ formula: "KURT(B1:B9)" }, "=KURT(B1:B9) (not calculated: Milepost cannot calculate the function KURT)"],
    [true, "TRUE"],
  ])("%j reads as %s", async (cell, shown) => {
    expect((await read("a.xlsx", xlsxWith({ S: [[cell]] }))).text.split("\n").at(-1)).toBe(`| 1 | ${shown} |`);
  });

  test("dates that count from 1904 are the same dates", async () => {
    expect((await read("a.xlsx", xlsxWith({ S: [[new Date("2025-03-05")]] }, { from1904: true }))).text).toContain(
      "2025-03-05",
    );
  });
});

describe("HTML", () => {
  test("a page reads as its visible text", async () => {
    const page = `<style>p{}</style><h2>A &amp; B</h2><script>x()</script><p>See <a href="/x">this</a>,<br>or <b>th</b>at.
      <ol><li><p>one<ul><li>deep</ul><li>two</ol><pre>a\n  b</pre><p hidden>no</p>`;
    expect(await htmlToText(page)).toBe(
      "## A & B\n\nSee this </x>,\nor that.\n\n1. one\n   - deep\n2. two\n\n```\na\n  b\n```",
    );
  });

  test("what is crossed out is marked", async () => {
    expect(await htmlToText("<p>Price <del>500</del> 450<ul><li><s>Free <b>delivery</b></s><s></s>")).toBe(
      "Price ~~500~~ 450\n\n- ~~Free delivery~~",
    );
  });

  test("a page is read in the encoding that it declares", async () => {
    const page = Buffer.from('<meta charset="windows-1251"><p>\xd6\xe5\xed\xe0', "latin1");
    expect((await read("a.html", page)).text).toBe("Цена");
  });

  test("values keep their columns beside merged cells", async () => {
    const page = "<table><tr><th colspan=2>Item<th>Cost<tr><td rowspan=2>Desk<td>oak<td>5<tr><td>ash<td>6</table>";
    expect(await htmlToText(page)).toBe(
      "| Item | | Cost |\n| --- | --- | --- |\n| Desk | oak | 5 |\n| (merged with above: Desk) | ash | 6 |",
    );
  });

  test("its source is there for editing, and a template is not taken for a page", async () => {
    const source = "<!doctype html><p>Hi</p>";
    expect((await read("export.xls", source)).text).toBe("Hi");
    expect((await read("a.html", source, { raw: true })).text).toBe(source);
    expect((await read("a.ejs", source)).text).toBe(source);
  });
});

const PNG = Buffer.from("\x89PNG\r\n\x1a\n\0\0", "latin1");
const COMPOUND = Buffer.from("d0cf11e0a1b11ae10000", "hex");

test("an image goes to a model that can see", async () => {
  expect((await read("a.jpg", PNG, { seesImages: true })).images).toEqual([
    { mediaType: "image/png", data: PNG.toString("base64") },
  ]);
});

test("a document that unpacks to more than the limit is refused", async () => {
  const file = zipSync({ "word/document.xml": new Uint8Array(51 * 2 ** 20) }, { level: 1 });
  await expect(read("a.docx", file)).rejects.toThrow("Unpacked, the file is 51 MB; the limit is 50 MB");
}, 30_000);

test.each([
  ["a.png", PNG, "cannot see images"],
  ["scan.pdf", pdfWith([{ scan: "grey", stamp: "Scanned with an app" }]), "is a scan"],
  ["locked.pdf", pdfWith(["Secret"], { locked: true }), "locked with a password"],
  ["cut.pdf", pdfWith(["Text"]).subarray(0, 60), "damaged"],
  ["cut.docx", docxWith(["Text"]).subarray(0, 200), "damaged"],
  ["old.doc", COMPOUND, "damaged"],
  ["locked.xlsx", Buffer.concat([COMPOUND, Buffer.from("EncryptedPackage", "utf16le")]), "locked with a password"],
  ["a.xlsb", zipWith({ "xl/workbook.bin": "a" }), "saved as DOCX, XLSX, PPTX or PDF"],
  ["a.zip", zipWith({ "a.txt": "a" }), "ZIP archive"],
  ["a.bin", Buffer.from([0, 1, 2, 3, 4]), "binary"],
  ["white.bmp", Buffer.concat([Buffer.from("BM"), Buffer.alloc(52), Buffer.alloc(40_000, 255)]), "binary"],
  ["folder/", "", "a folder"],
])("%s is refused with the reason", async (name, content, message) => {
  await expect(read(name, content)).rejects.toMatchObject({
    name: "Refusal",
    message: expect.stringContaining(message),
  });
});

test("a cell's comment is read with its sheet", async () => {
  const threaded = "[Threaded comment]\n\nA notice. https://go.microsoft.com/fwlink/?linkid=870924\n\nComment:\n  Net";
  const file = xlsxWith({ Rules: [["Weeks", { value: 8, comment: "9 will\ndo" }, { value: 1, comment: threaded }]] });
  expect((await read("a.xlsx", file)).text).toContain("(Comment on B1: 9 will do)\n(Comment on C1: Comment: Net)");
});
