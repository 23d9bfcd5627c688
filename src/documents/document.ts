/** A file once it is parsed. */
import type { Workbook } from "./workbook.ts";

export interface PdfPageText {
  text: string;
  /** The page is a picture, with no more text than a scanner's stamp or a page number. */
  scanned: boolean;
}

export interface Slide {
  text: string;
  hidden: boolean;
  /** Each text that does not fit, in a phrase. */
  overflows: string[];
}

/** A document, or why it cannot be read. */
export type Attachment = { name: string } & ({ document: Document } | { problem: string });

export type Content =
  | { kind: "text" | "html"; text: string }
  /** A word processor's document or a notebook, as Markdown. */
  | { kind: "prose"; text: string }
  | { kind: "mail"; text: string; attachments: Attachment[] }
  | { kind: "slides"; slides: Slide[] }
  | ({ kind: "workbook" } & Workbook)
  /** `leftOut` are notes on what the text lacks. */
  | { kind: "pdf"; pages: PdfPageText[]; leftOut: string[] }
  | { kind: "image"; mediaType: string };

/** `format` is what the content shows it to be, in the words of `formatByName`. */
export type Document = Content & { format: string };
