import { createWriteStream, existsSync, statSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf, UsageError } from "../../../errors.ts";
import { writeThroughDraft } from "../../../system/files.ts";
import { hashJson } from "../../../system/hash.ts";
import type { OpenOptions } from "../../model.ts";
import { QUANTS, type Quant } from "../import/quantize.ts";
import { fillFolder, modelsFolder, requireSpace } from "./cache.ts";
import { chooseGguf } from "./choose.ts";

/** The GGUF file in a user's folder, or the import of its safetensors, which is made again if they change. */
export async function ggufFromFolder(source: string, quant: string | undefined, options: OpenOptions): Promise<string> {
  const names = await readdir(source).catch((error: unknown) => {
    throw new UsageError(`Cannot read ${source} (${messageOf(error)}). Check its permissions.`);
  });
  const [ready] = chooseGguf(names, quant, source);
  if (ready) return join(source, ready);
  const stamps = names
    .toSorted()
    .filter((name) => /\.(json|jinja|safetensors)$/.test(name))
    .map((name) => statSync(join(source, name), { throwIfNoEntry: false }))
    .map((stats) => [stats?.size, stats?.mtimeMs]);
  const key = hashJson([source, stamps]);
  const folder = join(modelsFolder(options.env), "imported", key.slice(0, 16));
  const type = importQuant(quant);
  const target = join(folder, `${type}.gguf`);
  if (!existsSync(target)) {
    await fillFolder(folder, options, () => importOnce(source, target, type, basename(source), options));
  }
  return target;
}

export function importQuant(wanted = "Q4_0"): Quant {
  const quant = QUANTS.find((known) => known === wanted.toUpperCase());
  if (!quant) throw new UsageError(`Safetensors cannot be imported as ${wanted}. Use one of ${QUANTS.join(", ")}.`);
  return quant;
}

/** Writes `target`, in a folder that the caller has locked, unless it is there. */
export async function importOnce(source: string, target: string, quant: Quant, name: string, options: OpenOptions) {
  if (existsSync(target)) return;
  const { llamaAsGguf } = await import("../import/llama.ts");
  const { size, pieces } = await llamaAsGguf(source, quant);
  async function* counted() {
    let doneBytes = 0;
    for await (const piece of pieces) {
      options.signal?.throwIfAborted();
      yield piece;
      doneBytes += piece.length;
      options.onProgress?.({ type: "progress", label: `Importing ${name}`, doneBytes, totalBytes: size });
    }
  }
  const folder = dirname(target);
  const abandoned = (await readdir(folder)).filter((file) => /\.gguf\..*\.part$/.test(file));
  for (const file of abandoned) await rm(join(folder, file), { force: true });
  await requireSpace(folder, size);
  await writeThroughDraft(target, (draft) => pipeline(counted, createWriteStream(draft, { flush: true })));
}
