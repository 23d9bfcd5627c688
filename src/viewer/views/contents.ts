/** A saved version of a file as the page shows it: its text or picture, its pages, or how it differs from another. */
import { isDocumentName } from "../../documents/extensions.ts";
import { formatOf } from "../../documents/format.ts";
import { libreOffice } from "../../documents/libreoffice.ts";
import { drawPage, hasPages } from "../../documents/look.ts";
import { documentFrom } from "../../documents/open.ts";
import { textOf } from "../../documents/read.ts";
import { messageOf, Refusal } from "../../errors.ts";
import { formatCount, plural } from "../../text/amounts.ts";
import { clip, headAndTail } from "../../text/clip.ts";
import { hunksBetween } from "../../text/diff.ts";
import { decodeText } from "../../text/encoding.ts";
import type { Diff, FileContent, Pages } from "../documents.ts";
import { renderMarkdown, type Surroundings } from "../markdown.ts";

const MAX_FILE_CHARS = 200_000;
const MAX_PICTURE_BYTES = 5_000_000;
const MAX_DIFF_LINES = 3000;
const MAX_LINE_CHARS = 2000;
const MAX_PAGES = 6;

type Load = (hash: string) => Promise<Buffer>;

/** In an `img`, which is the only place that it gets, an SVG runs no script and loads nothing. */
function pictureType(bytes: Buffer, path: string): string | undefined {
  if (/\.svg$/i.test(path)) return "image/svg+xml";
  const format = formatOf(bytes, path);
  return format.kind === "image" ? format.mediaType : undefined;
}

/** A `data:` address. Undefined for what is no image, or too large. */
export function asPicture(bytes: Buffer, path: string): string | undefined {
  const type = bytes.length <= MAX_PICTURE_BYTES && pictureType(bytes, path);
  return type ? `data:${type};base64,${bytes.toString("base64")}` : undefined;
}

function whyNotShown(error: unknown, path: string, size = 0): string {
  const isBinary = error instanceof Refusal && !isDocumentName(path);
  return isBinary ? `A binary file of ${formatCount(size)} bytes.` : messageOf(error);
}

async function contentOf(bytes: Buffer, path: string, around: Surroundings): Promise<FileContent> {
  const picture = asPicture(bytes, path);
  if (picture) return { kind: "image", picture };
  const blocksOf = (text: string) => renderMarkdown(headAndTail(text, MAX_FILE_CHARS), around);
  if (isDocumentName(path)) {
    const document = await documentFrom(bytes, path);
    return {
      kind: "document",
      blocks: blocksOf(await textOf(document).catch(messageOf)),
      hasPages: hasPages(document),
    };
  }
  const whole = (await decodeText(bytes)).text;
  const text = headAndTail(whole, MAX_FILE_CHARS);
  if (/\.html?$/i.test(path))
    return { kind: "markdown", text, blocks: blocksOf(await textOf(await documentFrom(bytes, path))) };
  return /\.(md|markdown)$/i.test(path) ? { kind: "markdown", text, blocks: blocksOf(whole) } : { kind: "text", text };
}

export async function fileContent(load: Load, hash: string, path: string, around: Surroundings): Promise<FileContent> {
  let bytes: Buffer | undefined;
  try {
    bytes = await load(hash);
    return await contentOf(bytes, path, around);
  } catch (error) {
    return { kind: "none", reason: whyNotShown(error, path, bytes?.length) };
  }
}

/** An empty hash stands for no file. Documents are compared by their text. */
export async function fileDiff(load: Load, hashes: [before: string, after: string], path: string): Promise<Diff> {
  const isDocument = isDocumentName(path);
  const read = async (bytes: Buffer) =>
    isDocument ? `${await textOf(await documentFrom(bytes, path))}\n` : (await decodeText(bytes)).text;
  try {
    const [before = "", after = ""] = await Promise.all(hashes.map((hash) => hash && load(hash).then(read)));
    const all = hunksBetween(before, after).text.split("\n").slice(0, -1);
    const lines = all.slice(0, MAX_DIFF_LINES).map((line) => clip(line.replace(/\r$/, ""), MAX_LINE_CHARS));
    const rest = all.length - lines.length;
    if (rest > 0) return { lines, note: `${plural(rest, "more line")} of this diff: see "milepost diff".` };
    if (lines.length === 0) return { lines, note: "Its text is the same." };
    return { lines, note: isDocument ? "Only the document's text is compared." : undefined };
  } catch (error) {
    return { lines: [], note: error instanceof Refusal ? "It has no text to compare." : messageOf(error) };
  }
}

export async function filePages(load: Load, hash: string, path: string): Promise<Pages> {
  const pictures: string[] = [];
  let total = 1;
  try {
    const bytes = await load(hash);
    const document = await documentFrom(bytes, path);
    if (document.kind !== "pdf" && !libreOffice())
      return { pictures, note: "Its pages can be drawn only where LibreOffice is installed." };
    while (pictures.length < Math.min(total, MAX_PAGES)) {
      const { png, pages } = await drawPage(bytes, document, pictures.length + 1);
      pictures.push(`data:image/png;base64,${png.toString("base64")}`);
      total = pages;
    }
    return { pictures, note: total > MAX_PAGES ? `The first ${MAX_PAGES} of ${plural(total, "page")}.` : undefined };
  } catch (error) {
    return { pictures, note: messageOf(error) };
  }
}
