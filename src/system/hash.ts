import { createHash, type Hash } from "node:crypto";

/** SHA-256, in hexadecimal. */
export function hashBytes(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

export function hashJson(value: unknown): string {
  return hashBytes(JSON.stringify(value));
}

/** A short name for a value, the same whenever its JSON is. */
export function digest(value: unknown): string {
  return hashJson(value).slice(0, 16);
}

export async function hashStream(
  chunks: AsyncIterable<Uint8Array> | Uint8Array[],
  hash: Hash = createHash("sha256"),
): Promise<string> {
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

/** The id that git gives to content of `size` bytes. */
export function gitBlobId(chunks: AsyncIterable<Uint8Array> | Uint8Array[], size: number): Promise<string> {
  return hashStream(chunks, createHash("sha1").update(`blob ${size}\0`));
}

/** How a page's Content-Security-Policy names an inline script or style. */
export function policyHash(source: string): string {
  return `sha256-${createHash("sha256").update(source).digest("base64")}`;
}
