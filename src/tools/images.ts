import { Refusal } from "../errors.ts";
import type { Image } from "../model/model.ts";

/** Claude's limit once a request has more than 20 images. Every provider shrinks a larger one anyway. */
const LONGEST_SIDE = 2000;
/** 5 MB as base64. */
const MAX_BYTES = 3_750_000;
const MAX_PIXELS = 100e6;
/** Beyond this ratio of its sides, shrinking would make the text in a picture unreadable, so it is cut in parts. */
const LONG_STRIP = 2.5;
const MAX_PARTS = 8;
const JPEG_QUALITY = 85;

interface Size {
  width: number;
  height: number;
}

function jpegSize(bytes: Buffer): Size | undefined {
  for (let at = 2; bytes[at] === 0xff; at += bytes[at + 1] === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2)) {
    const marker = bytes.readUInt8(at + 1);
    const isFrame = marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (isFrame) return { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) };
  }
  return undefined;
}

function webpSize(bytes: Buffer): Size {
  const kind = bytes.toString("latin1", 12, 16);
  if (kind === "VP8X") return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1 };
  if (kind === "VP8 ") return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff };
  const bits = bytes.readUInt32LE(21);
  return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 };
}

const FORMATS: [mediaType: string, start: RegExp, size: (bytes: Buffer) => Size | undefined][] = [
  ["image/png", /^\x89PNG/, (bytes) => ({ width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) })],
  ["image/jpeg", /^\xff\xd8/, jpegSize],
  ["image/gif", /^GIF8/, (bytes) => ({ width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) })],
  ["image/webp", /^RIFF.{4}WEBP/s, webpSize],
];

/** The type and the size that an image's own header states. */
export function measureImage(bytes: Buffer): (Size & { mediaType: string }) | undefined {
  const [mediaType, , sizeOf] = FORMATS.find(([, start]) => start.test(bytes.toString("latin1", 0, 12))) ?? [];
  try {
    const size = sizeOf?.(bytes);
    return mediaType && size ? { mediaType, ...size } : undefined;
  } catch {
    // The header is cut short.
    return undefined;
  }
}

async function redrawn(bytes: Buffer, { width, height, mediaType }: Size & { mediaType: string }): Promise<Image[]> {
  if (width * height > MAX_PIXELS) throw new Refusal("it has too many pixels");
  const { default: photon } = await import("@silvia-odwyer/photon-node");
  const [long, short] = [Math.max(width, height), Math.min(width, height)];
  const count = long > short * LONG_STRIP ? Math.min(MAX_PARTS, Math.ceil(long / Math.max(short, LONGEST_SIDE))) : 1;
  const whole = photon.PhotonImage.new_from_byteslice(bytes);
  const parts = Array.from({ length: count }, (_, index): Image => {
    const [from, to] = [Math.floor((long * index) / count), Math.floor((long * (index + 1)) / count)];
    const part = height > width ? photon.crop(whole, 0, from, width, to) : photon.crop(whole, from, 0, to, height);
    const scale = Math.min(1, LONGEST_SIDE / Math.max(short, to - from));
    const scaled = (length: number) => Math.max(1, Math.round(length * scale));
    const small = photon.resize(
      part,
      scaled(part.get_width()),
      scaled(part.get_height()),
      photon.SamplingFilter.Triangle,
    );
    const png = mediaType === "image/jpeg" ? undefined : small.get_bytes();
    const data = png && png.length <= MAX_BYTES ? png : small.get_bytes_jpeg(JPEG_QUALITY);
    for (const image of [part, small]) image.free();
    return { mediaType: data === png ? "image/png" : "image/jpeg", data: Buffer.from(data).toString("base64") };
  });
  whole.free();
  return parts;
}

async function fitImage(image: Image): Promise<{ images: Image[]; note?: string }> {
  const bytes = Buffer.from(image.data, "base64");
  const stated = measureImage(bytes);
  if (!stated) return { images: [image] };
  const { width, height, mediaType } = stated;
  if (Math.max(width, height) <= LONGEST_SIDE && bytes.length <= MAX_BYTES)
    return { images: [{ ...image, mediaType }] };
  const subject = `An image of ${width} × ${height} pixels`;
  try {
    const images = await redrawn(bytes, stated);
    const order = height > width ? "top to bottom" : "left to right";
    const how =
      images.length > 1 ? `is shown in ${images.length} parts, ${order}` : "is shown smaller. Crop it to see detail";
    return { images, note: `[${subject} ${how}.]` };
  } catch (error) {
    const cause = error instanceof Refusal ? error.message : "it is damaged";
    return { images: [], note: `[${subject} is left out: ${cause}. Make a smaller copy with a command.]` };
  }
}

/** A tool's images in sizes that every provider takes, with a line for the model on each that had to change. */
export async function fitImages(images: Image[]): Promise<{ images: Image[]; notes: string[] }> {
  const fitted = await Promise.all(images.map(fitImage));
  return { images: fitted.flatMap((each) => each.images), notes: fitted.flatMap(({ note }) => note ?? []) };
}
