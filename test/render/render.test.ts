import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkOutput } from "../../src/checks/output.ts";
import { greyPng } from "../../src/documents/raster.ts";
import { parseXml } from "../../src/documents/xml.ts";
import { WORKBOOK_GUIDE } from "../../src/render/guide.ts";
import { readFileTool } from "../../src/tools/read-file.ts";
import { renderTool } from "../../src/tools/render.ts";
import { checkContext, checkOn } from "../support/checks.ts";
import { xlsxWith } from "../support/documents.ts";
import { edited, partsOf, rendered } from "../support/office.ts";
import { toolContext, workspaceWith } from "../support/workspace.ts";

function office(files, overrides = {}) {
  const context = toolContext(workspaceWith(files), { maxOutputChars: 20_000, ...overrides });
  const bytesOf = (path) => readFileSync(join(context.workspace.root, path));
  return {
    bytesOf,
    render: (from, to, more = {}) => renderTool.run({ from, to, ...more }, context),
    read: async (path, more = {}) => (await readFileTool.run({ path, ...more }, context)).output,
    look: (path, look) => readFileTool.run({ path, look }, context),
  };
}

const FILES = {
  "out/a.md": `# Review

## Sales

Sales were 2,000[^s], or 1,000 each[^w], with <script>x</script> & [a link](https://example.org/a).

1. First
2. Second

| Region | Sales |
|---|---|
| North | 1,200 |
| South | 800 |
| Total | 2,000 |

## Figures

\`\`\`chart
title: By region
data: in/sales.csv
\`\`\`

![A logo](logo.png)

[^s]: Calculated from in/sales.csv: SUM(B2:B3)
[^w]: Calculated: 2,000*1/2*1
`,
  "in/sales.csv": "Region,Sales\nNorth,1200\nSouth,800\nTotal,2000\n",
  "out/logo.png": greyPng({ width: 8, height: 8, data: new Uint8Array(192) }),
};

test.each(["docx", "pptx", "pdf", "html"])("Markdown becomes a real %s file that says the same", async (format) => {
  const { render, read, bytesOf } = office(FILES);
  const path = `out/a.${format}`;
  expect(await render("out/a.md", path)).toEqual({ output: expect.stringMatching(/^Wrote [^\n]*$/) });
  const text = (await read(path)).replace(/\s+/g, " ");
  for (const piece of [
    "Review",
    "<script>x</script> &",
    "<https://example.org/a>",
    "2. Second",
    "1,200",
    "By region",
    "A logo",
    "2,000*1/2*1",
  ]) {
    expect(text).toContain(piece);
  }
  expect(await checkOutput(path, checkContext({ [path]: bytesOf(path) }))).toEqual({ passed: true });
});

test.each(["docx", "pptx"])(
  "checks work on the %s file as on its source, and its parts are all there",
  async (format) => {
    const { render, bytesOf } = office(FILES);
    await render("out/a.md", `a.${format}`);
    const [path, bytes] = [`a.${format}`, bytesOf(`a.${format}`)];
    for (const check of [{ kind: "table_total" }, { kind: "citations" }, { kind: "sections", headings: ["Sales"] }]) {
      expect(await checkOn({ ...FILES, [path]: bytes }, { ...check, path }, { fetchedText: () => "" })).toMatchObject({
        passed: true,
      });
    }
    const parts = partsOf(bytes);
    for (const [name, xml] of Object.entries(parts).filter(([name]) => name.endsWith(".rels"))) {
      for (const { attributes } of parseXml(xml).children.filter((each) => !each.attributes.TargetMode)) {
        expect(Object.keys(parts)).toContain(join(name, "../..", attributes.Target));
      }
    }
    expect(Object.values(parts).find((xml) => xml.includes("<c:barChart>"))).not.toContain("Total");
  },
);

test("a template gives its look and none of its content", async () => {
  for (const [format, theme] of [
    ["docx", "word/theme/theme1.xml"],
    ["pptx", "ppt/theme/theme1.xml"],
  ]) {
    const old = (
      await rendered({ "a.md": "# Secret\n\n## Secret\n\nSecret[^1]\n\nNotes: Secret\n\n[^1]: Secret" }, `a.${format}`)
    ).bytes;
    const template = edited(old, { [theme]: (xml) => xml.replaceAll("Calibri", "Georgia") });
    const parts = partsOf(
      (await rendered({ "b.md": "## New\n\n- Text", template }, `b.${format}`, { template: "template" })).bytes,
    );
    expect(parts[theme]).toContain("Georgia");
    expect(Object.values(parts).join()).not.toContain("Secret");
  }
});

test("what Markdown itself would drop is named", async () => {
  const text = "| a | b |\n|---|---|\n| 1 \\| 2 | 3 |\n| x | y | 450 |\n\n[^lost]: A source";
  expect((await rendered({ "a.md": text }, "a.html")).remarks).toEqual([
    expect.stringContaining('"| x | y | 450 |" has more cells'),
    expect.stringContaining("[^lost] is left out"),
  ]);
});

test("text that runs from right to left is marked so", async () => {
  const files = { "a.md": "## الملخص\n\nارتفعت الإيرادات" };
  expect(partsOf((await rendered(files, "a.docx")).bytes)["word/document.xml"]).toMatch(/<w:bidi\/>.*<w:rtl\/>/);
  expect(partsOf((await rendered(files, "a.pptx")).bytes)["ppt/slides/slide1.xml"]).toContain('algn="r" rtl="1"');
  expect(String((await rendered(files, "a.html")).bytes)).toContain('lang="ar-SA" dir="rtl"');
});

test("a PDF is refused rather than made without some of its letters", async () => {
  await expect(rendered({ "a.md": "A \u{31350}" }, "a.pdf")).rejects.toThrow("No font on this machine has");
});

test("a long table goes on over pages under its header, and a page can be looked at", async () => {
  const rows = Array.from({ length: 60 }, (_, at) => `| Row ${at} | ${at} |`);
  const files = { "a.md": ["| Name | Sum |", "|---|---|", ...rows].join("\n") };
  const { render, read, look, bytesOf } = office(files, { seesImages: true });
  await render("a.md", "a.pdf");
  expect(await read("a.pdf")).toMatch(/\[Page 2 of 2\]\nName\tSum\nRow \d+.*Row 59/s);
  expect((await look("a.pdf", 2)).images).toEqual([{ mediaType: "image/png", data: expect.stringMatching(/^iVBOR/) }]);
  await expect(look("a.pdf", 3)).rejects.toThrow("the file has 2 pages");
  await expect(office({ "a.pdf": bytesOf("a.pdf") }).look("a.pdf", 1)).rejects.toThrow("cannot see images");
});

describe("slides", () => {
  const points = (count) => `## Points\n\n${"- A point of the usual length, with a few words more\n".repeat(count)}`;

  test("text is made smaller to fit, and what still overflows is reported on making and on reading", async () => {
    const { render, read } = office({ "a.md": points(13) + points(30) });
    const { output } = await render("a.md", "a.pptx");
    expect(output.split("\n").slice(1)).toEqual([expect.stringMatching(/^On slide 2, "A point.*overflows/)]);
    expect(await read("a.pptx")).toMatch(/\(Layout: .*overflows/);
  });

  test.each([
    ["# T\n\nSub\n\n## A\n\n- a\n\n## B\n\nb", 3],
    ["# A\n\n- a\n\n## Sub\n\n- s\n\n# B\n\n- b", 3],
    ["# T\n\n## Sub\n\n---\n\n## A\n\n- a\n\n---\n\nLoose", 3],
    ["---\ntitle: T\n---\n# Part\n\n## A\n\n- a\n\n### Detail\n\n- d", 3],
  ])("headings and rules divide them: %j", async (markdown, count) => {
    expect((await rendered({ "a.md": markdown }, "a.pptx")).extent).toBe(`${count} slides`);
  });
});

describe("workbooks", () => {
  test("the guide's own example is calculated", async () => {
    const description = /^sheets:.*?(?=^A CSV)/ms.exec(WORKBOOK_GUIDE)[0];
    const { render, read } = office({
      "a.yaml": description,
      "in/sales.csv": "Region,Day,Sum,Cost\nNorth,2025-03-05,1200,200\n",
    });
    expect((await render("a.yaml", "a.xlsx")).failed).toBeUndefined();
    expect(await read("a.xlsx")).toMatch(
      /\| 2 \| North \| 2025-03-05 \| 1200 \| 200 \| 1000 \|.*\| 2 \| North \| \$1200 \| 100% \|/s,
    );
  });

  test("a CSV cell is a formula only on request", async () => {
    const { render, read, bytesOf } = office({ "a.csv": "a,b,c\n2,=A2*3,@x\n" });
    expect((await render("a.csv", "a.xlsx")).output).toContain("kept as text");
    expect(partsOf(bytesOf("a.xlsx"))["xl/worksheets/sheet1.xml"]).not.toContain("<f>");
    expect(await read("a.xlsx")).toContain("| 2 | =A2*3 | @x |");
    await render("a.csv", "a.xlsx", { formulas: true });
    expect(await read("a.xlsx")).toContain("| 2 | 6 | @x |");
  });

  test("amounts and dates get their types, and codes stay as written", async () => {
    const csv =
      "Betrag;Tag;PLZ;Konto;Tel;US\n1.200,50 €;05.03.2025;01234;12345678901234567890;+4930123;01/02/2025\n800,00 €;25.03.2025;99501;1;+4940123;03/04/2025\n";
    const { render, read, bytesOf } = office({ "a.csv": csv });
    expect((await render("a.csv", "a.xlsx")).output).toContain("could start with the day or the month");
    expect(await read("a.xlsx")).toContain(
      "| €1200.5 | 2025-03-05 | 01234 | 12345678901234567890 | +4930123 | 01/02/2025 |",
    );
    expect(partsOf(bytesOf("a.xlsx"))["xl/worksheets/sheet1.xml"]).toContain("<t>99501</t>");
  });

  test("a version or an address is no amount, and does not change how amounts are read", async () => {
    const { render, read } = office({ "a.csv": 'Version,Host,Cost\n1.2.3,192.168.100.200,"1,200"\n' });
    await render("a.csv", "a.xlsx");
    expect(await read("a.xlsx")).toContain("| 1.2.3 | 192.168.100.200 | 1200 |");
  });

  test("codes in a description keep their digits without quotes", async () => {
    const { render, read } = office({
      "a.yaml": "sheets: [{name: S, rows: [[a], [01234, +4930123, 12345678901234567891, 0.5]]}]",
    });
    await render("a.yaml", "a.xlsx");
    expect(await read("a.xlsx")).toContain("| 01234 | +4930123 | 12345678901234567891 | 0.5 |");
  });

  test.each(["WEBSERVICE(A1)", "1+_xlfn.image (A1)&{1}", "program|topic!item"])(
    "=%s is not written",
    async (formula) => {
      const files = { "a.csv": `a,b\n"=${formula}",1\n` };
      await expect(rendered(files, "a.xlsx", { formulas: true })).rejects.toThrow(/a!A2 .* fetch an address or start/);
    },
  );

  test("ranges of different sizes are given no value", async () => {
    const files = { "a.csv": "a,b,c\n1,2,=SUMPRODUCT(A2:A3*B2:B4)\n3,4,\n5,6,\n" };
    expect((await rendered(files, "a.xlsx", { formulas: true })).remarks.join()).toContain("different sizes");
  });

  test("text is found in a sum over a named range", async () => {
    const file = edited(xlsxWith({ S: [["7"], [8], [{ formula: "SUM(Costs)", value: 8 }]] }), {
      "xl/workbook.xml": (xml) =>
        xml.replace(
          "</sheets>",
          '</sheets><definedNames><definedName name="Costs">S!A1:A2</definedName></definedNames>',
        ),
    });
    expect((await checkOutput("a.xlsx", checkContext({ "a.xlsx": file }))).found).toContain('S!A1 holds "7" as text');
  });

  test.each([
    [[["EUR 1,200"], [8], [{ formula: "SUM(A1:A2)", value: 8 }]], 'S!A1 holds "EUR 1,200" as text'],
    [[[1, { formula: "Gone!A1", value: 5 }]], 'S!B1 (=Gone!A1) refers to the sheet "Gone"'],
    [[[{ formula: "IFERROR(#REF!*2,0)", value: 0 }]], "S!A1 (=IFERROR(#REF!*2,0)) has a dead reference"],
    [[[0, { formula: "1/A1" }]], "S!B1 (=1/A1) gives #DIV/0!"],
    [[[{ formula: "Rate*2" }]], "gives #NAME?"],
    [[[{ formula: "SUM(A1:A2)" }]], "depends on its own result"],
    [[["1,200"], [800], [{ formula: "SUM(A1:A2)", value: 800 }]], 'S!A1 holds "1,200" as text, so S!A3 leaves it out'],
    [[], "no cell with anything in it"],
  ])("an output fails with its cell: %#", async (rows, found) => {
    expect(await checkOutput("a.xlsx", checkContext({ "a.xlsx": xlsxWith({ S: rows }) }))).toEqual({
      passed: false,
      found: expect.stringContaining(found),
    });
  });

  test("a function that cannot be calculated is named, and fails nothing", async () => {
    const { render, bytesOf } = office({ "a.csv": "a,b,c\n2,=KURT(A2),=B2+1\n" });
    expect(await render("a.csv", "a.xlsx", { formulas: true })).toEqual({
      output: expect.stringContaining("a!C2 (the function KURT)"),
    });
    expect(await checkOutput("a.xlsx", checkContext({ "a.xlsx": bytesOf("a.xlsx") }))).toEqual({
      passed: true,
      found: expect.stringContaining("KURT"),
    });
  });
});

test.each([
  [{ "a.md": "![x](../../etc/hostname)" }, "a.docx", "outside the workspace"],
  [{ "a.md": "![x](b.png)", "b.png": "no picture" }, "a.pdf", "b.png is not an image"],
  [{ "a.md": "```chart\nlabels: [a, b]\nseries: {s: [1]}\n```" }, "a.docx", '2 labels, but 1 values for "s"'],
  [{ "a.md": "```chart\ndata: d.csv\n```", "d.csv": "a,b\nx,1\ny,TBD" }, "a.pptx", 'cannot plot "TBD"'],
  [{ "a.yaml": "sheets: [{name: S, rows: [[=SUM(1,2)]]}]" }, "a.xlsx", "S!A1 (=SUM(1) is not a valid formula"],
  [{ "a.yaml": "rows: []" }, "a.xlsx", "A workbook is a YAML or JSON file"],
  [{ "a.md": "Text" }, "a.odt", "must end in"],
  [{ "a.csv": "a" }, "a.docx", "made from Markdown"],
])("a source that cannot be rendered is refused with the cause: %#", async (files, to, message) => {
  await expect(office(files).render(Object.keys(files)[0], to)).rejects.toMatchObject({
    name: "Refusal",
    message: expect.stringContaining(message),
  });
});
