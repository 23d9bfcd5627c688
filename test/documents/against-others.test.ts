/** Our text and our formulas, held against those of LibreOffice and Poppler. Each conversion takes seconds. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { FUNCTIONS } from "../../src/documents/formulas/functions.ts";
import { convert } from "../../src/documents/libreoffice.ts";
import { pictureOfPage } from "../../src/documents/look.ts";
import { documentFrom } from "../../src/documents/open.ts";
import { greyPng } from "../../src/documents/raster.ts";
import { textOf } from "../../src/documents/read.ts";
import { EXHAUSTIVE } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import {
  edited,
  field,
  HAS_LIBREOFFICE,
  HAS_POPPLER,
  item,
  paragraph,
  partsOf,
  rendered,
  run,
  wordWith,
} from "../support/office.ts";

const ours = async (bytes, name) => textOf(await documentFrom(Buffer.from(bytes), name));
const wordsOf = (text) => text.normalize("NFKC").match(/[\p{L}\p{M}\p{N}]+(\.\d+)*/gu) ?? [];
const pdftotext = (input) => execFileSync("pdftotext", ["-", "-"], { input }).toString();

const CONTRACT = wordWith(
  [
    paragraph(run("Scope"), '<w:pStyle w:val="Article"/>'),
    item("Term") +
      paragraph(run("Aside, café")) +
      item("Fees") +
      item("Due", 1) +
      item("Cash", 2) +
      item("Card", 2) +
      item("Law", 0, 2),
    paragraph(
      `${run("Fee ")}<w:fldSimple w:instr="QUOTE 4200">${run("4200")}</w:fldSimple>${run(" ")}${run("900", "<w:strike/>")}`,
    ),
    paragraph(field("FORMCHECKBOX", "", "<w:checkBox><w:checked/></w:checkBox>") + run(" Insured 合計")),
  ].join(""),
);

const ARABIC = "ارتفعت الإيرادات بنسبة 12.5% في الربع الثالث (مقارنة بالعام) إلى 1234 دولار";
const HEBREW = "ההכנסות עלו ברבעון לעומת Acme Ltd השנה";

describe.runIf(EXHAUSTIVE && HAS_LIBREOFFICE && HAS_POPPLER)("with LibreOffice", { timeout: 180_000 }, () => {
  test("a Word document has the same words and numbers, in the same order", async () => {
    const theirs = String(await convert(CONTRACT, "docx", "txt:Text (encoded):UTF8"));
    expect(wordsOf(await ours(CONTRACT, "a.docx"))).toEqual(wordsOf(theirs));
  });

  test.each(["odt", "rtf", "doc", "pdf"])("so has the same document saved as %s", async (format) => {
    const text = await ours(await convert(CONTRACT, "docx", format), `a.${format}`);
    expect(wordsOf(text.replace(/^[☒☐] Check.*/m, ""))).toEqual(wordsOf(await ours(CONTRACT, "a.docx")));
    expect(text).toContain("~~900~~");
    // LibreOffice saves no state for a check box in the other two.
    if (format === "odt" || format === "doc") expect(text).toContain("☒ Insured");
  });

  test.each(["ods", "xls"])("a workbook saved as %s reads as the XLSX file does", async (format) => {
    const { bytes } = await rendered(
      { "a.csv": "Day,Share,Cost,Time\n2025-03-05,12%,$1200.50,6 weeks\n2025-03-06,5%,=C2*2," },
      "a.xlsx",
      { formulas: true },
    );
    const file = edited(bytes, {
      "xl/worksheets/sheet1.xml": (xml) =>
        xml
          .replace('<row r="3"', '$& hidden="1"')
          .replace("</sheetData>", '$&<mergeCells><mergeCell ref="D2:D3"/></mergeCells>'),
    });
    expect(await ours(await convert(file, "xlsx", format), `a.${format}`)).toContain(await ours(file, "a.xlsx"));
  });

  test.each(["odp", "ppt", "pdf"])("a deck saved as %s has the words that we read in the PPTX file", async (format) => {
    const { bytes } = await rendered(
      { "a.md": "# Review\n\n## Sales\n\n- Up 12%\n\n| Area | Sum |\n|---|---|\n| North | 75 |" },
      "a.pptx",
    );
    const saved = await convert(bytes, "pptx", format);
    const theirs = format === "pdf" ? pdftotext(saved) : await ours(saved, `a.${format}`);
    expect(wordsOf(theirs)).toEqual(expect.arrayContaining(wordsOf(await ours(bytes, "a.pptx"))));
  });

  test("right-to-left text in a PDF is read in its own order", async () => {
    const { bytes } = await rendered({ "a.md": `${ARABIC}\n\n${HEBREW}` }, "a.docx");
    const pdf = await convert(bytes, "docx", "pdf");
    expect(await ours(pdf, "a.pdf")).toContain(`${ARABIC}\n${HEBREW}`);
    expect(wordsOf(pdftotext(pdf))).toEqual(expect.arrayContaining(wordsOf(HEBREW)));
  });

  test("a page is drawn without fetching what the document links to", async () => {
    const asked = [];
    const server = createServer((request, response) => response.end(String(asked.push(request.url)))).listen(
      0,
      "127.0.0.1",
    );
    await once(server, "listening");
    const pictures = folderWith({ "private.png": greyPng({ width: 400, height: 400, data: new Uint8Array(480_000) }) });
    const links = [`http://127.0.0.1:${server.address().port}/a.png`, pathToFileURL(join(pictures, "private.png"))];
    const frames = links.map(
      (link) =>
        `<draw:frame text:anchor-type="as-char" svg:width="3cm" svg:height="3cm"><draw:image xlink:href="${link}"/></draw:frame>`,
    );
    const file = edited(await convert(wordWith(paragraph(run("Here"))), "docx", "odt"), {
      "content.xml": (xml) => xml.replace("Here", `Here${frames.join("")}`),
    });
    const pdf = await convert(file, "odt", "pdf");
    const { png } = await pictureOfPage(join(folderWith({ "a.odt": file }), "a.odt"), 1).finally(() => server.close());
    expect(pdf.toString("latin1")).not.toContain("/Width 400");
    expect([png.readUInt32BE(20), asked]).toEqual([1500, []]);
  });

  test("every function gives what LibreOffice's does", async () => {
    const data = [
      ["North", 10, 2.5, "=DATE(2024,1,31)"],
      ["South", -4, 0.125],
      ["north", 7, "text"],
      ["East", 30, null],
      ["Nord", 7, 1.005],
    ];
    const formulas = FORMULAS.trim().split(/\s*;\s+/);
    const sheets = [
      { name: "D", rows: data },
      { name: "F", rows: formulas.map((each) => [`=${each.replaceAll("@", "D!")}`]) },
    ];
    const { bytes } = await rendered({ "a.json": JSON.stringify({ sheets }) }, "a.xlsx");
    const blank = edited(bytes, {
      "xl/worksheets/sheet2.xml": (xml) => xml.replace(/<v>[^<]*<\/v>| t="(str|b|e)"/g, ""),
    });
    const valuesOf = async (file) => {
      const { cells } = (await documentFrom(Buffer.from(file), "a.xlsx")).sheets[1];
      const plain = (value) =>
        typeof value === "string" ? value : (value?.code ?? Number(Number(value).toPrecision(8)));
      return formulas.map((formula, at) => [formula, plain(cells.get(at + 1).get(0).value)]);
    };
    const theirs = await convert(blank, "xlsx", "xlsx");
    expect(partsOf(theirs)["xl/workbook.xml"]).not.toContain("fullCalcOnLoad");
    expect(await valuesOf(bytes)).toEqual(await valuesOf(theirs));
    // LibreOffice 7 has no XLOOKUP, and the two may not see the same day.
    expect(Object.keys(FUNCTIONS).filter((name) => !new RegExp(`\\b${name}\\(`).test(FORMULAS))).toEqual([
      "XLOOKUP",
      "TODAY",
    ]);
  });
});

test.runIf(HAS_POPPLER)("a PDF of ours has the same words for us and for Poppler", async () => {
  const { bytes } = await rendered(
    { "a.md": "# Café\n\nOne[^1] *two*.\n\n| Item | Sum |\n|---|---|\n| Desk | 75 |\n\n[^1]: Source" },
    "a.pdf",
  );
  const letters = (text) => text.match(/\p{L}+|\d+/gu).sort();
  expect(letters(await ours(bytes, "a.pdf"))).toEqual(letters(pdftotext(bytes)));
});

const FORMULAS = `
  1+2*3^2; -2^2; 50%*8; "a"&1.5; TRUE(); 0.1+0.2=0.3; "a"="A"; 1/0; "x"+1; "2"*3; @C4+1; SUM(@B:B,1); SUM(@C1:C5); AVERAGE(@C1:C5);
  MAX(@B1:B5); MIN(@B1:B5); PRODUCT(@B1:B3); SUMIF(@A:A,"north",@B:B); SUMIF(@B1:B5,">=7"); SUMIF(@A1:A5,"Nor*",@B1:B5);
  AVERAGEIF(@B1:B5,"<>7"); SUMIFS(@B1:B5,@A1:A5,"<>East",@B1:B5,">0"); AVERAGEIFS(@B1:B5,@B1:B5,">7"); MAXIFS(@B1:B5,@B1:B5,"<30");
  MINIFS(@B1:B5,@B1:B5,">0"); COUNTIF(@B1:B5,7); COUNTIFS(@A1:A5,"?o*",@B1:B5,">"&0); COUNT(@C1:C5); COUNTA(@C1:C5);
  COUNTBLANK(@C1:C5); SUMPRODUCT((@A1:A5="north")*@B1:B5); SUMPRODUCT(@B1:B2,@C1:C2); RANK(7,@B1:B5);
  MAX(IF(@A1:A5="north",@B1:B5)); SUM(@B1:B2*@C1:C2); SUM(ABS(@B1:B5)); RANK.EQ(10,@B1:B5,1);
  AND(1,FALSE()); OR(0,1); NOT(0); VLOOKUP("east",@A1:B5,2,FALSE); VLOOKUP("West",@A1:B5,2,0); HLOOKUP(10,@B1:C5,2,0);
  INDEX(@B1:B5,MATCH("South",@A1:A5,0)); INDEX(@A1:C5,2,3); MATCH(8,@B2:B4); CONCAT(@A1:A2); TEXTJOIN("-",1,@C2:C5); ABS(-2);
  SIGN(-2); SQRT(2); EXP(1); LN(2); LOG(8,2); LOG10(50); POWER(2,0.5); MOD(-7,3); PI(); SIN(1); COS(1); TAN(1); CEILING(4.2,0.5);
  FLOOR(4.7,0.5); MROUND(17,5); PMT(0.01,12,1000); IPMT(0.01,2,12,1000); PPMT(0.01,2,12,1000); PV(0.01,12,-90); FV(0.01,12,-90);
  NPER(0.01,-90,1000); RATE(12,-90,1000); SLN(1000,100,9); LEFT(@A1,2); RIGHT(@A1); MID(@A1,2,3); LEN(1234); UPPER(@A1); LOWER(@A1);
  TRIM(" a  b "); REPT("a",3); FIND("r",@A1); SUBSTITUTE("a.b.c",".","-"); CONCATENATE(@A1,1); TEXT(1234.5,"#,##0.00");
  TEXT(@D1,"yyyy-mm"); VALUE("12.5"); ROUND(@C5,2); ROUND(-2.5,0); ROUND(1250,-2); ROUNDUP(-1.21,1); ROUNDDOWN(1.29,1); TRUNC(-1.9);
  INT(-1.5); NA(); IF(@B2<0,"low",1/0); IFS(0,1,1,2); SWITCH(2,1,"a",2,"b","c"); CHOOSE(2,"a","b"); IFERROR(1/0,"none");
  IFNA(NA(),3); ISERROR(1/0); ISNA(1); ISBLANK(@C4); ISNUMBER(@C3); ISTEXT(@C3); DATE(2025,14,1); YEAR(@D1); MONTH(@D1); DAY(@D1);
  DAYS(@D1,45000); EDATE(@D1,1); EOMONTH(@D1,3); MEDIAN(@B1:B5); STDEV(@B1:B5); STDEV.S(@B1:B5); STDEV.P(@B1:B5); VAR.S(@B1:B5);
  VAR.P(@B1:B5); LARGE(@B1:B5,2); SMALL(@B1:B5,2); PERCENTILE.INC(@B1:B5,0.9); QUARTILE.INC(@B1:B5,3); IRR(@B2:B3); NPV(0.1,@B1:B5)`;
