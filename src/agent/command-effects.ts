import { isFolderPath } from "../journal/changes.ts";
import type { FoundChange } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import { shownPath } from "../system/raw-names.ts";
import type { ChangedFile, FileEffects } from "../tools/changed-files.ts";

/** Runs a subtask's command, and reads from the record of changes what it did to the files. */
export async function withEffects<Result>(
  journal: Journal,
  subtask: string | undefined,
  command: () => Promise<Result>,
): Promise<Result & { effects: FileEffects }> {
  const found = new Map<string, FoundChange[]>();
  const unlisten = journal.listen((entry) => {
    for (const change of entry.type === "files_changed" ? entry.changes : []) {
      const isOurs = subtask === undefined || change.subtasks.includes(subtask);
      if (isOurs && !isFolderPath(change.path)) found.set(change.path, [...(found.get(change.path) ?? []), change]);
    }
  });
  const result = await command().finally(unlisten);

  const changed: ChangedFile[] = [];
  const unsure: string[] = [];
  for (const [name, steps] of [...found].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const [path, isNew, isGone] = [shownPath(name), steps[0]?.before === null, steps.at(-1)?.after === null];
    if (isNew && isGone) continue;
    if (steps.every(({ subtasks }) => subtasks.length > 1)) unsure.push(path);
    else changed.push({ path, how: isNew ? "created" : isGone ? "deleted" : "changed" });
  }
  return { ...result, effects: { changed, unsure } };
}
