import { bytesBeforeRun } from "../changes/earlier.ts";
import { type ChangeRecord, howChanged } from "../journal/changes.ts";
import { isInNoise } from "../workspace/list.ts";
import { isRunnerSettings } from "./yardstick.ts";

/** A file that some work has changed. */
export interface Change {
  path: string;
  how: "added" | "changed" | "removed";
  /** Its bytes before the work. Null if there was no file, and undefined if they were not kept. */
  before(): Promise<Uint8Array | null | undefined>;
}

const WORDS = { created: "added", changed: "changed", deleted: "removed" } as const;

/** What the run has changed, without installed packages, caches, and what a build leaves for git to ignore. */
export function changesOf(
  source: Parameters<typeof bytesBeforeRun>[0],
  isWanted = (_: ChangeRecord) => true,
): Change[] {
  return [...source.state.changes].flatMap(([path, record]) => {
    if (!isWanted(record)) return [];
    const how = howChanged(record);
    const isBuilt = record.ignored && how === "created" && !isRunnerSettings(path);
    if (!how || isBuilt || isInNoise(path)) return [];
    async function before() {
      const earlier = await bytesBeforeRun(source, path);
      return earlier.was === "file" ? earlier.bytes : earlier.was === "absent" ? null : undefined;
    }
    return [{ path, how: WORDS[how], before }];
  });
}
