import { createReadStream, createWriteStream, existsSync, statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../../errors.ts";
import { gitBlobId, hashStream } from "../../../system/hash.ts";
import type { OpenOptions } from "../../model.ts";
import { isDiskFault, requireSpace } from "./cache.ts";
import { type HubFile, hubFetch, reasonOf } from "./hub.ts";

const TRIES_WITHOUT_PROGRESS = 3;
const RETRY_MS = 300;

/**
 * Brings files into a folder that the caller has locked, continuing what an earlier try left. A file gets its name
 * only once its checksum is right. `spareBytes` must also fit on the disk.
 */
export async function downloadAll(
  files: HubFile[],
  folder: string,
  label: string,
  options: OpenOptions,
  spareBytes = 0,
): Promise<void> {
  const wanted = files.filter((file) => !existsSync(join(folder, basename(file.path))));
  const totalBytes = wanted.reduce((sum, file) => sum + file.size, 0);
  const begun = wanted.reduce((sum, file) => sum + sizeOf(partOf(file, folder)), 0);
  await requireSpace(folder, totalBytes - begun + spareBytes);
  let finished = 0;
  for (const file of wanted) {
    const part = partOf(file, folder);
    await fetchWhole(file, part, options, (bytes) =>
      options.onProgress?.({ type: "progress", label, doneBytes: finished + bytes, totalBytes }),
    );
    const chunks = createReadStream(part, { highWaterMark: 1 << 20, signal: options.signal });
    const checksum = await (file.checksum.kind === "git" ? gitBlobId(chunks, file.size) : hashStream(chunks));
    if (checksum !== file.checksum.hex) {
      await rm(part);
      throw new UsageError(`${file.path} arrived damaged (wrong checksum) and was discarded. Run the command again.`);
    }
    await rename(part, join(folder, basename(file.path)));
    finished += file.size;
  }
}

/** Named for its content, so that a file which has changed on the hub starts afresh. */
function partOf(file: HubFile, folder: string): string {
  return join(folder, `${file.checksum.hex}.part`);
}

async function fetchWhole(file: HubFile, part: string, options: OpenOptions, onBytes: (done: number) => void) {
  let furthest = sizeOf(part);
  let failures = 0;
  while (!existsSync(part) || sizeOf(part) < file.size) {
    try {
      await fetchRest(file, part, options, onBytes);
    } catch (error) {
      options.signal?.throwIfAborted();
      if (error instanceof UsageError || isDiskFault(error)) throw error;
      failures = sizeOf(part) > furthest ? 0 : failures + 1;
      furthest = Math.max(furthest, sizeOf(part));
      if (failures === TRIES_WITHOUT_PROGRESS) {
        throw new UsageError(
          `The download of ${file.path} stopped: ${reasonOf(error)}. Run the command again to continue it.`,
        );
      }
      await sleep(RETRY_MS * 2 ** failures, undefined, { signal: options.signal });
    }
  }
}

async function fetchRest(file: HubFile, part: string, options: OpenOptions, onBytes: (done: number) => void) {
  const response = await hubFetch(file.url, file.path, options, sizeOf(part));
  const continues = response.status === 206;
  let done = continues ? sizeOf(part) : 0;
  async function* counted() {
    for await (const bytes of response.body ?? []) {
      done += bytes.length;
      if (done > file.size) throw new Error("more was sent than the hub lists");
      yield bytes;
      onBytes(done);
    }
  }
  await pipeline(counted, createWriteStream(part, { flags: continues ? "a" : "w", flush: true }));
  if (done < file.size) throw new Error("the connection closed early");
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
