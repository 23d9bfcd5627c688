import { stat } from "node:fs/promises";
import { messageOf, UsageError } from "../../errors.ts";
import { gigabytes, modelsFolder } from "../../model/local/get/cache.ts";
import { DEFAULT, locate, locateDefault } from "../../model/local/get/locate.ts";
import { memoryLimit, threadsSetting, usableCores } from "../../model/local/machine.ts";
import type { OpenOptions } from "../../model/model.ts";
import { requireLlama } from "../../model/optional-packages.ts";
import { readRange } from "../../system/files.ts";
import { plural } from "../../text/amounts.ts";
import type { Env } from "../settings/sources.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";
import { freeBytes, refuseUnwritable } from "./folders.ts";

/** Enough for any embedded model. SmolLM3 needs most: its 6.2 GB download, and the import beside it. */
const ROOM_FOR_A_MODEL = 8.2e9;

/** What the embedded models take once open, with their context. */
const AMPLE_MEMORY = 6e9;

/** A signal that has already fired stops the search at the first step that would download or import. */
async function findOnDisk(name: string | undefined, env: Env) {
  const signal = AbortSignal.abort();
  let notice = "";
  const options: OpenOptions = {
    env,
    signal,
    onProgress(progress) {
      if (progress.type === "notice") notice = progress.text;
    },
  };
  const search = name ? locate(name, options) : locateDefault(memoryLimit(), options);
  const found = await search.catch((error: unknown) => {
    if (error !== signal.reason) throw error;
  });
  return { found, notice };
}

/** `name` is what follows `local:`. Nothing is downloaded, and no weights are loaded. */
export async function examineLocalModel(name: string | undefined, env: Env): Promise<Finding> {
  requireLlama(name);
  const { found, notice } = await findOnDisk(name, env);
  if (found) {
    const magic = (await readRange(found.path, 0, 4)).toString();
    if (magic !== "GGUF") throw new UsageError(`${found.path} is not a GGUF file. Name one, or get it again.`);
    const { size } = await stat(found.path);
    return ok("model", `${found.id} is on this machine (${gigabytes(size)}). ${notice}`.trim());
  }
  const folder = modelsFolder(env);
  const elsewhere = "set MILEPOST_CACHE_DIR to another folder";
  refuseUnwritable(folder, elsewhere);
  const free = freeBytes(folder);
  const what = name ? `local:${name}` : notice ? "It" : `The default model, ${DEFAULT.repo}:${DEFAULT.quant},`;
  const detail = `${notice} ${what} is not in the cache. The first run gets it, into ${folder} (${gigabytes(free)} free).`;
  if (free >= ROOM_FOR_A_MODEL) return ok("model", detail.trim());
  return warning("model", `${detail.trim()} That may be too little: make room, or ${elsewhere}.`);
}

export function examineMemory(env: Env): Finding {
  const memory = memoryLimit();
  const fixed = threadsSetting(env);
  const threads = fixed ? plural(fixed, "thread") : `${plural(usableCores(), "thread")} at most, as cores are free`;
  const detail = `${gigabytes(memory)}, and ${threads}.`;
  if (memory >= AMPLE_MEMORY) return ok("memory", detail);
  return warning("memory", `${detail} Only a small model fits: lower --context, or name a hosted model with -m.`);
}

export async function examineLlama(): Promise<Finding> {
  try {
    const { getLlama } = await import("node-llama-cpp");
    const llama = await getLlama({ build: "never", skipDownload: true, progressLogs: false, logger() {} });
    // The Vulkan build loads wherever Vulkan's library is installed, with or without a device.
    const device = llama.supportsGpuOffloading ? `a GPU (${llama.gpu})` : "the CPU";
    await llama.dispose();
    return ok("llama.cpp", `It loads, and uses ${device}.`);
  } catch (error) {
    const cure = "Install Milepost again with its optional dependencies, or name a model on a server with -m.";
    return problem(
      "llama.cpp",
      `It does not load on ${process.platform} ${process.arch} (${messageOf(error)}). ${cure}`,
    );
  }
}
