/** Reads the bytes that the record of changes refers to. */
import { posix } from "node:path";
import { messageOf } from "../errors.ts";
import { isLink, UNKEPT } from "../journal/changes.ts";
import type { RunState } from "../journal/state.ts";
import { GIT_ID, snapshottedBytes } from "../workspace/git/snapshots.ts";
import { stampOf } from "../workspace/tree.ts";
import type { Versions } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { foldersAbove } from "./inventory.ts";
import { bytesAt, MAX_KEPT_FILE } from "./keeping.ts";

interface VersionSource {
  workspace: Pick<Workspace, "root" | "stateDir">;
  versions: Versions;
}

/** For a link, `bytes` are the path that it held. `reason` completes "It was not kept:". */
type Earlier = { was: "file" | "link"; bytes: Buffer } | { was: "absent" } | { was: "not kept"; reason: string };

const TOO_LARGE = "it was too large to save, or could not be read";

/** The bytes behind any hash in the record. Throws an error that says why there are none. */
export async function bytesOfVersion({ workspace, versions }: VersionSource, hash: string): Promise<Buffer> {
  if (hash.startsWith(UNKEPT)) throw new Error(TOO_LARGE);
  return GIT_ID.test(hash) ? snapshottedBytes(workspace.root, workspace.stateDir, hash) : versions.load(hash);
}

/**
 * A file as it was before the run changed it. One that the run has not changed is read from the workspace. `path` is
 * spelled as `Workspace.resolve` gives it; a `Refusal` is thrown for one that tools may not read.
 */
export async function bytesBeforeRun(
  source: { state: RunState; workspace: Workspace; versions: Versions },
  path: string,
): Promise<Earlier> {
  const { state, workspace } = source;
  const original = state.changes.get(path)?.original;
  if (original?.hash === null) return { was: "absent" };
  if (original) {
    return bytesOfVersion(source, original.hash).then(
      (bytes) => ({ was: isLink(original) ? "link" : "file", bytes }),
      (error) => ({ was: "not kept", reason: messageOf(error) }),
    );
  }
  const folders = foldersAbove(posix.normalize(path)).map((folder) => state.changedFolders.get(`${folder}/`));
  if (folders.some((record) => record?.original.hash === null && record.latest.hash?.startsWith(UNKEPT))) {
    return { was: "absent" };
  }
  const { absolute } = workspace.resolve(path, "read");
  const stamp = stampOf(absolute);
  if (stamp?.kind !== "file") return { was: "absent" };
  const bytes = stamp.size > MAX_KEPT_FILE ? undefined : bytesAt(absolute, stamp);
  return bytes ? { was: "file", bytes } : { was: "not kept", reason: TOO_LARGE };
}
