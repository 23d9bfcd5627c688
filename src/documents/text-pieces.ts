import { isAscii } from "node:buffer";
import { createReadStream } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { decodeText } from "../text/encoding.ts";
import { fileSize, readBytes } from "./bytes.ts";

const SAMPLE_BYTES = 256 * 1024;

/** Whole lines, so that no character is cut in two. UTF-16 shows by its zeros, and is cut evenly already. */
function wholeLines(bytes: Buffer, isStart: boolean): Buffer {
  if (bytes.includes(0) || bytes.length < SAMPLE_BYTES) return bytes;
  const lineEnd = bytes.includes("\n") ? "\n" : "\r";
  return bytes.subarray(isStart ? 0 : bytes.indexOf(lineEnd) + 1, bytes.lastIndexOf(lineEnd) + 1 || undefined);
}

/** The start of a file and, if that is plain ASCII, the first part that says more about its encoding. */
async function sampleOf(absolute: string, size: number): Promise<Buffer> {
  const head = await readBytes(absolute, 0, SAMPLE_BYTES);
  if (!isAscii(head) || head.includes(0)) return wholeLines(head, true);
  // The parts overlap, so that each line is whole in one of them.
  for (let start = SAMPLE_BYTES / 2; start < size; start += SAMPLE_BYTES / 2) {
    const part = wholeLines(await readBytes(absolute, start, SAMPLE_BYTES), false);
    if (!isAscii(part)) return part;
  }
  return head;
}

/** A text file of any size, piece by piece, without its byte order mark. Throws a `Refusal` as `readText` does. */
export async function* textPieces(absolute: string): AsyncGenerator<string> {
  const size = await fileSize(absolute);
  if (size <= SAMPLE_BYTES) return yield (await decodeText(await readBytes(absolute, 0, size))).text;
  const { encoding, bom } = await decodeText(await sampleOf(absolute, size));
  const iconv = encoding === "utf-8" ? undefined : (await import("iconv-lite")).default;
  const decoder = iconv?.getDecoder(encoding, { stripBOM: false }) ?? new StringDecoder();
  let skip = bom ? 1 : 0;
  for await (const chunk of createReadStream(absolute)) {
    yield decoder.write(chunk).slice(skip);
    skip = 0;
  }
  yield decoder.end() ?? "";
}
