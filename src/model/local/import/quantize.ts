/** The types that imported weights can have. */
export const QUANTS = ["Q4_0", "Q8_0", "F16"] as const;
export type Quant = (typeof QUANTS)[number];

/** Weights that share one scale. */
export const BLOCK = 32;

interface Encoding {
  /** The type's number in a GGUF file. */
  code: number;
  bytesPerWeight: number;
  write(weights: Float32Array, out: Buffer): void;
}

export const ENCODINGS: Record<Quant | "F32", Encoding> = {
  F32: { code: 0, bytesPerWeight: 4, write: writeFloats },
  F16: { code: 1, bytesPerWeight: 2, write: writeHalves },
  Q4_0: { code: 2, bytesPerWeight: 18 / BLOCK, write: writeFourBits },
  Q8_0: { code: 8, bytesPerWeight: 34 / BLOCK, write: writeEightBits },
};

function writeFloats(weights: Float32Array, out: Buffer): void {
  for (const [i, weight] of weights.entries()) out.writeFloatLE(weight, i * 4);
}

function writeHalves(weights: Float32Array, out: Buffer): void {
  for (let i = 0; i < weights.length; i++) out.writeUInt16LE(toHalf(weights[i] ?? 0), i * 2);
}

/** A block is a 16-bit scale, then one signed byte for each weight. */
function writeEightBits(weights: Float32Array, out: Buffer): void {
  for (let start = 0, at = 0; start < weights.length; start += BLOCK, at += 34) {
    const peak = Math.abs(peakOf(weights, start));
    const inverse = peak === 0 ? 0 : 127 / peak;
    out.writeUInt16LE(toHalf(peak / 127), at);
    for (let i = 0; i < BLOCK; i++) out[at + 2 + i] = Math.floor((weights[start + i] ?? 0) * inverse + 0.5);
  }
}

/**
 * A block is a 16-bit scale, then levels from -8 to 7, stored plus 8: the first half of the block in the low four
 * bits of each byte, the second half in the high four.
 */
function writeFourBits(weights: Float32Array, out: Buffer): void {
  for (let start = 0, at = 0; start < weights.length; start += BLOCK, at += 18) {
    const peak = peakOf(weights, start);
    const { inverse, scale } = peak === 0 ? { inverse: 0, scale: 0 } : bestFit(weights, start, peak);
    out.writeUInt16LE(toHalf(scale), at);
    for (let i = 0; i < BLOCK / 2; i++) {
      const low = storedLevel((weights[start + i] ?? 0) * inverse);
      const high = storedLevel((weights[start + i + BLOCK / 2] ?? 0) * inverse);
      out[at + 2 + i] = low | (high << 4);
    }
  }
}

/** The levels at which a block's peak is tried. */
const PEAK_LEVELS = [-8.5, -8, -7.5, -7];

/** The rounding, among a few, whose least-squares scale leaves the smallest error. */
function bestFit(weights: Float32Array, start: number, peak: number): { inverse: number; scale: number } {
  const best = { inverse: 0, scale: 0 };
  let mostExplained = 0;
  for (const peakLevel of PEAK_LEVELS) {
    const inverse = peakLevel / peak;
    let products = 0;
    let squares = 0;
    for (let i = start; i < start + BLOCK; i++) {
      const weight = weights[i] ?? 0;
      const level = storedLevel(weight * inverse) - 8;
      products += weight * level;
      squares += level * level;
    }
    const explained = (products * products) / squares;
    if (explained <= mostExplained) continue;
    mostExplained = explained;
    best.inverse = inverse;
    best.scale = products / squares;
  }
  return best;
}

function storedLevel(scaled: number): number {
  return Math.max(0, Math.min(15, (scaled + 8.5) | 0));
}

/** The block's weight that is furthest from zero, with its sign. */
function peakOf(weights: Float32Array, start: number): number {
  let peak = 0;
  let size = 0;
  for (let i = start; i < start + BLOCK; i++) {
    const weight = weights[i] ?? 0;
    if (Math.abs(weight) > size) {
      size = Math.abs(weight);
      peak = weight;
    }
  }
  return peak;
}

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);
const LARGEST_HALF = 65504;
const SMALLEST_NORMAL_HALF = 2 ** -14;

/** The bits of the nearest finite 16-bit float. */
export function toHalf(value: number): number {
  const sign = value < 0 ? 0x8000 : 0;
  const size = Math.min(Math.abs(value), LARGEST_HALF);
  if (size < SMALLEST_NORMAL_HALF) return sign | Math.round(size * 2 ** 24);
  float[0] = size;
  return sign | ((((floatBits[0] ?? 0) + 0x1000) >>> 13) - ((127 - 15) << 10));
}

export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  const size = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * (1 << exponent) * 2 ** -25;
  return bits & 0x8000 ? -size : size;
}
