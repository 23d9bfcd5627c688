import { messageOf, Refusal } from "../errors.ts";
import { hashBytes } from "../system/hash.ts";
import { clip } from "../text/clip.ts";
import { decodeText } from "../text/encoding.ts";
import { fileSize, readBytes } from "./bytes.ts";
import type { Attachment, Document } from "./document.ts";
import { type Format, formatOf, isWebPage } from "./format.ts";
import { LIMITS, refuseAbove } from "./limits.ts";
import type { Mail } from "./mail.ts";

const DEEPEST_MAIL = 5;

async function withAttachments({ text, files }: Mail, format: string, depth: number): Promise<Document> {
  const attachments: Attachment[] = [];
  for (const { name, bytes } of files) {
    try {
      if (depth >= DEEPEST_MAIL) throw new Refusal("It lies too many mails deep.");
      attachments.push({ name, document: await documentFrom(bytes, name, depth + 1) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      attachments.push({ name, problem: error.message });
    }
  }
  return { kind: "mail", format, text, attachments };
}

/** Office keeps its old formats, Outlook's mails and password-protected files in the same container. */
async function readCompound(bytes: Buffer, depth: number): Promise<Document> {
  const { readMsg, streamsOf } = await import("./mail.ts");
  const mentions = (name: string) => bytes.includes(Buffer.from(name, "utf16le"));
  if (mentions("EncryptedPackage") && !mentions("__substg1.0_")) {
    throw new Refusal("The file is locked with a password. It needs a copy saved without one.");
  }
  const streams = streamsOf(bytes);
  if (streams.some((name) => name.startsWith("__substg1.0_")))
    return withAttachments(await readMsg(bytes), "msg", depth);
  return (await import("./office.ts")).readOldFormat(bytes, streams);
}

/** Each parser is loaded at its first use. */
const PARSERS = {
  pdf: async (bytes: Buffer) => ({
    kind: "pdf",
    format: "pdf",
    ...(await (await import("./pdf/read.ts")).readPdf(bytes)),
  }),
  zip: async (bytes: Buffer) => (await import("./office.ts")).readZipped(bytes),
  rtf: async (bytes: Buffer) => ({ kind: "prose", format: "rtf", text: (await import("./rtf.ts")).readRtf(bytes) }),
  mail: async (bytes: Buffer, depth: number) =>
    withAttachments(await (await import("./mail.ts")).readEml(bytes), "eml", depth),
  compound: readCompound,
} satisfies Record<string, (bytes: Buffer, depth: number) => Promise<Document>>;

/**
 * The latest documents, by the hash of their bytes. A long one is asked for page after page, and a search or a check
 * goes through several in turn; parsing each anew could mean starting LibreOffice every time.
 */
const parsed = new Map<string, { document: Document; size: number }>();
const KEPT_BYTES = 4 * 1024 * 1024;

async function parse(bytes: Buffer, kind: keyof typeof PARSERS, depth: number): Promise<Document> {
  const hash = hashBytes(bytes);
  const known = parsed.get(hash);
  if (known) return known.document;
  const document = await PARSERS[kind](bytes, depth).catch((error) => {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`The file is damaged or incomplete (${clip(messageOf(error), 120)}). It needs a fresh copy.`);
  });
  let kept = bytes.length;
  for (const [other, { size }] of [...parsed].toReversed()) {
    kept += size;
    if (kept > KEPT_BYTES) parsed.delete(other);
  }
  parsed.set(hash, { document, size: bytes.length });
  return document;
}

/** As {@link openDocument}, for a file that is not on the disk. */
export async function documentFrom(bytes: Buffer, name: string, depth = 0): Promise<Document> {
  const format = formatOf(bytes, name);
  if (format.kind === "image") return { ...format, format: format.mediaType.replace("image/", "") };
  if (format.kind !== "text") return parse(bytes, format.kind, depth);
  const { text } = await decodeText(bytes);
  const notebook = /\.ipynb$/i.test(name) ? await (await import("./notebook.ts")).readNotebook(text) : undefined;
  if (notebook !== undefined) return { kind: "prose", format: "ipynb", text: notebook };
  const kind = isWebPage(text, name) ? "html" : "text";
  return { kind, format: kind, text };
}

/** Reads only the file's first bytes. */
export async function inspect(absolute: string): Promise<{ size: number; format: Format }> {
  const size = await fileSize(absolute);
  return { size, format: formatOf(await readBytes(absolute, 0, 1024), absolute) };
}

/** The whole of a file, parsed as its content requires. Throws a `Refusal` that says why it cannot be. */
export async function openDocument(absolute: string): Promise<Document> {
  const { size, format } = await inspect(absolute);
  if (format.kind === "text") refuseAbove(LIMITS.text, size, "The file", "Work on it with a command instead.");
  else refuseAbove(LIMITS.document, size, "The file", "Split it first.");
  return documentFrom(await readBytes(absolute, 0, format.kind === "image" ? 1024 : size), absolute);
}
