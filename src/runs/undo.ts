import { rmSync } from "node:fs";
import { messageOf } from "../errors.ts";
import { reopenJournal } from "../journal/journal.ts";
import type { Version } from "../journal/state.ts";
import { latestRun } from "../journal/state-folder.ts";
import { replaceFile } from "../system/files.ts";
import { openSnapshots, type Snapshots } from "../workspace/snapshots.ts";
import { hashFile, openVersions, type Versions } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Place } from "./options.ts";
import { locate, whileLocked } from "./place.ts";
import { rewriteRecords } from "./resume.ts";
import { openSite } from "./site.ts";

interface Undone {
  restored: string[];
  /** Files that the run had created. */
  removed: string[];
  refused: { path: string; reason: string }[];
  /** Lock files that were restored or removed. The installed packages still follow the run's version of them. */
  lockFiles: string[];
  /** Whether snapshots could cover what commands changed. */
  inRepository: boolean;
}

const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|(yarn|uv|poetry|pdm|Pipfile|Gemfile|composer|mix|pubspec|Podfile)\.lock)$/;

interface Stores {
  workspace: Workspace;
  versions: Versions;
  snapshots: Snapshots | undefined;
}

/** A path that now leads elsewhere, through a link made since, is not the file that the run wrote. */
function absoluteOf({ workspace }: Stores, path: string): string {
  const { absolute, relative } = workspace.resolve(path, "write");
  if (relative !== path) throw new Error("it is now a link to another file");
  return absolute;
}

function snapshotsOf({ snapshots }: Stores): Snapshots {
  if (!snapshots) throw new Error("a command changed it, and the repository's snapshots cannot be opened");
  return snapshots;
}

async function isAt(stores: Stores, path: string, { hash, snapshot }: Version): Promise<boolean> {
  return hash === (snapshot ? await snapshotsOf(stores).idOf(path) : await hashFile(absoluteOf(stores, path)));
}

async function restore(stores: Stores, path: string, { hash, snapshot }: Version): Promise<void> {
  if (snapshot) await snapshotsOf(stores).restore(path, snapshot);
  else if (hash === null) rmSync(absoluteOf(stores, path), { force: true });
  else replaceFile(absoluteOf(stores, path), stores.versions.load(hash));
}

/** Puts back what the latest run changed, file by file. A file that is no longer as the run left it is not touched. */
export async function undo(where: Place): Promise<Undone> {
  const place = locate(where);
  latestRun(place.folder);
  return whileLocked(place, async () => {
    const journal = reopenJournal(place.folder.journalOf(latestRun(place.folder)));
    try {
      const { state } = journal;
      const { workspace } = openSite(place, state.settings, { env: {} });
      const snapshots = await openSnapshots(workspace);
      const stores = { workspace, versions: openVersions(place.folder.versions), snapshots };
      const undone: Pick<Undone, "restored" | "removed" | "refused"> = { restored: [], removed: [], refused: [] };
      // Removals go first, in case a new file stands where an old folder was.
      const changes = [...state.changes].sort(
        ([, a], [, b]) => Number(a.original.hash !== null) - Number(b.original.hash !== null),
      );
      for (const [path, { original, latest }] of changes) {
        try {
          if (await isAt(stores, path, original)) continue;
          if (!(await isAt(stores, path, latest))) throw new Error("it has been edited since the run wrote it");
          await restore(stores, path, original);
          (original.hash === null ? undone.removed : undone.restored).push(path);
        } catch (error) {
          undone.refused.push({ path, reason: messageOf(error) });
        }
      }
      const paths = [...undone.restored, ...undone.removed];
      if (paths.length > 0) journal.append({ type: "files_restored", paths });
      rewriteRecords(place, state);
      const lockFiles = paths.filter((path) => LOCK_FILE.test(path));
      return { ...undone, lockFiles, inRepository: snapshots !== undefined };
    } finally {
      journal.close();
    }
  });
}
