import { formatOf, isWebPage } from "../../documents/format.ts";
import { htmlToText } from "../../documents/html.ts";
import { documentFrom } from "../../documents/open.ts";
import { textOf } from "../../documents/read.ts";
import { decodeDeclared, decodeText } from "../../text/encoding.ts";
import type { Download } from "./download.ts";

/** A page with less text than this, links aside, is a frame for content that has not come. */
const LITTLE_TEXT = 300;

const DRAWN_BY_SCRIPT =
  "[This page seems to be drawn by script (JavaScript), which is not run here, so most of what a browser shows may be missing. Try another source, or a browser tool if you have one.]";

/** A script that could draw, beside next to no text, or beside an empty element that is there to be filled. */
function isDrawnByScript(html: string, text: string): boolean {
  if (!/<script\b[^<>]*\bsrc=|\bdocument\.\w|\.innerHTML|\bfetch\(|\blocation[.\s]/i.test(html)) return false;
  const words = text.replace(/^.*<\S+>.*$/gm, "").replace(/\s+/g, "");
  const hasEmptyRoot =
    /<(div|main)\b[^<>]*\bid=["']?(root|app|__next|__nuxt|___gatsby)\b[^<>]*>\s*<\/\1>|<app-root[^<>]*>\s*</i.test(
      html,
    );
  return words.length < (hasEmptyRoot ? LITTLE_TEXT * 5 : LITTLE_TEXT);
}

/** What a download says, be it a web page, plain text or a document. */
export async function pageText({ bytes, contentType }: Download): Promise<string> {
  if (formatOf(bytes, "").kind !== "text") return textOf(await documentFrom(bytes, ""));
  const text = decodeDeclared(bytes, /charset="?([\w-]+)/i.exec(contentType)?.[1]) ?? (await decodeText(bytes)).text;
  if (!(contentType ? /html/i.test(contentType) : isWebPage(text, ""))) return text;
  const shown = await htmlToText(text);
  return isDrawnByScript(text, shown) ? `${shown}\n\n${DRAWN_BY_SCRIPT}`.trim() : shown;
}
