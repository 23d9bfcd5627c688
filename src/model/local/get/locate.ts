import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { UsageError } from "../../../errors.ts";
import type { OpenOptions } from "../../model.ts";
import { gigabytes } from "./cache.ts";
import { ggufFromFolder } from "./from-folder.ts";
import { cachedGguf, ggufFromHub, type HubName } from "./from-hub.ts";
import { HubRefusal } from "./hub.ts";

export const DEFAULT: HubName = { repo: "unsloth/Qwen3.5-4B-GGUF", quant: "Q4_K_M" };
const FALLBACK: HubName = { repo: "HuggingFaceTB/SmolLM3-3B" };
const SMALLEST: HubName = { repo: "HuggingFaceTB/SmolLM2-1.7B-Instruct" };
const MEMORY_FOR_DEFAULT = 6e9;

interface Located {
  /** Opens the same model from any folder. */
  id: string;
  /** A GGUF file. */
  path: string;
}

/** Finds, downloads or imports what follows `local:`. What is on the disk comes before a hub name. */
export async function locate(name: string, options: OpenOptions): Promise<Located> {
  const onDisk = (path: string) => resolve(path.replace(/^~(?=[/\\])/, () => options.env.HOME || homedir()));
  const withQuant = existsSync(onDisk(name)) ? null : name.match(/^(.+):(\w[\w.-]*)$/);
  const [, base = name, quant] = withQuant ?? [];
  const path = onDisk(base);
  if (existsSync(path)) {
    if (!statSync(path).isDirectory()) return { id: idOf(path), path };
    return { id: idOf(path, quant), path: await ggufFromFolder(path, quant, options) };
  }
  const repo = base.match(/^(?:(?:https:\/\/)?(?:huggingface|hf)\.co\/)?(\w[\w.-]*\/\w[\w.-]*)\/?$/)?.[1];
  if (repo && !/\.(gguf|safetensors)$/.test(repo)) return fromHub({ repo, quant }, options);
  throw new UsageError(
    `There is no model at ${path}. After local: put a GGUF file, a folder of safetensors, or a hub name such as ${DEFAULT.repo}:${DEFAULT.quant}.`,
  );
}

/** The model for a run that names none. Any but the default comes with a notice. */
export async function locateDefault(memoryBytes: number, options: OpenOptions): Promise<Located> {
  const fallBack = (name: HubName, because: string, cure: string) => {
    const text = `Using the small model ${name.repo}, because ${because}. For better work, ${cure}.`;
    options.onProgress?.({ type: "notice", text });
    return fromHub(name, options);
  };
  const ifRefused = (name: HubName, next: HubName) => (error: unknown) => {
    if (!(error instanceof HubRefusal)) throw error;
    return fallBack(next, `the hub refused ${name.repo}`, "use -m local:FILE.gguf or a hosted model");
  };
  if (memoryBytes < MEMORY_FOR_DEFAULT) {
    const because = `${gigabytes(memoryBytes)} of memory is too little for the default`;
    return fallBack(SMALLEST, because, "name a hosted model with -m");
  }
  if (!(await cachedGguf(DEFAULT, options))) {
    const better = `-m ${idOf(DEFAULT.repo, DEFAULT.quant)}`;
    const because = "it is already downloaded";
    if (await cachedGguf(FALLBACK, options)) return fallBack(FALLBACK, because, `use ${better} or a hosted model`);
    if (await cachedGguf(SMALLEST, options)) {
      return fallBack(SMALLEST, because, `use ${better}, -m ${idOf(FALLBACK.repo)} or a hosted model`);
    }
  }
  return fromHub(DEFAULT, options).catch(ifRefused(DEFAULT, FALLBACK)).catch(ifRefused(FALLBACK, SMALLEST));
}

async function fromHub(name: HubName, options: OpenOptions): Promise<Located> {
  return { id: idOf(name.repo, name.quant), path: await ggufFromHub(name, options) };
}

function idOf(name: string, quant?: string): string {
  return quant ? `local:${name}:${quant}` : `local:${name}`;
}
