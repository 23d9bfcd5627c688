/**
 * Reads the cells of an XLSX file. The small libraries for this drop error values, percent formats and formulas that
 * were never calculated, so a reader would be shown an empty cell or 0.15 where Excel shows "#DIV/0!" or "15%".
 */
import { posix } from "node:path";
import { oneLine } from "../text/plain.ts";
import { columnIndex, columnName } from "./cells.ts";
import { BUILTIN_FORMATS, numberText } from "./number-format.ts";

export interface Sheet {
  name: string;
  hidden?: boolean;
  /** The rows that hold something. Numbers count from 1, columns from 0, and cells are as a reader is shown them. */
  rows: { number: number; cells: Map<number, string> }[];
  /** What people noted on cells. `cell` is such as `B4`. */
  comments?: { cell: string; text: string }[];
}

type Attributes = Record<string, string>;

/** Called as each element ends, with its own text and the name of its parent. Names have no namespace prefix. */
type Visitor = (name: string, attributes: Attributes, text: string, parent: string) => void;
type Walk = (part: string | undefined, visit: Visitor) => void;

async function walkerOf(parts: Record<string, Uint8Array>): Promise<Walk> {
  const { Parser } = await import("htmlparser2");
  return (part, visit) => {
    if (part === undefined) return;
    const bytes = parts[part];
    if (!bytes) throw new Error(`${part} is missing`);
    const open: { name: string; attributes: Attributes; text: string }[] = [];
    const handlers = {
      onopentag: (name: string, attributes: Attributes) =>
        open.push({ name: name.slice(name.indexOf(":") + 1), attributes, text: "" }),
      ontext: (text: string) => {
        const element = open.at(-1);
        if (element) element.text += text;
      },
      onclosetag: () => {
        const element = open.pop();
        if (element) visit(element.name, element.attributes, element.text, open.at(-1)?.name ?? "");
      },
    };
    const parser = new Parser(handlers, { xmlMode: true });
    parser.write(new TextDecoder().decode(bytes));
    if (open.length > 0) throw new Error(`${part} is cut short`);
  };
}

/** Control characters are stored as `_x000D_`. */
const unescaped = (text: string) =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number(`0x${code}`)));

/** The text of each `element` of a part, which may come in several runs. `ref` is the cell that it belongs to. */
function textsOf(walk: Walk, part: string | undefined, element: string): { ref: string; text: string }[] {
  const texts: { ref: string; text: string }[] = [];
  let pending = "";
  walk(part, (name, { ref = "" }, text, parent) => {
    // `rPh` holds the pronunciation of Japanese text.
    if (name === "t" && parent !== "rPh") pending += text;
    if (name !== element) return;
    texts.push({ ref, text: unescaped(pending) });
    pending = "";
  });
  return texts;
}

/** The number format of each cell style. */
function numberFormats(walk: Walk, part: string | undefined): string[] {
  const codes = new Map(BUILTIN_FORMATS);
  const ids: number[] = [];
  walk(part, (name, { numFmtId, formatCode = "" }, _, parent) => {
    if (name === "numFmt" && parent === "numFmts") codes.set(Number(numFmtId), formatCode);
    if (name === "xf" && parent === "cellXfs") ids.push(Number(numFmtId));
  });
  return ids.map((id) => codes.get(id) ?? "");
}

interface Shared {
  strings: string[];
  formats: string[];
  from1904: boolean;
}

function cellText({ t: type = "n", s: style }: Attributes, value: string, formula: string | undefined, shared: Shared) {
  if (value === "") return formula === undefined || type === "str" ? "" : `=${formula} (not calculated)`;
  if (type === "s") return shared.strings[Number(value)] ?? "";
  if (type === "b") return value === "1" ? "TRUE" : "FALSE";
  if (type !== "n" || Number.isNaN(Number(value))) return unescaped(value);
  return numberText(Number(value), shared.formats[Number(style ?? 0)] ?? "", shared.from1904);
}

function readRows(walk: Walk, part: string | undefined, shared: Shared): Sheet["rows"] {
  const rows: Sheet["rows"] = [];
  let row = { number: 0, column: -1, cells: new Map<number, string>() };
  let cell: { value: string; formula?: string } = { value: "" };
  walk(part, (name, attributes, text, parent) => {
    if (name === "v" || (name === "t" && parent !== "rPh")) cell.value += text;
    else if (name === "f") cell.formula = text;
    else if (name === "c") {
      // A cell or a row that states no position follows the one before.
      const letters = /^[A-Z]{1,3}/.exec(attributes.r ?? "")?.[0];
      row.column = letters ? columnIndex(letters) : row.column + 1;
      const shown = cellText(attributes, cell.value, cell.formula, shared).trim();
      if (shown !== "") row.cells.set(row.column, shown);
      cell = { value: "" };
    } else if (name === "row") {
      const number = Number(attributes.r) || row.number + 1;
      if (row.cells.size > 0) rows.push({ number, cells: row.cells });
      row = { number, column: -1, cells: new Map() };
    }
  });
  return rows;
}

/** The parts that a part refers to, by id and by type. */
function targetsOf(walk: Walk, parts: Record<string, Uint8Array>, part: string): Map<string, string> {
  const { dir, base } = posix.parse(part);
  const listing = `${dir}/_rels/${base}.rels`;
  const targets = new Map<string, string>();
  walk(listing in parts ? listing : undefined, (_, { Id = "", Type = "", Target = "" }) => {
    const target = posix.resolve("/", dir, Target).slice(1);
    targets.set(Id, target);
    if (target in parts) targets.set(posix.basename(Type), target);
  });
  return targets;
}

/** Excel stores a threaded comment as a plain one too, behind a notice for its older versions. */
const THREAD_NOTICE = /^\[[^\]]+\].*?linkid=870924\s*/s;

export async function readWorkbook(parts: Record<string, Uint8Array>): Promise<Sheet[]> {
  const walk = await walkerOf(parts);
  const targets = targetsOf(walk, parts, "xl/workbook.xml");
  const listed: Attributes[] = [];
  let from1904 = false;
  walk("xl/workbook.xml", (name, attributes) => {
    if (name === "sheet") listed.push(attributes);
    if (name === "workbookPr") from1904 ||= ["1", "true"].includes(attributes.date1904 ?? "");
  });
  const strings = textsOf(walk, targets.get("sharedStrings"), "si").map(({ text }) => text);
  const shared = { strings, formats: numberFormats(walk, targets.get("styles")), from1904 };
  return listed.map(({ name = "", state = "visible", ...attributes }) => {
    const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1] ?? "";
    const part = targets.get(id);
    if (part === undefined && targets.size === 0) throw new Error("its list of sheets is missing");
    const noted = textsOf(walk, part && targetsOf(walk, parts, part).get("comments"), "comment");
    const comments = noted.map(({ ref, text }) => ({ cell: ref, text: oneLine(text.replace(THREAD_NOTICE, "")) }));
    return { name, hidden: state !== "visible", rows: readRows(walk, part, shared), comments };
  });
}

/** A Markdown table with Excel's row numbers and column letters, so that a cell can be cited. */
export function sheetText({ name, hidden, rows, comments = [] }: Sheet): { heading: string; body: string } {
  const title = `## Sheet: ${name}${hidden ? " (hidden)" : ""}`;
  if (rows.length === 0) return { heading: title, body: "(empty)" };
  const used = new Set<number>();
  for (const { cells } of rows) for (const column of cells.keys()) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  const line = (cells: (string | number)[]) => `| ${cells.join(" | ")} |`;
  const shown = (cell = "") => cell.replaceAll("|", "\\|").replace(/[\r\n]+/g, " ");
  return {
    heading: [title, line(["row", ...columns.map(columnName)]), `|${"---|".repeat(columns.length + 1)}`].join("\n"),
    body: [
      ...rows.map(({ number, cells }) => line([number, ...columns.map((at) => shown(cells.get(at)))])),
      ...comments.map(({ cell, text }) => `(Comment on ${cell}: ${text})`),
    ].join("\n"),
  };
}
