/** What a search needs of the files whose text is not simply their bytes in UTF-8. */
import { readBytes } from "../documents/bytes.ts";
import type { Document } from "../documents/document.ts";
import { isDocumentName } from "../documents/extensions.ts";
import { formatOf } from "../documents/format.ts";
import { openDocument } from "../documents/open.ts";
import { textOf } from "../documents/read.ts";
import { sheetText } from "../documents/workbook.ts";
import { codeOf, Refusal } from "../errors.ts";
import { decodeText } from "../text/encoding.ts";

interface ShownText {
  /** Each `place` names the file, and the line, page, slide or sheet, as a citation would. */
  lines: { place: string; text: string }[];
  /** False for a scan, in whole or in part, and for a locked or damaged file or attachment. */
  complete: boolean;
}

const split = (text: string) => text.split(/\r\n?|\n/);
const linesAt = (place: string, text: string) => split(text).map((line) => ({ place: `${place}: `, text: line }));

async function shownOf(document: Document, path: string): Promise<ShownText> {
  const whole = (lines: ShownText["lines"]) => ({ lines, complete: true });
  switch (document.kind) {
    case "image":
      return whole([]);
    case "text":
      return whole(split(document.text).map((text, at) => ({ place: `${path}:${at + 1}:`, text })));
    case "pdf": {
      const lines = document.pages.flatMap(({ text }, at) => linesAt(`${path}, p. ${at + 1}`, text));
      return { lines, complete: !document.pages.some(({ scanned }) => scanned) };
    }
    case "slides":
      return whole(document.slides.flatMap(({ text }, at) => linesAt(`${path}, slide ${at + 1}`, text)));
    case "workbook":
      return whole(document.sheets.flatMap((sheet) => linesAt(`${path}, ${sheet.name}`, sheetText(sheet).body)));
    case "mail": {
      const attached = await Promise.all(
        document.attachments.map((each) =>
          "document" in each ? shownOf(each.document, `${path}, attachment ${each.name}`) : undefined,
        ),
      );
      const own = linesAt(
        path,
        [document.text, ...document.attachments.map(({ name }) => `Attachment: ${name}`)].join("\n"),
      );
      return {
        lines: [...own, ...attached.flatMap((each) => each?.lines ?? [])],
        complete: attached.every((each) => each?.complete),
      };
    }
    default:
      return whole(linesAt(path, await textOf(document)));
  }
}

/** By its first bytes. A file that is neither, such as a program or a picture, has nothing to search. */
export async function kindOfFile(absolute: string): Promise<"document" | "text" | undefined> {
  if (isDocumentName(absolute)) return "document";
  try {
    const head = await readBytes(absolute, 0, 4096);
    const { kind } = formatOf(head, absolute);
    if (kind === "text") return (await decodeText(head)) && "text";
    const isArchive = kind === "zip" && !/\[Content_Types\]\.xml|_rels\/|mimetype/.test(head.toString("latin1"));
    return kind === "image" || isArchive ? undefined : "document";
  } catch (error) {
    if (error instanceof Refusal || codeOf(error)) return undefined;
    throw error;
  }
}

/** The lines that `read_file` would show. `path` is what to call the file. */
export async function shownText(absolute: string, path: string): Promise<ShownText> {
  try {
    return await shownOf(await openDocument(absolute), path);
  } catch (error) {
    if (error instanceof Refusal || codeOf(error)) return { lines: [], complete: false };
    throw error;
  }
}
