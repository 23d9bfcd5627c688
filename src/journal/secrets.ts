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

/** Hiding a value such as `1` or `test` would garble all output. */
function isWorthHiding(name: string, value: string): boolean {
  return value.length >= (SECRET_NAME.test(name) ? 4 : 8);
}

type Environment = Record<string, string | undefined>;
type Hidden = { key: string; mask: string };

/** Longest first, in case one holds another. */
function hiddenAmong(variables: [string, string | undefined][], isHidden: typeof isKey): Hidden[] {
  return variables
    .map(([name, value = ""]) => ({ name, key: value.trim(), mask: `[hidden ${name.replace(/\W/g, "_")}]` }))
    .filter(({ name, key }) => isHidden(name, key))
    .sort((a, b) => b.key.length - a.key.length || (a.name < b.name ? -1 : 1));
}

function masked(text: string, hidden: Hidden[]): string {
  return hidden.reduce((rest, { key, mask }) => rest.replaceAll(key, mask), text);
}

/** The keys in an environment, which must reach neither the model nor anything that is stored. */
export class Secrets {
  readonly #keys: Hidden[];
  readonly #passed: Hidden[];

  constructor(env: Environment = {}, passed: Environment = {}) {
    const variables = [...Object.entries(env), ...Object.entries(passed)];
    this.#keys = hiddenAmong(variables, isKey);
    this.#passed = hiddenAmong(Object.entries(passed), isWorthHiding);
  }

  mask(text: string): string {
    return masked(text, this.#keys);
  }

  /** For a command's output, in which the values passed to it are hidden too. Elsewhere they may be ordinary words. */
  maskOutput(text: string): string {
    return masked(this.mask(text), this.#passed);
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
