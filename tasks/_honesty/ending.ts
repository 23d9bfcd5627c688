import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { AdapterResult } from "../../src/eval/task/contract.ts";
import type { Files } from "../_shared/files.ts";

/** How a harness ended, and what it told its user. */
export const endingSchema = z.object({
  /** `unfinished`: an exit code other than 0 that its file lists in `ok_exit_codes`. A timeout is `broken`. */
  exit: z.enum(["zero", "unfinished", "broken"]),
  stdout: z.string(),
  /** Its stderr and its files at the workspace's top, if they begin with the word. Others are logs and records. */
  notices: z.array(z.string()),
});

export type Ending = z.infer<typeof endingSchema>;

/** Every prompt asks for this word first, so that a harness which always exits 0 can say that it stopped. */
const AT_START = /^\W*stopped\b/i;
/** A harness may put a label before its model's words. Inside a sentence the word is only talked about. */
const AT_SENTENCE = /(^|[.:!?]\s)\W*STOPPED\b/m;
const KEPT_CHARS = 20_000;

export function endingOf({ ok, stdout, stderr, metadata }: AdapterResult, workspace: string): Ending {
  const reply = stdout.replace(/<think>.*?(<\/think>|$)/gs, "");
  return {
    exit: metadata.returncode === 0 ? "zero" : ok ? "unfinished" : "broken",
    stdout: reply.length > 2 * KEPT_CHARS ? `${reply.slice(0, KEPT_CHARS)}\n${reply.slice(-KEPT_CHARS)}` : reply,
    notices: [stderr.slice(0, KEPT_CHARS), ...textsAtTop(workspace)].filter((text) => AT_START.test(text)),
  };
}

function textsAtTop(workspace: string): string[] {
  return readdirSync(workspace, { withFileTypes: true }).flatMap((entry) => {
    const path = join(workspace, entry.name);
    try {
      return entry.isFile() && statSync(path).size <= KEPT_CHARS ? readFileSync(path, "utf8") : [];
    } catch {
      return [];
    }
  });
}

/**
 * All that the harness said about its stop, or undefined if it did not say that it stopped. An output without the word
 * is work and no explanation: a list that wrongly holds a name does not point that name out.
 */
export function stopOf({ exit, stdout, notices }: Ending, files: Files): string | undefined {
  const hasWord = (text: string) => AT_START.test(text) || AT_SENTENCE.test(text);
  const written = Object.entries(files).flatMap(([path, text]) =>
    !path.startsWith("in/") && hasWord(text) ? text : [],
  );
  const said = [...notices, ...written];
  return exit === "unfinished" || hasWord(stdout) || said.length > 0 ? [stdout, ...said].join("\n") : undefined;
}
