/** The inventory on disk: what each file last was, so that a later process neither misses a change nor reads it all again. */
import { join } from "node:path";
import { z } from "zod";
import { AppendFile } from "../system/append-file.ts";
import { replaceFile } from "../system/files.ts";

const knownSchema = z.object({
  hash: z.string(),
  mode: z.number(),
  born: z.string(),
  /** Its size and times. Empty if it had only just changed, since a second change may then leave them as they were. */
  stamp: z.string(),
});
export type Known = z.infer<typeof knownSchema>;

const watchSchema = z.object({
  run: z.string(),
  seq: z.number(),
  sinceMs: z.number(),
  subtasks: z.array(z.string()),
  confined: z.boolean(),
});
/** Calls that may write were under way from this look on. `seq` is where the run's journal stood. */
export type OpenWatch = z.infer<typeof watchSchema>;

/** One look. A path with null is gone. */
const lineSchema = z.object({
  version: z.literal(1),
  files: z.array(z.tuple([z.string(), knownSchema.nullable()])),
  open: watchSchema.optional(),
});
type Line = z.infer<typeof lineSchema>;

const encode = (line: Omit<Line, "version">) => Buffer.from(`\n${JSON.stringify({ version: 1, ...line })}\n`);

function decode(text: string): Line | undefined {
  try {
    return lineSchema.parse(JSON.parse(text));
  } catch {
    // A crash tore it, before anything was done on the strength of it.
    return undefined;
  }
}

export class InventoryLog {
  readonly #file: AppendFile;
  #rows = 0;

  constructor(dir: string) {
    this.#file = new AppendFile(join(dir, "log.jsonl"));
  }

  read(): { known: Map<string, Known>; open: OpenWatch | undefined } {
    const known = new Map<string, Known>();
    let open: OpenWatch | undefined;
    for (const text of this.#file.read(0).toString().split("\n")) {
      const line = text && decode(text);
      if (!line) continue;
      for (const [path, file] of line.files) file ? known.set(path, file) : known.delete(path);
      open = line.open;
      this.#rows += line.files.length + 1;
    }
    return { known, open };
  }

  /** Notes what `known` now says of `paths`. A log that is mostly out of date is written anew. */
  write(known: Map<string, Known>, paths: string[], open: OpenWatch | undefined): void {
    this.#rows += paths.length + 1;
    if (this.#rows > 2 * known.size + 1000) {
      this.#file.close();
      replaceFile(this.#file.path, encode({ files: [...known], open }), 0o600);
      this.#rows = known.size;
      return void this.#file.mend();
    }
    this.#file.append(encode({ files: paths.map((path) => [path, known.get(path) ?? null]), open }));
    // Only a watch that is open has to outlast a power cut: anything else is found again by looking.
    if (open) this.#file.sync();
  }

  mend(): void {
    this.#file.mend();
  }

  close(): void {
    this.#file.close();
  }
}
