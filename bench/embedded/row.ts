import type { Model } from "../../src/model/model.ts";
import { openModel } from "../../src/model/open.ts";

export interface Subject {
  /** What follows `local:`. */
  name: string;
  file: string;
  /** As many as the machine has. */
  threads: number;
}

/** Measures something, and gives the lines to print. */
export type Row = (subject: Subject) => Promise<string[]>;

/** Without `threads`, the model fits them to the free cores. */
export async function withModel<T>(name: string, threads: number | undefined, use: (model: Model) => Promise<T>) {
  const model = await openModel(`local:${name}`, { env: { ...process.env, MILEPOST_THREADS: threads?.toString() } });
  return use(model).finally(() => model.close());
}
