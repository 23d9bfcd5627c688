/** Tells what a ZIP archive or a compound file holds, and reads it. */
import { Refusal } from "../errors.ts";
import type { Document } from "./document.ts";
import { convert } from "./libreoffice.ts";
import { LIMITS } from "./limits.ts";
import { Package } from "./package.ts";

/** Only the file's XML is unpacked, and no more of that than the limit. */
export async function readZipped(bytes: Buffer): Promise<Document> {
  const file = new Package(bytes);
  const names = [...file.sizes.keys()];
  const main = names.find((name) => /^(word\/document\d*|xl\/workbook|ppt\/presentation)\.xml$/i.test(name)) ?? "";
  if (/^xl/i.test(main)) {
    const { readWorkbook } = await import("./sheets/xlsx.ts");
    return { kind: "workbook", format: "xlsx", ...(await readWorkbook(file.unpack(LIMITS.workbookXml), main)) };
  }
  if (/^word/i.test(main)) {
    return {
      kind: "prose",
      format: "docx",
      text: (await import("./word/read.ts")).readWord(file.unpack(LIMITS.documentXml), main),
    };
  }
  if (main) {
    return {
      kind: "slides",
      format: "pptx",
      slides: (await import("./slides/read.ts")).readSlides(file.unpack(LIMITS.documentXml), main),
    };
  }
  if (names.includes("content.xml"))
    return (await import("./odf/read.ts")).readOpenDocument(file.unpack(LIMITS.documentXml));
  throw new Refusal(
    names.some((name) => /^(xl\/|Index\/Document\.iwa|encrypted-package)/.test(name))
      ? "The file is an office document that is locked, or of a kind that cannot be read. It needs a copy saved as DOCX, XLSX, PPTX or PDF."
      : "The file is a ZIP archive. Unpack it with a command first.",
  );
}

const OLD_FORMATS: Record<string, string> = {
  WordDocument: "doc",
  Workbook: "xls",
  Book: "xls",
  "PowerPoint Document": "ppt",
};

/** A DOC, XLS or PPT file, given the names of its streams. */
export async function readOldFormat(bytes: Buffer, streams: string[]): Promise<Document> {
  const format = Object.entries(OLD_FORMATS).find(([name]) =>
    streams.some((each) => each.toLowerCase() === name.toLowerCase()),
  )?.[1];
  if (!format) throw new Refusal("The file is binary, and of no format that can be read.");
  const modern = await convert(bytes, format, `${format}x`);
  if (modern) return { ...(await readZipped(modern)), format };
  throw new Refusal(
    `The file is in an old Office format (.${format}), which is read only where LibreOffice is installed. Install it, or save a copy as ${format.toUpperCase()}X.`,
  );
}
