import { crc32, deflateSync } from "node:zlib";

/** Pixels as pdf.js decodes them: RGB, RGBA, or one bit each with rows padded to whole bytes. */
export interface Raster {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/** Small print is still legible at this size, and the PNG stays within every provider's limit. */
const LONGEST_SIDE = 1800;

function brightness({ width, height, data }: Raster): (x: number, y: number) => number {
  const channels = Math.floor(data.length / (width * height));
  const rowBytes = Math.ceil(width / 8);
  if (channels === 0) return (x, y) => (((data[y * rowBytes + (x >> 3)] ?? 0) >> (7 - (x & 7))) & 1) * 255;
  return (x, y) => {
    const at = (y * width + x) * channels;
    const grey = 0.3 * (data[at] ?? 0) + 0.59 * (data[at + 1] ?? 0) + 0.11 * (data[at + 2] ?? 0);
    return channels === 4 ? 255 - ((255 - grey) * (data[at + 3] ?? 0)) / 255 : grey;
  };
}

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length, 0);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** In grey, and shrunk by averaging squares of pixels so that thin strokes survive. */
export function greyPng(raster: Raster): Buffer {
  const step = Math.ceil(Math.max(raster.width, raster.height) / LONGEST_SIDE);
  const width = Math.max(1, Math.floor(raster.width / step));
  const height = Math.max(1, Math.floor(raster.height / step));
  const pixel = brightness(raster);
  // Each row starts with a zero byte: no filter.
  const rows = Buffer.alloc((width + 1) * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let sum = 0;
      for (let at = 0; at < step * step; at++) sum += pixel(x * step + (at % step), y * step + Math.floor(at / step));
      rows[y * (width + 1) + x + 1] = Math.round(sum / (step * step));
    }
  }
  const header = Buffer.alloc(13);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  header.writeUInt8(8, 8);
  const signature = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(rows)), chunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([signature, ...chunks]);
}
