import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { Refusal } from "../errors.ts";
import { LIMITS } from "./limits.ts";
import { layOut } from "./pdf-layout.ts";
import { greyPng, type Raster } from "./raster.ts";

type Pdf = Awaited<ReturnType<typeof import("unpdf").getDocumentProxy>>;
type PdfPage = Awaited<ReturnType<Pdf["getPage"]>>;

export interface PdfPageText {
  text: string;
  /** The page is a picture, with no more text than a scanner's stamp or a page number. */
  scanned: boolean;
}

const STAMP_CHARS = 60;
/** Smaller pictures are logos and signatures. */
const SCAN_PIXELS = 300 * 300;

/**
 * Gives pdf.js Adobe's character maps, which the build copies into the package. A Chinese, Japanese or Korean PDF that
 * does not embed its font names one of them instead, and has no text without it.
 */
class CharacterMaps {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    return new Uint8Array(await readFile(createRequire(import.meta.url).resolve(`#cmaps/${filename}`)));
  }
}

const OPTIONS = { verbosity: 0, maxImageSize: 150e6, cMapPacked: true, BinaryDataFactory: CharacterMaps };

async function withPdf<T>(bytes: Buffer, use: (pdf: Pdf) => Promise<T>): Promise<T> {
  const { getDocumentProxy } = await import("unpdf");
  // The parser takes over the buffer that it is given, so it gets a copy.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), OPTIONS).catch((error) => {
    if (error?.name !== "PasswordException") throw error;
    throw new Refusal("The PDF is locked with a password. It needs a copy saved without one.");
  });
  try {
    return await use(pdf);
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** What was typed into a form is not part of the page's own text. */
async function formEntries(page: PdfPage): Promise<string[]> {
  const fields: { fieldName?: string; fieldValue?: unknown }[] = await page.getAnnotations();
  return fields
    .filter(({ fieldValue }) => typeof fieldValue === "string" && !["", "Off"].includes(fieldValue))
    .map(({ fieldName, fieldValue }) => `${fieldName}: ${fieldValue}`);
}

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

export function readPdf(bytes: Buffer): Promise<PdfPageText[]> {
  return withPdf(bytes, async (pdf) => {
    if (pdf.numPages > LIMITS.pdfPages) {
      throw new Refusal(`The PDF has ${pdf.numPages} pages; the limit is ${LIMITS.pdfPages}. Split it first.`);
    }
    const pages: PdfPageText[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const printed = layOut((await page.getTextContent()).items.filter((item) => "str" in item));
      const text = [printed, ...(await formEntries(page))].filter(Boolean).join("\n").trimEnd();
      // Decoding a picture is slow, so a run of pages that look alike is judged by its first.
      const scanned =
        text === "" ||
        (text.length <= STAMP_CHARS &&
          ((pages.at(-1)?.scanned && pages.at(-1)?.text === text) || (await largePictures(page)).length > 0));
      pages.push({ text, scanned });
      page.cleanup();
    }
    return pages;
  });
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
