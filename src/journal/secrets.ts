import { KEY_VARIABLES } from "../model/providers/list.ts";

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PAT)$/i;
/** No space, quote or path, so it is the same inside JSON, and is no ordinary setting. */
const KEY_SHAPE = /^(?![/~.])[!#-[\]-~]{8,}$/;
const ADDRESS_WITH_PASSWORD = /:\/\/[^/@]*:[^/@]+@/;

const isMixed = (value: string) => /\d/.test(value) && /[a-z]/i.test(value);
/** Local servers are often given a plain word for a key, and that word must stay readable elsewhere. */
const isNoWord = (value: string) => isMixed(value) || value.length >= 12;

function isKey(name: string, value: string): boolean {
  if (!KEY_SHAPE.test(value)) return false;
  if (KEY_VARIABLES.includes(name)) return isNoWord(value);
  return SECRET_NAME.test(name) && isMixed(value) && value.length >= 16;
}

/** A command can write what it was passed to a file, which a tool then reads. */
function isPassedKey(name: string, value: string): boolean {
  return KEY_SHAPE.test(value) && (SECRET_NAME.test(name) ? isNoWord(value) : ADDRESS_WITH_PASSWORD.test(value));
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
    const isHidden = (name: string, value: string) =>
      isKey(name, value) || (name in passed && isPassedKey(name, value));
    this.#keys = hiddenAmong(variables, isHidden);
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

  /** A model that writes back a file which it read has only the masks. The file keeps the values that it `held`. */
  unmask(bytes: Uint8Array, held: Buffer): Uint8Array {
    const kept = [...this.#keys, ...this.#passed].filter(({ key }) => held.includes(key));
    if (kept.length === 0) return bytes;
    const written = Buffer.from(bytes).toString("latin1");
    return Buffer.from(
      kept.reduce((text, { key, mask }) => text.replaceAll(mask, () => key), written),
      "latin1",
    );
  }
}
