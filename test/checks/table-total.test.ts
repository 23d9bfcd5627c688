import fc from "fast-check";
import { expect, test } from "vitest";
import { checkTotals } from "../../src/checks/totals/table.ts";
import { checkOn } from "../support/checks.ts";
import { docxWith, xlsxWith } from "../support/documents.ts";

/** A table from rows parted by ";;". */
function table(rows, header = "Item | Cost") {
  const rule = header.replace(/[^|]+/g, "---");
  return `${[header, rule, ...rows.split(";;")].map((row) => `| ${row.trim()} |`).join("\n")}\n`;
}

const check = (text) => checkOn({ "b.md": text }, { kind: "table_total", path: "b.md" });

const ITEMS = "Venue | $1,200 ;; Food | $800";

// Each case has "@" for its total: the first value must pass there, and the second must fail.
test.each([
  ["a plain table", table(`${ITEMS} ;; Total | @`), "$2,000", "$2,001"],
  ["cents", table("A | 10.10 ;; B | 20.20 ;; Total | @"), "30.30", "30.31"],
  ["a bold total in capitals", table(`${ITEMS} ;; **GRAND TOTAL:** | **@**`), "$2,000", "$2,100"],
  ["a BOM and CRLF", `\ufeff${table(`${ITEMS} ;; Total | @`).replaceAll("\n", "\r\n")}`, "2000", "200"],
  ["no outer pipes", "Item | Cost\n--- | ---\nA | 5\nB | 6\nTotal | @", "11", "12"],
  ["decimal commas", table("A | 1.200,50 € ;; B | 799,50 € ;; Gesamt | @ €"), "2.000,00", "2.100,00"],
  ["dots between thousands", table("A | 1.200 ;; B | 800 ;; Summe | @"), "2.000", "2.100"],
  ["three decimals", table("A | 1.200 ;; B | 0.350 ;; Total | @"), "1.550", "1.650"],
  ["commas between thousands", table("A | 1,200 ;; B | 800 ;; Total | @"), "2,000", "801,200"],
  ["12k", table("A | $12k ;; B | $500 ;; Total | @"), "$12.5k", "$13k"],
  ["a negative in brackets", table(`${ITEMS} ;; Sponsor | ($500) ;; Total | @`), "$1,500", "$2,500"],
  ["a deduction in words", table(`${ITEMS} ;; Less: discount | $500 ;; Total | @`), "$1,500", "$2,500"],
  ["subtotals", table(`${ITEMS} ;; Subtotal | 2000 ;; Ads | 300 ;; Subtotal | 300 ;; Total | @`), "2300", "4600"],
  ["a wrong subtotal", table(`${ITEMS} ;; Sub-total | @ ;; Tax | 200 ;; Total | 2200`), "2000", "1900"],
  [
    "named subtotals",
    table(`${ITEMS} ;; Total event | 2000 ;; A | 1 ;; B | 2 ;; Ads total | 3 ;; Total | @`),
    "2003",
    "4006",
  ],
  [
    "a total of the last group only",
    table(`${ITEMS} ;; Subtotal | 2000 ;; Tax | 200 ;; Total budget | @`),
    "2200",
    "200",
  ],
  [
    "a total, then a grand total",
    table(`${ITEMS} ;; Total | 2000 ;; Reserve (10%) | 200 ;; Grand total | @`),
    "2200",
    "200",
  ],
  [
    "bold group rows",
    table("**Event** | **30** ;; Hall | 10 ;; Food | 20 ;; **Ads** | **5** ;; Web | 5 ;; **Total** | @"),
    "35",
    "70",
  ],
  ["income and costs", table("Sales | 9 ;; Total income | 9 ;; A | 1 ;; B | 2 ;; Total costs | @"), "3", "4"],
  ["Chinese", table("场地 | 1200元 ;; 餐饮 | 800元 ;; 合计 | @元", "项目 | 金额"), "2000", "2100"],
  ["Russian", table("Зал | 1 200 ₽ ;; Еда | 800 ₽ ;; Итого | @ ₽"), "2 000", "2 100"],
  ["a bold last row in an unknown language", table(`${ITEMS} ;; **Jumla** | **@**`), "$2,000", "$2,100"],
  ["a total on the line below", `${table(ITEMS)}**Total: @**`, "$2,000", "$2,100"],
  ["a total in a sentence below", `${table(ITEMS)}\nThe total is @, within the cap.`, "$2,000", "$2,100"],
  ["a named total below", `${table(ITEMS)}\n**Total launch budget:** @`, "$2,000", "$2,100"],
  ["tax and total below", `${table(ITEMS)}\n- Subtotal: $2,000\n- VAT (20%): $400\n- Total: @`, "$2,400", "$2,000"],
  ["a second total below", `${table(`${ITEMS} ;; Total | $2,000`)}\nTotal: @\nTotal guests: 40`, "$2,000", "$2,500"],
  ["a total within its label", table(`${ITEMS} ;; **Total: @** | `), "$2,000", "$2,100"],
  ["a total on top", table(`Total | @ ;; ${ITEMS}`), "$2,000", "$2,100"],
  ["rows after the total", table(`${ITEMS} ;; Total | @ ;; Cap | $5,000 ;; Used | 40%`), "$2,000", "$7,000"],
  ["a total per person", table(`${ITEMS} ;; Total | @ ;; Total per person | $50`), "$2,000", "$2,100"],
  [
    "quantity, unit price and amount",
    table("A | 2 | $10 | $20 ;; B | 3 | $5 | $15 ;; Total | | | @", "Item | Qty | Unit price | Amount"),
    "$35",
    "$15",
  ],
  [
    "a right count beside the cost",
    table("A | 2 | $20 ;; B | 3 | $15 ;; Total | 5 | @", "Item | Qty | Cost"),
    "$35",
    "$36",
  ],
  [
    "a short total row",
    table("A | 2 | $10 | $20 ;; B | 3 | $5 | $15 ;; Total | @", "Item | Qty | Price | Cost"),
    "$35",
    "$15",
  ],
  [
    "quantity and unit price alone",
    table("A | 2 | $10 ;; B | 3 | $5 ;; Total | | @", "Item | Qty | Unit price"),
    "$35",
    "$15",
  ],
  [
    "a percent column",
    table("A | $1 | 33% ;; B | $1 | 33% ;; C | $1 | 33% ;; Total | @ | 100%", "Item | Cost | Share"),
    "$3",
    "$4",
  ],
  ["wrong shares", table("A | $1 | 50% ;; B | $1 | @ ;; Total | $2 | 100%", "Item | Cost | Share"), "50%", "40%"],
  ["a growth column", table("A | 10 | 5% ;; B | 20 | 8% ;; Total | @ | 7%", "Item | Sales | Growth"), "30", "31"],
  ["two columns of money", table("A | 1 | 2 ;; B | 3 | 4 ;; Total | @ | 6", "Item | Budget | Spend"), "4", "5"],
  [
    "numbered rows and notes",
    table("1 | A | 5 | 2 days ;; 2 | B | 6 | total ;; 3 | Total | @ | ", "# | Item | Cost | Note"),
    "11",
    "12",
  ],
  ["ranges", table("A | $100–200 ;; B | $50 ;; Total | @"), "$150–250", "$150–300"],
  ["a single total of ranges", table("A | $100–200 ;; B | $50 ;; Total | @"), "$150 to $250", "$150"],
  ["a bold item that equals the next", table("**Ads** | 50 ;; Food | 50 ;; **Total** | @"), "100", "50"],
  ["a lump sum", table("Ads | 50 ;; Lump sum | 50 ;; Total | @"), "100", "50"],
  [
    "totals before and after tax",
    table("A | 100 ;; B | 50 ;; Total excl. VAT | 150 ;; VAT | 30 ;; Total incl. VAT | @"),
    "180",
    "30",
  ],
  ["a named total, then a memo", table(`${ITEMS} ;; Total launch cost | @ ;; Remaining | $20`), "$2,000", "$2,020"],
  [
    "durations beside the cost",
    table("A | 2 weeks | $5 ;; B | 1 month | $6 ;; Total | 6 weeks | @", "Item | Duration | Cost"),
    "$11",
    "$12",
  ],
  [
    "an average price",
    table("A | 2 | $10 | $20 ;; B | 3 | $5 | $15 ;; Total | 5 | $7 | @", "Item | Qty | Price | Total"),
    "$35",
    "$36",
  ],
  ["a total under its own heading", `${table(ITEMS)}\n## Total\n\n@`, "$2,000", "$2,100"],
  ["two shares", table("A | 50% ;; B | @ ;; Total | 100%"), "50%", "49%"],
  ["free items", table(`${ITEMS} ;; Music | Free ;; Chairs | — ;; Total | @`), "$2,000", "$2,100"],
  ["an item named Total", table("Venue | 500 ;; Total rewards survey | 500 ;; Food | 100 ;; Total | @"), "1100", "600"],
  ["a first item named Total", table("Total rewards survey | 300 ;; Food | 100 ;; Total | @"), "400", "100"],
  ["a last item named Total", `${table("Food | 100 ;; Total rewards survey | 300")}\nTotal: @`, "400", "300"],
  ["a total without its cents", table("A | 1,000.40 ;; B | 234.20 ;; Total | @"), "1,235", "1,234"],
  ["thirds", table("A | 33.33 ;; B | 33.33 ;; C | 33.33 ;; Total | @"), "100.00", "100.10"],
  [
    "declared rounding",
    `${table("A | 1.2M ;; B | 3.4M ;; C | 2.5M ;; Total | @")}\nFigures are rounded.`,
    "7.2M",
    "7.5M",
  ],
  ["a second table", `${table(`${ITEMS} ;; Total | 2000`)}\n${table("A | 1 ;; B | 2 ;; Total ads | @")}`, "3", "4"],
  [
    "a table of measures too",
    `${table(`${ITEMS} ;; Total | @`)}\n${table("Visits | 900 ;; Total sign-ups | 50", "Measure | Target")}`,
    "2000",
    "2100",
  ],
  [
    "a grand total of two tables",
    `${table(`${ITEMS} ;; Total | 2000`)}\n${table("A | 1 ;; B | 2")}\nGrand total: @`,
    "2003",
    "2004",
  ],
  [
    "an example in a code block",
    `\`\`\`\n${table("A | 1 ;; Total | 9")}\`\`\`\n${table(`${ITEMS} ;; Total | @`)}`,
    "2000",
    "9",
  ],
  [
    "a net amount and its tax",
    table("Miete | 1.200 ;; Essen | 800 ;; Nettobetrag | 2.000 ;; USt. | 380 ;; Gesamt | @"),
    "2.380",
    "4.380",
  ],
  ["a stated rate", table("A | 1200 ;; B | 800 ;; Imponibile | 2000 ;; IVA 10% | 200 ;; Totale | @"), "2200", "4200"],
  [
    "a sum beyond chance",
    table("A | 1,217.40 ;; B | 833.15 ;; Goods | 2,050.55 ;; Freight | 40 ;; Total | @"),
    "2,090.55",
    "4,141.10",
  ],
  [
    "a bold subtotal in any words",
    table(`${ITEMS} ;; **Yhteenveto** | **$2,000** ;; Posti | $50 ;; **Jumla** | **@**`),
    "$2,050",
    "$4,050",
  ],
  ["a bold row that is no sum", table(`${ITEMS} ;; **Netto** | **@** ;; Post | $50 ;; Total | $2,050`), "$2,000", "$0"],
  [
    "two plain subtotals",
    table("A | 10 ;; B | 20 ;; North | 30 ;; C | 5 ;; D | 10 ;; South | 15 ;; Total | @"),
    "45",
    "90",
  ],
  [
    "a subtotal with no quantity",
    table("A | 2 | 60 ;; B | 1 | 40 ;; Goods | | 100 ;; Post | 1 | 10 ;; Total | | @", "Item | Qty | Cost"),
    "110",
    "210",
  ],
  [
    "numbered items, one a sum by chance",
    table("1. A | 100 ;; 2. B | 200 ;; 3. C | 300 ;; 4. D | 400 ;; Total | @"),
    "1000",
    "700",
  ],
  [
    "groups numbered in a column",
    table(
      "1 | Bau | 300 ;; 1.1 | Wand | 100 ;; 1.2 | Dach | 200 ;; 2 | Plan | 50 ;; 2.1 | Statik | 50 ;; | Summe | @",
      "Ziffer | Was | Betrag",
    ),
    "350",
    "700",
  ],
  [
    "groups numbered three deep",
    table(
      "1 Build | 300 ;; 1.1 Walls | 100 ;; 1.1.1 Bricks | 60 ;; 1.1.2 Work | 40 ;; 1.2 Roof | 200 ;; 2 Fees | 50 ;; Total | @",
    ),
    "350",
    "650",
  ],
  [
    "a group's own sum",
    table("1. Build | @ ;; a) Walls | 100 ;; b) Roof | 200 ;; 2. Fees | 50 ;; Total | 350"),
    "300",
    "310",
  ],
  [
    "indented parts",
    table("Staff | 30 ;; &nbsp;&nbsp;Pay | 20 ;; &nbsp;&nbsp;Tax | 10 ;; Rent | 5 ;; Total | @"),
    "35",
    "65",
  ],
  [
    "two plain groups",
    table("Staff | 30 ;; Pay | 20 ;; Tax | 10 ;; Site | 9 ;; Rent | 5 ;; Heat | 4 ;; Total | @"),
    "39",
    "78",
  ],
  ["a first item that is half of all", table("Venue | 2000 ;; Food | 1200 ;; Ads | 800 ;; Total | @"), "4000", "4100"],
  [
    "groups numbered after their parts",
    table("1.1 A | 100 ;; 1.2 B | 200 ;; 1 Event | 300 ;; 2.1 C | 50 ;; 2 Ads | 50 ;; Total | @"),
    "350",
    "700",
  ],
  ["one item, its net and its tax", table("A | 2000 ;; Netto | 2000 ;; IVA 10% | 200 ;; Total | @"), "2200", "4200"],
  ["items that cost nothing", table("A | 0 ;; B | 0 ;; C | 0 ;; D | 5 ;; Total | @"), "5", "6"],
  ["myriads", table("会場 | 35万5,000円 ;; 食事 | 1億2千万円 ;; 合計 | @"), "1億2,035万5,000円", "1億2,035万円"],
  ["Chinese numerals", table("场地 | 三万五千元 ;; 餐饮 | 800元 ;; 合计 | @元"), "35800", "800"],
  ["Arabic digits", table("قاعة | ١٬٢٠٠ ;; طعام | ٨٠٠ ;; المجموع | @"), "٢٬٠٠٠", "٢٬١٠٠"],
  ["Devanagari digits", table("क | १२०० ;; ख | ८०० ;; कुल | @"), "२०००", "२१००"],
  ["a scale in any language", table("A | 1,5 milhões ;; B | 500 mil ;; Total | @"), "2 milhões", "501,5"],
  ["any currency's code", table("A | THB 1,200 ;; B | THB 800 ;; Total | THB @"), "2,000", "2,100"],
  ["units of one measure", table("Flour | 2 kg ;; Salt | 500 g ;; Total | @"), "2.5 kg", "502 kg"],
])("%s", async (_, text, right, wrong) => {
  expect(await check(text.replace("@", () => right))).toEqual({ passed: true, found: expect.any(String) });
  expect(await check(text.replace("@", () => wrong))).toEqual({
    passed: false,
    found: expect.stringContaining("add up to"),
  });
});

test("a wrong total is told with the right one", async () => {
  expect((await check(table(`${ITEMS} ;; Total | $2,500`))).found).toBe(
    'In the table at line 1 of b.md, "Total" says 2,500, but the items add up to 2,000 (1,200 + 800).',
  );
});

test.each([
  ["Costs are low.", "no Markdown table"],
  [table(ITEMS), "no table with both amounts and a total"],
  [table("Total | $500"), "no table with both amounts and a total"],
  [table(`${ITEMS} ;; Total | TBD`), "no table with both amounts and a total"],
  [table(`${ITEMS} ;; Band | TBD ;; Total | $2,000`), '"TBD" in the row "Band" is not one amount'],
  [table(`${ITEMS} ;; Total | $2,000 ;; Band | $300`), '"Band" stands below the last total'],
  [table(`${ITEMS} ;; Total | $2,000 + $300`), "is not one amount"],
  [table(`${ITEMS} ;; Band | $2,000 ;; Ads | $300 ;; Total | $4,300`), 'unclear whether "Band" counts'],
  [table(`${ITEMS} ;; Band | $2,000 ;; Ads | $300 ;; Total | $2,300`), "number the items"],
  [table("Venue | 2000 ;; Food | 1200 ;; Ads | 800 ;; Total | 2000"), 'unclear whether "Venue" counts'],
  [table("A | 1200 ;; B | 800 ;; Netto | 2100 ;; USt. | 399 ;; Total | 4499"), 'unclear whether "Netto" counts'],
  [table("A | 2 days ;; B | 3 hours ;; Total | 5 days"), "mix days and hours"],
  [table("A | 2 | $10 | $25 ;; Total | | | $25", "Item | Qty | Unit price | Amount"), "but 2 × 10 is 20"],
  [
    table("A | 2 | 10 | 20 ;; B | 3 | 7 | 21 ;; C | 4 | 5 | 25 ;; Razem | | | 66", "Co | Ile | Cena | Wartość"),
    "but 4 × 5 is 20",
  ],
  [
    table("A | 1 | 2 | 3 ;; B | 3 | 4 | 8 ;; Total | 4 | 6 | 11", "Item | Q1 | Q2 | Total"),
    '"B" says 8 under "Total", but 3 + 4 is 7',
  ],
  [table("A | $5 ;; B | €5 ;; Total | $10"), "mix $ and €"],
  [table("A | 3 ;; B | 2 ;; Total rewards survey | 5 ;; Total | 10"), '"Total rewards survey" was read as a subtotal'],
])("what cannot be added up is named: %#", async (text, message) => {
  expect(await check(text)).toEqual({ passed: false, found: expect.stringContaining(message) });
});

test("a Word table is added up too", async () => {
  const file = docxWith([
    [
      ["Item", "Cost"],
      ["A", "5"],
      ["B", "6"],
      ["Total", "11"],
    ],
  ]);
  expect(await checkOn({ "b.docx": file }, { kind: "table_total", path: "b.docx" })).toMatchObject({ passed: true });
});

test("of whole amounts in any locale, only the exact sum passes", () => {
  const formats = ["en-US", "de-DE", "fr-FR", "de-CH"].map((locale) => new Intl.NumberFormat(locale));
  const items = fc.array(fc.integer({ min: 3, max: 2e6 }), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(items, fc.integer({ min: -2, max: 2 }), fc.constantFrom(...formats), (values, error, { format }) => {
      const total = values.reduce((a, b) => a + b) + error;
      const text = table([...values.map((value) => `Item | ${format(value)}`), `Total | ${format(total)}`].join(";;"));
      expect(checkTotals(text).map(({ adds }) => adds)).toEqual([error === 0]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  table(
    "A | 2 | $10 | 0% | $20 ;; B | 3 | $10 | 10% | $27 ;; Total | | | | $47",
    "Item | Qty | Unit price | Off | Amount",
  ),
  table("A | 3 | 33.33 | 100.00 ;; Total | | | 100.00", "Item | Qty | Unit price | Amount"),
  table("A | 10 | 2 | 8 ;; B | 20 | 5 | 15 ;; Total | 30 | 7 | 23", "Item | Price | Discount | Total"),
  table("Miete | 1.200 ;; Essen | 800 ;; Netto | 2.000 ;; USt. | 380 ;; Brutto | 2.380"),
])("a right table is not refused for its rows or its words: %#", async (text) => {
  expect(await check(text)).toMatchObject({ passed: true });
});

const sheetCheck = (rows) => checkOn({ "b.xlsx": xlsxWith({ S: rows }) }, { kind: "table_total", path: "b.xlsx" });
const sheetRows = (text) =>
  text
    .split(";")
    .map((row) => row.split(",").map((cell) => (cell === "" ? null : /^\d+$/.test(cell) ? Number(cell) : cell)));

test.each([
  ["numbered groups", "Item,Cost;1 Venue,500;1.1 Hall,300;1.2 Chairs,200;2 Food,400;Total,@", 900, 1400],
  ["a title, and years as headings", "Budget;Item,2024,2025;Hall,310,320;Food,45,60;Total,355,@", 380, 2405],
  ["one year as a heading", "Item,2025;Hall,310;Food,45;Total,@", 355, 2380],
  ["lines above the header", "Client,Acme;Date,2025-03-05;Item,Qty,Amount;Desk,2,140;Chair,3,45;Total,5,@", 185, 186],
  ["no header", "Hall,2000;Food,45;Total,@", 2045, 45],
  ["unit prices", "Item,Qty,Unit price,Amount;Desk,2,70,140;Chair,3,15,45;Total,,,@", 185, 85],
])("a sheet is judged as the table that it shows: %s", async (_, rows, right, wrong) => {
  expect(await sheetCheck(sheetRows(rows.replace("@", right)))).toMatchObject({ passed: true });
  expect(await sheetCheck(sheetRows(rows.replace("@", wrong)))).toMatchObject({ passed: false });
});

test("a sheet's row numbers do not make an item of a subtotal", async () => {
  const rows = sheetRows("Item,Cost;Design,1200;Print,800;Net,2000;Shipping,50;Total,4050");
  expect(await sheetCheck(rows)).toEqual({ passed: false, found: expect.stringContaining("unclear") });
});
