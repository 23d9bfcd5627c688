import { extname } from "node:path";
import { Refusal } from "../errors.ts";

export type Format =
  { kind: "pdf" | "zip" | "compound" | "rtf" | "mail" | "text" } | { kind: "image"; mediaType: string };

/** Patterns for a Latin-1 reading of a file's first bytes. */
const IMAGES = {
  "image/png": /^\x89PNG\r\n/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

const UNREADABLE = [
  { start: "\x1f\x8b", reason: "is compressed with gzip. Unpack it with a command first" },
  { start: "7z\xbc\xaf", reason: "is a 7-Zip archive. Unpack it with a command first" },
  { start: "SQLite format 3\0", reason: "is an SQLite database. Query it with a command" },
  { start: "II*\0", reason: "is a TIFF image. Convert it to PNG or JPEG first" },
  { start: "MM\0*", reason: "is a TIFF image. Convert it to PNG or JPEG first" },
];

/** A note may well open with "From:" and "To:", so without the extension it takes a header that only programs write. */
function isMail(start: string, path: string): boolean {
  const headers = /^(\xef\xbb\xbf)?\s*(From .*\r?\n)?([\w-]+:.*(\r?\n|$)([ \t].*(\r?\n|$))*)+/.exec(start)?.[0] ?? "";
  const extension = extname(path).toLowerCase();
  if ([".eml", ".mht", ".mhtml"].includes(extension)) return headers !== "";
  return ["", ".msg", ".doc", ".xls"].includes(extension) && /^(MIME-Version|Received|Message-ID):/im.test(headers);
}

/** By content, since names mislead: many an ".xls" export is HTML, and downloads lose their extension. */
export function formatOf(head: Buffer, path: string): Format {
  const start = head.toString("latin1", 0, 1024);
  // A PDF's header may follow other bytes, but a text that mentions one is not a PDF.
  if (/^\s*%PDF-\d/.test(start) || (/\.pdf$/i.test(path) && start.includes("%PDF-"))) return { kind: "pdf" };
  if (start.startsWith("PK\x03\x04")) return { kind: "zip" };
  if (start.startsWith("\xd0\xcf\x11\xe0")) return { kind: "compound" };
  if (/^(\xef\xbb\xbf)?\s*\{\\rtf/.test(start)) return { kind: "rtf" };
  if (isMail(start, path)) return { kind: "mail" };
  const image = Object.entries(IMAGES).find(([, pattern]) => pattern.test(start));
  if (image) return { kind: "image", mediaType: image[0] };
  const unreadable = UNREADABLE.find((each) => start.startsWith(each.start));
  if (unreadable) throw new Refusal(`The file ${unreadable.reason}.`);
  return { kind: "text" };
}

/** A template or a source file that starts like a page is not one: its reader wants the source. */
export function isWebPage(text: string, path: string): boolean {
  const extension = extname(path).toLowerCase();
  if ([".html", ".htm", ".xhtml"].includes(extension)) return true;
  const mayBeMisnamed = ["", ".xls", ".xlsx", ".doc", ".docx", ".pdf"].includes(extension);
  return mayBeMisnamed && /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|table)\b/i.test(text.slice(0, 1024));
}
