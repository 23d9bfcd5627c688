import { expect, test } from "vitest";
import { layOut } from "../../src/documents/pdf/layout.ts";

/** Each piece is its text, its left edge and its line from the top. A character is 5 wide. */
const printed = (...pieces) =>
  layOut(
    pieces.map(([str, x, line]) => ({ str, width: str.length * 5, transform: [10, 0, 0, 10, x, 800 - line * 12] })),
  );
const row = (line, ...cells) => cells.map((text, column) => [text, column * 100, line]);

test("an empty cell keeps its column", () => {
  const rows = [
    ["", "Debit", "Credit", "Balance"],
    ["Opening", "0", "0", "100"],
    ["Rent", "40", "", "60"],
    ["Pay", "", "90", "150"],
  ];
  expect(printed(...rows.flatMap((cells, line) => row(line, ...cells)))).toBe(
    rows.map((cells) => cells.join("\t")).join("\n"),
  );
});

test("a figure set to the right belongs to the heading on its left", () => {
  expect(
    printed(...row(0, "Item", "Debit", "Credit"), ["Rent", 0, 1], ["40", 180, 1], ["Pay", 0, 2], ["90", 280, 2]),
  ).toBe("Item\tDebit\tCredit\nRent\t40\nPay\t\t90");
});

test.each([0, 1, 2])("a cell that wraps stays in its row, whose other cells are on its line %i", (line) => {
  const wrapped = ["oak top", "with twin", "motors"].map((text, at) => [text, 100, at]);
  expect(printed(["Desk", 0, line], ...wrapped, ["401", 200, line])).toBe("Desk\toak top with twin motors\t401");
});

test("figures on top of each other are not joined", () => {
  expect(printed(["Desk", 0, 0], ["12", 100, 0], ["500", 100, 1], ["net", 200, 0])).not.toContain("12 500");
});

test("two columns of prose are read one after the other", () => {
  expect(printed(["one", 0, 0], ["two", 0, 1], ["three", 300, 0], ["four", 300, 1])).toBe("one\ntwo\nthree\nfour");
});

test("a table does not take the columns of another above the prose between them", () => {
  const prose = ["And these are the terms that apply to them.", 0, 1];
  expect(printed(...row(0, "a", "b", "c"), prose, ...row(2, "Warranty", "", "5"))).toMatch(/\nWarranty\t5$/);
});
