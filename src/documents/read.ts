import { Refusal } from "../errors.ts";
import { readBytes } from "./bytes.ts";
import type { Attachment, Document, PdfPageText, Slide } from "./document.ts";
import { htmlToText } from "./html.ts";
import { LIMITS, refuseAbove } from "./limits.ts";
import { inspect, openDocument } from "./open.ts";
import { pageOfLargeText, refuseMissingPage, splitText } from "./pages.ts";
import { readText } from "./text.ts";
import { sheetText } from "./workbook.ts";

interface ReadOptions {
  /** From 1. These are pages of `pageChars` characters, not a PDF's own, which are marked in the text. */
  page?: number;
  /** Chooses instead the page in which this one of a PDF's own, or this slide, begins. Other formats ignore it. */
  pdfPage?: number;
  pageChars: number;
  seesImages?: boolean;
  /** Gives the source of a web page, a mail or a notebook instead of its text, and a workbook's formulas. */
  raw?: boolean;
}

interface DocumentPage {
  text: string;
  page: number;
  pages: number;
  /** `data` is base64. */
  images?: { mediaType: string; data: string }[];
}

/** A PDF's page, a slide or a sheet. Its heading is repeated wherever its body continues on another page. */
interface Part {
  heading: string;
  body: string;
  pdfPage?: number;
  /** The number of a scanned page that goes along as an image. */
  scan?: number;
}

/** Parts the pages of a PDF's whole text. It is white space, so it adds no word. */
export const PAGE_BREAK = "\n\f\n";

/** Larger text files are never held whole. */
const LARGE_TEXT = 8 * 1024 * 1024;
const SCANS_PER_PAGE = 3;
const SCAN_REFUSAL =
  "The PDF is a scan: its pages are pictures with no text. It needs a model that can see images, or OCR.";

function pdfParts(pages: PdfPageText[], leftOut: string[], seesImages: boolean): Part[] {
  if (!seesImages && pages.every(({ scanned }) => scanned)) throw new Refusal(SCAN_REFUSAL);
  const cure = seesImages ? " To see a page, give its number as look." : "";
  const note = leftOut.length > 0 ? `(Not read in this PDF: ${leftOut.join("; ")}.${cure})\n` : "";
  return pages.map(({ text, scanned }, index) => ({
    heading: `${index === 0 ? note : ""}[Page ${index + 1} of ${pages.length}]`,
    pdfPage: index + 1,
    body: scanned ? `${text}\n(This page is a scan, a picture or blank: it has no text to read.)`.trim() : text,
    ...(scanned && seesImages && { scan: index + 1 }),
  }));
}

const slideParts = (slides: Slide[]): Part[] =>
  slides.map(({ text, hidden, overflows }, index) => ({
    heading: `[Slide ${index + 1} of ${slides.length}${hidden ? ", hidden" : ""}]`,
    pdfPage: index + 1,
    body: [text || "(empty)", ...overflows.map((each) => `(Layout: ${each}.)`)].join("\n\n"),
  }));

const partText = ({ heading, body }: Part) => `${heading}\n${body}`;

function packParts(parts: Part[], pageChars: number): Part[][] {
  const pages: Part[][] = [];
  let current: Part[] = [];
  let room = 0;
  for (const part of parts) {
    for (const body of splitText(part.body, Math.max(pageChars - part.heading.length - 1, Math.ceil(pageChars / 2)))) {
      const piece = { ...part, body: body.replace(/\n$/, "") };
      const length = partText(piece).length;
      if (length > room || (part.scan && current.filter(({ scan }) => scan).length === SCANS_PER_PAGE)) {
        current = [];
        pages.push(current);
        room = pageChars;
      }
      current.push(piece);
      room -= length + 2;
    }
  }
  return pages;
}

/** A PDF has two kinds of page, which are easily confused, so a refusal tells them apart. */
function choosePage(pages: Part[][], { page = 1, pdfPage }: ReadOptions): number {
  const last = pages.at(-1)?.at(-1)?.pdfPage;
  if (last === undefined) return page;
  const what = pages[0]?.[0]?.heading.startsWith("[Slide") ? "deck" : "PDF";
  if (pdfPage !== undefined) {
    const index = pages.findIndex((parts) => parts.some((part) => part.pdfPage === pdfPage));
    if (index < 0) throw new Refusal(`The ${what} has no page ${pdfPage}: its last is page ${last}.`);
    return index + 1;
  }
  if (page <= pages.length) return page;
  const extent = pages.length === 1 ? `the first part is the whole ${what}` : `there are ${pages.length}`;
  throw new Refusal(`page counts parts of the text, and ${extent}. For one of the ${what}'s own pages, give pdf_page.`);
}

async function pageOfParts(absolute: string, size: number, parts: Part[], options: ReadOptions) {
  const pages = packParts(parts, options.pageChars);
  const page = choosePage(pages, options);
  refuseMissingPage(page, pages.length);
  const shown = pages[page - 1] ?? [];
  const wanted = shown.flatMap(({ scan }) => scan ?? []);
  const scans =
    wanted.length > 0
      ? await (await import("./pdf/read.ts")).scansOf(await readBytes(absolute, 0, size), wanted)
      : new Map<number, Buffer>();
  const text = shown
    .map((part) => partText(scans.has(part.scan ?? 0) ? { ...part, body: "(A scan, attached as an image.)" } : part))
    .join("\n\n");
  const images = [...scans.values()].map((png) => ({ mediaType: "image/png", data: png.toString("base64") }));
  return { text, page, pages: pages.length, ...(images.length > 0 && { images }) };
}

/** One page of a file, as a model should see it. Throws a `Refusal` that says why a file cannot be read. */
export async function readDocument(absolute: string, options: ReadOptions): Promise<DocumentPage> {
  const { page = 1, pageChars, seesImages = false, raw = false } = options;
  const { size, format } = await inspect(absolute);
  if (format.kind === "text" && size > LARGE_TEXT) return pageOfLargeText(absolute, size, page, pageChars);

  const document = await openDocument(absolute);
  if (document.kind === "image") {
    if (!seesImages) throw new Refusal("The file is an image, and this model cannot see images.");
    refuseAbove(LIMITS.image, size, "The image", "Shrink it with a command first.");
    const data = (await readBytes(absolute, 0, size)).toString("base64");
    return { text: "(An image, attached.)", page: 1, pages: 1, images: [{ mediaType: document.mediaType, data }] };
  }
  const paged = (parts: Part[]) => pageOfParts(absolute, size, parts, options);
  if (document.kind === "pdf") return paged(pdfParts(document.pages, document.leftOut, seesImages));
  if (document.kind === "slides" && document.slides.length > 0) return paged(slideParts(document.slides));
  if (document.kind === "workbook") return paged(document.sheets.map((sheet) => sheetText(sheet, raw)));
  const isSource = raw && ["text", "mail", "rtf"].includes(format.kind);
  const pages = splitText(isSource ? (await readText(absolute)).text : await textOf(document), pageChars);
  refuseMissingPage(page, pages.length);
  return { text: pages[page - 1] ?? "", page, pages: pages.length };
}

async function attachmentText(attachment: Attachment, at: number, all: Attachment[]): Promise<string> {
  const heading = `[Attachment ${at + 1} of ${all.length}: ${attachment.name}]`;
  if ("problem" in attachment) return `${heading}\n(Not read. ${attachment.problem})`;
  const { document } = attachment;
  try {
    const parts =
      document.kind === "pdf"
        ? pdfParts(document.pages, document.leftOut, false)
        : document.kind === "slides" && slideParts(document.slides);
    return `${heading}\n${parts ? parts.map(partText).join("\n\n") : await textOf(document)}`;
  } catch (error) {
    if (error instanceof Refusal) return `${heading}\n(Not read. ${error.message})`;
    throw error;
  }
}

/** All that a document says. Throws a `Refusal` for an image or a scan. */
export async function textOf(document: Document): Promise<string> {
  switch (document.kind) {
    case "image":
      throw new Refusal("The file is an image, so it has no text.");
    case "pdf":
      if (document.pages.every(({ scanned }) => scanned)) throw new Refusal(SCAN_REFUSAL);
      return document.pages.map(({ text }) => text).join(PAGE_BREAK);
    case "workbook":
      return document.sheets.map((sheet) => partText(sheetText(sheet))).join("\n\n");
    case "slides":
      return document.slides.map(({ text }) => text).join(`\n${PAGE_BREAK}\n`);
    case "mail":
      return [document.text, ...(await Promise.all(document.attachments.map(attachmentText)))].join("\n\n");
    case "html":
      return htmlToText(document.text);
    default:
      return document.text;
  }
}

export async function documentText(absolute: string): Promise<string> {
  return textOf(await openDocument(absolute));
}
