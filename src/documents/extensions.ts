/** What a file's name promises, for when there is no file to look into yet, or to hold a file to its name. */
import { extname } from "node:path";

const byExtension = (table: Record<string, string>) =>
  new Map(Object.entries(table).flatMap(([name, all]) => all.split(/\s+/).map((each) => [`.${each}`, name])));

/** The formats that are read, other than plain text and HTML. */
const FORMATS = byExtension({
  pdf: "pdf",
  docx: "docx docm dotx",
  xlsx: "xlsx xlsm xltx",
  pptx: "pptx pptm potx ppsx",
  odt: "odt ott",
  ods: "ods ots",
  odp: "odp otp",
  doc: "doc",
  xls: "xls",
  ppt: "ppt pps",
  rtf: "rtf",
  eml: "eml",
  msg: "msg",
  ipynb: "ipynb",
  png: "png",
  jpeg: "jpg jpeg",
  gif: "gif",
  webp: "webp",
});

const WITHOUT_TEXT = byExtension({
  "an image": "png jpg jpeg gif webp bmp tif tiff ico heic avif psd",
  "an archive": "zip gz tgz bz2 xz zst 7z rar tar jar whl epub",
  "sound or video": "mp3 wav ogg flac m4a aac mp4 mov avi mkv webm",
  "a binary file": "exe dll so dylib wasm class pyc sqlite sqlite3 parquet npy npz pkl xlsb ttf otf woff woff2",
});

const extensionOf = (path: string) => extname(path).toLowerCase();

/** Such as "docx" or "jpeg". Undefined for any other name. */
export const formatByName = (path: string): string | undefined => FORMATS.get(extensionOf(path));

/** Whether a file of this name is a document whose text is not simply its bytes. */
export const isDocumentName = (path: string): boolean => !!formatByName(path) && !WITHOUT_TEXT.has(extensionOf(path));

/** What a reader needs: the text of any document, or a file whose bytes are the text. */
export type TextKind = "document" | "plain";

/** What a file of this name is, if no such text can be had from it: "an image". */
export function whyNoText(path: string, wanted: TextKind): string | undefined {
  if (path.endsWith("/")) return "a folder";
  const isPacked =
    wanted === "plain" && isDocumentName(path) && !["ipynb", "eml", "rtf"].includes(formatByName(path) ?? "");
  return WITHOUT_TEXT.get(extensionOf(path)) ?? (isPacked ? `a ${extensionOf(path)} file, not plain text` : undefined);
}
