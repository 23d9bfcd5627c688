import { inspect } from "../documents/open.ts";
import { readDocument } from "../documents/read.ts";
import { Refusal } from "../errors.ts";
import { formatCount, plural } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";

/** A larger file is read in pieces, and only as far as the lines that are wanted. */
const PIECE_CHARS = 8 * 1024 * 1024;

interface Range {
  /** From 1. */
  offset: number;
  limit: number;
  numbered: boolean;
  raw: boolean | undefined;
  maxChars: number;
}

/** A text file's own lines, which a search numbers and an edit must match, or those of a document's text. */
async function* linesOf(absolute: string, raw: boolean | undefined) {
  const isText = (await inspect(absolute)).format.kind === "text";
  let open = "";
  for (let page = 1, pages = 1; page <= pages; page++) {
    const piece = await readDocument(absolute, { page, pageChars: PIECE_CHARS, raw: raw || isText });
    pages = piece.pages;
    const lines = (clip(open, PIECE_CHARS) + piece.text).split(piece.text.includes("\n") ? /\r?\n/ : "\r");
    open = lines.pop() ?? "";
    const isLast = page === pages;
    yield { lines: isLast && open !== "" ? [...lines, open] : lines, isLast };
  }
}

/** As many of the wanted lines as fit, and a last line that says which they are unless they are the whole file. */
export async function readLines(absolute: string, { offset, limit, numbered, raw, maxChars }: Range): Promise<string> {
  const shown: string[] = [];
  let [room, count, total, isFull] = [maxChars, 0, "", false];
  for await (const { lines, isLast } of linesOf(absolute, raw)) {
    for (let at = Math.max(0, offset - 1 - count); at < lines.length && !isFull; at++) {
      const line = `${numbered ? `${count + at + 1}\t` : ""}${lines[at]}`;
      if (line.length < room) shown.push(line);
      else if (shown.length === 0) shown.push(`${clip(line, room - 60)} [Cut. Without offset, page shows all of it.]`);
      room -= line.length + 1;
      isFull = room <= 0 || shown.length >= limit;
    }
    count += lines.length;
    if (isLast) total = ` of ${count}`;
    if (isFull) break;
  }
  if (count === 0) return "(The file is empty.)";
  if (shown.length === 0)
    throw new Refusal(`There is no line ${formatCount(offset)}: it has ${plural(count, "line")}.`);
  const last = offset + shown.length - 1;
  const isEnd = total !== "" && last === count;
  if (isEnd && offset === 1) return shown.join("\n");
  const next = isEnd ? "This is the end." : `Call again with offset: ${last + 1} for more.`;
  return `${shown.join("\n")}\n[Lines ${offset} to ${last}${total}. ${next}]`;
}
