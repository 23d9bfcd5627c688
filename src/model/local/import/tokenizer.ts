import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../../errors.ts";
import { type Config, USE_GGUF } from "./config.ts";
import { field, type Metadata } from "./gguf.ts";
import { readJson, readOptionalJson } from "./json-file.ts";

const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4, unused: 5 };

const LLAMA_3_SPLIT = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** llama.cpp has each way of splitting text before merges built in, under a name. */
const PRE_SPLITS = new Map([
  ["ByteLevel", "gpt-2"],
  ["Digits, ByteLevel", "smollm"],
  [`${LLAMA_3_SPLIT}, ByteLevel without splitting`, "llama-bpe"],
]);

const Step = z.object({
  type: z.string(),
  pattern: z.object({ Regex: z.string().optional() }).optional(),
  individual_digits: z.boolean().optional(),
  add_prefix_space: z.boolean().optional(),
  use_regex: z.boolean().optional(),
});
const Kind = z.object({
  model: z.object({ type: z.string().default("BPE"), byte_fallback: z.boolean().nullish() }),
  normalizer: z.object({ type: z.string() }).nullish(),
  pre_tokenizer: Step.extend({ pretokenizers: z.array(Step).optional() }).nullish(),
});
const Vocabulary = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })).default([]),
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))])),
  }),
});
const TokenText = z.union([z.string(), z.object({ content: z.string() }).transform((token) => token.content)]);
const NamedTemplates = z
  .array(z.object({ name: z.string(), template: z.string() }))
  .transform((templates) => templates.find(({ name }) => name === "default")?.template);
const Settings = z.object({
  bos_token: TokenText.nullish(),
  eos_token: TokenText.nullish(),
  add_bos_token: z.boolean().nullish(),
  chat_template: z.union([z.string(), NamedTemplates]).nullish(),
});

/** The tokenizer and chat template as GGUF metadata. A tokenizer that llama.cpp would run differently is refused. */
export async function tokenizerMetadata(folder: string, config: Config): Promise<Metadata> {
  const path = join(folder, "tokenizer.json");
  const preSplit = preSplitOf(await readJson(path, Kind));
  const vocabulary = await readJson(path, Vocabulary);
  const settings = (await readOptionalJson(join(folder, "tokenizer_config.json"), Settings)) ?? {};
  const { tokens, types } = tokenTable(vocabulary, config.vocab_size);
  const idOf = (text: string | null | undefined) => (text && tokens.includes(text) ? tokens.indexOf(text) : undefined);
  const eos = idOf(settings.eos_token) ?? [config.eos_token_id].flat()[0] ?? 0;
  const addsStart = preSplit === "llama-bpe" && settings.bos_token !== null;
  const templateFile = join(folder, "chat_template.jinja");
  const template = existsSync(templateFile) ? readFileSync(templateFile, "utf8") : settings.chat_template;
  return {
    "tokenizer.ggml.model": field.text("gpt2"),
    "tokenizer.ggml.pre": field.text(preSplit),
    "tokenizer.ggml.tokens": field.texts(tokens),
    "tokenizer.ggml.token_type": field.integers(types),
    "tokenizer.ggml.merges": field.texts(vocabulary.model.merges),
    "tokenizer.ggml.bos_token_id": field.count(idOf(settings.bos_token) ?? config.bos_token_id ?? eos),
    "tokenizer.ggml.eos_token_id": field.count(eos),
    "tokenizer.ggml.add_bos_token": field.flag(settings.add_bos_token ?? addsStart),
    ...(template ? { "tokenizer.chat_template": field.text(template) } : {}),
  };
}

function preSplitOf({ model, normalizer, pre_tokenizer }: z.infer<typeof Kind>): string {
  if (model.type !== "BPE" || model.byte_fallback) refuse(model.byte_fallback ? "SentencePiece" : model.type);
  if (normalizer) refuse(`BPE with a ${normalizer.type} normalizer`);
  const steps = pre_tokenizer ? (pre_tokenizer.pretokenizers ?? [pre_tokenizer]) : [];
  const description = steps.map(describeStep).join(", ");
  return PRE_SPLITS.get(description) ?? refuse(`BPE split by ${description || "nothing"}`);
}

function describeStep(step: z.infer<typeof Step>): string {
  if (step.individual_digits === false) return "runs of digits";
  if (step.add_prefix_space) return `${step.type} with a leading space`;
  if (step.use_regex === false) return `${step.type} without splitting`;
  return step.pattern?.Regex ?? step.type;
}

function refuse(tokenizer: string): never {
  throw new UsageError(
    `This model's tokenizer is ${tokenizer}; only those of SmolLM, GPT-2 and Llama 3 can be imported. ${USE_GGUF}`,
  );
}

function tokenTable({ model, added_tokens }: z.infer<typeof Vocabulary>, size: number) {
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPE.unused);
  const put = (id: number, text: string, type: number) => {
    if (id >= size) throw new UsageError(`The tokenizer has more tokens than the model's ${size}. ${USE_GGUF}`);
    tokens[id] = text;
    types[id] = type;
  };
  for (const [text, id] of Object.entries(model.vocab)) put(id, text, TOKEN_TYPE.normal);
  for (const { id, content, special } of added_tokens) {
    put(id, content, special ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined);
  }
  return { tokens, types };
}
