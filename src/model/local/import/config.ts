import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../../errors.ts";
import { field, type Metadata } from "./gguf.ts";
import { readJson } from "./json-file.ts";

export const USE_GGUF = "Use a GGUF build of this model instead: local:FILE.gguf or local:OWNER/REPO-GGUF.";

/** The architectures that have Llama's tensors, by llama.cpp's name and then by their class in transformers. */
const ARCHITECTURES = { llama: "LlamaForCausalLM", smollm3: "SmolLM3ForCausalLM", granite: "GraniteForCausalLM" };

/** llama.cpp leaves the rotation out of every fourth layer of a SmolLM3, whatever its file says. */
const UNROTATED_EVERY = 4;

const size = z.int().positive();
const Kind = z.object({ model_type: z.string().optional(), architectures: z.array(z.string()).nullish() });
const Rope = z.object({
  rope_type: z.string().optional(),
  type: z.string().optional(),
  rope_theta: z.number().optional(),
  factor: z.number().default(8),
  low_freq_factor: z.number().default(1),
  high_freq_factor: z.number().default(4),
  original_max_position_embeddings: size.default(8192),
});
const ConfigFile = z
  .object({
    vocab_size: size,
    hidden_size: size,
    intermediate_size: size,
    num_hidden_layers: size,
    num_attention_heads: size,
    num_key_value_heads: size.nullish(),
    head_dim: size.nullish(),
    max_position_embeddings: size,
    rms_norm_eps: z.number().default(1e-6),
    rope_theta: z.number().default(10_000),
    rope_scaling: Rope.nullish(),
    rope_parameters: Rope.nullish(),
    hidden_act: z.string().default("silu"),
    attention_bias: z.boolean().default(false),
    mlp_bias: z.boolean().default(false),
    tie_word_embeddings: z.boolean().default(false),
    use_sliding_window: z.boolean().default(false),
    no_rope_layer_interval: size.default(UNROTATED_EVERY),
    no_rope_layers: z.array(z.int()).nullish(),
    attention_multiplier: z.number().default(1),
    embedding_multiplier: z.number().default(1),
    residual_multiplier: z.number().default(1),
    logits_scaling: z.number().default(1),
    bos_token_id: z.int().nullish(),
    eos_token_id: z.union([z.int(), z.array(z.int())]).nullish(),
  })
  .transform(({ rope_parameters, rope_scaling, ...config }) => {
    const rope = rope_parameters ?? rope_scaling ?? Rope.parse({});
    return {
      ...config,
      num_key_value_heads: config.num_key_value_heads ?? config.num_attention_heads,
      head_dim: config.head_dim ?? config.hidden_size / config.num_attention_heads,
      rope: { ...rope, type: rope.rope_type ?? rope.type ?? "default", theta: rope.rope_theta ?? config.rope_theta },
    };
  });

export type Config = z.infer<typeof ConfigFile> & { architecture: string };

/** Reads config.json, and refuses by name whatever the import would get wrong. */
export async function readConfig(folder: string): Promise<Config> {
  const path = join(folder, "config.json");
  const kind = await readJson(path, Kind);
  const named = kind.architectures?.[0] ?? kind.model_type ?? "unnamed";
  const [architecture] = Object.entries(ARCHITECTURES).find((names) => names.includes(named)) ?? [];
  if (!architecture) {
    throw new UsageError(
      `This model's architecture is ${named}; only Llama, SmolLM3 and Granite can be imported. ${USE_GGUF}`,
    );
  }
  const config = { ...(await readJson(path, ConfigFile)), architecture };
  const unsupported = [
    !["default", "llama3"].includes(config.rope.type) && `${config.rope.type} rope scaling`,
    config.hidden_act !== "silu" && `the ${config.hidden_act} activation`,
    (config.attention_bias || config.mlp_bias) && "bias weights",
    config.use_sliding_window && "a sliding window",
    architecture === "smollm3" && !skipsUsualRotations(config) && "its own choice of layers without rotation",
  ].find(Boolean);
  if (unsupported) throw new UsageError(`This model uses ${unsupported}, which cannot be imported. ${USE_GGUF}`);
  return config;
}

function skipsUsualRotations({ no_rope_layers, no_rope_layer_interval }: Config): boolean {
  if (!no_rope_layers) return no_rope_layer_interval === UNROTATED_EVERY;
  return no_rope_layers.every((rotates, layer) => Boolean(rotates) === ((layer + 1) % UNROTATED_EVERY !== 0));
}

export function configMetadata(config: Config): Metadata {
  const own: Metadata = {
    vocab_size: field.count(config.vocab_size),
    context_length: field.count(config.max_position_embeddings),
    embedding_length: field.count(config.hidden_size),
    feed_forward_length: field.count(config.intermediate_size),
    block_count: field.count(config.num_hidden_layers),
    "attention.head_count": field.count(config.num_attention_heads),
    "attention.head_count_kv": field.count(config.num_key_value_heads),
    "attention.key_length": field.count(config.head_dim),
    "attention.value_length": field.count(config.head_dim),
    "attention.layer_norm_rms_epsilon": field.real(config.rms_norm_eps),
    "rope.dimension_count": field.count(config.head_dim),
    "rope.freq_base": field.real(config.rope.theta),
    ...(config.architecture === "granite" && {
      "attention.scale": field.real(config.attention_multiplier),
      embedding_scale: field.real(config.embedding_multiplier),
      residual_scale: field.real(config.residual_multiplier),
      logit_scale: field.real(config.logits_scaling),
    }),
  };
  return {
    "general.architecture": field.text(config.architecture),
    "general.quantization_version": field.count(2),
    ...Object.fromEntries(Object.entries(own).map(([key, value]) => [`${config.architecture}.${key}`, value])),
  };
}

/** What Llama 3.1 divides each rotary frequency by: slow ones by the whole factor, fast ones by 1, a blend between. */
export function ropeFactors({ rope, head_dim }: Config): Float32Array {
  return Float32Array.from({ length: head_dim / 2 }, (_, pair) => {
    const turns = rope.original_max_position_embeddings / (2 * Math.PI * rope.theta ** ((2 * pair) / head_dim));
    const position = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
    const fastness = Math.min(1, Math.max(0, position));
    return 1 / ((1 - fastness) / rope.factor + fastness);
  });
}
