import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { Refusal } from "../../errors.ts";

export type Pdf = Awaited<ReturnType<typeof import("unpdf").getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<Pdf["getPage"]>>;

/**
 * Gives pdf.js Adobe's character maps and the standard fonts, which the build copies into the package. A Chinese,
 * Japanese or Korean PDF that does not embed its font names one of the maps instead, and has no text without it.
 */
class PackagedData {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const folder = filename.endsWith(".bcmap") ? "cmaps" : "fonts";
    return new Uint8Array(await readFile(createRequire(import.meta.url).resolve(`#${folder}/${filename}`)));
  }
}

const OPTIONS = { verbosity: 0, maxImageSize: 150e6, cMapPacked: true, BinaryDataFactory: PackagedData };

/** Node 20 lacks this method. Without it, pdf.js quietly gives up on drawing a page at its first font. */
function supplyTransfer(): void {
  if ("transferToFixedLength" in ArrayBuffer.prototype) return;
  function transferToFixedLength(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
    const copy = new Uint8Array(length);
    copy.set(new Uint8Array(this).subarray(0, length));
    return copy.buffer;
  }
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    value: transferToFixedLength,
    writable: true,
    configurable: true,
  });
}

export async function withPdf<T>(bytes: Uint8Array, use: (pdf: Pdf) => Promise<T>, options = {}): Promise<T> {
  const { getDocumentProxy } = await import("unpdf");
  supplyTransfer();
  // The parser takes over the buffer that it is given, so it gets a copy.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { ...OPTIONS, ...options }).catch((error) => {
    if (error?.name !== "PasswordException") throw error;
    throw new Refusal("The PDF is locked with a password. It needs a copy saved without one.");
  });
  try {
    return await use(pdf);
  } finally {
    await pdf.loadingTask.destroy();
  }
}
