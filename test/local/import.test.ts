import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { expect, test } from "vitest";
import { locate } from "../../src/model/local/get/locate.ts";
import { ENCODINGS, fromHalf, toHalf } from "../../src/model/local/import/quantize.ts";
import { listTensors, readWeights } from "../../src/model/local/import/safetensors.ts";
import { folderWith } from "../support/folders.ts";
import { tinyModel, tinyModelFiles } from "../support/tiny-model.ts";

const imported = async (name) => (await locate(name, { env: { MILEPOST_CACHE_DIR: folderWith() } })).path;

test("every finite 16-bit float survives a round trip", () => {
  const all = Array.from({ length: 0x7bff }, (_, n) => [n + 1, 0x8001 + n]).flat();
  expect(all.filter((bits) => toHalf(fromHalf(bits)) !== bits)).toEqual([]);
  expect([toHalf(1), toHalf(-2), toHalf(1e9), toHalf(0)]).toEqual([0x3c00, 0xc000, 0x7bff, 0]);
});

test.each([
  ["Q8_0", 1 / 127, (block, i) => block.readInt8(2 + i)],
  ["Q4_0", 1 / 7, (block, i) => ((block[2 + (i % 16)] >> (i < 16 ? 0 : 4)) & 15) - 8],
])("%s keeps each weight to within one step", (quant, step, level) => {
  for (const weights of [Float32Array.from({ length: 32 }, (_, i) => Math.sin(i * 7)), new Float32Array(32)]) {
    const block = Buffer.alloc(32 * ENCODINGS[quant].bytesPerWeight);
    ENCODINGS[quant].write(weights, block);
    const errors = weights.map((weight, i) => Math.abs(weight - level(block, i) * fromHalf(block.readUInt16LE())));
    expect(Math.max(...errors)).toBeLessThan(step);
  }
});

test("a fitted four-bit scale is closer than the one that the block's peak gives", () => {
  const weights = Float32Array.from({ length: 32 }, (_, i) => Math.sin(i * 7));
  const block = Buffer.alloc(18);
  ENCODINGS.Q4_0.write(weights, block);
  const error = (rounded) => weights.reduce((sum, weight, i) => sum + (weight - rounded(weight, i)) ** 2, 0);
  const step = weights.reduce((peak, weight) => (Math.abs(weight) > Math.abs(peak) ? weight : peak)) / -8;
  const fitted = error(
    (_, i) => (((block[2 + (i % 16)] >> (i < 16 ? 0 : 4)) & 15) - 8) * fromHalf(block.readUInt16LE()),
  );
  expect(fitted).toBeLessThan(error((weight) => Math.min(7, Math.round(weight / step)) * step));
});

test("Granite's multipliers are kept under its own name", async () => {
  const multipliers = { attention_multiplier: 0.5, embedding_multiplier: 12, residual_multiplier: 0.25 };
  const config = { architectures: ["GraniteForCausalLM"], logits_scaling: 8, ...multipliers };
  expect((await gguf(await imported(tinyModel({ config })), { allowLocalFile: true })).metadata).toMatchObject({
    "general.architecture": "granite",
    "granite.block_count": 1,
    "granite.attention.scale": 0.5,
    "granite.embedding_scale": 12,
    "granite.residual_scale": 0.25,
    "granite.logit_scale": 8,
  });
});

test("layers get four bits, the embedding and output eight, and norms stay exact", async () => {
  const { tensorInfos } = await gguf(await imported(tinyModel()), { allowLocalFile: true });
  expect(Object.fromEntries(tensorInfos.map(({ name, dtype }) => [name, GGMLQuantizationType[dtype]]))).toMatchObject({
    "token_embd.weight": "Q8_0",
    "output.weight": "Q8_0",
    "output_norm.weight": "F32",
    "blk.0.ffn_down.weight": "Q4_0",
  });
});

test("the two halves of each query head are interleaved", async () => {
  const folder = tinyModel();
  const path = await imported(`${folder}:f16`);
  const { tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  const start = Number(tensorDataOffset + tensorInfos.find(({ name }) => name === "blk.0.attn_q.weight").offset);
  const file = readFileSync(path);
  const row = (n) => Float32Array.from({ length: 64 }, (_, i) => fromHalf(file.readUInt16LE(start + (n * 64 + i) * 2)));
  const source = (await listTensors(folder)).get("model.layers.0.self_attn.q_proj.weight");
  for (const [to, from] of Object.entries({ 0: 0, 1: 16, 2: 1, 31: 31, 32: 32, 33: 48 })) {
    expect(row(Number(to))).toEqual(await readWeights(source, from * 64, 64));
  }
});

test("shards and another float type give the same file", async () => {
  const sharded = readFileSync(await imported(tinyModel({ shards: 3, type: "F32" })));
  expect(sharded.equals(readFileSync(await imported(tinyModel())))).toBe(true);
});

test.each([
  [{ config: { architectures: ["Qwen2ForCausalLM"] } }, /architecture is Qwen2ForCausalLM/],
  [{ config: { rope_scaling: { type: "yarn" } } }, /yarn rope scaling/],
  [{ config: { architectures: ["SmolLM3ForCausalLM"], no_rope_layers: [0] } }, /layers without rotation/],
  [{ config: { use_sliding_window: true } }, /sliding window/],
  [{ config: { num_hidden_layers: 2 } }, /no model.layers.1.input_layernorm/],
  [{ config: { hidden_size: "wide" } }, /config.json.*hidden_size/],
  [{ tokenizer: { model: { type: "BPE", byte_fallback: true } } }, /tokenizer is SentencePiece/],
  [{ tokenizer: { pre_tokenizer: { type: "Whitespace" } } }, /split by Whitespace/],
])("%j is refused by name", async (options, message) => {
  await expect(imported(tinyModel(options))).rejects.toThrow(message);
});

test("weights that are cut short, or only a pointer, are refused", async () => {
  const files = tinyModelFiles();
  const withWeights = (bytes) => imported(folderWith({ ...files, "model.safetensors": bytes }));
  await expect(withWeights(files["model.safetensors"].subarray(0, -1))).rejects.toThrow(/cut short/);
  await expect(withWeights("version https://git-lfs.github.com/spec/v1\n")).rejects.toThrow(/Git LFS pointer/);
  await expect(imported(join(folderWith({ "empty/": "" }), "empty"))).rejects.toThrow(/no GGUF file and no safet/);
  await expect(imported(`${tinyModel()}:Q2_K`)).rejects.toThrow(/Q4_0, Q8_0, F16/);
});
