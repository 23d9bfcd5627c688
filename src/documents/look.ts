/** A picture of one page or slide, for a model that can see or for a preview. */
import { Refusal } from "../errors.ts";
import { counted } from "../text/amounts.ts";
import { readBytes } from "./bytes.ts";
import type { Document } from "./document.ts";
import { convert } from "./libreoffice.ts";
import { inspect, openDocument } from "./open.ts";
import { withPdf } from "./pdf/open.ts";

/** Small print is legible at this size, and no provider shrinks it. */
const LONGEST_SIDE = 1500;
const WITH_HIDDEN_SLIDES = 'pdf:impress_pdf_Export:{"ExportHiddenSlides":{"type":"boolean","value":"true"}}';

type Picture = { png: Buffer; pages: number };

/** A model looks at one page after another, and each conversion takes seconds. */
let latest: { source: Buffer; pdf: Buffer } | undefined;

async function asPdf(source: Buffer, { kind, format }: Document): Promise<Buffer> {
  if (!hasPages({ kind, format })) {
    throw new Refusal(
      "Only a PDF or an office document has pages to look at. Leave out look, or render it to PDF first.",
    );
  }
  if (kind === "pdf") return source;
  const pdf = latest?.source.equals(source)
    ? latest.pdf
    : await convert(source, format, kind === "slides" ? WITH_HIDDEN_SLIDES : "pdf");
  if (!pdf)
    throw new Refusal(
      `A page of a ${format.toUpperCase()} file can be drawn only where LibreOffice is installed. Leave out look to read its text.`,
    );
  latest = { source, pdf };
  return pdf;
}

export function hasPages({ kind, format }: Pick<Document, "kind" | "format">): boolean {
  return ["pdf", "prose", "slides", "workbook"].includes(kind) && format !== "ipynb";
}

/** `document` is what `source` parses to, and `number` counts from 1. Throws a `Refusal` that says why the page cannot be drawn. */
export async function drawPage(source: Buffer, document: Document, number: number): Promise<Picture> {
  const canvasImport = () =>
    import("@napi-rs/canvas").catch(() => {
      throw new Refusal(
        'Drawing a page needs a package that this install lacks. The user can add it with "npm install -g @napi-rs/canvas@0.1".',
      );
    });
  const { createCanvas } = await canvasImport();
  const CanvasFactory = await (await import("unpdf")).createIsomorphicCanvasFactory(canvasImport);
  const draw: Parameters<typeof withPdf<Picture>>[1] = async (pdf) => {
    if (!Number.isInteger(number) || number < 1 || number > pdf.numPages) {
      throw new Refusal(`There is no page ${number} to look at: the file has ${counted(pdf.numPages, "page")}.`);
    }
    const page = await pdf.getPage(number);
    const { width, height } = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: LONGEST_SIDE / Math.max(width, height) });
    const canvas = createCanvas(Math.ceil(viewport.width), Math.ceil(viewport.height));
    await page.render({ canvas: canvas as unknown as HTMLCanvasElement, viewport }).promise;
    return { png: await canvas.encode("png"), pages: pdf.numPages };
  };
  return withPdf(await asPdf(source, document), draw, { CanvasFactory, useSystemFonts: false, disableFontFace: true });
}

/** {@link drawPage} for a file on the disk. */
export async function pictureOfPage(absolute: string, number: number): Promise<Picture> {
  const document = await openDocument(absolute);
  return drawPage(await readBytes(absolute, 0, (await inspect(absolute)).size), document, number);
}
