import { startAtEnd } from "../../text/clip.ts";

/** Shorter keys are stand-ins such as "none" or "ollama". Removing those would damage ordinary text. */
const SHORTEST_SECRET = 8;
const MARK = "[key removed]";

export function redact(text: string, keys: (string | undefined)[]): string {
  return keys.reduce<string>((rest, key) => (isSecret(key) ? rest.replaceAll(key, MARK) : rest), text);
}

/** The same bytes less the key, even where it is split between chunks. Only a possible start of it is held back. */
export async function* redactBytes(chunks: AsyncIterable<Uint8Array>, key: string | undefined): AsyncIterable<Buffer> {
  let held = "";
  for await (const chunk of chunks) {
    const text = redact(held + Buffer.from(chunk).toString("latin1"), [key]);
    const safe = text.length - (isSecret(key) ? startAtEnd(text, key.slice(0, -1)) : 0);
    held = text.slice(safe);
    yield Buffer.from(text.slice(0, safe), "latin1");
  }
  if (held) yield Buffer.from(held, "latin1");
}

function isSecret(key: string | undefined): key is string {
  return key !== undefined && key.length >= SHORTEST_SECRET;
}
