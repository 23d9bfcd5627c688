import { expect, test } from "vitest";
import { tablesIn } from "../../src/guidance/work/tables.ts";

const lastColumn = async (text) => (await tablesIn({ path: "t.csv", text }))[0].rows.map((row) => row.at(-1));

test.each([
  ["a total", "item,cost\nA,4\nB,3\nTotal,7\n", [4, 3]],
  ["a total above its items", "item,cost\nTotal,7\nA,4\nB,3\n", [4, 3]],
  ["a rounded total", "item,cost\nA,4.25\nB,3.5\nTotal,8\n", [4.25, 3.5]],
  ["a blank total", "item,day,cost\nA,Mon,4\nTotal,week,\n", [4]],
  ["subtotals", "item,cost\nA,4\nB,3\nSubtotal,7\nC,5\nSubtotal,5\nTotal,12\n", [4, 3, 5]],
  ["a named total", "item,cost\nA,4\nB,3\nTotal marketing,7\n", [4, 3]],
  ["an item that is named like one", "item,cost\nA,4\nB,3\nTotal rewards survey,9\n", [4, 3, 9]],
  ["a firm called Total", "at,day,cost\nShell,2026-01-02,40\nTotal,2026-01-09,55\nTotal,2026-01-23,61\n", [40, 55, 61]],
  ["semicolons and thousands", "posten;betrag\nMiete;1.200 €\nStrom;90 €\n", [1200, 90]],
  ["semicolons and a decimal point", "posten;betrag\nMiete;1.200\nStrom;90.5\n", [1.2, 90.5]],
  ["commas and thousands", 'item,cost\nRent,"$1,200"\nGas,$90\n', [1200, 90]],
  ["three decimals", "part,mm\nA,1.250\nB,2.125\n", [1.25, 2.125]],
  ["no header", "rent,700\nfood,200\nbus,50\n", [700, 200, 50]],
  ["no header, and dates", "2026-01-02,rent,2000\n2026-01-03,food,200\n", [2000, 200]],
  ["years for a header", "region,2025,2026\nNorth,4,5\n", [5]],
  ["sizes for a header", "shoe,36,38,40\nBoot,4,5,9\n", [9]],
  ["years with a currency for a header", "item,2025 (€),2026 (€)\nRent,400,700\n", [700]],
  ["years far apart for a header", "region,2019,2024\nNorth,4,5\n", [5]],
  ["weights for a header", "tea,250g,500g\nAssam,4,7\n", [7]],
  [
    "dated subtotals",
    "at,day,cost\nA,2026-01-02,40\nSubtotal,2026-01-31,40\nB,2026-02-02,30\nTotal,2026-02-28,70\n",
    [40, 30],
  ],
  ["a total of rounded items", "item,cost\nA,33.33\nB,33.33\nC,33.33\nTotal,100.00\n", [33.33, 33.33, 33.33]],
  ["a total of nothing", "item,cost\nA,100\nB,-100\nTotal,0\n", [100, -100]],
  ["a mean for a total", "class,passed\nA,60%\nB,80%\nOverall,70%\n", [60, 80]],
  ["months for a header", "region,2026-01\nNorth,4\n", [4]],
])("a table with %s gives its data and no more", async (_, text, figures) => {
  expect(await lastColumn(text)).toEqual(figures);
});

test.each([
  ["item,cost\nA,4\nB,3\nTotal,9\n", 'the row "Total, 9" may be a total or an entry'],
  ["item,qty,cost\nPens,1,4\nInk,1,3\nColgate Total,2,9\n", "may be a total or an entry"],
  ["at,day,cost\nA,2026-01-02,40\nB,2026-01-03,30\nTotal,2026-01-31,71\n", "may be a total or an entry"],
  ["item,cost\nRent,1.200 €\nGas,90 €\n", '"1.200 €" may have thousands or decimals'],
  ["item;cost\nRent;$1,200\nGas;$90\n", '"$1,200" may have thousands or decimals'],
  ["rent,2000\nfood,200\n", "may be a header or data"],
  ["pack,10,50,100\nPens,4,15,25\n", "may be a header or data"],
])("%j can be read in two ways, and is refused", async (text, reason) => {
  await expect(lastColumn(text)).rejects.toThrow(reason);
});
