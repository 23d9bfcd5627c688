/** Release 0.1 kept what commands changed in a git store of its own. This reads it. */
import { join } from "node:path";
import { z } from "zod";
import { gitIn } from "./git.ts";

/** A snapshot is a commit, whose message has the permissions that git cannot store. */
const notesSchema = z.object({ modes: z.array(z.tuple([z.string(), z.number()])) });

export const GIT_ID = /^[0-9a-f]{40}$/;

function storeIn(root: string, stateDir: string, id: string) {
  const git = gitIn(root, {
    GIT_DIR: join(stateDir, "snapshots"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_LITERAL_PATHSPECS: "1",
    // The store may have come with a download, and its settings could have git fetch through a program.
    GIT_ALLOW_PROTOCOL: "none",
  });
  if (git && GIT_ID.test(id)) return git;
  throw new Error("it is in a git snapshot that cannot be opened");
}

export async function snapshottedBytes(root: string, stateDir: string, blob: string): Promise<Buffer> {
  return storeIn(root, stateDir, blob)(["cat-file", "blob", blob]);
}

export async function snapshottedMode(root: string, stateDir: string, snapshot: string, path: string): Promise<number> {
  const git = storeIn(root, stateDir, snapshot);
  const mode = Number.parseInt((await git(["ls-tree", "--full-tree", snapshot, "--", path])).toString(), 8);
  const commit = (await git(["cat-file", "commit", snapshot])).toString();
  const permissions = new Map(notesSchema.parse(JSON.parse(commit.slice(commit.indexOf("\n\n")))).modes).get(path);
  return mode === 0o120000 ? 0o120777 : permissions === undefined ? mode : 0o100000 | permissions;
}
