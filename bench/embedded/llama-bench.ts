import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { z } from "zod";
import { codeOf, UsageError } from "../../src/errors.ts";

const resultsSchema = z.array(z.object({ avg_ts: z.number() }));

interface Workload {
  file: string;
  threads: number;
  /** Tokens that are in the context already. */
  depth: number;
}

/** Tokens a second, with flash attention or without, whichever is faster. */
export async function llamaBench({ file, threads, depth }: Workload, kind: "prompt" | "generation", tokens: number) {
  const [prompt, generation] = kind === "prompt" ? [tokens, 0] : [0, tokens];
  const args = ["-m", file, "-t", threads, "-d", depth, "-p", prompt, "-n", generation, "-fa", "0,1", "-r", 2];
  try {
    const { stdout } = await promisify(execFile)("llama-bench", [...args.map(String), "-o", "json"]);
    return Math.max(...resultsSchema.parse(JSON.parse(stdout)).map(({ avg_ts }) => avg_ts));
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    throw new UsageError("llama-bench is not on the PATH. docs/performance.md says how to build it.");
  }
}
