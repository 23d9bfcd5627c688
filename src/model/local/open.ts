import { messageOf, UsageError } from "../../errors.ts";
import type { Model, OpenOptions } from "../model.ts";
import { promptsFolder } from "./get/cache.ts";
import { locate, locateDefault } from "./get/locate.ts";
import { memoryLimit, threadsSetting } from "./machine.ts";
import { SavedStates } from "./run/saved-states.ts";
import { FIXED_THREADS, fittedThreads } from "./run/threads.ts";

/**
 * Opens the model that follows `local:`, or the embedded default, fetching and importing it first if need be.
 * Throws a `UsageError` when it cannot, and the signal's reason when that fires.
 */
export async function openLocalModel(name: string | undefined, options: OpenOptions): Promise<Model> {
  const threads = threadsSetting(options.env);
  const { id, path } = name ? await locate(name, options) : await locateDefault(memoryLimit(), options);
  const [{ loadContext }, { LocalModel }] = await Promise.all([
    import("./run/load.ts"),
    import("./run/local-model.ts"),
  ]);
  const context = await loadContext(path, threads, options);
  try {
    return new LocalModel(id, context, {
      contextTokens: options.contextTokens,
      saved: new SavedStates(promptsFolder(options.env), path, context),
      threads: threads ? FIXED_THREADS : fittedThreads(context.model.llama),
    });
  } catch (error) {
    await context.model.llama.dispose();
    throw new UsageError(
      `Cannot use the chat template of ${path}: ${messageOf(error)}. Use another model, or run this one in a server and name it with ollama: or compatible:.`,
    );
  }
}
