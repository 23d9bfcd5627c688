import { open } from "node:fs/promises";
import { getLlama, type LlamaContext, LlamaLogLevel, type LlamaModel } from "node-llama-cpp";
import { messageOf, UsageError } from "../../../errors.ts";
import { FEWEST_UNGUIDED_PARAMETERS, type OpenOptions } from "../../model.ts";
import { memoryLimit, usableCores } from "../machine.ts";

/** More costs memory at once, and takes a laptop many minutes to read. */
const DEFAULT_MAX_CONTEXT = 32_768;

/** A context's memory is cleared at every start, which takes seconds, and a small model is asked only short things. */
const SMALL_MODEL_MAX_CONTEXT = 16_384;

/** A second conversation is kept only if both together need no more than this share of the memory. */
const SHARE_FOR_TWO = 0.25;

/** Loads a GGUF file with a prebuilt llama.cpp. Disposing of `context.model.llama` frees everything. */
export async function loadContext(
  path: string,
  wantedThreads: number | undefined,
  options: OpenOptions,
): Promise<LlamaContext> {
  await requireGguf(path);
  let firstError: string | undefined;
  const llama = await getLlama({
    build: "never",
    skipDownload: true,
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
    logger(_level, message) {
      firstError ??= message.trim();
    },
  }).catch((error: unknown) => {
    throw new UsageError(
      `llama.cpp does not start on this ${process.platform} ${process.arch} machine (${messageOf(error)}). Install Milepost again with its optional dependencies, or name a model on a server with -m.`,
    );
  });
  try {
    const threads = wantedThreads ?? Math.min(usableCores(), llama.cpuMathCores);
    llama.maxThreads = threads;
    const model = await llama.loadModel({ modelPath: path, loadSignal: options.signal });
    const most = options.contextTokens ?? defaultContext(model);
    const sequences = (await hasRoomForTwo(model, most)) ? 2 : 1;
    const contextSize = options.contextTokens ?? { max: most };
    // On a CPU, flash attention writes up to half as fast, and reads a prompt hardly faster.
    const flashAttention = model.gpuLayers > 0 ? "auto" : false;
    return await model.createContext({ contextSize, sequences, threads, flashAttention, createSignal: options.signal });
  } catch (error) {
    await llama.dispose();
    options.signal?.throwIfAborted();
    throw new UsageError(
      `Cannot load ${path}: ${firstError ?? messageOf(error)}. If the file is damaged, delete it and get it again; if memory is short, use a smaller model or --context.`,
    );
  }
}

function defaultContext({ gpuLayers, fileInsights, trainContextSize }: LlamaModel): number {
  const isSmall = gpuLayers === 0 && fileInsights.totalParameters < FEWEST_UNGUIDED_PARAMETERS;
  return Math.min(trainContextSize, isSmall ? SMALL_MODEL_MAX_CONTEXT : DEFAULT_MAX_CONTEXT);
}

async function hasRoomForTwo(model: LlamaModel, contextSize: number): Promise<boolean> {
  if (model.gpuLayers > 0) return false;
  const needs = await model.fileInsights.estimateContextResourceRequirementsV2({
    contextSize,
    modelGpuLayers: 0,
    sequences: 2,
    flashAttention: false,
  });
  return needs.cpuRam <= memoryLimit() * SHARE_FOR_TWO;
}

async function requireGguf(path: string): Promise<void> {
  const file = await open(path).catch((error: unknown) => {
    throw new UsageError(`Cannot read ${path} (${messageOf(error)}). Check its permissions.`);
  });
  const { buffer } = await file.read(Buffer.alloc(4)).finally(() => file.close());
  if (buffer.toString() === "GGUF") return;
  throw new UsageError(`${path} is not a GGUF file. Name a GGUF file or, for safetensors, the folder that holds them.`);
}
