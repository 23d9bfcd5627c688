import { createReadStream, mkdirSync, readdirSync, readlinkSync, rmdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../errors.ts";
import { entryAt, replaceFile } from "../system/files.ts";
import { gitBlobId } from "../system/hash.ts";
import { fieldsOf, type Git } from "./git/git.ts";
import { commit, notesOf, openStore, prepareStore, storeFolder } from "./git/store.ts";
import { survey, usersRepository } from "./git/survey.ts";
import { isWithin, realPath } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

const TRIES = 3;
const LINK_MODE = "120000";

/** `before` and `after` are git blob ids, null where there is no file. They are equal if only the mode changed. */
export interface Change {
  path: string;
  before: string | null;
  after: string | null;
}

/** States of the workspace's files, kept apart from the user's repository, which is only ever read. */
export interface Snapshots {
  /** Calls may overlap, within the one process that holds the run. */
  take(): Promise<string>;
  /** Sorted by path. A file that was merely ignored at one end is not reported as created or deleted. */
  changes(from: string, to: string): Promise<Change[]>;
  /** The blob id of a file or link as it is now, or null if there is none. */
  idOf(path: string): Promise<string | null>;
  /** Gives a file the bytes and mode that it had, or removes it if it did not exist. Throws a `Refusal` if it cannot. */
  restore(path: string, snapshot: string): Promise<void>;
}

/** Undefined outside a git repository. Nothing is written before the first snapshot. */
export async function openSnapshots(workspace: Workspace): Promise<Snapshots | undefined> {
  const { root } = workspace;
  const gitDir = storeFolder(workspace.stateDir);
  const repository = await usersRepository(root);
  const store = openStore(root, gitDir);
  if (!repository || !store) return undefined;

  const takeNow = async (tries = 1): Promise<string> => {
    prepareStore(gitDir);
    try {
      return await commit(store, await survey(repository, workspace));
    } catch (error) {
      if (tries === TRIES) throw error;
      // A file changed while it was read, or a crash tore the index, which is only a cache.
      if (tries > 1) rmSync(join(gitDir, "index"), { force: true });
      return takeNow(tries + 1);
    }
  };
  let last: Promise<unknown> = Promise.resolve();
  return {
    take() {
      const taken = last.then(() => takeNow());
      last = taken.catch(() => {});
      return taken;
    },
    changes: (from, to) => changesBetween(store, from, to),
    idOf: (path) => blobId(join(root, path)),
    restore: (path, snapshot) => restore(store, root, path, snapshot),
  };
}

async function changesBetween(store: Git, from: string, to: string): Promise<Change[]> {
  if (from === to) return [];
  const [diff, atFrom, atTo] = await Promise.all([
    store(["diff-tree", "-r", "-z", "--no-renames", from, to]),
    notesOf(store, from),
    notesOf(store, to),
  ]);
  const idOrNull = (id = "") => (/^0*$/.test(id) ? null : id);
  const fields = fieldsOf(diff);
  const changes = fields.flatMap((path, index) => {
    if (index % 2 === 0) return [];
    const [, , before, after] = fields[index - 1]?.split(" ") ?? [];
    return [{ path, before: idOrNull(before), after: idOrNull(after) }];
  });
  return changes.filter(
    ({ path, before, after }) => (before || !atFrom.isLeftOut(path)) && (after || !atTo.isLeftOut(path)),
  );
}

async function blobId(absolute: string): Promise<string | null> {
  const entry = entryAt(absolute);
  if (!entry?.isFile() && !entry?.isSymbolicLink()) return null;
  return gitBlobId(entry.isFile() ? createReadStream(absolute) : [readlinkSync(absolute, "buffer")], entry.size);
}

async function restore(store: Git, root: string, path: string, snapshot: string): Promise<void> {
  const absolute = join(root, path);
  const folder = dirname(absolute);
  if (!isWithin(root, folder) || realPath(folder) !== folder) {
    throw new Refusal(`${path} cannot be restored: a link or a step out of the workspace is on the way to it.`);
  }
  const notes = await notesOf(store, snapshot);
  const [mode, type, id = ""] = (await store(["ls-tree", "-z", snapshot, "--", path])).toString().split(/\s/);
  const isFolder = entryAt(absolute)?.isDirectory();
  if (type !== "blob") {
    if (notes.isLeftOut(path)) throw new Refusal(`${path} cannot be restored: it was ignored or too large to save.`);
    if (entryAt(absolute) && !isFolder) rmSync(absolute);
    return;
  }
  const bytes = await store(["cat-file", "blob", id]);
  if (isFolder && readdirSync(absolute).length > 0)
    throw new Refusal(`${path} cannot be restored: it is now a folder.`);
  if (isFolder) rmdirSync(absolute);
  if (mode !== LINK_MODE) return replaceFile(absolute, bytes, notes.modes.get(path) ?? Number(`0o${mode}`) & 0o777);
  mkdirSync(folder, { recursive: true });
  rmSync(absolute, { force: true });
  symlinkSync(bytes, absolute);
}
