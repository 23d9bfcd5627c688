import type { LlamaModel, Token } from "node-llama-cpp";

/** Byte-level vocabularies write each unprintable byte as a character from U+0100 on, in this order. */
const UNPRINTABLE = Array.from({ length: 174 }, (_, byte) => byte).filter(
  (byte) => byte <= 32 || (byte >= 127 && byte <= 160) || byte === 173,
);

const RWKV_ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/**
 * The bytes that a token stands for, read from the vocabulary. llama.cpp's own detokenizer is not used, because for
 * many models it drops the space before punctuation, which changes commands and code.
 */
export function bytesOf(token: Token, model: LlamaModel): Buffer {
  const { model: kind, tokens } = model.fileInfo.metadata.tokenizer.ggml;
  const text = tokens[token] ?? "";
  const { normal, byte, unused } = model.getTokenAttributes(token);
  if (unused) return Buffer.alloc(0);
  if (kind === "rwkv") return Buffer.from(text.replace(/\\(x..|.)/gs, unescapeRwkv), "latin1");
  if (byte && /^<0x..>$/.test(text)) return Buffer.from(text.slice(3, 5), "hex");
  if (!normal) return Buffer.from(text);
  if (kind !== "gpt2") return Buffer.from(text.replaceAll("▁", " "));
  return Buffer.from([...text].map((char) => UNPRINTABLE[char.charCodeAt(0) - 256] ?? char.charCodeAt(0)));
}

function unescapeRwkv(_: string, code: string): string {
  return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (RWKV_ESCAPES[code] ?? code);
}

export function textOfTokens(tokens: Token[], model: LlamaModel): string {
  return Buffer.concat(tokens.map((token) => bytesOf(token, model))).toString();
}

/** Gives the text of each token in turn, holding back a character until all its bytes have come. */
export function tokenDecoder(model: LlamaModel): (token: Token) => string {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return (token) => decoder.decode(bytesOf(token, model), { stream: true });
}
