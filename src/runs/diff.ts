import { differencesOf, diffsOf, type FileDiff } from "../changes/diffs.ts";
import { bytesOfVersion } from "../changes/earlier.ts";
import { listed } from "../checks/result.ts";
import { UsageError } from "../errors.ts";
import { GIT_ID } from "../workspace/git/snapshots.ts";
import { openVersions } from "../workspace/versions.ts";
import { readLatestRun } from "./control.ts";
import type { Place } from "./options.ts";

/** All that the latest run, or one of its subtasks, has changed so far. */
export async function diffLatestRun(where: Place, subtask?: string): Promise<FileDiff[]> {
  const { root, folder, state } = readLatestRun(where);
  if (subtask !== undefined && !state.subtasks.has(subtask)) {
    throw new UsageError(`The run has no subtask "${subtask}". It has: ${listed([...state.subtasks.keys()], 20)}.`);
  }
  const versions = openVersions(folder.versions);
  try {
    // Release 0.1 kept what commands changed in a git store.
    const snapshotted = new Map<string, Buffer | undefined>();
    const source = { workspace: { root, stateDir: folder.root }, versions };
    for (const [, { original, latest }] of differencesOf(state, subtask)) {
      for (const { hash } of [original, latest])
        if (hash && GIT_ID.test(hash)) snapshotted.set(hash, await bytesOfVersion(source, hash).catch(() => undefined));
    }
    const load = (hash: string) => snapshotted.get(hash) ?? versions.load(hash);
    return diffsOf(state, load, { subtask, maxFileBytes: Infinity, maxTotalBytes: Infinity });
  } finally {
    versions.close();
  }
}
