import { Refusal } from "../../errors.ts";
import { counted } from "../../text/amounts.ts";
import { RIGHT_TO_LEFT } from "../../text/direction.ts";
import type { PdfPageText } from "../document.ts";
import { LIMITS } from "../limits.ts";
import { greyPng, type Raster } from "../raster.ts";
import { type Annotation, annotationText } from "./annotations.ts";
import { drawingOf } from "./drawing.ts";
import { layOut } from "./layout.ts";
import { type Pdf, type PdfPage, withPdf } from "./open.ts";
import { inReadingOrder } from "./right-to-left.ts";
import { withStrikes } from "./spans.ts";

/** Going through a page's drawing commands takes longer than reading its text. */
const PAGES_DRAWN = 100;
const STAMP_CHARS = 60;
/** Smaller pictures are logos and signatures. */
const SCAN_PIXELS = 300 * 300;

async function largePictures(page: PdfPage): Promise<Raster[]> {
  const { OPS } = await (await import("unpdf")).getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList();
  const pictures: (Raster | null)[] = [];
  for (const [at, operation] of fnArray.entries()) {
    if (operation !== OPS.paintImageXObject && operation !== OPS.paintImageMaskXObject) continue;
    const id: unknown = operation === OPS.paintImageXObject ? argsArray[at][0] : argsArray[at][0].data;
    if (typeof id !== "string") continue;
    pictures.push(await new Promise((resolve) => (id.startsWith("g_") ? page.commonObjs : page.objs).get(id, resolve)));
  }
  return pictures.filter((each): each is Raster => !!each?.data && each.width * each.height >= SCAN_PIXELS);
}

const LEADING_VOWEL = "[\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0bc6-\u0bc8]";

/** Indic scripts print some vowels before their consonants. If one starts a word, the page stores them so too. */
function withVowelsInPlace(text: string): string {
  if (!new RegExp(`(^|\\s)${LEADING_VOWEL}`).test(text)) return text;
  return text.replace(
    new RegExp(`(${LEADING_VOWEL})((?:\\p{L}[\u093c\u09bc]?[\u094d\u09cd\u0a4d\u0acd])*\\p{L}[\u093c\u09bc]?)`, "gu"),
    "$2$1",
  );
}

async function pageText(page: PdfPage): Promise<string> {
  const items = (await page.getTextContent()).items.filter((item) => "str" in item);
  const turns = items.some(({ str }) => RIGHT_TO_LEFT.test(str));
  const drawn = items.length > 0 && (page.pageNumber <= PAGES_DRAWN || turns);
  const { lines = [], glyphs = [] } = drawn ? await drawingOf(page).catch(() => ({}) as Record<string, undefined>) : {};
  const printed = layOut(withStrikes(turns ? inReadingOrder(items, glyphs) : items, lines)).replace(/~~( ?)~~/g, "$1");
  const added = ((await page.getAnnotations()) as Annotation[]).map((each) => annotationText(each, items));
  return [withVowelsInPlace(printed), ...new Set(added)].filter(Boolean).join("\n").trimEnd();
}

/** A picture's dictionary is never compressed, so pictures can be counted without decoding any. */
function picturesIn(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf("/Width"); at >= 0; at = bytes.indexOf("/Width", at + 1)) {
    const around = bytes.toString("latin1", Math.max(0, at - 200), at + 200);
    const [width, height] = [/\/Width (\d+)/, /\/Height (\d+)/].map((pattern) => Number(pattern.exec(around)?.[1]));
    if (/\/Subtype ?\/Image/.test(around) && Number(width) * Number(height) >= SCAN_PIXELS / 4) count++;
  }
  return count;
}

async function leftOutOf(pdf: Pdf, bytes: Buffer): Promise<string[]> {
  const attached = Object.values<{ filename: string }>((await pdf.getAttachments()) ?? {}).map(
    ({ filename }) => filename,
  );
  const { info } = await pdf.getMetadata();
  return [
    picturesIn(bytes) > 0 && "pictures",
    attached.length > 0 && `${counted(attached.length, "attached file")} (${attached.join(", ")})`,
    "IsXFAPresent" in info && info.IsXFAPresent === true && "an XFA form, which only Adobe Reader shows",
    pdf.numPages > PAGES_DRAWN && `lines that cross text out, after page ${PAGES_DRAWN}`,
  ].filter((each) => each !== false);
}

/** Decoding a picture is slow, so a run of pages that look alike is judged by its first. */
async function withScans(pdf: Pdf, texts: string[]): Promise<PdfPageText[]> {
  const pages: PdfPageText[] = [];
  for (const [at, text] of texts.entries()) {
    const page = text !== "" && text.length <= STAMP_CHARS ? await pdf.getPage(at + 1) : undefined;
    const isLikeLast = pages.at(-1)?.scanned && pages.at(-1)?.text === text;
    pages.push({ text, scanned: text === "" || (!!page && (isLikeLast || (await largePictures(page)).length > 0)) });
    page?.cleanup();
  }
  return pages;
}

export async function readPdf(bytes: Buffer): Promise<{ pages: PdfPageText[]; leftOut: string[] }> {
  const read = async (pdf: Pdf) => {
    if (pdf.numPages > LIMITS.pdfPages) {
      throw new Refusal(`The PDF has ${pdf.numPages} pages; the limit is ${LIMITS.pdfPages}. Split it first.`);
    }
    const texts: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      texts.push(await pageText(page));
      page.cleanup();
    }
    return { texts, leftOut: await leftOutOf(pdf, bytes) };
  };
  // With this limit, no picture is decoded while the text is read.
  const { texts, leftOut } = await withPdf(bytes, read, { maxImageSize: 1 });
  const mayBeScan = texts.some(({ length }) => length <= STAMP_CHARS);
  const pages = mayBeScan
    ? await withPdf(bytes, (pdf) => withScans(pdf, texts))
    : texts.map((text) => ({ text, scanned: false }));
  return { pages, leftOut: pages.every(({ scanned }) => scanned) ? [] : leftOut };
}

/** The largest picture of each of these pages, as a PNG. A page with none that can be decoded is left out. */
export function scansOf(bytes: Buffer, pageNumbers: number[]): Promise<Map<number, Buffer>> {
  return withPdf(bytes, async (pdf) => {
    const scans = new Map<number, Buffer>();
    for (const number of pageNumbers) {
      const page = await pdf.getPage(number);
      const [largest] = (await largePictures(page)).sort((a, b) => b.width * b.height - a.width * a.height);
      if (largest) scans.set(number, greyPng(largest));
      page.cleanup();
    }
    return scans;
  });
}
