import { crc32, inflateSync } from "node:zlib";

function isWholePng(bytes: Buffer): boolean {
  const pixels: Buffer[] = [];
  for (let at = 8; at + 12 <= bytes.length; ) {
    const end = at + 8 + bytes.readUInt32BE(at);
    if (end + 4 > bytes.length || crc32(bytes.subarray(at + 4, end)) !== bytes.readUInt32BE(end)) return false;
    const type = bytes.toString("latin1", at + 4, at + 8);
    if (at === 8 && type !== "IHDR") return false;
    if (type === "IDAT") pixels.push(bytes.subarray(at + 8, end));
    if (type === "IEND") {
      const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
      const least = (width * height * bytes.readUInt8(24)) / 8;
      return least > 0 && inflateSync(Buffer.concat(pixels), { maxOutputLength: 2 ** 30 }).length >= least;
    }
    at = end + 4;
  }
  return false;
}

/** A frame's size, then a scan, then the mark of the end. */
function isWholeJpeg(bytes: Buffer): boolean {
  let framed = false;
  for (let at = 2; bytes[at] === 0xff; at += bytes[at + 1] === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2)) {
    const marker = bytes.readUInt8(at + 1);
    framed ||= marker >= 0xc0 && marker <= 0xcf && marker !== 0xc4 && bytes.readUInt16BE(at + 7) > 0;
    if (marker === 0xda) return framed && bytes.includes(Buffer.from([0xff, 0xd9]), at);
  }
  return false;
}

const IS_WHOLE: Record<string, (bytes: Buffer) => boolean> = {
  "image/png": isWholePng,
  "image/jpeg": isWholeJpeg,
  "image/gif": (bytes) => bytes.readUInt16LE(6) > 0 && bytes.includes(0x2c, 13) && bytes.includes("\0;", -16),
  "image/webp": (bytes) =>
    bytes.readUInt32LE(4) + 8 <= bytes.length && /^VP8[ LX]/.test(bytes.toString("latin1", 12, 16)),
};

/** Whether there is a picture behind an image's signature, from its start to its end. */
export function isWholeImage(bytes: Buffer, mediaType: string): boolean {
  try {
    return IS_WHOLE[mediaType]?.(bytes) ?? false;
  } catch {
    return false;
  }
}
