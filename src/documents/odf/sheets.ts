/** The sheets of an ODS file. */
import { Refusal } from "../../errors.ts";
import { type Area, cellName } from "../cells.ts";
import { CellError, numberIn } from "../formulas/values.ts";
import { blocksText, inOneLine } from "../prose.ts";
import { type StyledCell, shownRows } from "../sheets/cell-text.ts";
import { type Sheet, withMerges } from "../workbook.ts";
import { child, childrenOf, type Element, findAll, textIn } from "../xml.ts";
import { type OdfText, repeats } from "./text.ts";

/** One row may stand for a million like it. */
const MOST_CELLS = 5e6;

/** `of:=SUM([$Sales.B2:.B9];1)` as XLSX has it. */
function formulaOf(written: string | undefined): string | undefined {
  return written?.replace(/^\w*:?=/, "").replace(/"[^"]*"|\[([^\]]*)\]|;/g, (whole, reference: string | undefined) => {
    if (reference === undefined) return whole === ";" ? "," : whole;
    return reference
      .replace(/:[^:]*\./, ":")
      .replace(/^\./, "")
      .replace(/^\$?(.+)\./, "$1!");
  });
}

function cellOf(element: Element, style: string | undefined, reader: OdfText): StyledCell | undefined {
  const { "value-type": type, value, currency, formula, "date-value": date } = element.attributes;
  const text = inOneLine(childrenOf(element, "p").flatMap((each) => reader.block(each)));
  if (formula && type === undefined && !child(element, "p"))
    return { formula: formulaOf(formula), trouble: "an ODS formula that was saved without a value" };
  if (text === "" && value === undefined) return undefined;
  const common = { formula: formulaOf(formula), struck: reader.marksOf(style).struck };
  if (formula && /^(#[A-Z/\d]+[!?]?|Err:\d+)$/.test(text)) return { ...common, value: new CellError(text) };
  if (date)
    return {
      ...common,
      value: numberIn(date.slice(0, 10)),
      shown: date.replace(/T00:00:00$|:00$/, "").replace("T", " "),
    };
  if (value === undefined || type === "string") return { ...common, value: text };
  const unit = /^[-\d.,\s]+(\p{L}[\p{L} /]*)$/u.exec(text)?.[1];
  const format =
    type === "percentage"
      ? "0%"
      : type === "currency" || /\p{Sc}/u.test(text)
        ? `[$${/\p{Sc}/u.exec(text)?.[0] ?? currency ?? ""}]0`
        : unit && `0 "${unit}"`;
  return { ...common, value: Number(value), format: /^0\d+$/.test(text) ? "0".repeat(text.length) : format };
}

const isHidden = ({ attributes }: Element) => (attributes.visibility ?? "visible") !== "visible";

/** Each element with the place, from 0, of the first and the last row or column that it stands for. */
function spread(elements: Element[], attribute: string) {
  let next = 0;
  return elements.map((element) => {
    const from = next;
    next += repeats(element.attributes[attribute], 2 ** 20);
    return { element, from, to: next - 1 };
  });
}

export function readOdfSheet(table: Element, reader: OdfText): Sheet {
  const columns = spread(findAll(table, "table-column"), "number-columns-repeated");
  const cells = new Map<number, Map<number, StyledCell>>();
  const [hiddenRows, merges, comments, extras] = [
    new Set<number>(),
    [] as Area[],
    [] as { cell: string; text: string }[],
    reader.blocks(child(table, "shapes")),
  ];
  let room = MOST_CELLS;
  for (const { element: row, from: top, to: bottom } of spread(findAll(table, "table-row"), "number-rows-repeated")) {
    for (const { element, from, to } of spread(
      row.children.filter(({ name }) => name),
      "number-columns-repeated",
    )) {
      const { "number-rows-spanned": down, "number-columns-spanned": across, "style-name": style } = element.attributes;
      if (down || across)
        merges.push({
          top: top + 1,
          left: from,
          bottom: top + Number(down ?? 1),
          right: from + Number(across ?? 1) - 1,
        });
      const note = child(element, "annotation");
      if (note) comments.push({ cell: cellName(top + 1, from), text: childrenOf(note, "p").map(textIn).join(" ") });
      extras.push(
        ...element.children.flatMap((each) => (["p", "annotation"].includes(each.name) ? [] : reader.block(each))),
      );
      const ofColumn = columns.find((column) => from <= column.to)?.element.attributes["default-cell-style-name"];
      const cell = cellOf(element, style ?? ofColumn, reader);
      if (!cell) continue;
      room -= (bottom - top + 1) * (to - from + 1);
      if (room < 0) throw new Refusal(`The sheet has more than ${MOST_CELLS / 1e6} million cells. Split it first.`);
      for (let number = top + 1; number <= bottom + 1; number++) {
        if (isHidden(row)) hiddenRows.add(number);
        for (let column = from; column <= to; column++)
          cells.set(number, (cells.get(number) ?? new Map()).set(column, cell));
      }
    }
  }
  return {
    name: table.attributes.name ?? "",
    hidden: reader.property(table.attributes["style-name"], "display") === "false",
    rows: withMerges(shownRows(cells, hiddenRows), merges),
    hiddenColumns: columns.filter(({ element }) => isHidden(element)).map(({ from, to }) => ({ from, to })),
    comments,
    extras: [blocksText(extras)].filter(Boolean),
    cells,
  };
}
