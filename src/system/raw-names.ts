/**
 * A file's name is any bytes. In a name that is not UTF-8, each byte over 127 is held as a lone surrogate (U+DC80 to
 * U+DCFF), which JSON keeps and no real name has.
 */
import { isUtf8 } from "node:buffer";
import { readdirSync } from "node:fs";

const RAW_BYTE = /([\udc80-\udcff])/u;

export function nameFrom(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}

/** The path as the system's calls need it. */
export function rawPath(path: string): string | Buffer {
  if (!RAW_BYTE.test(path)) return path;
  const bytesOf = (part: string) => (RAW_BYTE.test(part) ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part));
  return Buffer.concat(path.split(RAW_BYTE).map(bytesOf));
}

/** The path as people can read it: a byte that is not UTF-8 is shown as `\xE9`. */
export function shownPath(path: string): string {
  const escaped = (byte: string) => `\\x${(byte.charCodeAt(0) - 0xdc00).toString(16).toUpperCase()}`;
  return path.replace(new RegExp(RAW_BYTE, "gu"), escaped);
}

export function namesIn(folder: string): string[] {
  const names = readdirSync(rawPath(folder));
  return names.some((name) => name.includes("\ufffd")) ? readdirSync(rawPath(folder), "buffer").map(nameFrom) : names;
}
