import { createReadStream, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, UsageError } from "../errors.ts";
import { replaceFile } from "../system/files.ts";
import { hashBytes, hashStream } from "../system/hash.ts";

export type Versions = ReturnType<typeof openVersions>;

/** Earlier versions of files, each stored once under its SHA-256. */
export function openVersions(dir: string) {
  return {
    /** Returns the hash. The bytes are on disk by then, so a journal may refer to them. */
    save(bytes: Uint8Array): string {
      const hash = hashBytes(bytes);
      if (!existsSync(join(dir, hash))) replaceFile(join(dir, hash), bytes, 0o600);
      return hash;
    },
    /** Throws a `UsageError` if the version is missing or damaged. */
    load(hash: string): Buffer {
      const path = join(dir, hash);
      const bytes = /^[0-9a-f]{64}$/.test(hash) && existsSync(path) ? readFileSync(path) : undefined;
      if (bytes && hashBytes(bytes) === hash) return bytes;
      throw new UsageError(`The saved version ${path} is missing or damaged. Restore it from a backup.`);
    },
  };
}

/** A file's SHA-256, read in pieces. Null if there is no file: nothing, or a folder. */
export async function hashFile(absolute: string): Promise<string | null> {
  try {
    return await hashStream(createReadStream(absolute));
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes(codeOf(error) ?? "")) return null;
    throw error;
  }
}
