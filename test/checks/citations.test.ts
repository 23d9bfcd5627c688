import { join } from "node:path";
import { expect, test } from "vitest";
import { documentText } from "../../src/documents/read.ts";
import { checkOn } from "../support/checks.ts";
import { docxWith, pdfWith, xlsxWith } from "../support/documents.ts";
import { folderWith } from "../support/folders.ts";

const SOURCES = {
  "in/acme.pdf": pdfWith([
    "Acme offer 2025\nValid until 5 March 2025",
    "Desk\t$1,200.00\nChair\t$350\nWe don't charge for deliv-\nery within the city. The warranty lasts twelve months.",
    "Revenue was 4,213,000 dollars, up 12.5%.",
  ]),
  "in/Bolt quote (final).pdf": pdfWith(["A desk costs 1.100,00 EUR."]),
  "in/terms.pdf": pdfWith([
    "1\tDesk\t$48,000\n2\tChair\t$7\n3\tDelivery\tincluded\nReady in 4-6 weeks. Warranty: five (5) years, or 8 on frames. Valid until 9 May 2027. Surcharge 2.5%.",
    "Ready in 30 working days, or 48h for stock. Fitting is not included.",
    "Item\tWarranty (years)\nDesk\t3\nSpares are kept for 18 months.",
  ]),
  "in/offer.pdf": pdfWith(["3\tDelivery\t$90", "Warranty: 5 years."]),
  "in/angebot.txt": "Pos 3\nGarantie: fünf Jahre. Lieferzeit: 6 Wochen.",
  "in/devis.txt": "Livraison\tofferte\nGarantie : deux ans.",
  "in/mitsumori.txt": "納期：８週間。保証：５年。有効期限：2027年2月28日。",
  "in/rates.csv": "currency,EUR\nGBP,1.17\n",
  "in/scan.pdf": pdfWith([{ scan: "bilevel" }]),
  "in/sales.xlsx": xlsxWith({
    Q1: [
      ["Item", "Units", "Share"],
      ["27-inch screen", 40, { value: 0.25, format: "0%" }],
      ["Dock", 120, 0.75],
    ],
    "Year 2": [["Dock", { value: 130, comment: "15 came back" }]],
  }),
  "in/list.csv": "item,price,stock\nlamp,5,100\nrug,70,200\n",
  "in/notes.txt": "Kick-off\nThe budget is 9000.\n",
  "in/terms.txt": "Delivery is free of charge.",
  "in/memo.docx": docxWith(["We expect 40 guests."]),
  "in/a/same.txt": "1",
  "in/b/same.txt": "1",
};

const fetchedText = (url) =>
  url === "https://example.org/news" ? "Prices rose <https://example.org/x> by 7% in May." : undefined;
const check = (text) =>
  checkOn({ ...SOURCES, "out/r.md": text }, { kind: "citations", path: "out/r.md" }, { fetchedText });

// Each case has "@" in it: the first value must pass there, and the second must fail.
test.each([
  ["A desk costs @ [in/acme.pdf, p. 2].", "$1200", "$1,250"],
  ["A desk costs @ [in/acme.pdf, p. 2].", "1.200,00 USD", "€1,200"],
  ["A desk costs $1,200 (Source: `acme.pdf`, page @).", "2", "1"],
  ["A desk costs $1,200. [acme.pdf p.@] We need 9.", "2", "3"],
  ["A desk costs $1,200 ([offer](../in/acme.pdf#page=@)).", "2", "1"],
  ["A desk costs $1,200 ([offer](in/acme.pdf), p. @).", "2", "9"],
  ["A desk costs $1,200 (p. @ of acme.pdf).", "2", "1"],
  ["A desk costs $1,200 [acme.pdf, pp. @].", "1–2", "1, 3"],
  ["According to acme.pdf (p. 2), a chair costs @.", "$350", "$35"],
  ["in/acme.pdf says that a chair costs @.", "$350", "$35"],
  ["A chair costs @.[^a]\n\n[^a]: in/acme.pdf, p. 2", "$350", "$300"],
  ["A chair costs $350 [1, p. @].\n\n## Sources\n\n1. Acme's offer, in/acme.pdf", "2", "1"],
  ["A chair costs @.\nSource: acme.pdf, page 2", "$350", "$300"],
  ["A chair (@ in acme.pdf) is cheap.", "$350", "$300"],
  ["Bolt asks @ [in/Bolt quote (final).pdf, p. 1].", "€1,100", "€1,000"],
  ["Bolt asks @ (Bolt quote (final).pdf).", "€1,100", "€1,000"],
  ["Bolt asks @ [there](in/Bolt%20quote%20(final).pdf).", "€1,100", "€1,000"],
  ["Acme says “we don’t charge for @ within the city” [acme.pdf, p. 2].", "delivery", "assembly"],
  ['Acme: "We don\'t charge … the city. The warranty lasts @ months." [acme.pdf, p. 2]', "twelve", "six"],
  ["> The warranty lasts\n> @ months.\n> — acme.pdf, p. 2", "twelve", "six"],
  ["From the offer [acme.pdf, p. 2]:\n\n> The warranty lasts @ months.", "twelve", "six"],
  ['It says "Chair @" [acme.pdf].', "$350", "$35"],
  ["The warranty is @ months [acme.pdf, p. 2].", "12", "24"],
  ["The warranty is @ [acme.pdf, p. 2].", "1 year", "1 week"],
  ["| Warranty (years) | Source |\n|---|---|\n| @ | acme.pdf, p. 2 |", "1", "3"],
  ["The warranty is @ years [terms.pdf, p. 1].", "5", "3"],
  ["The warranty is @ years [terms.pdf, p. 1].", "5", "4"],
  ["The warranty is @ years [terms.pdf, p. 1].", "5", "7"],
  ["Frames have @ years [terms.pdf, p. 1].", "8", "9"],
  ["It takes at least @ weeks [terms.pdf, p. 1].", "4", "5"],
  ["| Warranty (years) | Source |\n|---|---|\n| @ | terms.pdf, p. 1 |", "5", "2"],
  ["| Cost per year | Source |\n|---|---|\n| @ | terms.pdf, p. 1 |", "48000", "49000"],
  ["It takes @ weeks [terms.pdf, p. 2].", "6", "30"],
  ["It takes @ days [terms.pdf, p. 2].", "30", "20"],
  ["Stock comes in @ hours [terms.pdf, p. 2].", "48", "24"],
  ["The warranty is @ years [terms.pdf, p. 3].", "3", "4"],
  ["The warranty is @ years [angebot.txt].", "5", "6"],
  ["The warranty is @ months [devis.txt].", "24", "2"],
  ["The warranty is @ years [mitsumori.txt].", "5", "8"],
  ["Delivery is $0 [terms.pdf, p. @].", "1", "2"],
  ["Delivery is €0 [@].", "devis.txt", "angebot.txt"],
  ["The surcharge of 2.5% takes $48,000 to @ [terms.pdf].", "$49,200", "$49,300"],
  ["We take 1 GBP = @ [rates.csv].", "€1.17", "€1.71"],
  ["| Chair | Total for 40 | Source |\n|---|---|---|\n| $350 | @ | acme.pdf, p. 2 |", "$14,000", "$14,500"],
  ['It costs 5 and is "in stock" [transcribed from @].', "scan.pdf", "acme.pdf"],
  ["The offer ends on @ [acme.pdf, p. 1].", "2025-03-05", "May 5, 2025"],
  ["The offer dates from @ [acme.pdf].", "2025", "2019"],
  ["For our 2027 move, a chair is @ [acme.pdf, p. 2].", "$350", "$351"],
  ["Revenue was @ [acme.pdf, p. 3].", "$4.2 million", "$4.3 million"],
  ["Revenue was @ [acme.pdf, p. 3].", "about 4,200,000", "4,200,000"],
  ["Revenue grew @ [acme.pdf, p. 3].", "12.5 percent", "15%"],
  ["We sold 120 docks [in/sales.xlsx, Q1!@].", "B3", "B2"],
  ["We sold 130 docks (sales.xlsx, sheet @, cell B1).", "Year 2", "Q1"],
  ["We sold 130 docks [sales.xlsx, '@'!B1].", "Year 2", "Year 3"],
  ["We sold 40 of the 27-inch screens [sales.xlsx, Q1!@].", "B2", "C2"],
  ["Screens were @ [sales.xlsx, Q1!C2] and docks 75% [sales.xlsx, Q1!C3].", "25%", "75%"],
  ["We sold @ units [sales.xlsx, Q1!B2:B3].", "160", "170"],
  ["Of the docks, 15 came back [sales.xlsx, @].", "Year 2!B1", "Q1!B3"],
  ["A rug costs @ [list.csv, row 3].", "70", "5"],
  ["We have @ lamps [list.csv].", "100", "5,100"],
  ["The budget is 9,000 [notes.txt:@].", "2", "1"],
  ["We expect @ guests [memo.docx, p. 1].", "40", "50"],
  ["Prices [rose @](https://example.org/news#top).", "7%", "8%"],
  ['It says "prices rose by @" (https://example.org/news/).', "7%", "8%"],
  ["Prices rose 7%, see https://example.org/@.", "news", "other"],
  ["A desk is $1,200 and a chair $350, or @ together [acme.pdf, p. 2].", "$1,550", "$1,650"],
  ["A desk is @ [acme.pdf, p. 2], so our 9 cost $10,800.", "$1,200", "$1,300"],
  ["Stock is @ [calculated from list.csv: SUM(C:C)].", "300", "301"],
  ["Our 9 desks cost @ at $1,200 each [acme.pdf, p. 2].", "$10,800", "$10,900"],
  ["Our 9 desks cost @ each [acme.pdf, p. 2].", "$10,800 at $1,200", "$11,700 at $1,300"],
  ["We expect guests [memo.docx]. @ at $350 each [acme.pdf].", "40 chairs cost $14,000", "50 chairs cost $17,500"],
  ["A desk is $1,200 [acme.pdf], which is @ over a chair's $350 [acme.pdf].", "$850", "$800"],
  ["Our 9 desks are $10,800 at $1,200 [acme.pdf].\n\nFor $10,800 we get desks [@].", "acme.pdf", "memo.docx"],
  ["Delivery costs $0 [@].", "terms.txt", "notes.txt"],
  ["In acme.pdf, a chair is @.", "$350", "$360"],
  ["A chair is @. It is sturdy. [acme.pdf]", "$350", "$360"],
  ["Acme's terms say 'we don't charge for @' [acme.pdf].", "delivery", "assembly"],
  ["Acme is cheap [acme.pdf], so we buy 7. A chair is @ [acme.pdf].", "$350", "$360"],
  ["A chair costs @ and a desk 1,200 [acme.pdf].", "350", "2000"],
  ["We have 100 lamps, 200 rugs and @ mats [list.csv].", "70", "300"],
  ["A chair is @ ([Offer 2024](in/acme.pdf)).", "$350", "$360"],
  ["Stock is worth 14,500 [@list.csv].", "calculated from ", ""],
  ["Desks cost $1,200 and €1,100 [acme.pdf, p. @; Bolt quote (final).pdf, p. 1].", "2", "1"],
  ["| Item | Price | Source |\n|---|---|---|\n| Chair | @ | acme.pdf, p. 2 |", "$350", "$360"],
  ["| Item | Price | Ours |\n|---|---|---|\n| Chair | @ [acme.pdf p. 2] | $99 |", "$350", "$360"],
  [
    "| Item | Price |\n|---|---|\n| Desk | 1,200 |\n| Chair | 350 |\n| Total | @ |\n\n*Source: acme.pdf, p. 2*",
    "1,550",
    "1,500",
  ],
  ["Prices [acme.pdf, p. 2]:\n\n1. Desk: $1,200\n2. Chair: @", "$350", "$360"],
  ["桌子的价格是@美元（acme.pdf，第2页）。我们需要9张。", "1200", "1300"],
])("%s", async (text, right, wrong) => {
  expect(await check(text.replace("@", () => right))).toEqual({ passed: true, found: expect.stringMatching(/[1-9]/) });
  expect(await check(text.replace("@", () => wrong))).toMatchObject({ passed: false });
});

test.each([
  ["A desk costs $1,200.", "has no citation"],
  ["```\nA desk costs $1,200 [acme.pdf]\n```", "has no citation"],
  ["Intro\n\nA desk costs $1,200 [acme.pdf, p. 1].", "Line 3: $1,200 is not in in/acme.pdf, page 1 (it is on page 2)."],
  ["We looked.\nIt took\na while.\nA desk costs $9 [acme.pdf].", "Line 4: $9"],
  ["It lasts 3 years [offer.pdf, p. 1].", "3, as that length of time, is not in in/offer.pdf, page 1.\n"],
  ["It is cheap [acme.pdf, p. 7].", "has no page 7: it has 3 pages"],
  ["We sold 99 [sales.xlsx, Q1!B2].", 'sheet Q1, cell B2, which holds "40"'],
  ["It is cheap [in/other.pdf].", "in/other.pdf does not exist"],
  ["It is cheap [https://example.org/other].", "was not fetched in this run"],
  ["A desk costs $1,200 (Acme's offer, p. 2).", "names no file or URL"],
  ["A desk costs $1,200 [2].", '"[2]" names no file or URL'],
  ["It costs 5 [out/r.md].", "cannot cite itself"],
  ["It costs 1 [same.txt].", "could be in/a/same.txt or in/b/same.txt"],
  ["It costs 5 [scan.pdf, p. 1].", "what a scan shows cannot be checked"],
  ["It costs 5 [../../elsewhere.txt].", "outside the workspace"],
])("a failure says why: %j", async (text, message) => {
  expect(await check(text)).toEqual({ passed: false, found: expect.stringContaining(message) });
});

test("a fetched PDF keeps its pages", async () => {
  const text = await documentText(join(folderWith(SOURCES), "in/acme.pdf"));
  const files = { "r.md": "A chair costs $350 [https://example.org/a.pdf, p. 1]." };
  const { found } = await checkOn(files, { kind: "citations", path: "r.md" }, { fetchedText: () => text });
  expect(found).toContain("it is on page 2");
});

test("a pass says what was and was not checked", async () => {
  const text = "We need 9. Both cost $1,200 + $350 = $1,550 [acme.pdf]. Stock is 14,500 [calculated from list.csv].";
  expect((await check(text)).found).toBe(
    "2 cited items found in the sources, 1 worked out from them, 1 calculated, transcribed or the writer's own, and not checked",
  );
});

test("a file that the run wrote is no source, and what is derived from it counts as unchecked", async () => {
  const cite = (text) =>
    checkOn(
      { "notes.md": "It costs 301.", "quote.txt": "301", "r.md": text },
      { kind: "citations", path: "r.md" },
      { madeByThisRun: (path) => path === "notes.md" },
    );
  expect(await cite("It costs 301 [notes.md].")).toEqual({
    passed: false,
    found: expect.stringContaining("notes.md was written by this run"),
  });
  expect((await cite("It costs 301 [quote.txt]. More is in [my notes](notes.md).")).passed).toBe(true);
  expect((await cite("More is in [my notes](notes.md).")).passed).toBe(false);
  expect(await cite("It costs 301 [derived from notes.md].")).toEqual({
    passed: true,
    found: expect.stringMatching(/^0 cited items .* 1 calculated/),
  });
});

test("a column of the writer's own totals is mended in its heading, and its figures may then be repeated", async () => {
  const comparison = (heading, best = "€52,100") => `At ${best}, Bolt is cheapest [Bolt quote (final).pdf].

| Supplier | Desk | ${heading} | Source |
|---|---|---|---|
| Acme | $1,200 | $61,350 | acme.pdf |
| Bolt | €1,100 | €52,100 | Bolt quote (final).pdf |`;
  expect((await check(comparison("Total"))).found).toContain('Most figures under "Total" are not in their source');
  const marked = "Total [calculated from sales.xlsx]";
  expect(await check(comparison(marked))).toEqual({ passed: true, found: expect.stringMatching(/^2 cited .* 3 calc/) });
  expect((await check(comparison(marked, "€51,200"))).passed).toBe(false);
});

test("a column of scores is pointed out though some of its numbers are in the source by chance", async () => {
  const rows = ["| 2/17 | terms.pdf |", "| 16/17 | acme.pdf |", "| 3/5 | terms.pdf |"];
  const { found } = await check(["| Met | Source |", "|---|---|", ...rows].join("\n"));
  expect(found).toContain('Most figures under "Met"');
});

test.each([
  ["A desk is $1,200 and a chair $350 [acme.pdf]. A seat comes to @ [calculated: $1,200 + $350].", "$1,550", "$1,650"],
  ["A desk costs @ more [calculated from acme.pdf, p. 2: (1,200 − 350) / 350].", "243%", "240%"],
  ["Stock is worth @ [calculated from list.csv: SUMPRODUCT(B2:B3, C2:C3)].", "14,500", "14,600"],
  ['Docks make up @ [calculated from sales.xlsx: SUMIF(Q1!A2:A3, "Dock", Q1!B2:B3) / SUM(Q1!B2:B3)].', "75%", "76%"],
  ["Our 9 desks cost @ [calculated from acme.pdf: 9 × 1,200].", "$10,800", "$4,800"],
  ["Half is @ [= 1,550 / 2]. Both cost 1,550 [calculated from acme.pdf: 1,200 + 350].", "775", "800"],
  ["Both cost @.[^a]\n\n[^a]: Calculated from acme.pdf: 1,200 + 350.", "1,550", "1,500"],
  ["| Desk | Two | Source |\n|---|---|---|\n| $1,200 | @ [calculated: 2 * 1,200] | acme.pdf |", "$2,400", "$2,500"],
])("arithmetic is evaluated: %s", async (text, right, wrong) => {
  expect(await check(text.replace("@", () => right))).toEqual({
    passed: true,
    found: expect.stringContaining("worked out"),
  });
  expect((await check(text.replace("@", () => wrong))).found).toMatch(/the arithmetic .* gives .*, not /);
});

test.each([
  ["It is 1,700 [calculated from acme.pdf: 1,200 + 500].", "uses 500, which is neither"],
  ["It is 99 [calculated: 100 - 1].", "uses no cited figure"],
  ["It is 700 [calculated: 1,400 / 2]. Twice is 1,400 [calculated: 700 * 2].", "uses 1,400"],
  ["It is 5 [calculated from acme.pdf: 1,200 / (350 - 350)].", "gives #DIV/0!"],
  ["It is 5 [calculated from acme.pdf: SUM(B2:B3)].", "cites no workbook"],
  ["It is 5 [calculated from acme.pdf: price * 2].", 'the word "price"'],
  ["With 77 staff it is 1,550 [calculated from acme.pdf: 1,200 + 350].", "77 is not in"],
])("arithmetic proves nothing without cited figures: %s", async (text, message) => {
  expect(await check(text)).toEqual({ passed: false, found: expect.stringContaining(message) });
});
