import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/documents/read.ts";
import { checkOn } from "../support/checks.ts";
import { pdfWith, xlsxWith, zipWith } from "../support/documents.ts";
import { folderWith } from "../support/folders.ts";
import { edited, field, item, mailWith, paragraph, rendered, run, wordWith } from "../support/office.ts";

const read = async (name, content, options = {}) =>
  (await readDocument(join(folderWith({ [name]: content }), name), { pageChars: 9000, ...options })).text;

describe("DOCX", () => {
  const box = (checked) =>
    field("FORMCHECKBOX", "", `<w:checkBox><w:default w:val="0"/>${checked ? "<w:checked/>" : ""}</w:checkBox>`);
  const control = (properties, text) =>
    `<w:sdt><w:sdtPr>${properties}</w:sdtPr><w:sdtContent>${run(text)}</w:sdtContent></w:sdt>`;
  const math = (text) => `<m:r><m:t>${text}</m:t></m:r>`;
  const cell = (text, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(run(text))}</w:tc>`;

  test("clauses are counted across paragraphs, levels, restarts and styles", async () => {
    const article = (text) => paragraph(run(text), '<w:pStyle w:val="Article"/>');
    const body = [
      article("Scope"),
      item("Term"),
      paragraph(run("Aside")),
      item("Fees"),
      item("Due", 1),
      item("Cash", 2),
      item("Card", 2),
      item("Late", 1),
      item("Fine", 2),
      article("End"),
      item("Law", 0, 2),
    ];
    expect((await read("a.docx", wordWith(body.join("")))).split(/\n\s*/)).toEqual([
      ...[
        "# Article I Scope",
        "1. Term",
        "Aside",
        "2. Fees",
        "2.1 Due",
        "(a) Cash",
        "(b) Card",
        "2.2 Late",
        "(a) Fine",
      ],
      ...["# Article II End", "7. Law"],
    ]);
  });

  test.each([
    ["old check boxes", `${box(true)}${run(" Insured ")}${box(false)}${run(" Uninsured")}`, "☒ Insured ☐ Uninsured"],
    ["new check boxes", control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', "☒") + run(" Yes"), "☒ Yes"],
    ["a box from a symbol font", `<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>${run(" Paid")}`, "☑ Paid"],
    [
      "a drop-down list",
      field(
        "FORMDROPDOWN",
        "",
        '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Gold"/><w:listEntry w:val="Silver"/></w:ddList>',
      ),
      "Silver",
    ],
    ["a control left empty", control("<w:showingPlcHdr/>", "Choose a date"), "(not filled in: Choose a date)"],
    [
      "an emoji",
      '<w:r><mc:AlternateContent><mc:Choice><w16se:symEx w16se:char="274C"/></mc:Choice></mc:AlternateContent></w:r>',
      "❌",
    ],
    ["a simple field", `<w:fldSimple w:instr="DOCPROPERTY Fee">${run("4,200")}</w:fldSimple>`, "4,200"],
    ["a link as a field", field('HYPERLINK "https://example.org/a"', "terms"), "terms <https://example.org/a>"],
    ["a link", `<w:hyperlink r:id="hyperlink">${run("terms")}</w:hyperlink>`, "terms <https://example.org/terms>"],
    [
      "an equation",
      `<m:oMath><m:f><m:num>${math("a+b")}</m:num><m:den><m:sSup><m:e>${math("c")}</m:e><m:sup>${math("2")}</m:sup></m:sSup></m:den></m:f></m:oMath>`,
      "[equation: (a+b)/(c^2)]",
    ],
    [
      "crossed-out and hidden text",
      run("5", "<w:strike/>") + run("00", "<w:strike/>") + run(" 450 ") + run("net", "<w:vanish/>"),
      "~~500~~ 450 (hidden text: net)",
    ],
    [
      "tracked changes",
      `<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>${run("60")}</w:ins>`,
      "60\n\n(Tracked changes are shown as if accepted.)",
    ],
    [
      "a comment",
      `${run("5%")}<w:r><w:commentReference w:id="4"/></w:r>`,
      "5% (see comment 1)\n\n(Comment 1 by Legal: Too low)",
    ],
    [
      "a text box",
      `${run("Body")}<w:r><w:pict><w:txbxContent>${paragraph(run("Draft"))}</w:txbxContent></w:pict></w:r>`,
      "Body\n\nDraft",
    ],
  ])("%s", async (_, content, text) => {
    expect(await read("a.docx", wordWith(paragraph(content)))).toBe(text);
  });

  test("an equation between paragraphs", async () => {
    expect(await read("a.docx", wordWith(`<m:oMathPara><m:oMath>${math("x=1")}</m:oMath></m:oMathPara>`))).toBe(
      "[equation: x=1]",
    );
  });

  test("a merged cell names its value in each row that it covers", async () => {
    const rows = [
      cell("Desk") + cell("6 weeks", '<w:vMerge w:val="restart"/>'),
      cell("Chair") + cell("", "<w:vMerge/>"),
    ];
    expect(await read("a.docx", wordWith(`<w:tbl><w:tr>${rows.join("</w:tr><w:tr>")}</w:tr></w:tbl>`))).toContain(
      "| Chair | (merged with above: 6 weeks) |",
    );
  });
});

describe("XLSX", () => {
  const SHEET = "xl/worksheets/sheet1.xml";
  const offer = xlsxWith({
    S: [
      ["Item", "Time", "Price"],
      ["Desk", "6 weeks", { value: 500, format: "0" }],
      ["Chair", null, 90],
    ],
  });

  test("merged, hidden and crossed-out cells are told", async () => {
    const file = edited(offer, {
      [SHEET]: (xml) =>
        xml
          .replace("<sheetData>", '<cols><col min="3" max="3" hidden="1"/></cols>$&')
          .replace('<row r="3"', '$& hidden="1"')
          .replace("</sheetData>", '$&<mergeCells><mergeCell ref="B2:B3"/></mergeCells>'),
      "xl/styles.xml": (xml) =>
        xml
          .replace("<cellXfs>", "<fonts><font/><font><strike/></font></fonts>$&")
          .replace('<xf numFmtId="164"', '$& fontId="1"'),
    });
    const text = await read("a.xlsx", file);
    expect(text).toContain("| row | A | B | C (hidden) |");
    expect(text).toContain("| 2 | Desk | 6 weeks | ~~500~~ |\n| 3 (hidden) | Chair | (merged with B2: 6 weeks) | 90 |");
  });

  test("formulas saved with no value, or with a stand-in 0, are calculated, and raw shows them", async () => {
    const file = edited(
      xlsxWith({
        S: [
          [2, { formula: "A1*3", value: 0 }],
          [5, { formula: "shared" }],
        ],
      }),
      {
        [SHEET]: (xml) =>
          xml.replace("<f>A1*3", '<f t="shared" si="0">A1*3').replace("<f>shared</f>", '<f t="shared" si="0"/>'),
        "xl/workbook.xml": (xml) => xml.replace("</sheets>", '$&<calcPr fullCalcOnLoad="1"/>'),
      },
    );
    expect(await read("a.xlsx", file)).toContain("| 1 | 2 | 6 |\n| 2 | 5 | 15 |");
    expect(await read("a.xlsx", file, { raw: true })).toContain("| 2 | 5 | =A2*3 → 15 |");
  });
});

describe("PDF", () => {
  const page = (more) =>
    Buffer.from(pdfWith(["Price 500 or 450"]).toString("latin1").replace("/Contents", `${more} /Contents`), "latin1");
  const OVER_500 = "/Rect [64 797 82 810]";

  test.each([
    [
      `/Subtype /FreeText /Rect [0 0 90 20] /Contents (Paid in full) /DA (/F1 9 Tf)`,
      "(Typed on the page: Paid in full)",
    ],
    [`/Subtype /Text /Rect [0 0 9 9] /Contents (Ask again) /T (Legal)`, "(Comment by Legal: Ask again)"],
    [`/Subtype /StrikeOut ${OVER_500} /QuadPoints [64 810 82 810 64 797 82 797]`, '(Crossed out: "500")'],
    [`/Subtype /Link ${OVER_500} /A << /S /URI /URI (https://example.org/p) >>`, "(Link: 500 <https://example.org/p>)"],
    [
      `/Subtype /Widget /FT /Btn /T (Insured) /V /Off /AS /Off /Rect [0 0 9 9] /AP << /N << /Yes null >> >>`,
      "☐ Insured",
    ],
    [`/Subtype /Widget /FT /Ch /Ff 131072 /T (Plan) /V (g) /Opt [[(g) (Gold)]] /Rect [0 0 90 20]`, "Plan: Gold"],
  ])("what was added to a page is read: %#", async (annotation, text) => {
    expect(await read("a.pdf", page(`/Annots [<< ${annotation} >>]`))).toContain(`Price 500 or 450\n${text}`);
  });

  test("a line through a price marks it, and one under a link does not", async () => {
    const { bytes } = await rendered({ "a.md": "Price ~~500~~ 450, see [terms](https://example.org/t)." }, "a.pdf");
    expect(await read("a.pdf", bytes)).toContain("Price ~~500~~ 450, see terms.\n(Link: terms");
  });
});

describe("other formats", () => {
  const DECK =
    "# Review\n\n## Sales\n\n- Up 12%\n  - North\n\nNotes: Mention the 40 returns.\n\n## Chart\n\n```chart\nlabels: [A]\nseries: {Q2: [75]}\n```";
  const deck = async () => (await rendered({ "a.md": DECK }, "a.pptx")).bytes;

  test("a deck is read slide by slide, with its notes and its charts' data", async () => {
    const text = await read("a.pptx", await deck());
    expect(text).toContain("[Slide 2 of 3]\n## Sales\n\n- Up 12%\n   - North\n\n(Notes: Mention the 40 returns.)");
    expect(text).toContain("|  | Q2 |\n| --- | --- |\n| A | 75 |");
  });

  const mail = mailWith("Die Lieferung kostet 90 €.", {
    "prices.xlsx": xlsxWith({ S: [["Desk", 1200]] }),
    "tool.bin": new Uint8Array(9),
  });

  test("a mail is decoded, and each attachment is read or named as not read", async () => {
    const text = await read("a.eml", mail);
    expect(text).toContain(
      "From: Sales <sales@example.org>\nTo: finance@example.org\nSubject: Grüße\n\nDie Lieferung kostet 90 €.",
    );
    expect(text).toMatch(
      /\[Attachment 1 of 2: prices.xlsx\].*\| Desk \| 1200 \|.*tool.bin\]\n\(Not read. The file is binary/s,
    );
    expect(await read("a.eml", mail, { raw: true })).toBe(mail);
  });

  test("so is one that Outlook saved", async () => {
    const { burn } = createRequire(import.meta.url)("@kenjiuno/msgreader/lib/Burner.js");
    const stream = (tag, bytes) => ({
      name: `__substg1.0_${tag}`,
      type: 2,
      length: bytes.length,
      binaryProvider: () => new Uint8Array(bytes),
    });
    const text = (tag, words) => stream(`${tag}001F`, Buffer.from(words, "utf16le"));
    const file = burn([
      { name: "Root Entry", type: 5, length: 0, children: [1, 2, 3] },
      text("0037", "Offer"),
      text("1000", "Grüße"),
      { name: "__attach_version1.0_#00000000", type: 1, length: 0, children: [4, 5] },
      text("3707", "offer.pdf"),
      stream("37010102", pdfWith(["Desk 1200"])),
    ]);
    expect(await read("a.msg", file)).toBe(
      "Subject: Offer\n\nGrüße\n\n[Attachment 1 of 1: offer.pdf]\n[Page 1 of 1]\nDesk 1200",
    );
  });

  test("RTF is read in the code page of each font, with its tables", async () => {
    const rtf = String.raw`{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}}{\*\generator x}Caf\'e9 {\f1 \'c4\'e0} \u8364? {\strike 5}\par\trowd\cellx1\cellx2\intbl A\cell 7\cell\row\pard End}`;
    expect(await read("a.rtf", rtf)).toBe("Café Да € ~~5~~\n\n| A | 7 |\n| --- | --- |\n\nEnd");
    await expect(read("a.rtf", rtf.slice(0, -1))).rejects.toThrow("damaged");
  });

  test("a notebook shows its cells and what they printed, but no base64", async () => {
    const outputs = [{ text: ["4\n"] }, { data: { "image/png": "AAAA", "text/plain": "<Figure>" } }];
    const cells = [
      { cell_type: "markdown", source: ["# Sum"] },
      { cell_type: "code", source: "print(2+2)", outputs },
    ];
    expect(await read("a.ipynb", JSON.stringify({ cells }))).toBe(
      "# Sum\n\n```\nprint(2+2)\n```\n\nOutput:\n```\n4\n```\n\nOutput: [image: <Figure>]",
    );
  });

  test("a page break in RTF parts words", async () => {
    expect(await read("a.rtf", String.raw`{\rtf1 12\page 34}`)).toBe("12\n34");
  });

  test("an ODS formula without a value is named", async () => {
    const cell = '<table-cell formula="of:=SUM([.B1:.B2])"/>';
    const content = `<d><body><spreadsheet><table name="S"><table-row>${cell}</table-row></table></spreadsheet></body></d>`;
    expect(await read("a.ods", zipWith({ "content.xml": content }))).toContain("=SUM(B1:B2) (not calculated");
  });

  test("a link on a slide's shape is given", async () => {
    const file = edited(await deck(), {
      "ppt/slides/slide1.xml": (xml) =>
        xml.replace(/(<p:sp>.*?<p:cNvPr [^>]*)\/>/, '$1><a:hlinkClick r:id="to"/></p:cNvPr>'),
      "ppt/slides/_rels/slide1.xml.rels": (xml) =>
        xml.replace("</Rel", '<Relationship Id="to" Target="https://example.org/a" TargetMode="External"/>$&'),
    });
    expect(await read("a.pptx", file)).toContain("(Link: <https://example.org/a>)");
  });

  test("a mail from Outlook in plain ASCII is read", async () => {
    const { burn } = createRequire(import.meta.url)("@kenjiuno/msgreader/lib/Burner.js");
    const stream = (name, bytes) => ({
      name,
      type: 2,
      length: bytes.length,
      binaryProvider: () => new Uint8Array(bytes),
    });
    const properties = Buffer.alloc(48);
    properties.writeUInt32LE(0x3ffd0003, 32);
    properties.writeUInt32LE(20127, 40);
    const file = burn([
      { name: "Root Entry", type: 5, length: 0, children: [1, 2] },
      stream("__substg1.0_0037001E", Buffer.from("Offer")),
      stream("__properties_version1.0", properties),
    ]);
    expect(await read("a.msg", file)).toBe("Subject: Offer");
  });

  test("a web page's fractions and powers keep their parts apart", async () => {
    const math =
      "<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac><mo>+</mo><msqrt><mn>3</mn></msqrt></math>";
    expect(await read("a.html", math)).toBe("(1)/(x^(2))+√(3)");
  });

  test("a web form shows its entries", async () => {
    const form =
      '<input type=checkbox checked>Insured <select><option>A<option selected>B</select> <i style="text-decoration:line-through">9</i>';
    expect(await read("a.html", form)).toBe("☒ Insured B ~~9~~");
  });

  test.each([
    ["Sales rose 12% [a.pptx, slide 2].", "passed"],
    ["Sales rose 12% [a.pptx, slide 3].", "(it is on slide 2)"],
    ["A desk costs 1,200 [a.eml, attachment prices.xlsx].", "passed"],
    ["A desk costs 1,300 [a.eml].", "1,300 is not in a.eml"],
  ])("they can be cited: %s", async (text, outcome) => {
    const result = await checkOn(
      { "a.pptx": await deck(), "a.eml": mail, "r.md": text },
      { kind: "citations", path: "r.md" },
    );
    expect(result.passed ? "passed" : result.found).toContain(outcome);
  });
});
