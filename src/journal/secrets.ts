import { KEY_VARIABLES } from "../model/providers/list.ts";

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PAT)$/i;
/** No space, quote or path, so it is the same inside JSON, and is no ordinary setting. */
const KEY_SHAPE = /^(?![/~.])[!#-[\]-~]{8,}$/;

/** Local servers are often given a plain word for a key, and that word must stay readable elsewhere. */
function isKey(name: string, value: string): boolean {
  if (!KEY_SHAPE.test(value)) return false;
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
  if (KEY_VARIABLES.includes(name)) return isMixed || value.length >= 12;
  return SECRET_NAME.test(name) && isMixed && value.length >= 16;
}

/** The keys in an environment, which must reach neither the model nor anything that is stored. */
export class Secrets {
  /** Longest first, in case one key holds another. */
  readonly #keys: { key: string; mask: string }[];

  constructor(env: Record<string, string | undefined> = {}) {
    this.#keys = Object.entries(env)
      .map(([name, value = ""]) => ({ name, key: value.trim(), mask: `[hidden ${name.replace(/\W/g, "_")}]` }))
      .filter(({ name, key }) => isKey(name, key))
      .sort((a, b) => b.key.length - a.key.length || (a.name < b.name ? -1 : 1));
  }

  mask(text: string): string {
    return this.#keys.reduce((masked, { key, mask }) => masked.replaceAll(key, mask), text);
  }

  /** {@link mask} for every text in a JSON value. One without a key comes back as it is. */
  maskAll<T>(value: T): T {
    const json = this.#keys.length > 0 ? JSON.stringify(value) : "";
    if (!this.#keys.some(({ key }) => json.includes(key))) return value;
    return JSON.parse(json, (_, each) => (typeof each === "string" ? this.mask(each) : each));
  }

  /** A model that writes back a file which it read has only the masks. The file keeps the keys that it `held`. */
  unmask(bytes: Uint8Array, held: Buffer): Uint8Array {
    const kept = this.#keys.filter(({ key }) => held.includes(key));
    if (kept.length === 0) return bytes;
    const written = Buffer.from(bytes).toString("latin1");
    return Buffer.from(
      kept.reduce((text, { key, mask }) => text.replaceAll(mask, () => key), written),
      "latin1",
    );
  }
}
