/** What has changed since a commit, committed or not. Files are compared here, so no filter of the repository's runs. */
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { gitBlobId } from "../system/hash.ts";
import { fieldsOf, gitIn } from "../workspace/git/git.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Change } from "./changes.ts";

const MAX_COMPARED_BYTES = 100_000_000;

/** Whether the file holds this blob, with its own line ends or those that git may have given it. */
async function holdsBlob(absolute: string, id: string, size: number): Promise<boolean> {
  const entry = entryAt(absolute);
  if (!entry?.isFile() && !entry?.isSymbolicLink()) return false;
  if (entry.size > MAX_COMPARED_BYTES) return entry.size === size;
  const bytes = entry.isFile() ? readFileSync(absolute) : readlinkSync(absolute, "buffer");
  const isBlob = async (content: Buffer) => content.length === size && (await gitBlobId([content], size)) === id;
  return (await isBlob(bytes)) || isBlob(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

export async function changesSince({ root }: Workspace, ref: string): Promise<Change[]> {
  const git = gitIn(root);
  const found = await git?.(["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`]).catch(() => undefined);
  if (!git || !found)
    throw new UsageError(`--since needs git, and a commit "${ref}" in a repository that holds ${root}.`);
  const blobs = fieldsOf(await git(["ls-tree", "-r", "-l", "-z", found.toString().trim()])).flatMap((line) => {
    const [, id, size, path] = /^\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(line) ?? [];
    return id && path ? [{ id, size: Number(size), path }] : [];
  });
  const changes: Change[] = [];
  for (const { id, size, path } of blobs) {
    if (await holdsBlob(join(root, path), id, size)) continue;
    const how = entryAt(join(root, path)) ? "changed" : "removed";
    changes.push({ path, how, before: () => git(["cat-file", "blob", id]) });
  }
  const earlier = new Set(blobs.map(({ path }) => path));
  const now = new Set(fieldsOf(await git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])));
  const added = [...now].filter((path) => !earlier.has(path) && entryAt(join(root, path))?.isDirectory() === false);
  return [...changes, ...added.map((path): Change => ({ path, how: "added", before: async () => null }))];
}
