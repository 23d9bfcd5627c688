import { Refusal } from "../errors.ts";

const MB = 1024 * 1024;

/** Sizes in bytes. docs/files.md states each of them. */
export const LIMITS = {
  /** Text that is held whole, to edit or to check. Text of any size can be read page by page. */
  text: 100 * MB,
  /** A PDF, an office document or a mail. */
  document: 200 * MB,
  /** The XML of a workbook, unpacked. */
  workbookXml: 200 * MB,
  /** The XML of any other office document, unpacked. It is held as a tree, which needs far more memory. */
  documentXml: 50 * MB,
  /** Each file that goes into a rendered document. */
  rendered: 20 * MB,
  /** What the providers accept. */
  image: 5 * MB,
  pdfPages: 5000,
};

export function refuseAbove(limit: number, size: number, what: string, cure: string): void {
  if (size > limit) throw new Refusal(`${what} is ${Math.ceil(size / MB)} MB; the limit is ${limit / MB} MB. ${cure}`);
}
