import { createHash } from "node:crypto";
import { createReadStream, existsSync, realpathSync, statSync } from "node:fs";
import { appendFile, mkdir, readdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";
import { readRange, writeThroughDraft } from "../../../system/files.ts";
import { hashStream } from "../../../system/hash.ts";

/** About 27,000 tokens of a 3B model. */
const MAX_BYTES = 2e9;

/** A file that has been in the writing this long belongs to a process that died. */
const ABANDONED_MS = 3_600_000;

const CHECKSUM_BYTES = 32;

/**
 * The evaluated states of fixed prompts, a file for each: llama.cpp's own format, followed by a checksum. Any fault
 * of the disk or of a file counts as the state not being there. Processes may share the folder.
 */
export class SavedStates {
  readonly #folder: string;
  readonly #origin: string;
  readonly #maxBytes: number;

  constructor(folder: string, modelPath: string, context: LlamaContext, maxBytes = MAX_BYTES) {
    const { size, mtimeMs } = statSync(modelPath);
    const { llama, gpuLayers } = context.model;
    const build = [llama.llamaCppRelease, llama.gpu, gpuLayers, process.arch];
    const layout = [context.totalSequences, context.flashAttention, context.kvCacheKeyType, context.kvCacheValueType];
    this.#folder = folder;
    this.#origin = JSON.stringify([realpathSync(modelPath), size, mtimeMs, build, layout]);
    this.#maxBytes = maxBytes;
  }

  /** Replaces what `sequence` holds with the state of exactly these tokens, if that was saved. */
  async restore(tokens: Token[], sequence: LlamaContextSequence): Promise<boolean> {
    const path = this.#pathOf(tokens);
    try {
      // llama.cpp trusts the file: a damaged one could end the process, or silently change the replies.
      const length = (await stat(path)).size - CHECKSUM_BYTES;
      const expected = await checksumOf(path, length);
      if (!expected.equals(await readRange(path, length, CHECKSUM_BYTES))) throw new Error(`${path} is damaged.`);
      await sequence.clearHistory();
      await sequence.loadStateFromFile(path, { acceptRisk: true });
    } catch {
      await rm(path, { force: true }).catch(() => {});
      return false;
    }
    await utimes(path, new Date(), new Date()).catch(() => {});
    return true;
  }

  /** Saves what `sequence` holds, unless that is done already, and removes the least recently used to make room. */
  async save(sequence: LlamaContextSequence): Promise<void> {
    const path = this.#pathOf(sequence.contextTokens);
    if (existsSync(path)) return;
    try {
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await writeThroughDraft(path, async (draft) => {
        await writeFile(draft, "", { mode: 0o600 });
        const { fileSize } = await sequence.saveStateToFile(draft);
        if (fileSize > this.#maxBytes || fileSize !== (await stat(draft)).size) throw new Error("It cannot be kept.");
        await appendFile(draft, await checksumOf(draft, fileSize));
      });
      await this.#evict();
    } catch {
      // The prompt is read again next time.
    }
  }

  #pathOf(tokens: Token[]): string {
    const key = createHash("sha256").update(this.#origin).update(Uint32Array.from(tokens));
    return join(this.#folder, `${key.digest("hex")}.state`);
  }

  async #evict(): Promise<void> {
    const files = (await readdir(this.#folder)).flatMap((name) => {
      const path = join(this.#folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, size: stats.size, usedAt: stats.mtimeMs }] : [];
    });
    let bytes = 0;
    for (const { path, size, usedAt } of files.toSorted((a, b) => b.usedAt - a.usedAt)) {
      const unfinished = path.endsWith(".part");
      if (!unfinished) bytes += size;
      if (unfinished ? Date.now() - usedAt > ABANDONED_MS : bytes > this.#maxBytes) await rm(path, { force: true });
    }
  }
}

async function checksumOf(path: string, length: number): Promise<Buffer> {
  return Buffer.from(await hashStream(createReadStream(path, { end: length - 1, highWaterMark: 1 << 22 })), "hex");
}
