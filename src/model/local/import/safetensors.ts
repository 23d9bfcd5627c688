import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../../errors.ts";
import { readRange } from "../../../system/files.ts";
import { FETCH_AGAIN, readOptionalJson } from "./json-file.ts";
import { fromHalf } from "./quantize.ts";

const WIDTHS = { F32: 4, F16: 2, BF16: 2 };
const MAX_HEADER_BYTES = 100e6;

export interface StoredTensor {
  file: string;
  type: keyof typeof WIDTHS;
  shape: number[];
  /** Where its first weight is in the file. */
  offset: number;
}

const Index = z.object({ weight_map: z.record(z.string(), z.string()) });
const Header = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) }),
);

/** The names of the files that hold a model's weights: one, or the shards that its index lists. */
export async function weightFiles(folder: string): Promise<string[]> {
  const index = await readOptionalJson(join(folder, "model.safetensors.index.json"), Index);
  return index ? [...new Set(Object.values(index.weight_map).map((file) => basename(file)))] : ["model.safetensors"];
}

export async function listTensors(folder: string): Promise<Map<string, StoredTensor>> {
  const files = await weightFiles(folder);
  return new Map((await Promise.all(files.map((name) => tensorsIn(join(folder, name))))).flat());
}

async function tensorsIn(file: string): Promise<[string, StoredTensor][]> {
  if (!existsSync(file)) throw new UsageError(`${file} is missing. Only safetensors weights can be imported.`);
  const { size } = statSync(file);
  const { header, dataStart } = await readHeader(file).catch(() => {
    throw new UsageError(`${file} is not a safetensors file (a Git LFS pointer, perhaps). ${FETCH_AGAIN}`);
  });
  return Object.entries(header).map(([name, { dtype, shape, data_offsets }]) => {
    if (dtype !== "F32" && dtype !== "F16" && dtype !== "BF16") {
      throw new UsageError(`${file} has ${dtype} weights; only F32, F16 and BF16 can be imported. Use a GGUF file.`);
    }
    if (dataStart + data_offsets[1] > size) throw new UsageError(`${file} is cut short. ${FETCH_AGAIN}`);
    return [name, { file, type: dtype, shape, offset: dataStart + data_offsets[0] }];
  });
}

async function readHeader(file: string) {
  const length = Number((await readBytes(file, 0, 8)).readBigUInt64LE());
  if (length > MAX_HEADER_BYTES) throw new Error("The header is too long.");
  const json = (await readBytes(file, 8, length)).toString();
  const header = Header.parse(JSON.parse(json, (key, value: unknown) => (key === "__metadata__" ? undefined : value)));
  return { header, dataStart: 8 + length };
}

export async function readWeights(tensor: StoredTensor, first: number, count: number): Promise<Float32Array> {
  const width = WIDTHS[tensor.type];
  const { buffer } = await readBytes(tensor.file, tensor.offset + first * width, count * width);
  if (tensor.type === "F32") return new Float32Array(buffer);
  const halves = new Uint16Array(buffer);
  const weights = new Float32Array(count);
  const bits = new Uint32Array(weights.buffer);
  if (tensor.type === "BF16") for (let i = 0; i < count; i++) bits[i] = (halves[i] ?? 0) << 16;
  else for (let i = 0; i < count; i++) weights[i] = fromHalf(halves[i] ?? 0);
  return weights;
}

async function readBytes(file: string, position: number, length: number): Promise<Buffer> {
  const bytes = await readRange(file, position, length);
  if (bytes.length < length) throw new UsageError(`${file} is cut short. ${FETCH_AGAIN}`);
  return bytes;
}
