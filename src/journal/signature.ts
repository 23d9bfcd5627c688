/**
 * Each line is signed, with all before it, under a key that only this user has. So a journal can be moved, but not
 * made or altered by anybody else. The times are left out: they grant nothing.
 */
import { createHash, createHmac, randomBytes } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { configFolder } from "../system/config-folder.ts";
import { draftIn, entryAt } from "../system/files.ts";

const KEY_FILE = "journal.key";

/** With no home to write in, as in some containers, the key lasts as long as the temporary folder. */
function keyFolders(): string[] {
  return [configFolder(process.env), join(tmpdir(), `milepost-key-${process.getuid?.() ?? "user"}`)];
}

export const keyFiles = (): string[] => keyFolders().map((folder) => join(folder, KEY_FILE));

function keyIn(folder: string, isShared: boolean): Buffer | undefined {
  const path = join(folder, KEY_FILE);
  // Anybody can put a key of their own in the temporary folder.
  const isOurs = (each: string) => entryAt(each)?.uid === (process.getuid?.() ?? 0);
  try {
    const key = isShared && ![folder, path].every(isOurs) ? undefined : fs.readFileSync(path);
    return key && key.length >= 32 ? key : undefined;
  } catch {
    return undefined;
  }
}

/** Of two processes that make a key at once, one wins, and both use that. */
function makeKeyIn(folder: string): void {
  const draft = draftIn(folder);
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    fs.linkSync(draft, join(folder, KEY_FILE));
  } catch {
    // There is one by now, or the next folder is tried.
  }
  if (entryAt(draft)) fs.rmSync(draft);
}

export function userKeys(): Buffer[] {
  return keyFolders().flatMap((folder, index) => keyIn(folder, index > 0) ?? []);
}

/** Made at its first use. Undefined if there is nowhere to keep one. */
export function signingKey(): Buffer | undefined {
  for (const [index, folder] of keyFolders().entries()) {
    if (!entryAt(join(folder, KEY_FILE))) makeKeyIn(folder);
    const key = keyIn(folder, index > 0);
    if (key) return key;
  }
  return undefined;
}

/** The lines of a journal so far. */
export class Chain {
  #hash = createHash("sha256");

  /** `body` is a line up to its signature. */
  with(body: Buffer): Chain {
    const times = /^\{"seq":\d+,"at":"[^"]*",/.exec(body.toString("latin1", 0, 80))?.[0] ?? "";
    const next = new Chain();
    next.#hash = this.#hash.copy().update(body.subarray(times.length)).update("\n");
    return next;
  }

  signature(key: Buffer): string {
    return createHmac("sha256", key).update(this.#hash.copy().digest()).digest("hex").slice(0, 32);
  }
}
