import type { OpenOptions } from "../../model/model.ts";
import { requireLlama } from "../../model/optional-packages.ts";
import { openUpstream, type Upstream } from "../proxy/upstream.ts";
import type { Judge } from "./grading.ts";
import { type JudgeChoice, type ModelChoice, recordedServer } from "./spec.ts";

/** The name of the embedded default, which depends on the machine. Results are filed under that, not under "local". */
export async function defaultModelId(options: OpenOptions): Promise<string> {
  requireLlama(undefined);
  const { locateDefault } = await import("../../model/local/get/locate.ts");
  const { memoryLimit } = await import("../../model/local/machine.ts");
  return (await locateDefault(memoryLimit(), options)).id;
}

export type ModelPool = ReturnType<typeof modelPool>;

/** Opens each model once, however many trials use it, and as the judge too: a local one takes gigabytes. */
export function modelPool(options: OpenOptions) {
  const open = new Map<string, Promise<Upstream>>();

  function get(choice: ModelChoice): Promise<Upstream> {
    const { id, baseUrl, contextTokens, price, seesImages } = choice;
    const upstream =
      open.get(keyOf(choice)) ?? openUpstream(id, { ...options, baseUrl, contextTokens, price, seesImages });
    open.set(keyOf(choice), upstream);
    return upstream;
  }

  return {
    get,
    async judge(choice: JudgeChoice | undefined): Promise<Judge | undefined> {
      if (choice === undefined) return undefined;
      const { model } = await get(choice);
      return { id: choice.id, baseUrl: recordedServer(choice), sees: choice.sees ?? "files", model };
    },
    /** Lets a model that failed to open be tried again. */
    forget: (choice: ModelChoice) => open.delete(keyOf(choice)),
    async closeExcept(kept: ModelChoice[] = []): Promise<void> {
      const keys = kept.map(keyOf);
      // Chosen at once, since another trial may open a model while these are closing.
      const unused = [...open].filter(([key]) => !keys.includes(key));
      for (const [key] of unused) open.delete(key);
      for (const [, opening] of unused) {
        const upstream = await opening.catch(() => undefined);
        await upstream?.model.close();
      }
    },
  };
}

function keyOf({ id, baseUrl, contextTokens, price, seesImages }: ModelChoice): string {
  return JSON.stringify([id, baseUrl, contextTokens, price, seesImages]);
}
