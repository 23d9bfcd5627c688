/** A mail, saved as EML or by Outlook as MSG. */

import type { FieldsData } from "@kenjiuno/msgreader";
import iconv from "iconv-lite";
import { load } from "../system/load.ts";
import { decodeText } from "../text/encoding.ts";
import { paragraphs } from "../text/markdown.ts";
import { htmlToText } from "./html.ts";

export interface Mail {
  /** Its headers and its body. */
  text: string;
  files: { name: string; bytes: Buffer }[];
}

const headerLines = (headers: Record<string, string | undefined>) =>
  Object.entries(headers)
    .flatMap(([name, value]) => (value ? `${name}: ${value.replace(/\s+/g, " ")}` : []))
    .join("\n");

const person = (name?: string, address?: string) =>
  name && address && name !== address ? `${name} <${address}>` : name || address;

/** Tables and crossed-out text are only in the HTML, so that is preferred. */
const bodyOf = async (html: string | undefined, text = "") =>
  (html && (await htmlToText(html))) || text.replace(/\r\n/g, "\n").trim();

export async function readEml(bytes: Buffer): Promise<Mail> {
  const { default: PostalMime } = await import("postal-mime");
  const mail = await PostalMime.parse(bytes, { rfc822Attachments: true });
  const people = (list: typeof mail.to = []) =>
    list
      .flatMap((each) => each.group ?? each)
      .map(({ name, address }) => person(name, address))
      .join(", ");
  const headers = headerLines({
    From: people(mail.from && [mail.from]),
    To: people(mail.to),
    Cc: people(mail.cc),
    Bcc: people(mail.bcc),
    Date: mail.headers.find(({ key }) => key === "date")?.value,
    Subject: mail.subject,
  });
  const files = mail.attachments.map(({ filename, mimeType, content }) => ({
    name: filename || (mimeType === "message/rfc822" ? "message.eml" : mimeType),
    bytes: typeof content === "string" ? Buffer.from(content) : Buffer.from(new Uint8Array(content)),
  }));
  return { text: paragraphs(headers, await bodyOf(mail.html, mail.text)), files };
}

async function msgBody({ bodyHtml, html, body, compressedRtf }: FieldsData): Promise<string> {
  const text = await bodyOf(bodyHtml ?? (html && (await decodeText(html)).text), body);
  if (text || !compressedRtf) return text;
  const { decompressRTF } = load<typeof import("@kenjiuno/decompressrtf")>("@kenjiuno/decompressrtf");
  return (await import("./rtf.ts")).readRtf(Buffer.from(decompressRTF([...compressedRtf])));
}

/** The code pages that the decoder knows only by a name. One that it does not know, such as ASCII's, is read as 1252. */
const CODE_PAGES: Record<number, string> = { 65001: "utf8", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030" };
const encodingOf = (page: number) => CODE_PAGES[page] ?? (iconv.encodingExists(`cp${page}`) ? `cp${page}` : "cp1252");

export async function readMsg(bytes: Buffer): Promise<Mail> {
  const { default: MsgReader } = load<typeof import("@kenjiuno/msgreader")>("@kenjiuno/msgreader");
  const open = (codePage = 1252) => {
    const reader = new MsgReader(new Uint8Array(bytes).buffer);
    reader.parserConfig = { ansiEncoding: encodingOf(codePage) };
    return { reader, mail: reader.getFileData() };
  };
  // Older mails are in a code page, which they name.
  const { reader, mail } = open(open().mail.messageCodepage);
  if (mail.error) throw new Error(mail.error);
  const people = (type: string) =>
    mail.recipients
      ?.filter(({ recipType = "to" }) => recipType === type)
      .map((each) => person(each.name, each.smtpAddress ?? each.email))
      .join(", ");
  const headers = headerLines({
    From: person(mail.senderName, mail.senderSmtpAddress ?? mail.senderEmail),
    To: people("to"),
    Cc: people("cc"),
    Bcc: people("bcc"),
    Date: mail.clientSubmitTime ?? mail.messageDeliveryTime,
    Subject: mail.subject,
    Starts: mail.apptStartWhole,
    Ends: mail.apptEndWhole,
    Location: mail.apptLocation,
  });
  const files = (mail.attachments ?? []).map((attachment) => {
    const name = attachment.fileName ?? attachment.name ?? "attachment";
    const isStored = attachment.dataId !== undefined || attachment.innerMsgContent;
    return { name, bytes: Buffer.from(isStored ? reader.getAttachment(attachment).content : []) };
  });
  return { text: paragraphs(headers, await msgBody(mail)), files };
}

/** The names of the streams at the top of a compound file, which tell what it is. */
export function streamsOf(bytes: Buffer): string[] {
  const { Reader } = load<typeof import("@kenjiuno/msgreader/lib/Reader.js")>("@kenjiuno/msgreader/lib/Reader.js");
  const reader = new Reader(new Uint8Array(bytes).buffer);
  reader.parse();
  return reader.rootFolder().fileNames();
}
