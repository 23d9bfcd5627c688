import { messageOf, Refusal } from "../errors.ts";
import { hashBytes } from "../system/hash.ts";
import { clip } from "../text/clip.ts";
import { fileSize, readBytes } from "./bytes.ts";
import { type Format, formatOf, isWebPage } from "./format.ts";
import { LIMITS, refuseAbove } from "./limits.ts";
import { type OfficeDocument, readOffice } from "./office.ts";
import { type PdfPageText, readPdf } from "./pdf.ts";
import { readText } from "./text.ts";

type Parsed = OfficeDocument | { kind: "pdf"; pages: PdfPageText[] };

export type Document = Parsed | { kind: "text" | "html"; text: string } | { kind: "image"; mediaType: string };

/** A long document is asked for one page after another, and parsing it for each would cost the square of its length. */
let lastParsed: { hash: string; document: Parsed } | undefined;

async function parse(bytes: Buffer, kind: "pdf" | "zip"): Promise<Parsed> {
  const hash = hashBytes(bytes);
  if (lastParsed?.hash === hash) return lastParsed.document;
  try {
    const document: Parsed = kind === "pdf" ? { kind, pages: await readPdf(bytes) } : await readOffice(bytes);
    lastParsed = { hash, document };
    return document;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`The file is damaged or incomplete (${clip(messageOf(error), 120)}). It needs a fresh copy.`);
  }
}

/** Reads only the file's first bytes. */
export async function inspect(absolute: string): Promise<{ size: number; format: Format }> {
  const size = await fileSize(absolute);
  return { size, format: formatOf(await readBytes(absolute, 0, 1024), absolute) };
}

/** The whole of a file, parsed as its content requires. Throws a `Refusal` that says why it cannot be. */
export async function openDocument(absolute: string): Promise<Document> {
  const { size, format } = await inspect(absolute);
  if (format.kind === "image") return format;
  if (format.kind === "text") {
    const { text } = await readText(absolute);
    return { kind: isWebPage(text, absolute) ? "html" : "text", text };
  }
  refuseAbove(LIMITS.document, size, "The file", "Split it first.");
  const bytes = await readBytes(absolute, 0, size);
  if (format.kind !== "compound") return parse(bytes, format.kind);
  // Office keeps both its old formats and its password-protected files in the same container.
  throw new Refusal(
    bytes.includes(Buffer.from("EncryptedPackage", "utf16le"))
      ? "The file is locked with a password. It needs a copy saved without one."
      : "The file is in an old Office format (.doc, .xls or .ppt). It needs a copy saved as DOCX, XLSX or PDF.",
  );
}
