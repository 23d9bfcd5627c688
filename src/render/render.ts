/** Makes a document from a source that a model or a person can write. It is the only door to this folder. */
import { basename, extname } from "node:path";
import type { Document } from "../documents/document.ts";
import { documentFrom } from "../documents/open.ts";
import { workbookFaults } from "../documents/sheets/faults.ts";
import { Refusal } from "../errors.ts";
import { counted, firstFew } from "../text/amounts.ts";
import { decodeLines } from "../text/encoding.ts";
import type { Supplies } from "./content.ts";
import { readMarkdown } from "./markdown.ts";
import { describedSheets, type SheetPlan, sheetName, sheetsOfTables } from "./sheets/describe.ts";
import { csvRows } from "./sheets/typing.ts";
import { writeWorkbook } from "./sheets/write.ts";
import { writeDeck } from "./slides/write.ts";
import { writeWord } from "./word/write.ts";

export { GUIDE } from "./guide.ts";

interface Order {
  /** Their extensions choose the formats. */
  from: string;
  to: string;
  /** A DOCX or PPTX file whose look to take. */
  template?: string;
  /** Whether a CSV cell that starts with "=" is a formula. */
  formulas?: boolean;
  /** A picture or a chart that cannot be made is left out with a remark, for a source that cannot be changed. */
  lenient?: boolean;
  /** Gives the bytes of `from`, of the template, and of the files that the source names. */
  read: Supplies["read"];
}

interface Rendered {
  bytes: Uint8Array;
  /** Such as "5 slides". */
  extent: string;
  remarks: string[];
  /** What must be mended before the file is fit to use. */
  faults: string[];
}

const extensionOf = (path: string) => extname(path).slice(1).toLowerCase();
const isMarkdown = (path: string) => ["md", "markdown", "txt"].includes(extensionOf(path));

async function templateFor({ template, to, read }: Order): Promise<Uint8Array | undefined> {
  if (template === undefined) return undefined;
  const wanted = extensionOf(to);
  if (wanted !== "docx" && wanted !== "pptx")
    throw new Refusal("Only a .docx or a .pptx file can be made from a template.");
  const bytes = await read(template);
  const { format } = await documentFrom(bytes, template);
  if (format === wanted) return bytes;
  // An old .doc or .ppt file gives its look once LibreOffice has converted it.
  const converted =
    `${format}x` === wanted && (await (await import("../documents/libreoffice.ts")).convert(bytes, format, wanted));
  if (!converted) throw new Refusal(`The template for a .${wanted} file must be one too, and ${template} is not.`);
  return converted;
}

async function sheetsFrom(source: string, { from, formulas = false }: Order, supplies: Supplies): Promise<SheetPlan[]> {
  if (["yaml", "yml", "json"].includes(extensionOf(from))) return describedSheets(source, formulas, supplies);
  if (isMarkdown(from)) return sheetsOfTables(await readMarkdown(source, supplies), formulas, supplies);
  if (!["csv", "tsv"].includes(extensionOf(from)))
    throw new Refusal("A workbook is made from a .csv file, or from a .yaml or .json file that describes it.");
  return [{ name: sheetName(basename(from, extname(from))), rows: await csvRows(source, formulas, supplies) }];
}

async function make(order: Order, supplies: Supplies): Promise<Uint8Array> {
  const { from, to } = order;
  const format = extensionOf(to).replace(/^htm$/, "html");
  if (!["docx", "pptx", "pdf", "html", "xlsx"].includes(format))
    throw new Refusal(`${to} must end in .docx, .pptx, .pdf, .html or .xlsx.`);
  if (format !== "xlsx" && !isMarkdown(from))
    throw new Refusal(`A .${format} file is made from Markdown, and ${from} is not a .md file.`);
  const template = await templateFor(order);
  const source = await decodeLines(await order.read(from));
  if (source.trim() === "") throw new Refusal(`${from} is empty.`);
  if (format === "xlsx") return writeWorkbook(await sheetsFrom(source, order, supplies));
  const content = await readMarkdown(source, supplies);
  if (format === "docx") return writeWord(content, supplies, template);
  if (format === "pptx") return writeDeck(content, template);
  if (format === "html") return (await import("./html.ts")).writeHtml(content, basename(to, extname(to)));
  return (await import("./pdf/write.ts")).writePdf(content, supplies);
}

/** What the finished file shows when it is read back, as any other would be. */
function findingsIn(document: Document): Omit<Rendered, "bytes"> {
  if (document.kind === "workbook") {
    const { faults, uncalculated } = workbookFaults(document);
    const remarks =
      uncalculated.length > 0
        ? [
            `Milepost cannot calculate ${firstFew(uncalculated, 5)}. A spreadsheet will on opening it, but no check sees those values.`,
          ]
        : [];
    return { extent: counted(document.sheets.length, "sheet"), remarks, faults };
  }
  if (document.kind !== "slides")
    return { extent: document.kind === "pdf" ? counted(document.pages.length, "page") : "", remarks: [], faults: [] };
  const remarks = document.slides.flatMap(({ overflows }, at) =>
    overflows.map((each) => `On slide ${at + 1}, ${each}. Shorten it, or split the slide.`),
  );
  return { extent: counted(document.slides.length, "slide"), remarks, faults: [] };
}

/** Throws a `Refusal` that says what to change. */
export async function render(order: Order): Promise<Rendered> {
  const remarks = new Set<string>();
  const bytes = await make(order, { read: order.read, lenient: order.lenient, remark: (text) => remarks.add(text) });
  const found = findingsIn(await documentFrom(Buffer.from(bytes), order.to));
  return { ...found, bytes, remarks: [...remarks, ...found.remarks] };
}
