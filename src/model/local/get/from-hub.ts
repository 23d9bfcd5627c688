import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { writeWhole } from "../../../system/files.ts";
import type { OpenOptions } from "../../model.ts";
import { readOptionalJson } from "../import/json-file.ts";
import { ENCODINGS } from "../import/quantize.ts";
import { weightFiles } from "../import/safetensors.ts";
import { fillFolder, modelsFolder } from "./cache.ts";
import { chooseGguf } from "./choose.ts";
import { downloadAll } from "./download.ts";
import { importOnce, importQuant } from "./from-folder.ts";
import { type HubFile, listFiles } from "./hub.ts";

export interface HubName {
  repo: string;
  quant?: string;
}

const SMALL_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "chat_template.jinja",
  "model.safetensors.index.json",
];

/** Which file a name stands for. It is written last, and lets a cached model open without the network. */
const Pointer = z.object({ version: z.literal(1), file: z.string() });

export async function cachedGguf(name: HubName, options: OpenOptions): Promise<string | undefined> {
  const pointer = await readOptionalJson(pointerOf(name, options), Pointer).catch(() => undefined);
  const path = pointer && join(folderOf(name, options), pointer.file);
  return path && existsSync(path) ? path : undefined;
}

export async function ggufFromHub(name: HubName, options: OpenOptions): Promise<string> {
  const cached = await cachedGguf(name, options);
  if (cached) return cached;
  const files = await listFiles(name.repo, options);
  const paths = files.map((file) => file.path);
  const parts = chooseGguf(paths, name.quant, name.repo);
  const folder = folderOf(name, options);
  return fillFolder(folder, options, async () => {
    await downloadAll(named(files, parts), folder, `Downloading ${name.repo}`, options);
    const file = basename(parts[0] ?? (await downloadAndImport(name, files, options)));
    await writeWhole(pointerOf(name, options), JSON.stringify({ version: 1, file }));
    return join(folder, file);
  });
}

async function downloadAndImport(name: HubName, files: HubFile[], options: OpenOptions): Promise<string> {
  const quant = importQuant(name.quant);
  const target = join(folderOf(name, options), `${quant}.gguf`);
  if (existsSync(target)) return target;
  const source = join(folderOf(name, options), "source");
  const label = `Downloading ${name.repo}`;
  await mkdir(source, { recursive: true });
  await downloadAll(named(files, SMALL_FILES), source, label, { ...options, onProgress: undefined });
  const { describeLlama } = await import("../import/llama.ts");
  await describeLlama(source);
  const weights = named(files, await weightFiles(source));
  const mostWeights = weights.reduce((sum, file) => sum + file.size, 0) / 2;
  await downloadAll(weights, source, label, options, mostWeights * ENCODINGS[quant].bytesPerWeight);
  await importOnce(source, target, quant, name.repo, options);
  await rm(source, { recursive: true });
  return target;
}

function named(files: HubFile[], paths: string[]): HubFile[] {
  return files.filter((file) => paths.includes(file.path));
}

/** The hub ignores the case of a name. */
function folderOf({ repo }: HubName, options: OpenOptions): string {
  return join(modelsFolder(options.env), "hub", repo.toLowerCase());
}

function pointerOf(name: HubName, options: OpenOptions): string {
  return join(folderOf(name, options), `${name.quant?.toUpperCase() ?? "default"}.json`);
}
